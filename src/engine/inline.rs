//! A searcher with a small table of its own, for many quick searches on the calling thread.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use web_time::Instant;

use crate::chess::Game;
use crate::nnue::{Network, Simd};
use crate::search::{
    Corrections, Lesson, Limits, SearchResult, Searcher, Task, TranspositionTable,
};
use crate::support::StopHandle;
use crate::support::memory::OutOfMemory;

pub struct InlineEngine {
    searcher: Searcher,
    table: TranspositionTable,
    network: Arc<Network>,
    never_stopped: StopHandle,
}

impl InlineEngine {
    pub fn new(network: Arc<Network>) -> Result<Self, OutOfMemory> {
        let (searcher, table) = (
            Searcher::new(Simd::fastest(), 0, Corrections::new().into()),
            TranspositionTable::new(1)?,
        );
        Ok(Self { searcher, table, network, never_stopped: StopHandle::new() })
    }

    pub fn new_game(&mut self) {
        self.searcher.clear();
        self.table.clear_part(0, 1);
    }

    /// As `search`, and adds what the policy could learn from it to `lessons`.
    pub fn search_for_lessons(
        &mut self,
        game: &Game,
        soft_nodes: u64,
        lessons: &mut Vec<Lesson>,
    ) -> Option<SearchResult> {
        self.searcher.lessons = Some(Vec::new());
        let result = self.search(game, soft_nodes);
        lessons.extend(self.searcher.lessons.take().into_iter().flatten());
        result
    }

    /// Deepens until an iteration ends past `soft_nodes`. Returns `None` if there is no move.
    pub fn search(&mut self, game: &Game, soft_nodes: u64) -> Option<SearchResult> {
        let limits = Limits {
            soft_nodes: Some(soft_nodes),
            ..Limits::new().nodes(soft_nodes.saturating_mul(8))
        };
        self.table.begin_search();
        let task = Task {
            game,
            limits: &limits,
            network: &self.network,
            table: &self.table,
            tablebases: None,
            handicap: None,
            proves_mates: false,
            resumes: false,
            stop: &self.never_stopped,
            nodes: &AtomicU64::new(0),
            lines: 1,
            move_overhead: Duration::ZERO,
            started: Instant::now(),
        };
        self.searcher.search(task, None)
    }
}
