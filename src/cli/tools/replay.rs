//! `spielmann replay`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Status;
use super::inputs::{DialectArgs, EngineArgs, is_input, pgn_entries, pgn_reader, warn_about};
use super::values::{Look, Overwrite, count_up_to, extension};
use crate::cli::warn;
use crate::formats::pgn::{Dialect, Entry, GameFile};
use crate::render;
use crate::support::{StopHandle, compression, interrupt};
use crate::tui::{self, BackgroundEngine, Destination, GameList, ListRow, ReplayScreen};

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
    /// Save games with your variations behind those of this file [default: in their own place]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["list", "output"])]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    engine: EngineArgs,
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
                _ if self.json => {
                    writeln!(output, "{}", super::console::json(&ListRow::of(&entry)))
                }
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
            let engine =
                BackgroundEngine::for_analysis(&self.engine.choice()).map_err(super::from_tui)?;
            let mut screen = ReplayScreen::new(
                &mut games,
                self.destination()?,
                engine,
                self.look.flip,
                self.look.ascii,
            );
            let shown = tui::show(&mut screen, interrupt::watch_with(&stop));
            for game in screen.unsaved_games() {
                super::console::print(game.to_string().trim_end())?;
                warn("the variations in the game above were not saved");
            }
            shown.map_err(super::from_tui).with_context(name)?;
        }
        ensure!(!games.is_empty(), "{} holds no game", name());
        games.warnings.iter().for_each(|warning| warn(format!("{}: {warning}", name())));
        Ok(if games.has_bad_game { Status::SkippedGames } else { Status::Done })
    }

    fn destination(&self) -> Result<Destination> {
        Ok(match self.pgn.as_ref().filter(|path| !is_input(path, &self.file)) {
            Some(path) => {
                GameFile::check(path, Dialect::default())?;
                Destination::Other(path.clone())
            }
            None if self.file.is_file() && !compression::is_compressed_name(&self.file) => {
                Destination::Source(self.file.clone(), self.dialect.dialect())
            }
            None => Destination::Nowhere,
        })
    }

    fn write(&self, path: &Path) -> Result<Status> {
        interrupt::protect_saves();
        ensure!(
            !is_input(path, &self.file),
            "{} is the input; choose another name",
            path.display()
        );
        let (mut file, mut games) = (self.overwrite.replacement(path)?, 0);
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
                Ok(file.append(&render::animation(&game, self.look.flip)?)?)
            })?,
            _ => bail!("{}: the name must end in .gif or .pgn", path.display()),
        };
        ensure!(games > 0, "nothing was written");
        file.commit()?;
        Ok(status)
    }
}
