//! `spielmann practise`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Status;
use super::console::{Bar, print};
use super::inputs::{DialectArgs, EngineArgs, LimitArgs, warn_about};
use super::selection::SelectionArgs;
use super::values::{Look, Threads};
use crate::cli::warn;
use crate::practice::{Puzzle, Record, puzzles_of_games, read_puzzles};
use crate::review::{self, Brief, GoodMoves, Judge, Reviewer};
use crate::search::Limits;
use crate::support::{StopHandle, compression, files, interrupt};
use crate::tui::{self, FrontEnd, Plain, Practice, PracticeScreen};

/// Solve puzzles from your own games or from a file, and meet them again when they are due
#[derive(clap::Args)]
#[command(
    alias = "practice",
    after_help = "Examples:\n  \
        spielmann practise games.pgn --player Ann\n  \
        spielmann practise puzzles.epd\n  \
        spielmann practise"
)]
pub struct Args {
    /// A .pgn file, or an EPD file whose positions have bm [default: all your earlier puzzles]
    file: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Set the puzzles that are not due yet too
    #[arg(long)]
    all: bool,
    /// Keep the record of your practice in this file [default: in your data folder]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Go line by line, as when input is a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    look: Look,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        interrupt::protect_saves();
        let mut record = self.open_record()?;
        let puzzles = self.puzzles(&mut record)?;
        let next_date = puzzles.iter().filter_map(|puzzle| record.due_date(puzzle)).min();
        let is_set = |(_, puzzle): &(usize, Puzzle)| self.all || record.is_due(puzzle);
        let puzzles = Vec::from_iter((1..).zip(puzzles).filter(is_set));
        if puzzles.is_empty() {
            let later = |date| format!("No puzzle is due before {date}; --all sets them anyway");
            print(next_date.map_or("There is no mistake to practise".to_owned(), later))?;
            return Ok(Status::Done);
        }
        let judge = Judge::start(&self.engine.choice(), &self.limits())?;
        let mut practice = Practice::new(puzzles, judge, record, self.look.flip);
        if self.plain || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            Plain::new(false).practise(&mut practice)
        } else {
            tui::show(&mut PracticeScreen::new(&mut practice, self.look.ascii), &interrupt::watch())
        }
        .map_err(super::from_tui)?;
        print(practice.summary())?;
        practice.unsaved.map_or(Ok(Status::Done), |cause| bail!(cause))
    }

    fn limits(&self) -> Limits {
        self.limits.limits().unwrap_or(Limits::new().nodes(review::USUAL_NODES))
    }

    fn open_record(&self) -> Result<Record> {
        let path = self.record.clone().or_else(Record::usual_path);
        match (&path, &self.file) {
            (None, _) => warn("there is no home folder, so only --record FILE keeps a record"),
            (Some(record), Some(file)) => {
                ensure!(
                    !files::is_same(record, file),
                    "{} is the input; choose another record",
                    file.display()
                )
            }
            _ => {}
        }
        Ok(Record::open(path)?)
    }

    fn puzzles(&self, record: &mut Record) -> Result<Vec<Puzzle>> {
        if let Some(file) = self.file.as_ref().filter(|file| compression::holds(file, &["pgn"])) {
            return self.puzzles_of_games(file, record);
        }
        ensure!(!self.selection.is_given(), "--player, --game and --last need a .pgn file");
        let Some(file) = &self.file else {
            ensure!(
                !record.puzzles().is_empty(),
                "there are no puzzles yet; name a PGN or EPD file"
            );
            return Ok(record.puzzles().to_vec());
        };
        let (puzzles, skipped) = read_puzzles(file, self.dialect.dialect().encoding)?;
        if skipped > 0 {
            warn(format!("{}: positions skipped for want of a bm move: {skipped}", file.display()));
        }
        Ok(puzzles)
    }

    fn puzzles_of_games(&self, file: &Path, record: &mut Record) -> Result<Vec<Puzzle>> {
        let stop = StopHandle::new();
        let selection = self.selection.survey(&[file.to_owned()], self.dialect.dialect(), &stop)?;
        let (player, mut games) = (selection.player.clone(), Vec::new());
        for entry in selection.entries(&stop) {
            let (source, entry) = entry?;
            warn_about(file, &entry);
            let game =
                entry.game.ok().filter(|it| !review::sides_of(it, player.as_deref()).is_empty());
            games.extend(game.map(|game| (source, game)));
        }
        ensure!(!games.is_empty(), "{} holds no readable game", file.display());
        let (good_moves, is_for_practice) = (GoodMoves::ForPuzzles, true);
        let brief = Brief { player: player.clone(), good_moves, is_for_practice };
        let (engine, threads) = (self.engine.choice(), self.threads.count());
        let reviewer = Reviewer::new(&engine, &self.limits(), threads, brief, &stop)?;
        let found: Result<_> =
            puzzles_of_games(&games, player.as_deref(), &reviewer, record, &Bar::new());
        let (puzzles, left) = found?;
        if left > 0 {
            warn(format!(
                "{}: earlier games that are left for another time: {left}",
                file.display()
            ));
        }
        Ok(puzzles)
    }
}
