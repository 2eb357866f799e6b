//! One thread's state: what it keeps between searches, and what lasts for one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::evaluation::correction::Corrections;
use super::ordering::history::{Histories, PieceTo};
use super::root::moves::RootMoves;
use super::root::time::TimeBudget;
use super::tree::stack::{PvTable, Stack};
use super::value::MAX_PLY;
use super::{EvalNoise, Limits, Report, StopHandle, TablebaseProbe, TranspositionTable};
use crate::chess::{Game, Move, Position};
use crate::nnue::{Accumulators, Network, Simd};

/// Nodes between looks at the clock and the stop handle: well under a millisecond.
const POLL_INTERVAL: u64 = 512;

/// Everything that the threads of one search share.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub network: &'a Network,
    pub table: &'a TranspositionTable,
    pub tablebases: Option<&'a TablebaseProbe>,
    pub noise: Option<EvalNoise>,
    /// Whether some nodes may go to the mate prover.
    pub proves_mates: bool,
    pub stop: &'a StopHandle,
    /// The nodes of all threads together.
    pub nodes: &'a AtomicU64,
    /// How many best lines to find.
    pub lines: usize,
    pub move_overhead: Duration,
    pub started: Instant,
}

/// The move that a search chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchResult {
    pub best_move: Move,
    pub value: i32,
}

/// What a thread keeps from one search to the next.
pub struct Searcher {
    simd: Simd,
    histories: Histories,
    corrections: Corrections,
    accumulators: Accumulators,
    lines: PvTable,
    keys: Vec<u64>,
}

impl Searcher {
    /// A thread that searches needs this much stack for the longest line.
    pub const STACK_BYTES: usize = 16 << 20;

    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            histories: Histories::new(),
            corrections: Corrections::new(),
            accumulators: Accumulators::new(simd),
            lines: PvTable::new(),
            keys: Vec::new(),
        }
    }

    /// Forgets what earlier searches taught.
    pub fn clear(&mut self) {
        self.histories.clear();
        self.corrections.clear();
    }

    /// Searches until a limit is reached. Returns `None` if there is no legal move.
    pub fn search(
        &mut self,
        task: Task,
        report: Option<&mut dyn FnMut(Report)>,
    ) -> Option<SearchResult> {
        self.accumulators.reset(task.network, task.game.position(), MAX_PLY);
        self.keys.clear();
        self.keys.extend(task.game.earlier_keys());
        let mut root_moves = RootMoves::new(task.game, &task.limits.moves);
        // Once the root's moves are ranked, more probes would only hide the mate from the search.
        let tablebases = task.tablebases.filter(|tables| !root_moves.rank(task.game, tables));
        let mut search = Search {
            task,
            simd: self.simd,
            tablebases,
            budget: TimeBudget::new(task.limits, task.move_overhead),
            histories: &mut self.histories,
            corrections: &mut self.corrections,
            accumulators: &mut self.accumulators,
            lines: &mut self.lines,
            keys: &mut self.keys,
            stack: Stack::new(),
            root_moves,
            root_depth: 0,
            selective_depth: 0,
            null_move_from_ply: 0,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
            is_aborted: false,
            has_thought_enough: false,
        };
        search.deepen(report)
    }
}

/// One thread's part in one search. Its steps are spread over the files of this folder.
pub(super) struct Search<'a> {
    pub task: Task<'a>,
    pub simd: Simd,
    /// The tables to probe below the root.
    pub tablebases: Option<&'a TablebaseProbe>,
    pub budget: TimeBudget,
    pub histories: &'a mut Histories,
    pub corrections: &'a mut Corrections,
    pub accumulators: &'a mut Accumulators,
    pub lines: &'a mut PvTable,
    /// The keys of the game's and the line's positions before the current one.
    pub keys: &'a mut Vec<u64>,
    pub stack: Stack,
    pub root_moves: RootMoves,
    pub root_depth: i32,
    pub selective_depth: usize,
    /// Null moves are off nearer the root than this, while one is being verified.
    pub null_move_from_ply: usize,
    pub nodes: u64,
    /// How many of `nodes` are already in the task's total.
    shared_nodes: u64,
    next_poll: u64,
    /// Once set, every value returned is meaningless, and must be neither stored nor played.
    pub is_aborted: bool,
    /// The soft limit has passed; the search goes on only while it ponders.
    pub has_thought_enough: bool,
}

impl Search<'_> {
    /// Makes a legal move on a copy of the position at `ply`, and records it as played there.
    #[inline(always)]
    pub fn play(&mut self, position: &mut Position, ply: usize, mv: Move) {
        let frame = &mut self.stack[ply];
        frame.played = Some(mv);
        frame.piece_to = PieceTo::new(position, mv);
        frame.played_quiet = !position.is_noisy(mv);
        self.keys.push(position.key());
        self.nodes += 1;
        position.make(mv);
        self.task.table.prefetch(position);
        self.accumulators.push();
    }

    #[inline(always)]
    pub fn take_back(&mut self) {
        self.accumulators.pop();
        self.keys.pop();
    }

    #[inline(always)]
    pub fn should_abort(&mut self) -> bool {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.is_aborted
    }

    #[cold]
    pub fn poll(&mut self) {
        let nodes_left =
            self.task.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.total_nodes());
        self.next_poll = self.nodes + nodes_left.clamp(1, POLL_INTERVAL);
        let is_out_of_time =
            || self.has_thought_enough || self.budget.is_exhausted(|| self.task.started.elapsed());
        let is_over = self.task.stop.is_stopped()
            || nodes_left == 0
            || !self.task.stop.is_pondering() && is_out_of_time();
        // The first iteration always finishes, so that there is a scored move to give.
        self.is_aborted |= is_over && self.root_depth > 1;
    }

    /// Adds this thread's new nodes to the total of all threads, and returns that.
    pub fn total_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.shared_nodes, self.nodes);
        self.task.nodes.fetch_add(new, Relaxed) + new
    }
}
