//! What several subcommands read: a position, a PGN file, an engine, and search limits.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;

use super::console::warn_once;
use super::values::{count_up_to, name_and_value, seconds};
use crate::chess::{Game, Position};
use crate::cli::warn;
use crate::formats::Encoding;
use crate::formats::pgn::{Dialect, Entry, PgnGame, PieceLetters, Reader};
use crate::player::PlayerSpec;
use crate::search::Limits;
use crate::support::StopHandle;
use crate::support::compression::Stream;
use crate::support::files::{self, SharedFile};
use crate::support::interrupt::{self, StoppableInput};

#[derive(Args)]
pub struct PositionArgs {
    /// The position, in quotes [default: the start of a game]
    fen: Option<String>,
    /// Moves to play from it first, in SAN or coordinates
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
}

impl PositionArgs {
    pub fn game(&self) -> Result<Game> {
        game_from(self.fen.as_deref(), &self.moves)
    }
}

pub fn game_from(fen: Option<&str>, moves: &[String]) -> Result<Game> {
    let mut game = Game::new();
    if let Some(fen) = fen.filter(|&fen| fen != "startpos") {
        let (start, repairs) = Position::from_fen(fen).context("bad FEN")?;
        repairs.iter().for_each(warn);
        game = Game::from_position(start);
    }
    play_moves(game, moves)
}

/// Move numbers among the moves are skipped, so that a pasted line works.
pub fn play_moves(mut game: Game, moves: &[String]) -> Result<Game> {
    let words = moves.iter().flat_map(|text| text.split_whitespace());
    for text in words.map(crate::formats::pgn::without_number).filter(|text| !text.is_empty()) {
        let position = game.position();
        game.push(
            position
                .parse_move(text)
                .with_context(|| format!("move {}", position.move_number_text()))?,
        );
    }
    Ok(game)
}

#[derive(Args)]
pub struct EncodingArg {
    /// The input's encoding, such as windows-1250, cp850 or shift_jis [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(Args)]
pub struct DialectArgs {
    #[command(flatten)]
    text: EncodingArg,
    /// The language of the input's piece letters: cs, de, en, es, fr, hu, it, nl, pl, pt or sv
    #[arg(long, value_name = "LANG")]
    pieces: Option<PieceLetters>,
}

impl DialectArgs {
    pub fn dialect(&self) -> Dialect {
        Dialect { encoding: self.text.encoding, pieces: self.pieces }
    }
}

/// The games of a file, or of standard input for `-`. A silent pipe does not outlast `stop`.
pub fn pgn_reader(path: &Path, dialect: Dialect, stop: &StopHandle) -> Result<Reader> {
    let open = || {
        let input: Stream = match path {
            _ if path == "-" => Box::new(StoppableInput::new(io::stdin(), stop)),
            _ if path.is_file() => Box::new(SharedFile::open(path)?),
            _ => Box::new(StoppableInput::new(File::open(path)?, stop)),
        };
        Reader::new(input, dialect).map(|reader| reader.telling(path))
    };
    open().with_context(|| path.display().to_string())
}

/// The game with this number, or the last.
pub fn one_game(path: &Path, dialect: Dialect, number: Option<usize>) -> Result<PgnGame> {
    let name = || path.display().to_string();
    let entry = pgn_reader(path, dialect, &StopHandle::new())?.choose(number).with_context(name)?;
    if entry.game.is_ok() {
        warn_about(path, &entry);
    }
    entry.game.with_context(name)
}

/// As `pgn_reader`, with the file's name in errors.
pub fn pgn_entries(
    path: &Path,
    dialect: Dialect,
    stop: &StopHandle,
) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
    let name = path.display().to_string();
    Ok(pgn_reader(path, dialect, stop)?.map(move |entry| entry.with_context(|| name.clone())))
}

/// Whether a path leads to the `input` file, which may be `-`.
pub fn is_input(path: &Path, input: &Path) -> bool {
    if input == "-" { files::is_standard_input(path) } else { files::is_same(path, input) }
}

/// Reports a game that could not be read, or may have been misread.
pub fn warn_about(path: &Path, entry: &Entry) {
    if let Some(problem) =
        entry.game.as_ref().err().map(|bad| &bad.problem).or(entry.doubt.as_ref())
    {
        warn(format!("{}: game {}: {problem}", path.display(), entry.number));
    }
}

#[derive(Args)]
pub struct EngineArgs {
    /// Use another UCI engine instead of Spielmann
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
    /// Set a UCI option of the engine; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value)]
    options: Vec<(String, String)>,
}

impl EngineArgs {
    pub fn choice(&self) -> PlayerSpec {
        PlayerSpec {
            program: self.engine.clone(),
            options: self.options.clone(),
            abort: interrupt::watcher().cloned().unwrap_or_default(),
            on_remark: Some(warn_once),
            ..PlayerSpec::default()
        }
    }
}

#[derive(Args)]
pub struct LimitArgs {
    /// Seconds for each move or position
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Plies for each move or position
    #[arg(long, value_name = "N", value_parser = count_up_to::<u32>(240))]
    depth: Option<u32>,
    /// Nodes for each move or position
    #[arg(long, value_name = "N", value_parser = count_up_to::<u64>(1 << 50))]
    nodes: Option<u64>,
}

impl LimitArgs {
    /// `None` if no limit was given.
    pub fn limits(&self) -> Option<Limits> {
        let limits =
            Limits { move_time: self.time, depth: self.depth, nodes: self.nodes, ..Limits::new() };
        Some(limits).filter(Limits::is_bounded)
    }
}
