//! Quiescence: past the nominal depth, captures are played out until the position is calm.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Best, Node, NodeType, Step};
use crate::chess::{Move, Position};
use crate::search::ordering::picker::{MovePicker, PickerBuffer};
use crate::search::ordering::see;
use crate::search::searcher::Search;
use crate::search::value::{self, DRAW};
use crate::search::{Bound, tunables};

impl Search<'_> {
    #[inline(always)]
    pub fn quiesce<K: NodeType>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        K::run(
            self.simd,
            #[inline(always)]
            move || {
                let (Break(value) | Continue(value)) =
                    self.quiescence_steps::<K>(&mut Node::new(position, ply, 0, alpha, beta));
                value
            },
        )
    }

    #[inline(always)]
    fn quiescence_steps<K: NodeType>(&mut self, node: &mut Node) -> Step<i32> {
        self.enter::<K>(node)?;
        self.evaluate(node);
        self.probe_table_in_quiescence::<K>(node)?;
        let standing = self.stand_pat(node)?;
        let mut best = self.search_captures::<K>(node, standing)?;
        if best.value >= node.beta {
            best.value = value::softened(best.value, node.beta);
        }
        let bound = Bound::of(false, best.value >= node.beta);
        self.tt.store(
            node.position,
            node.ply,
            node.entry_with(best.mv, best.value, 0, Some(bound)),
        );
        Continue(best.value)
    }

    #[inline(always)]
    fn probe_table_in_quiescence<K: NodeType>(&self, node: &mut Node) -> Step {
        node.entry = self.tt.probe(node.position, node.ply);
        let Some(entry) = node.entry else { return Continue(()) };
        (node.hash_move, node.was_pv) = (entry.best_move, entry.was_pv);
        let is_settled = entry.proves_at_least(node.beta) || entry.proves_at_most(node.alpha);
        if !K::IS_PV && is_settled { Break(entry.value) } else { Continue(()) }
    }

    /// The value of capturing nothing. In check there is no such choice.
    #[inline(always)]
    fn stand_pat(&self, node: &mut Node) -> Step<i32> {
        if node.position.is_check() {
            return Continue(value::mated_in(node.ply));
        }
        let estimate = node.estimate();
        if estimate >= node.beta {
            return Break(value::softened(estimate, node.beta));
        }
        node.alpha = node.alpha.max(estimate);
        Continue(estimate)
    }

    #[inline(always)]
    fn search_captures<K: NodeType>(&mut self, node: &mut Node, standing: i32) -> Step<Best> {
        let mut buffer = PickerBuffer::new();
        let mut picker = if node.position.is_check() {
            self.stack[node.ply].threats = node.position.threats();
            MovePicker::all(&mut buffer, node.hash_move, None)
        } else {
            // The further behind, the more a capture must win.
            let gain = (node.alpha - node.evaluation).min(tunables::quiescence_most_deficit())
                / tunables::quiescence_exchange_divisor()
                - tunables::quiescence_exchange_margin();
            MovePicker::gains(&mut buffer, node.position, node.hash_move, gain)
        };
        let (mut best, mut searched) = (Best::new(standing), 0);
        while let Some(mv) = picker.next(self, node) {
            let is_pruned =
                !value::is_loss(best.value) && self.should_prune_capture(node, mv, searched);
            if is_pruned || self.overlooks(node, mv) {
                continue;
            }
            searched += 1;
            let mut next = *node.position;
            self.play(&mut next, node.ply, mv);
            let value = -self.quiesce::<K>(&next, node.ply + 1, -node.beta, -node.alpha);
            self.take_back();
            if self.is_aborted {
                return Break(DRAW);
            }
            if self.consider::<K>(node, &mut best, mv, value) {
                break;
            }
            if !value::is_loss(best.value) {
                picker.skip_quiet_moves();
            }
        }
        Continue(best)
    }

    /// Late captures, and mere trades when far behind. A recapture is always worth a look.
    #[inline(always)]
    fn should_prune_capture(&self, node: &Node, mv: Move, searched: u32) -> bool {
        let is_recapture =
            self.stack.before(node.ply, 1).played.is_some_and(|last| last.to() == mv.to());
        let is_far_behind = node.evaluation + tunables::quiescence_futility_margin() <= node.alpha;
        !is_recapture && (searched >= 2 || is_far_behind && !see::is_at_least(node.position, mv, 1))
    }
}
