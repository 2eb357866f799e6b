//! `spielmann review`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Status;
use super::console::{self, Bar, print};
use super::inputs::{DialectArgs, EngineArgs, LimitArgs, is_input, warn_about};
use super::selection::{SelectionArgs, names_of};
use super::values::{Overwrite, Threads};
use crate::cli::warn;
use crate::formats::pgn::{BadGame, Entry};
use crate::review::{self, GameJson, OutputPaths, Outputs, Review, Reviewer, Source, SummaryJson};
use crate::search::Limits;
use crate::support::progress::Progress;
use crate::support::{StopHandle, files, interrupt};

/// Find the errors in games, and say why they are errors
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  spielmann review games.pgn -o reviewed.pgn --html review.html\n  \
    spielmann review games.pgn --player Ann --last 5\n\n\
    The default limit is 100,000 nodes for each position; a suspected error gets far more."
)]
pub struct Args {
    /// PGN files, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the games with scores, marks, reasons and better lines
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a web page to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the positions of mistakes that had a clear remedy, as EPD
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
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
        let (stop, paths) = (StopHandle::new(), self.output_paths()?);
        let selection = self.selection.survey(&self.files, self.dialect.dialect(), &stop)?;
        let player = selection.player.clone();
        let mut outputs = Outputs::open(paths, player.as_deref())?;
        // A file that has appeared during the survey must not be taken for one to replace.
        self.output_paths()?;
        let limits = self.limits.limits().unwrap_or(Limits::new().nodes(review::USUAL_NODES));
        let (engine, threads) = (self.engine.choice(), self.threads.count());
        let reviewer = Reviewer::new(&engine, &limits, threads, outputs.brief(), &stop)?;
        let bar = Bar::new();
        bar.begin("moves", selection.plies);
        interrupt::watch_with(&stop);
        let prepared = |(source, entry): (Source, Entry)| {
            (source, if paths.in_place.is_some() { entry.for_rewriting() } else { entry })
        };
        // Nothing would be shown of other people's games.
        let shows_all = self.json || outputs.has_files();
        let is_shown = |entry: &Entry| {
            shows_all
                || !entry
                    .game
                    .as_ref()
                    .is_ok_and(|it| review::sides_of(it, player.as_deref()).is_empty())
        };
        let entries = selection.entries(&stop).map(|it| it.map(prepared));
        let entries = entries.filter(|it| it.as_ref().map_or(true, |(_, entry)| is_shown(entry)));
        let on_progress = |plies| bar.advance(plies);
        let reviewed = reviewer.review(entries, on_progress, |review, source, entry| {
            outputs.add(&review, source, entry)?;
            let printed = bar.suspend(|| self.tell(&review, source, entry, player.as_deref()));
            // With files to write, the review goes on even if standard output is closed.
            if outputs.has_files() { Ok(()) } else { printed }
        });
        drop(bar);
        self.finish(outputs, reviewed, &stop)
    }

    fn output_paths(&self) -> Result<OutputPaths<'_>> {
        let [games, page, puzzles] =
            [&self.output, &self.html, &self.puzzles].map(Option::as_deref);
        let is_an_input = |path: &Path| self.files.iter().any(|file| is_input(path, file));
        let is_in_place = self.files.len() == 1 && games.is_some_and(is_an_input);
        let outputs: Vec<&Path> = [games, page, puzzles].into_iter().flatten().collect();
        for path in &outputs[usize::from(is_in_place)..] {
            ensure!(!is_an_input(path), "{} is the input; choose another name", path.display());
        }
        ensure_distinct(&self.files.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
        ensure_distinct(&outputs)?;
        outputs.iter().try_for_each(|path| self.overwrite.check(path))?;
        Ok(OutputPaths {
            games,
            in_place: is_in_place.then(|| self.dialect.dialect()),
            page,
            puzzles,
        })
    }

    fn tell(
        &self,
        review: &Result<Review, BadGame>,
        source: &Source,
        entry: &Entry,
        player: Option<&str>,
    ) -> Result<()> {
        warn_about(source.file.as_ref().map_or(&*self.files[0], Path::new), entry);
        let text = match review {
            _ if self.json => Some(console::json(&GameJson::new(review, source))),
            Ok(review) => review::error_list(review, player),
            Err(_) => None,
        };
        Ok(text.map_or(Ok(()), print)?)
    }

    fn finish(&self, outputs: Outputs, reviewed: Result<()>, stop: &StopHandle) -> Result<Status> {
        let summary = &outputs.summary;
        let summary =
            if self.json { console::json(&SummaryJson::new(summary)) } else { summary.to_string() };
        let (is_empty, has_bad_games) = (outputs.is_empty(), outputs.has_bad_games);
        let is_finished = reviewed.is_ok() && !stop.is_stopped();
        let tell = |name: PathBuf| warn(format!("the finished games are in {}", name.display()));
        // The error that is returned is not shown after Ctrl-C, nor after another one.
        match outputs.close(is_finished, tell) {
            Err(cause) if !is_finished => warn(cause),
            closed => closed?,
        }
        reviewed?;
        ensure!(!is_empty, "{}: no game was reviewed", names_of(&self.files));
        print(summary)?;
        Ok(if has_bad_games { Status::SkippedGames } else { Status::Done })
    }
}

fn ensure_distinct(paths: &[&Path]) -> Result<()> {
    for (index, path) in paths.iter().enumerate() {
        let is_repeated = paths[..index].iter().any(|it| it == path || files::is_same(path, it));
        ensure!(!is_repeated, "{} is named twice", path.display());
    }
    Ok(())
}
