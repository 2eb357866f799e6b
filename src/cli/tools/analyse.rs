//! `spielmann analyse`

use std::io::{self, IsTerminal};
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::Status;
use super::console::{self, Bar, Live, print};
use super::inputs::{EncodingArg, EngineArgs, LimitArgs, game_from};
use super::values::{Look, Threads, count_up_to};
use crate::analysis::lines::{self, LineJson};
use crate::analysis::suite::{Attempt, Problem};
use crate::chess::Game;
use crate::player::Player;
use crate::render::Scene;
use crate::search::{Limits, Report};
use crate::support::progress::Progress;
use crate::support::{interrupt, parallel};

const POSITION_TIME: Duration = Duration::from_secs(3);
const SUITE_TIME: Duration = Duration::from_secs(1);

/// Show the best lines in a position, or run an EPD test suite
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "Examples:\n  \
        spielmann analyse --moves e4 e5 Qh5 --lines 3 --threat\n  \
        spielmann analyse suite.epd --time 0.5\n\n\
    The default limit is 3 seconds for a position, and 1 second for each of a file's."
)]
pub struct Args {
    /// A FEN in quotes, or an EPD file [default: the start of a game]
    #[arg(value_name = "FEN|FILE")]
    input: Option<String>,
    /// Moves to play from the FEN first, in SAN or coordinates
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// How many best lines to show
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_up_to::<u32>(256))]
    lines: u32,
    /// Also show what the opponent would play if it were their move
    #[arg(long)]
    threat: bool,
    /// Print JSON, one object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: EncodingArg,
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
        let is_file = |input: &&str| Path::new(input).exists() || input.contains('.');
        match self.input.as_deref().filter(is_file) {
            Some(path) => self.run_suite(Path::new(path))?,
            None => self.analyse(&game_from(self.input.as_deref(), &self.moves)?)?,
        }
        Ok(Status::Done)
    }

    fn start_engine(&self, threads: usize) -> Result<Player> {
        let choice = self.engine.choice();
        let mut engine = choice.start()?;
        let sets_threads =
            choice.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("Threads"));
        if threads > 1 && !sets_threads && engine.has_option("Threads") {
            engine.set_option("Threads", &threads.to_string())?;
        }
        if engine.has_option("UCI_ShowWDL") {
            engine.set_option("UCI_ShowWDL", "true")?;
        }
        if self.lines > 1 {
            engine.set_option("MultiPV", &self.lines.to_string())?;
        }
        Ok(engine)
    }

    fn analyse(&self, game: &Game) -> Result<()> {
        let limits = self.limits.limits().unwrap_or(Limits::new().move_time(POSITION_TIME));
        // A search to a depth or a node count can be repeated exactly, but only on one thread.
        let usual_threads = if limits.move_time.is_some() { parallel::core_count() } else { 1 };
        let mut engine = self.start_engine(self.threads.given().unwrap_or(usual_threads))?;
        let position = game.position();
        if !self.json {
            let scene = Scene::of_game(game, self.look.flip);
            print(console::board(game, &scene, self.look.ascii) + "\n")?;
        }
        let live = Live::new(!self.json && io::stdout().is_terminal());
        let show = |found: &[Report]| live.show(|| lines::table(position, found));
        let stop = interrupt::watch();
        let found = engine.best_lines(game, &limits, &stop, show)?;
        drop(live);
        if !self.json {
            print(lines::table(position, &found))?;
        }

        let mut threat = None;
        if self.threat && !position.is_check() && !stop.is_stopped() {
            let passed = Game::from_position(position.after_pass());
            threat = match engine.best_lines(&passed, &limits, &stop, |_| {}) {
                Err(_) if stop.is_stopped() => None,
                lines => Some((*passed.position(), lines?.swap_remove(0))),
            };
        }
        if self.json {
            print(console::json(&json!({
                "fen": position.to_string(),
                "lines": LineJson::all(position, &found),
                "threat": threat.map(|(passed, best)| LineJson::new(&passed, &best)),
            })))?;
        } else if let Some((passed, best)) = threat {
            let mover = position.side_to_move();
            print(format!("\nThreat, if {mover} could pass:\n{}", lines::row(&passed, &best)))?;
        } else if self.threat && position.is_check() {
            print("\nThreat: the king is in check.")?;
        }
        Ok(())
    }

    fn run_suite(&self, path: &Path) -> Result<()> {
        ensure!(self.moves.is_empty() && !self.threat, "--moves and --threat need a FEN");
        let limits = self.limits.limits().unwrap_or(Limits::new().move_time(SUITE_TIME));
        let problems = || Problem::all(path, self.text.encoding).map_err(|cause| anyhow!(cause));
        // A bad line is found before the work, if the file can be read twice.
        let count = path.is_file().then(|| {
            problems()?
                .try_fold(0, |count, it| it.map(|_| count + 1).map_err(|cause| anyhow!(cause)))
        });
        let (count, problems): (Option<usize>, _) = (count.transpose()?, problems()?);
        let threads = self.threads.count().min(count.unwrap_or(usize::MAX));
        let engines = (0..threads).map(|_| self.start_engine(1));
        let mut engines = engines.collect::<Result<Vec<_>>>()?;

        let (bar, mut solved, mut total) = (Bar::new(), 0, 0);
        bar.begin("positions", count.unwrap_or(0) as u64);
        let stop = interrupt::watch();
        let mut show = |attempt: Attempt| -> Result<()> {
            solved += usize::from(attempt.is_solved() == Some(true));
            total += usize::from(attempt.is_solved().is_some());
            bar.advance(attempt.number() as u64);
            let row =
                if self.json { console::json(&attempt.as_json()) } else { attempt.to_string() };
            Ok(bar.suspend(|| print(row))?)
        };
        let attempt = |engine: &mut Player, problem: Result<Problem, String>| {
            anyhow::Ok(problem.map_err(|cause| anyhow!(cause))?.attempt(engine, &limits, &stop)?)
        };
        let ending = parallel::map_in_order(&mut engines, problems, attempt, |attempt| {
            let shown = attempt.and_then(&mut show);
            if shown.is_err() || stop.is_stopped() { Break(shown) } else { Continue(()) }
        });
        drop(bar);

        if self.json {
            print(json!({ "solved": solved, "total": total }))?;
        } else if total > 0 {
            print(format!("Solved {solved} of {total}"))?;
        }
        ending?.unwrap_or(Ok(()))
    }
}
