//! `spielmann replay`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::Status;
use super::inputs::{DialectArgs, EngineArgs, is_input, pgn_entries, pgn_reader, warn_about};
use super::values::{Look, Overwrite, count_up_to, extension};
use crate::cli::warn;
use crate::formats::pgn::{Entry, PgnGame};
use crate::render::{self, Scene};
use crate::support::StopHandle;
use crate::support::files::Replacement;
use crate::support::interrupt;
use crate::tui::{self, BackgroundEngine, GameList, ReplayScreen};

const ANALYSIS_LINES: &str = "3";
/// Over half an hour of animation.
const MOST_FRAMES: usize = 2000;

/// Step through the games of a PGN file, list them, or write them out
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        spielmann replay games.pgn\n  \
        spielmann replay games.pgn --game 3 -o game.gif")]
pub struct Args {
    /// A PGN file, or - for standard input
    file: PathBuf,
    /// Only this game, counted from 1
    #[arg(long, value_name = "N", value_parser = count_up_to::<usize>(u32::MAX.into()))]
    game: Option<usize>,
    /// Print one line for each game
    #[arg(long, conflicts_with = "output")]
    list: bool,
    /// Print the list as JSON, one object to a line
    #[arg(long, requires = "list")]
    json: bool,
    /// Write an animation (.gif), or the games as standard PGN (.pgn)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Row<'a> {
    Game {
        game: usize,
        white: &'a str,
        black: &'a str,
        result: &'a str,
        plies: usize,
        final_fen: String,
    },
    Error {
        game: usize,
        error: String,
    },
}

impl Args {
    pub fn run(self) -> Result<Status> {
        match &self.output {
            Some(path) => self.write(path),
            None if self.list || !io::stdout().is_terminal() => self.print(),
            None => self.browse(),
        }
    }

    /// Hands on the chosen games, and reports those that cannot be read.
    fn each_game(&self, mut take: impl FnMut(Entry) -> Result<()>) -> Result<Status> {
        let (mut status, mut count) = (Status::Done, 0);
        let entries = pgn_entries(&self.file, self.dialect.dialect(), &StopHandle::new())?;
        for entry in entries.take(self.game.unwrap_or(usize::MAX)) {
            let entry = entry?;
            count = entry.number;
            if self.game.is_none_or(|number| number == entry.number) {
                warn_about(&self.file, &entry);
                status = if entry.game.is_ok() { status } else { Status::SkippedGames };
                take(entry)?;
            }
        }
        ensure!(count > 0, "{} holds no game", self.file.display());
        ensure!(
            count >= self.game.unwrap_or(0),
            "{} has no such game: the last is {count}",
            self.file.display()
        );
        Ok(status)
    }

    fn print(&self) -> Result<Status> {
        let mut output = BufWriter::new(io::stdout().lock());
        let status = self.each_game(|entry| {
            match &entry.game {
                _ if self.json => writeln!(output, "{}", super::console::json(&row(&entry))),
                _ if self.list => writeln!(output, "{}", tui::describe(&entry)),
                Ok(game) => write!(output, "{game}"),
                Err(_) => Ok(()),
            }?;
            Ok(())
        });
        output.flush()?;
        status
    }

    fn browse(&self) -> Result<Status> {
        let (dialect, stop) = (self.dialect.dialect(), StopHandle::new());
        let name = || self.file.display().to_string();
        let reader = pgn_reader(&self.file, dialect, &stop)?;
        let mut games = match self.game {
            Some(_) => GameList::new(std::iter::once(reader.choose(self.game)), dialect.pieces),
            None => GameList::new(reader, dialect.pieces),
        };
        games.read_past(0).with_context(name)?;
        if games.has_readable_game() {
            let mut engine = self.engine.choice().start()?;
            if engine.has_option("MultiPV") {
                engine.set_option("MultiPV", ANALYSIS_LINES)?;
            }
            let mut screen = ReplayScreen::new(
                &mut games,
                BackgroundEngine::new(engine)?,
                self.look.flip,
                self.look.ascii,
            );
            interrupt::watch_with(&stop);
            tui::show(&mut screen).map_err(super::from_tui).with_context(name)?;
        }
        ensure!(!games.is_empty(), "{} holds no game", name());
        games.warnings.iter().for_each(|warning| warn(format!("{}: {warning}", name())));
        Ok(if games.has_bad_game { Status::SkippedGames } else { Status::Done })
    }

    fn write(&self, path: &Path) -> Result<Status> {
        self.overwrite.check(path)?;
        ensure!(
            !is_input(path, &self.file),
            "{} is the input; choose another name",
            path.display()
        );
        let (mut file, mut games) = (Replacement::new(path)?, 0);
        let status = match extension(path).as_str() {
            "pgn" => self.each_game(|entry| {
                games += 1;
                Ok(file.append(&entry.game.map_or_else(
                    |_| format!("{}\n\n", entry.source).into_bytes(),
                    |game| game.to_string().into_bytes(),
                ))?)
            })?,
            "gif" => self.each_game(|entry| {
                ensure!(
                    entry.number == self.game.unwrap_or(1),
                    "{} holds several games; choose one with --game",
                    self.file.display()
                );
                let Ok(game) = entry.game else { return Ok(()) };
                games += 1;
                Ok(file.append(&self.animation(&game)?)?)
            })?,
            _ => bail!("{}: the name must end in .gif or .pgn", path.display()),
        };
        ensure!(games > 0, "nothing was written");
        interrupt::protect_saves();
        file.commit()?;
        Ok(status)
    }

    fn animation(&self, game: &PgnGame) -> Result<Vec<u8>> {
        ensure!(
            game.main_line.plies.len() < MOST_FRAMES,
            "an animation holds at most {MOST_FRAMES} positions"
        );
        let last_moves = std::iter::once(None).chain(game.main_line.plies.iter().map(|ply| ply.mv));
        let scenes = game
            .positions()
            .into_iter()
            .zip(last_moves)
            .map(|(position, mv)| Scene::new(position, mv, self.look.flip));
        Ok(render::gif(&scenes.collect::<Vec<_>>())?)
    }
}

fn row(entry: &Entry) -> Row<'_> {
    match &entry.game {
        Ok(record) => {
            let ([white, black], plies) = (record.players(), &record.main_line.plies);
            let last = plies.iter().fold(record.start, |position, ply| ply.played_in(&position));
            Row::Game {
                game: entry.number,
                white,
                black,
                result: record.result(),
                plies: plies.len(),
                final_fen: last.to_string(),
            }
        }
        Err(bad) => Row::Error { game: entry.number, error: bad.problem.to_string() },
    }
}
