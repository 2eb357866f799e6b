//! What several subcommands read: a position, a PGN file, an engine, and search limits.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;

use super::values::{count_up_to, name_and_value, seconds};
use crate::chess::{Game, Position};
use crate::cli::warn;
use crate::formats::pgn::{Entry, Reader};
use crate::search::Limits;
use crate::uci::EngineChoice;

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

/// Move numbers among the moves are skipped, so that a pasted line works.
pub fn game_from(fen: Option<&str>, moves: &[String]) -> Result<Game> {
    let mut game = Game::new();
    if let Some(fen) = fen.filter(|&fen| fen != "startpos") {
        let (start, repairs) = Position::from_fen(fen).context("bad FEN")?;
        repairs.iter().for_each(warn);
        game = Game::from_position(start);
    }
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

/// The games of a file, or of standard input for `-`.
pub fn pgn_entries(path: &Path) -> Result<impl Iterator<Item = Result<Entry>> + Send + use<>> {
    let name = path.display().to_string();
    let reader =
        if path == "-" { Reader::new(io::stdin()) } else { File::open(path).and_then(Reader::new) };
    Ok(reader.context(name.clone())?.map(move |entry| entry.with_context(|| name.clone())))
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
    pub fn choice(&self) -> EngineChoice {
        EngineChoice { program: self.engine.clone(), options: self.options.clone() }
    }
}

#[derive(Args)]
pub struct LimitArgs {
    /// Seconds for each position
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Plies for each position
    #[arg(long, value_name = "N", value_parser = count_up_to::<u32>(240))]
    depth: Option<u32>,
    /// Nodes for each position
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
