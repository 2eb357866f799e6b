//! One thread's state: what it keeps between searches, and what lasts for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::evaluation::cache::EvaluationCache;
use super::evaluation::correction::Corrections;
use super::ordering::history::{Histories, PieceTo};
use super::ordering::lessons::Lesson;
use super::root::moves::RootMoves;
use super::root::time::TimeBudget;
use super::tree::stack::{PvTable, Stack};
use super::value::MAX_PLY;
use super::{Handicap, Limits, SearchEvent, SearchResult, TablebaseProbe, TranspositionTable};
use crate::chess::{Game, Move, Position};
use crate::nnue::{Accumulators, Network, Simd};
use crate::support::StopHandle;

/// Nodes between looks at the clock and the stop handle: well under a millisecond.
const POLL_INTERVAL: u64 = 512;

/// One search. Each of its threads has a copy.
#[derive(Clone)]
pub struct Task {
    pub game: Game,
    pub limits: Limits,
    pub network: Arc<Network>,
    pub tt: Arc<TranspositionTable>,
    pub tablebases: Option<Arc<TablebaseProbe>>,
    pub handicap: Option<Handicap>,
    /// What is added to every evaluation for the side at the root, so that a draw is worth less.
    pub contempt: i32,
    /// Whether some nodes may go to the mate prover.
    pub proves_mates: bool,
    /// Whether to go on from the depth of an earlier search, if the table has its lines.
    pub resumes: bool,
    pub stop: StopHandle,
    /// The nodes of all threads together.
    pub nodes: Arc<AtomicU64>,
    /// How many best lines to find.
    pub multi_pv: usize,
    pub move_overhead: Duration,
    pub started: Instant,
}

impl Task {
    /// For the best line at full strength, beginning now.
    pub fn new(
        game: &Game,
        limits: Limits,
        network: Arc<Network>,
        tt: Arc<TranspositionTable>,
    ) -> Self {
        Self {
            game: game.clone(),
            limits,
            network,
            tt,
            tablebases: None,
            handicap: None,
            contempt: 0,
            proves_mates: true,
            resumes: false,
            stop: StopHandle::new(),
            nodes: Arc::default(),
            multi_pv: 1,
            move_overhead: Duration::ZERO,
            started: Instant::now(),
        }
    }
}

/// What a thread keeps from one search to the next.
pub struct Searcher {
    simd: Simd,
    histories: Histories,
    corrections: Arc<Corrections>,
    /// Its place among the threads of a search.
    index: usize,
    /// What its last search came to.
    last_value: Option<i32>,
    accumulators: Accumulators,
    evaluations: EvaluationCache,
    pv: PvTable,
    keys: Vec<u64>,
    /// While this is set, searches add their lessons to it.
    pub lessons: Option<Vec<Lesson>>,
}

impl Searcher {
    /// Thread number `index`, which may share its corrections with others.
    pub fn new(simd: Simd, index: usize, corrections: Arc<Corrections>) -> Self {
        Self {
            simd,
            histories: Histories::new(),
            corrections,
            index,
            last_value: None,
            accumulators: Accumulators::new(simd),
            evaluations: EvaluationCache::new(),
            pv: PvTable::new(),
            keys: Vec::new(),
            lessons: None,
        }
    }

    /// Forgets what earlier searches taught.
    pub fn clear(&mut self) {
        self.histories.clear();
        self.corrections.clear();
        self.last_value = None;
    }

    /// Searches until a limit is reached. Returns `None` if there is no legal move.
    pub fn search(
        &mut self,
        task: &Task,
        listener: Option<&mut dyn FnMut(SearchEvent)>,
    ) -> Option<SearchResult> {
        let last_value = self.last_value;
        let mut search = self.begin(task);
        search.listener = listener.map(|listener| listener as _);
        let result = search.deepen(last_value);
        self.last_value = result.map(|result| result.value);
        result
    }

    pub(super) fn begin<'a>(&'a mut self, task: &'a Task) -> Search<'a> {
        self.accumulators.reset(&task.network, task.game.position(), MAX_PLY);
        self.keys.clear();
        self.keys.extend(task.game.earlier_keys());
        let mut root_moves = RootMoves::new(&task.game, &task.limits.moves);
        // Once the root's moves are ranked, more probes would only hide the mate from the search.
        let tablebases = task.tablebases.as_deref().filter(|tablebases| {
            !cfg!(target_family = "wasm") && !root_moves.rank(&task.game, tablebases)
        });
        Search {
            task,
            network: &task.network,
            tt: &task.tt,
            listener: None,
            simd: self.simd,
            tablebases,
            budget: TimeBudget::new(
                &task.limits,
                task.move_overhead,
                task.game.position().fullmove_number(),
            ),
            histories: &mut self.histories,
            corrections: &self.corrections,
            accumulators: &mut self.accumulators,
            evaluations: &mut self.evaluations,
            pv: &mut self.pv,
            keys: &mut self.keys,
            lessons: self.lessons.as_mut(),
            stack: Stack::new(),
            root_moves,
            root_depth: 0,
            root_window: 1,
            best_move_changes: 0,
            // Threads that reduce a little differently search more different trees.
            reduction_offset: [0, 96, -96, 192][self.index % 4],
            keys_before_null_move: 0,
            tablebase_hits: 0,
            selective_depth: 0,
            null_move_from_ply: 0,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
            is_aborted: false,
            has_thought_enough: false,
        }
    }
}

/// One thread's part in one search. Its steps are spread over the files of this folder.
pub(super) struct Search<'a> {
    pub task: &'a Task,
    /// The task's own two, which every node needs.
    pub network: &'a Network,
    pub tt: &'a TranspositionTable,
    pub listener: Option<&'a mut dyn FnMut(SearchEvent)>,
    pub simd: Simd,
    /// The tables to probe below the root.
    pub tablebases: Option<&'a TablebaseProbe>,
    pub budget: TimeBudget,
    pub histories: &'a mut Histories,
    pub corrections: &'a Corrections,
    pub accumulators: &'a mut Accumulators,
    pub evaluations: &'a mut EvaluationCache,
    pub pv: &'a mut PvTable,
    pub lessons: Option<&'a mut Vec<Lesson>>,
    /// The keys of the game's and the line's positions before the current one.
    pub keys: &'a mut Vec<u64>,
    /// How many of them stand before the line's last null move.
    pub keys_before_null_move: usize,
    pub stack: Stack,
    pub root_moves: RootMoves,
    pub root_depth: i32,
    /// The width of the aspiration window.
    pub root_window: i32,
    /// In this iteration.
    pub best_move_changes: u32,
    pub reduction_offset: i32,
    pub selective_depth: usize,
    /// Null moves are off nearer the root than this, while one is being verified.
    pub null_move_from_ply: usize,
    pub nodes: u64,
    /// Those not yet in the task's total.
    pub tablebase_hits: u64,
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
        self.tt.prefetch(position);
        self.evaluations.prefetch(position);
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

    /// Adds this thread's new counts to those of all threads, and returns their nodes. Doing so at
    /// every node would make the threads fight over one cache line.
    pub fn total_nodes(&mut self) -> u64 {
        if let Some(tablebases) = self.tablebases.filter(|_| self.tablebase_hits > 0) {
            tablebases.hits.fetch_add(std::mem::take(&mut self.tablebase_hits), Relaxed);
        }
        let new = self.nodes - std::mem::replace(&mut self.shared_nodes, self.nodes);
        self.task.nodes.fetch_add(new, Relaxed) + new
    }
}
