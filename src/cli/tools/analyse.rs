//! `spielmann analyse`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Status;
use super::console::{self, Bar, Live, print};
use super::inputs::{DialectArgs, EngineArgs, LimitArgs, game_from, one_game, play_moves};
use super::values::{Look, Threads, count_up_to};
use crate::analysis::lines::{self, Line, PositionJson};
use crate::analysis::suite::{self, Problem, Tally};
use crate::analysis::{Analyser, AnalysisError, Update, root_moves};
use crate::chess::{Game, Move, Position};
use crate::cli::warn;
use crate::formats::pgn::without_number;
use crate::render::Scene;
use crate::search::Limits;
use crate::support::progress::Progress;
use crate::support::{StopHandle, compression, interrupt, parallel};

const POSITION_TIME: Duration = Duration::from_secs(3);
const SUITE_TIME: Duration = Duration::from_secs(1);

/// Show the best lines in a position, or run an EPD test suite
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "Examples:\n  \
        spielmann analyse --moves e4 e5 Qh5 --lines 3 --threat\n  \
        spielmann analyse games.pgn --game 2 --ply 31 --infinite --hash-file game2.hash\n  \
        spielmann analyse suite.epd --time 0.5\n\n\
    The default limit is 3 seconds for a position, and 1 second for each of a suite's."
)]
pub struct Args {
    /// A FEN in quotes, a PGN file, or an EPD suite [default: the start of a game]
    #[arg(value_name = "FEN|FILE")]
    input: Option<String>,
    /// The game of a PGN file, counted from 1 [default: the first]
    #[arg(long, value_name = "N", requires = "input")]
    #[arg(value_parser = count_up_to::<usize>(u32::MAX.into()))]
    game: Option<usize>,
    /// The position after this many plies of that game; 0 is its start [default: its end]
    #[arg(long, value_name = "N", requires = "input")]
    ply: Option<usize>,
    /// Moves to play from the position first, in SAN or coordinates
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// Consider only these moves
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    only: Vec<String>,
    /// Consider every move but these
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    exclude: Vec<String>,
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["time", "depth", "nodes", "threat"])]
    infinite: bool,
    /// Load the hash table from this file if it exists, and save it there at the end
    #[arg(long, value_name = "FILE")]
    hash_file: Option<PathBuf>,
    /// How many best lines to show
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_up_to::<usize>(256))]
    lines: usize,
    /// Also show what the opponent would play if it were their move
    #[arg(long)]
    threat: bool,
    /// Print JSON, one object for each position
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
    look: Look,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        // No FEN has a dot, so a mistyped file name is still reported as a missing file.
        let is_file =
            |input: &&str| Path::new(input).exists() || input.contains('.') || *input == "-";
        let names_game = self.game.or(self.ply).is_some();
        match self.input.as_deref().filter(is_file).map(Path::new) {
            Some(path) if names_game || path == "-" || compression::holds(path, &["pgn"]) => {
                self.analyse(&play_moves(self.game_in(path)?, &self.moves)?)?;
            }
            Some(path) => self.run_suite(path)?,
            None => {
                ensure!(!names_game, "--game and --ply need a PGN file");
                self.analyse(&game_from(self.input.as_deref(), &self.moves)?)?;
            }
        }
        Ok(Status::Done)
    }

    fn game_in(&self, path: &Path) -> Result<Game> {
        let number = self.game.unwrap_or(1);
        let record = one_game(path, self.dialect.dialect(), Some(number))?;
        let length = record.main_line.plies.len();
        let plies = self.ply.unwrap_or(length);
        ensure!(plies <= length, "{}: game {number} ends at ply {length}", path.display());
        Ok(record.main_line.game_after(&record.start, plies))
    }

    fn limits_in(&self, position: &Position) -> Result<Limits> {
        let usual =
            Limits { move_time: (!self.infinite).then_some(POSITION_TIME), ..Limits::new() };
        let only = parse_moves(position, &self.only).context("--only")?;
        let excluded = parse_moves(position, &self.exclude).context("--exclude")?;
        let moves = root_moves(position, &only, &excluded)?;
        Ok(Limits { moves, ..self.limits.limits().unwrap_or(usual) })
    }

    fn analyse(&self, game: &Game) -> Result<()> {
        let limits = self.limits_in(game.position())?;
        // A search to a depth or a node count can be repeated exactly, but only on one thread.
        let is_timed = self.infinite || limits.move_time.is_some();
        let threads =
            self.threads.given().unwrap_or(if is_timed { parallel::core_count() } else { 1 });
        let mut analyser = Analyser::start(&self.engine.choice(), threads, self.lines)?;
        if let Some(path) = &self.hash_file {
            analyser.use_hash_file(path)?.into_iter().for_each(warn);
        }
        let interrupted = interrupt::watch();
        let shown = self.show_analysis(&mut analyser, game, &limits, &interrupted);
        if self.hash_file.is_some() {
            let saved = analyser.save_hash_file().context("the hash table is not saved");
            // After Ctrl-C a returned error is not printed, so it is printed here.
            saved.inspect_err(|cause| {
                if interrupted.is_stopped() {
                    warn(format!("{cause:#}"));
                }
            })?;
        }
        shown
    }

    fn show_analysis(
        &self,
        analyser: &mut Analyser,
        game: &Game,
        limits: &Limits,
        interrupted: &StopHandle,
    ) -> Result<()> {
        let position = game.position();
        if !self.json {
            let scene = Scene::of_game(game, self.look.flip);
            print(console::board(game, &scene, self.look.ascii) + "\n")?;
        }
        // A closed pipe ends the search too, without counting as an interruption.
        let stop = StopHandle::new();
        let (signal, search) = (interrupted.clone(), stop.clone());
        thread::Builder::new().spawn(move || {
            signal.wait_for_release(true);
            search.stop();
        })?;
        let live = Live::new(!self.json && io::stdout().is_terminal());
        let logs_depths = if self.json { self.infinite } else { !io::stdout().is_terminal() };
        let (mut log, mut logged) = (Log { position, is_json: self.json, last: None }, Ok(()));
        let found =
            analyser.best_lines(game, limits, &stop, |Update { lines, finishes_depth }| {
                // The terminal's echo of Ctrl-C leaves the first line behind, so that one is blank.
                live.show(|| format!(" \n{}", lines::table(position, lines)));
                if logs_depths && finishes_depth && logged.is_ok() {
                    logged = log.add(lines, None).inspect_err(|_| stop.stop());
                }
            })?;
        drop(live);
        logged?;
        if !self.json {
            log.add(&found, None)?;
        }
        let threat = if self.threat { analyser.threat(position, limits, &stop)? } else { None };
        if self.json {
            log.add(&found, threat.as_ref())?;
        } else if let Some((passed, best)) = threat {
            let mover = position.side_to_move();
            print(format!("\nThreat, if {mover} could pass:\n{}", lines::row(&passed, &best)))?;
        } else if self.threat && position.is_check() {
            print("\nThreat: the king is in check.")?;
        }
        Ok(())
    }

    fn run_suite(&self, path: &Path) -> Result<()> {
        for (flag, is_given) in [
            ("--moves", !self.moves.is_empty()),
            ("--only", !self.only.is_empty()),
            ("--exclude", !self.exclude.is_empty()),
            ("--threat", self.threat),
            ("--infinite", self.infinite),
            ("--hash-file", self.hash_file.is_some()),
        ] {
            ensure!(!is_given, "{flag} needs a FEN or a PGN file, not a suite");
        }
        let limits = self.limits.limits().unwrap_or(Limits::new().move_time(SUITE_TIME));
        let encoding = self.dialect.dialect().encoding;
        let (count, problems) = (Problem::count(path, encoding)?, Problem::all(path, encoding)?);
        let threads = self.threads.count().min(count.unwrap_or(usize::MAX));
        let engine = self.engine.choice().for_searches_of(&limits);
        let analysers = (0..threads).map(|_| Analyser::start(&engine, 1, self.lines));
        let mut analysers = analysers.collect::<Result<Vec<_>, _>>()?;

        let (bar, mut tally) = (Bar::new(), Tally::default());
        bar.begin("positions", count.unwrap_or(0) as u64);
        let ending =
            suite::run(problems, &mut analysers, &limits, &interrupt::watch(), |attempt| {
                tally.add(attempt);
                bar.advance(attempt.number() as u64);
                let row =
                    if self.json { console::json(&attempt.as_json()) } else { attempt.to_string() };
                bar.suspend(|| print(row))
            });
        drop(bar);
        if self.json {
            print(console::json(&tally))?;
        } else if tally.total > 0 {
            print(format!("Solved {} of {}", tally.solved, tally.total))?;
        }
        // Unwrapped, so that a closed pipe is recognised.
        ending.map_err(|error| match error {
            AnalysisError::Output(cause) => cause.into(),
            other => other.into(),
        })
    }
}

/// Sets of lines under one heading. A set that says nothing new is left out.
struct Log<'a> {
    position: &'a Position,
    is_json: bool,
    last: Option<String>,
}

impl Log<'_> {
    fn add(&mut self, found: &[Line], threat: Option<&(Position, Line)>) -> io::Result<()> {
        let text = if self.is_json {
            console::json(&PositionJson::new(self.position, found, threat))
        } else {
            lines::rows(self.position, found)
        };
        match self.last.replace(text.clone()) {
            Some(last) if last == text => Ok(()),
            _ if self.is_json => print(text),
            None => print(lines::table(self.position, found)),
            Some(_) if found.len() > 1 => print(format!("\n{text}")),
            Some(_) => print(text),
        }
    }
}

fn parse_moves(position: &Position, arguments: &[String]) -> Result<Vec<Move>> {
    let words = arguments.iter().flat_map(|text| text.split([' ', ','])).map(without_number);
    words.filter(|word| !word.is_empty()).map(|word| Ok(position.parse_move(word)?)).collect()
}
