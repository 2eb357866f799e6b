//! `spielmann review`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::Status;
use super::console::{self, Bar, print};
use super::inputs::{
    DialectArgs, EngineArgs, LimitArgs, is_input, pgn_entries, pgn_reader, warn_about,
};
use super::values::{Overwrite, Threads};
use crate::cli::warn;
use crate::formats::pgn::{BadGame, Revision};
use crate::review::{self, GameJson, GamesOutput, Outputs, Review, Reviewer};
use crate::search::Limits;
use crate::support::StopHandle;
use crate::support::files::{self, IncrementalFile};
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::support::text::quoted;

const DEFAULT_NODES: u64 = 60_000;

/// Find the errors in games, and say why they are errors
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  spielmann review games.pgn -o reviewed.pgn --html review.html\n\n\
    The default limit is 60,000 nodes for each position; a suspected error gets far more."
)]
pub struct Args {
    /// A PGN file, or - for standard input
    file: PathBuf,
    /// Write the games with scores, marks, reasons and better lines
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a web page to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the positions where one clearly best move was missed, as EPD
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Keep the summary and the puzzles to this player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Print JSON: an object for each game, and one with the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (stop, is_in_place) = (StopHandle::new(), self.is_in_place());
        let entries = pgn_entries(&self.file, self.dialect.dialect(), &stop)?
            .map(|entry| entry.map(|it| if is_in_place { it.for_rewriting() } else { it }));
        let mut outputs = self.open_outputs()?;
        let limits = self.limits.limits().unwrap_or(Limits::new().nodes(DEFAULT_NODES));
        let mut reviewer =
            Reviewer::new(&self.engine.choice(), &limits, self.threads.count(), &stop)?;
        let (bar, mut plies, mut games, mut status) = (Bar::new(), 0, 0, Status::Done);
        bar.begin("moves", self.survey(&stop)?);
        interrupt::watch_with(&stop);
        let on_ply = || {
            plies += 1;
            bar.advance(plies);
        };
        let reviewed = reviewer.review(entries, on_ply, |review, entry| {
            outputs.add(&review, entry)?;
            games += 1;
            status = if review.is_ok() { status } else { Status::SkippedGames };
            bar.suspend(|| {
                warn_about(&self.file, entry);
                self.tell(&review)
            })
        });
        drop(bar);
        let summary = if self.json {
            console::json(&json!({ "players": outputs.summary().figures() }))
        } else {
            outputs.summary().to_string()
        };
        if games > 0 {
            let tell =
                |name: PathBuf| warn(format!("the finished games are in {}", name.display()));
            let closed = outputs.close(reviewed.is_ok() && !stop.is_stopped(), tell);
            // The error that is returned is not shown after Ctrl-C, nor after another one.
            match closed {
                Err(cause) if stop.is_stopped() || reviewed.is_err() => warn(cause),
                closed => closed?,
            }
        }
        reviewed?;
        ensure!(games > 0, "{}: no game was reviewed", self.file.display());
        print(summary)?;
        Ok(status)
    }

    fn is_in_place(&self) -> bool {
        self.output.as_ref().is_some_and(|path| is_input(path, &self.file))
    }

    /// Counts the plies, and finds a mistyped name before the work rather than after it. Only a
    /// regular file can be read twice.
    fn survey(&self, stop: &StopHandle) -> Result<u64> {
        if !self.file.is_file() {
            return Ok(0);
        }
        let (mut plies, mut has_player) = (0, false);
        for game in pgn_reader(&self.file, self.dialect.dialect(), stop)?
            .map_while(Result::ok)
            .filter_map(|entry| entry.game.ok())
        {
            plies += game.main_line.plies.len() as u64;
            has_player |=
                game.players().iter().any(|name| review::is_wanted(name, self.player.as_deref()));
        }
        ensure!(
            has_player || self.player.is_none(),
            "{} has no player {}",
            self.file.display(),
            quoted(self.player.as_deref().unwrap_or_default())
        );
        Ok(plies)
    }

    fn open_outputs(&self) -> Result<Outputs> {
        let paths: Vec<&Path> = [&self.output, &self.html, &self.puzzles]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
            .collect();
        for (index, path) in paths.iter().enumerate() {
            let may_be_input = index == 0 && self.output.is_some();
            ensure!(
                may_be_input || !is_input(path, &self.file),
                "{} is the input; choose another name",
                path.display()
            );
            ensure!(
                !paths[..index].iter().any(|other| files::is_same(path, other)),
                "{} is named twice",
                path.display()
            );
            self.overwrite.check(path)?;
        }
        let games = self.output.as_deref().map(|path| {
            if self.is_in_place() {
                Revision::new(path, self.dialect.dialect()).map(GamesOutput::InPlace)
            } else {
                IncrementalFile::new(path).map(GamesOutput::Copy)
            }
        });
        let [puzzles, page] = [&self.puzzles, &self.html].map(Option::as_deref);
        Ok(Outputs::new(games.transpose()?, puzzles, page, self.player.clone())?)
    }

    fn tell(&self, review: &Result<Review, BadGame>) -> Result<()> {
        let text = match review {
            Ok(review) if self.json => Some(console::json(&GameJson::new(review))),
            Ok(review) => review.errors(self.player.as_deref()).map(|text| text + "\n"),
            Err(bad) => self.json.then(|| {
                console::json(&json!({ "game": bad.number, "error": bad.problem.to_string() }))
            }),
        };
        let printed = text.map_or(Ok(()), print);
        // With files to write, the work is worth finishing even if nobody reads along.
        if self.output.is_some() || self.html.is_some() || self.puzzles.is_some() {
            Ok(())
        } else {
            Ok(printed?)
        }
    }
}
