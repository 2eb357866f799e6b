//! `spielmann review`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::Status;
use super::console::{self, Bar, print};
use super::inputs::{EngineArgs, LimitArgs, pgn_entries};
use super::values::{Overwrite, Threads};
use crate::cli::warn;
use crate::files::{self, Draft, Growing};
use crate::formats::pgn::BadGame;
use crate::interrupt;
use crate::progress::Progress;
use crate::review::{self, GameJson, Page, Review, Reviewer, Summary};
use crate::search::Limits;
use crate::text::quoted;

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
    limits: LimitArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// Everything that a finished game goes into.
struct Outputs {
    pgn: Option<Growing>,
    puzzles: Option<Growing>,
    page: Option<Page>,
    summary: Summary,
    games: usize,
    status: Status,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let entries = pgn_entries(&self.file)?;
        let mut outputs = self.open_outputs()?;
        let limits = self.limits.limits().unwrap_or(Limits::new().nodes(DEFAULT_NODES));
        let mut reviewer = Reviewer::new(&self.engine.choice(), &limits, self.threads.count())?;
        let (bar, mut plies) = (Bar::new(), 0);
        bar.begin("moves", self.survey()?);
        interrupt::watch();
        let on_ply = || {
            plies += 1;
            bar.advance(plies);
        };
        let reviewed = reviewer.review(entries, on_ply, |review, source| {
            self.save(&mut outputs, &review, source)?;
            bar.suspend(|| self.tell(&review))
        });
        drop(bar);
        let (status, games) = (outputs.status, outputs.games);
        let closed = self.close(outputs);
        let summary = reviewed.and(closed)?;
        ensure!(games > 0, "{}: no game was reviewed", self.file.display());
        print(if self.json {
            console::json(&json!({ "players": summary.figures() }))
        } else {
            summary.to_string()
        })?;
        Ok(status)
    }

    /// Counts the plies, and finds a mistyped name before the work rather than after it. Only a
    /// regular file can be read twice.
    fn survey(&self) -> Result<u64> {
        if !self.file.is_file() {
            return Ok(0);
        }
        let (mut plies, mut has_player) = (0, false);
        for game in
            pgn_entries(&self.file)?.map_while(Result::ok).filter_map(|entry| entry.game.ok())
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
                may_be_input || !files::is_same(path, &self.file),
                "{} is the input; choose another name",
                path.display()
            );
            ensure!(
                !paths[..index].iter().any(|other| files::is_same(path, other)),
                "{} is named twice",
                path.display()
            );
            self.overwrite.check(path)?;
            Draft::new(path)?;
        }
        Ok(Outputs {
            pgn: self.output.as_deref().map(Growing::new).transpose()?,
            puzzles: self.puzzles.as_deref().map(Growing::new).transpose()?,
            page: self.html.as_ref().map(|_| Page::default()),
            summary: Summary::default(),
            games: 0,
            status: Status::Done,
        })
    }

    fn save(
        &self,
        outputs: &mut Outputs,
        review: &Result<Review, BadGame>,
        source: &[u8],
    ) -> Result<()> {
        if let Some(file) = &mut outputs.pgn {
            file.add(&review.as_ref().map_or_else(
                |_| with_gap(source),
                |review| review::annotated(review).to_string().into_bytes(),
            ))?;
        }
        outputs.games += 1;
        outputs.page.iter_mut().for_each(|page| page.add(review));
        let Ok(review) = review else {
            outputs.status = Status::SkippedGames;
            return Ok(());
        };
        outputs.summary.add(review, self.player.as_deref());
        let puzzles: String = review::puzzles(review, self.player.as_deref())
            .iter()
            .map(|epd| format!("{epd}\n"))
            .collect();
        Ok(outputs.puzzles.iter_mut().try_for_each(|file| file.add(puzzles.as_bytes()))?)
    }

    fn tell(&self, review: &Result<Review, BadGame>) -> Result<()> {
        let text = match review {
            Ok(review) if self.json => Some(console::json(&GameJson::new(review))),
            Ok(review) => review.errors(self.player.as_deref()).map(|text| text + "\n"),
            Err(bad) => {
                warn(format!("{}: {bad}", self.file.display()));
                self.json.then(|| {
                    console::json(&json!({ "game": bad.number, "error": bad.problem.to_string() }))
                })
            }
        };
        let printed = text.map_or(Ok(()), print);
        // With files to write, the work is worth finishing even if nobody reads along.
        if self.output.is_some() || self.html.is_some() || self.puzzles.is_some() {
            Ok(())
        } else {
            Ok(printed?)
        }
    }

    /// However the review ended, the finished games are kept, and the input loses none.
    fn close(&self, outputs: Outputs) -> Result<Summary> {
        let Outputs { pgn, puzzles, page, summary, games, .. } = outputs;
        if games == 0 {
            return Ok(summary);
        }
        if let Some((mut file, path)) = pgn.zip(self.output.as_ref()) {
            if files::is_same(path, &self.file) {
                pgn_entries(&self.file)?
                    .skip(games)
                    .try_for_each(|entry| anyhow::Ok(file.add(&with_gap(&entry?.source))?))?;
            }
            file.finish()?;
        }
        puzzles.map(Growing::finish).transpose()?;
        if let Some((page, path)) = page.zip(self.html.as_ref()) {
            files::write_atomically(path, page.html(&summary).as_bytes())?;
        }
        Ok(summary)
    }
}

fn with_gap(source: &[u8]) -> Vec<u8> {
    [source, b"\n\n"].concat()
}
