//! Searching deeper the one move that holds a position together.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Node, NodeType, NonPv, Step};
use crate::chess::Move;
use crate::search::searcher::Search;
use crate::search::{Bound, tunables, value};

impl Search<'_> {
    /// Singular extension: extends the hash move if no other comes close. Multi-cut: if another
    /// beats beta too, the node is cut.
    #[inline(always)]
    pub fn singular_extension<K: NodeType>(&mut self, node: &Node, mv: Move) -> Step<i32> {
        if Some(mv) != node.hash_move || node.ply as i32 >= 2 * self.root_depth {
            return Continue(0);
        }
        if node.depth < tunables::singular_depth() {
            return Continue(is_lone_hope(node).into());
        }
        let Some(entry) = node.entry.filter(|entry| {
            entry.depth >= node.depth - 3
                && entry.proves_at_least(entry.value)
                && !value::is_decisive(entry.value)
        }) else {
            return Continue(0);
        };

        // An exact value needs less of a margin than a bound does.
        let is_exact = entry.bound == Some(Bound::Exact);
        let margin =
            if is_exact { tunables::singular_exact_margin() } else { tunables::singular_margin() }
                + i32::from(node.was_pv && !K::IS_PV) * tunables::singular_former_pv();
        let bar = entry.value - node.depth * margin / 16;
        let others =
            Node::zero_window(node.position, node.ply, (node.depth - 1) / 2, bar, node.is_cut_node);
        let value =
            self.search::<NonPv>(Node { excluded: Some(mv), was_pv: node.was_pv, ..others });
        if value < bar {
            let in_pv = if K::IS_PV { tunables::pv_extension_margin() } else { 0 };
            let is_quiet = !node.position.is_noisy(mv);
            let margin = if is_quiet {
                tunables::double_extension_margin()
            } else {
                tunables::noisy_double_extension_margin()
            };
            let is_double = value < bar - margin - in_pv;
            let is_triple =
                !K::IS_PV && is_quiet && value < bar - tunables::triple_extension_margin();
            Continue(1 + i32::from(is_double) + i32::from(is_triple))
        } else if !K::IS_PV && value >= node.beta && !value::is_decisive(value) {
            Break(value)
        } else if entry.value >= node.beta {
            Continue(-tunables::negative_extension())
        } else if node.is_cut_node {
            Continue(-tunables::cut_node_negative_extension())
        } else {
            Continue(0)
        }
    }
}

/// Too shallow for a singular search: a move that failed high where the evaluation would not is
/// probably the only one that does.
#[inline(always)]
fn is_lone_hope(node: &Node) -> bool {
    node.is_cut_node
        && !node.position.is_check()
        && node.evaluation <= node.alpha - tunables::shallow_extension_margin()
        && node.entry.is_some_and(|entry| entry.bound == Some(Bound::Lower))
}
