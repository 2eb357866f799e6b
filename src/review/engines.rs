//! Searching the positions of a game, with one engine for each thread.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::chances::{Scale, ScoredLine};
use crate::formats::pgn::PgnGame;
use crate::player::{EngineFault, Fault, Player, PlayerSpec};
use crate::search::Limits;
use crate::support::StopHandle;
use crate::support::parallel::NoThread;

/// Enough for a thread to search.
const STACK_BYTES: usize = 16 << 20;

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

/// A search for the best `lines` moves after `ply` plies of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub ply: usize,
    pub effort: Effort,
    pub lines: usize,
}

/// For each query, at least one line, best first. A line is empty only if no move is legal.
pub type Answers = Result<Vec<Vec<ScoredLine>>, EngineFault>;

pub struct Engines {
    threads: ThreadPool,
    players: Vec<Mutex<Player>>,
    has_multi_pv: bool,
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
        let players = (0..count).map(|_| spec.start()).collect::<Result<Vec<_>, _>>()?;
        let threads = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
        Ok(Self {
            threads: threads.map_err(|cause| NoThread(io::Error::other(cause)))?,
            has_multi_pv: players.iter().all(|it| it.has_option("MultiPV")),
            players: players.into_iter().map(Mutex::new).collect(),
            limits: limits.clone(),
            stop: stop.clone(),
            is_cancelled: AtomicBool::new(false),
        })
    }

    pub fn count(&self) -> usize {
        self.players.len()
    }

    pub fn has_multi_pv(&self) -> bool {
        self.has_multi_pv
    }

    /// Makes every search that has not begun fail as interrupted.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Runs the searches side by side, and calls `on_done` after each.
    pub fn answer(
        &self,
        game: &PgnGame,
        queries: &[Query],
        on_done: impl Fn(Query) + Sync,
    ) -> Answers {
        // Having nothing to ask must not mean waiting for a free thread.
        if queries.is_empty() {
            return Ok(Vec::new());
        }
        let answer = |&query: &Query| {
            let own = &self.players[rayon::current_thread_index().unwrap_or_default()];
            let mut player = own.lock().unwrap_or_else(PoisonError::into_inner);
            self.search(&mut player, game, query).inspect(|_| on_done(query))
        };
        self.threads.install(|| queries.par_iter().with_max_len(1).map(answer).collect())
    }

    /// Starts from an empty hash table, so that the result does not depend on earlier work.
    fn search(
        &self,
        player: &mut Player,
        record: &PgnGame,
        query: Query,
    ) -> Result<Vec<ScoredLine>, EngineFault> {
        if self.is_cancelled.load(Relaxed) {
            return Err(EngineFault {
                engine: player.name().to_owned(),
                fault: Fault::Interrupted,
            });
        }
        let game = record.main_line.game_after(&record.start, query.ply);
        if self.has_multi_pv {
            player.set_option("MultiPV", &query.lines.to_string())?;
        }
        player.new_game()?;
        let reports =
            player.finished_lines(&game, &query.effort.limits(&self.limits), &self.stop)?;
        let scale = Scale::of_engine(player.name());
        let lines = reports.into_iter().map(|it| ScoredLine::new(it.score, it.line, scale));
        Ok(lines.collect())
    }
}
