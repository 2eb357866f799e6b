//! Going on from the depth that an earlier search of the same position reached.
//!
//! A full table alone saves little: each iteration shifts the values, and the old bounds no longer
//! cut. So a search leaves a bookmark in the table for each of its lines.

use super::moves::RootMove;
use crate::chess::{Move, Position};
use crate::search::Bound;
use crate::search::searcher::Search;
use crate::search::transposition::Entry;

impl Search<'_> {
    pub(super) fn leave_bookmarks(&self, lines: &[RootMove]) {
        let Some(depth) = lines.first().map(|line| line.depth) else { return };
        let is_deeper = self.bookmarks(lines.len()).is_none_or(|old| old[0].depth < depth);
        if !self.is_usual_root() || !is_deeper {
            return;
        }
        for (rank, line) in lines.iter().enumerate() {
            let (best_move, bound) = (Some(line.mv), Some(Bound::Exact));
            // A move that has only just failed high is known to be the best of the depth before.
            let depth = depth - i32::from(line.bound != Bound::Exact);
            let entry = Entry { best_move, value: line.value, depth, bound, was_pv: true };
            self.tt.store_bookmark(self.task.game.position(), [rank, lines.len()], entry);
        }
    }

    /// Makes the bookmarked lines the first root moves, and returns their depth.
    pub(super) fn resume(&mut self, line_count: usize) -> Option<i32> {
        // On a clock the next iteration could be far too long.
        if !self.task.resumes || self.task.limits.clock.is_some() || !self.is_usual_root() {
            return None;
        }
        let bookmarks = self.bookmarks(line_count)?;
        for bookmark in bookmarks.iter().rev() {
            let mv = bookmark.best_move?;
            let continuation = self.hash_line(self.task.game.position().after(mv), bookmark.depth);
            self.root_moves.promote(mv);
            let line = &mut self.root_moves.moves[0];
            (line.value, line.bound, line.depth) = (bookmark.value, Bound::Exact, bookmark.depth);
            (line.selective_depth, line.continuation) = (continuation.len() + 1, continuation);
        }
        Some(bookmarks[0].depth)
    }

    /// Whether the result depends on the position alone.
    fn is_usual_root(&self) -> bool {
        self.task.limits.moves.is_empty()
            && !self.task.game.has_repeated()
            && self.root_moves.moves[0].tablebase.value.is_none()
    }

    /// Only a whole set will do: one depth, and a different move for each line.
    fn bookmarks(&self, line_count: usize) -> Option<Vec<Entry>> {
        let mut set: Vec<Entry> = Vec::new();
        for rank in 0..line_count {
            let new = self.tt.bookmark(self.task.game.position(), [rank, line_count])?;
            let fits = |old: &Entry| old.depth == new.depth && old.best_move != new.best_move;
            if new.best_move.is_none() || new.bound != Some(Bound::Exact) || !set.iter().all(fits) {
                return None;
            }
            set.push(new);
        }
        Some(set).filter(|set| set[0].depth > 0)
    }

    fn hash_line(&self, mut position: Position, max_plies: i32) -> Vec<Move> {
        let next = |_| {
            let mv = self.tt.probe(&position, 0)?.best_move?;
            position.make(mv);
            Some(mv)
        };
        (1..max_plies).map_while(next).collect()
    }
}
