//! An engine for the many quick searches of self-play and of choosing openings.

use std::sync::Arc;

use super::workers::Workers;
use super::{Engine, TableContent};
use crate::chess::Game;
use crate::nnue::{Network, Simd};
use crate::search::{Lesson, Limits, SearchResult, Task, material};
use crate::support::memory::OutOfMemory;

impl Engine {
    /// It searches on the calling thread, with a table that is quick to clear.
    pub(crate) fn for_self_play(network: Arc<Network>) -> Result<Self, OutOfMemory> {
        Self::assemble(Workers::on_calling_thread(Simd::fastest()), network, 1)
    }

    /// Deepens until an iteration ends past `soft_nodes`. Returns `None` if there is no move.
    pub(crate) fn search_briefly(&mut self, game: &Game, soft_nodes: u64) -> Option<SearchResult> {
        let limits = Limits::new().nodes(soft_nodes.saturating_mul(8));
        let limits = Limits { soft_nodes: Some(soft_nodes), ..limits };
        let task = Task::new(game, limits, Arc::clone(&self.network), Arc::clone(&self.tt));
        self.table_content = TableContent::Searched;
        self.tt.begin_search();
        let result =
            self.workers.inline.as_mut()?.search(&Task { proves_mates: false, ..task }, None)?;
        Some(SearchResult { value: material::unscaled(result.value, game.position()), ..result })
    }

    /// As `search_briefly`, and adds what the policy could learn from it to `lessons`.
    pub(crate) fn search_for_lessons(
        &mut self,
        game: &Game,
        soft_nodes: u64,
        lessons: &mut Vec<Lesson>,
    ) -> Option<SearchResult> {
        self.workers.inline.as_mut()?.lessons = Some(Vec::new());
        let result = self.search_briefly(game, soft_nodes);
        lessons.extend(self.workers.inline.as_mut()?.lessons.take()?);
        result
    }
}
