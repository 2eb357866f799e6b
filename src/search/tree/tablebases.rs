//! Exact results from the endgame tables, below the root.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;

use super::node::{Node, Step};
use crate::search::searcher::Search;
use crate::search::value::{DRAW, INFINITE};
use crate::search::{Bound, TablebaseProbe};

impl Search<'_> {
    /// Settles the node if the tables can. Otherwise the search goes on, to find a mate, and its
    /// value must stay within the range returned.
    #[inline(always)]
    pub(super) fn probe_tablebases(&mut self, node: &Node) -> Step<RangeInclusive<i32>> {
        match self.tablebases.filter(|_| !cfg!(target_family = "wasm")) {
            // The tables know nothing of the clock, so they are right only when it has been reset.
            Some(tablebases) if node.position.halfmove_clock() == 0 && node.excluded.is_none() => {
                self.consult(tablebases, node)
            }
            _ => Continue(-INFINITE..=INFINITE),
        }
    }

    fn consult(&mut self, tablebases: &TablebaseProbe, node: &Node) -> Step<RangeInclusive<i32>> {
        let is_worth_it = tablebases.covers(node.position)
            && node.ply > 0
            && (node.position.occupied().len() < tablebases.max_pieces
                || node.depth >= tablebases.min_depth);
        let Some(result) = is_worth_it.then(|| tablebases.files.result(node.position)).flatten()
        else {
            return Continue(-INFINITE..=INFINITE);
        };
        self.tablebase_hits += 1;
        let value = tablebases.value(result, node.ply);
        let bound = match value {
            DRAW => Bound::Exact,
            1.. if value >= node.beta => Bound::Lower,
            1.. => return Continue(value..=INFINITE),
            _ if value <= node.alpha => Bound::Upper,
            _ => return Continue(-INFINITE..=value),
        };
        let entry = node.entry_with(None, value, node.depth + 6, Some(bound));
        self.tt.store(node.position, node.ply, entry);
        Break(value)
    }
}
