//! Searching the positions of games, with as many engines as there are cores to use.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

use super::chances::{Scale, ScoredLine};
use crate::chess::Game;
use crate::player::{EngineFault, Fault, Player, PlayerSpec};
use crate::search::Limits;
use crate::support::{StopHandle, locked, parallel};

/// How long a search is, beside the limit that the user gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effort {
    Quick,
    Usual,
    Deep,
    Deepest,
}

impl Effort {
    fn limits(self, usual: &Limits) -> Limits {
        let (factor, more_plies) = [(0.125, -3), (1.0, 0), (3.0, 3), (12.0, 7)][self as usize];
        Limits {
            depth: usual.depth.map(|depth| depth.saturating_add_signed(more_plies).max(1)),
            nodes: usual.nodes.map(|nodes| (nodes as f64 * factor).ceil() as u64),
            move_time: usual.move_time.map(|time| time.mul_f64(factor)),
            ..Limits::new()
        }
    }
}

/// A search for the best `lines` moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub game: Game,
    pub effort: Effort,
    pub lines: usize,
}

impl Query {
    pub fn new(game: Game, effort: Effort) -> Self {
        Self { game, effort, lines: 1 }
    }
}

/// For each query, at least one line, best first. A line is empty only if no move is legal.
pub type Answers = Result<Vec<Vec<ScoredLine>>, EngineFault>;

/// Makes the searches.
pub type Ask<'a> = &'a dyn Fn(&[Query]) -> Answers;

/// The usual limit for each position.
pub const USUAL_NODES: u64 = 100_000;

pub struct Engines {
    /// A search takes an idle engine, and gives it back.
    idle: Mutex<mpsc::Receiver<Player>>,
    returns: mpsc::Sender<Player>,
    pub count: usize,
    pub has_multi_pv: bool,
    limits: Limits,
    stop: StopHandle,
    is_cancelled: AtomicBool,
}

impl Engines {
    pub fn start(
        spec: &PlayerSpec,
        limits: &Limits,
        count: usize,
        stop: &StopHandle,
    ) -> Result<Self, EngineFault> {
        let ((returns, idle), mut has_multi_pv) = (mpsc::channel(), true);
        let spec = spec.for_searches_of(&Effort::Deepest.limits(limits));
        for _ in 0..count {
            let player = spec.start()?;
            has_multi_pv &= player.has_option("MultiPV");
            let _ = returns.send(player);
        }
        let (limits, stop, is_cancelled) = (limits.clone(), stop.clone(), false.into());
        Ok(Self { idle: idle.into(), returns, count, has_multi_pv, limits, stop, is_cancelled })
    }

    /// Makes every search that has not begun fail as interrupted.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Runs the searches side by side, and calls `on_done` after each.
    pub fn answer(&self, queries: &[Query], on_done: impl Fn() + Sync) -> Answers {
        let answer = |(): &mut (), query: &Query| {
            let player = locked(&self.idle).recv();
            let mut player = player.expect("`returns` keeps the channel open");
            let lines = self.search(&mut player, query);
            let _ = self.returns.send(player);
            lines.inspect(|_| on_done())
        };
        let (mut threads, mut answers) = (vec![(); self.count.min(queries.len())], Vec::new());
        let fault = parallel::map_in_order(&mut threads, queries.iter(), answer, |lines| {
            lines.map(|lines| answers.push(lines)).map_or_else(Break, Continue)
        });
        fault?.map_or(Ok(answers), Err)
    }

    /// Starts from an empty hash table, so that the result does not depend on earlier work.
    fn search(&self, player: &mut Player, query: &Query) -> Result<Vec<ScoredLine>, EngineFault> {
        if self.is_cancelled.load(Relaxed) {
            return Err(EngineFault {
                engine: player.name().to_owned(),
                fault: Fault::Interrupted,
            });
        }
        if self.has_multi_pv {
            player.set_option("MultiPV", &query.lines.to_string())?;
        }
        player.new_game()?;
        let reports =
            player.finished_lines(&query.game, &query.effort.limits(&self.limits), &self.stop)?;
        let scale = Scale::of_engine(player.name(), query.game.position());
        let lines = reports.into_iter().map(|it| ScoredLine::new(it.score, it.line, scale));
        Ok(lines.collect())
    }
}
