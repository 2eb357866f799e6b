//! Giving up on a whole node before its moves are searched, because it is very unlikely to matter.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Node, NonPv, Step};
use crate::search::ordering::history::PieceTo;
use crate::search::ordering::picker::{MovePicker, PickerBuffer};
use crate::search::searcher::Search;
use crate::search::{Bound, tunables, value};

impl Search<'_> {
    /// Reverse futility pruning (RFP): so far above beta that the few plies left will not matter.
    #[inline(always)]
    pub fn reverse_futility(&self, node: &Node) -> Step {
        let margin = (tunables::reverse_futility_margin()
            + tunables::reverse_futility_growth() * node.depth)
            * node.depth
            - tunables::reverse_futility_improving() * i32::from(node.is_improving())
            + node.margin_of_doubt();
        let applies = node.depth <= tunables::reverse_futility_depth()
            && !node.was_pv
            && !value::is_loss(node.beta);
        if applies && node.estimate() - margin.max(tunables::reverse_futility_floor()) >= node.beta
        {
            return Break(value::softened(node.estimate(), node.beta));
        }
        Continue(())
    }

    /// So far below alpha that only a capture could help.
    #[inline(always)]
    pub fn razoring(&mut self, node: &Node) -> Step {
        let is_far_behind = node.estimate() + tunables::razoring_margin() * node.depth < node.alpha;
        // Quiescence would not try a quiet hash move.
        let has_quiet_hope = node.hash_move.is_some_and(|mv| !node.position.is_noisy(mv));
        if is_far_behind
            && !has_quiet_hope
            && node.depth <= tunables::razoring_depth()
            && node.alpha < tunables::razoring_most_alpha()
        {
            let value = self.quiesce::<NonPv>(node.position, node.ply, node.alpha, node.beta);
            if value <= node.alpha {
                return Break(value);
            }
        }
        Continue(())
    }

    /// If passing still fails high, a move would too. Zugzwang is the exception, so a side with
    /// no free piece never passes, and a deep cutoff is verified.
    #[inline(always)]
    pub fn null_move(&mut self, node: &Node) -> Step {
        let &Node { position, ply, depth, beta, .. } = node;
        let is_promising = node.is_cut_node
            && node.estimate() >= beta
            && node.evaluation
                + tunables::null_move_depth_margin() * depth
                + tunables::null_move_improving() * i32::from(node.is_improving())
                >= beta + tunables::null_move_margin();
        let may_pass = self.stack.before(ply, 1).played.is_some() && ply >= self.null_move_from_ply;
        if depth < tunables::null_move_depth()
            || !is_promising
            || !may_pass
            || value::is_loss(beta)
            || !position.has_free_piece()
        {
            return Continue(());
        }

        let thirds_ahead = 3 * (node.estimate() - beta) / tunables::null_move_divisor();
        let reduced = depth
            - (tunables::null_move_thirds()
                + depth
                + thirds_ahead.min(tunables::null_move_most_thirds()))
                / 3;
        let next = position.after_pass();
        self.tt.prefetch(&next);
        (self.stack[ply].played, self.stack[ply].piece_to) = (None, PieceTo::NONE);
        self.keys.push(position.key());
        let outer_null_move = std::mem::replace(&mut self.keys_before_null_move, self.keys.len());
        let value =
            -self.search::<NonPv>(Node::zero_window(&next, ply + 1, reduced, 1 - beta, false));
        self.keys_before_null_move = outer_null_move;
        self.keys.pop();

        if value < beta
            || depth >= tunables::null_move_verification_depth()
                && self.null_move_from_ply == 0
                && !self.verify_null_move(node, reduced)
        {
            return Continue(());
        }
        // A mate found after an illegal pass proves nothing.
        Break(if value::is_win(value) { beta } else { value })
    }

    fn verify_null_move(&mut self, node: &Node, depth: i32) -> bool {
        self.null_move_from_ply = node.ply + 1 + 3 * depth.max(0) as usize / 4;
        let value = self.search::<NonPv>(Node::zero_window(
            node.position,
            node.ply,
            depth,
            node.beta,
            false,
        ));
        self.null_move_from_ply = 0;
        value >= node.beta
    }

    /// A capture that beats beta by a wide margin in a shallow search would beat it in a deep one.
    #[inline(always)]
    pub fn probcut(&mut self, node: &Node) -> Step {
        let raised_beta = node.beta + tunables::probcut_margin()
            - tunables::probcut_improving() * i32::from(node.is_improving());
        let is_refuted =
            node.entry.is_some_and(|entry| entry.bound.is_some() && entry.value < raised_beta);
        if node.depth < tunables::probcut_depth()
            || is_refuted
            || value::is_decisive(node.beta)
            || value::is_decisive(raised_beta)
        {
            return Continue(());
        }
        let (mut buffer, gain) =
            (PickerBuffer::new(), ((raised_beta - node.evaluation) / 2).max(0));
        let mut picker = MovePicker::gains(&mut buffer, node.position, node.hash_move, gain);
        // The further ahead the evaluation already is, the less proof is needed.
        let depth =
            (node.depth - 4 - ((node.evaluation - node.beta) / tunables::probcut_divisor()).max(0))
                .max(0);
        while let Some(mv) = picker.next(self, node) {
            let mut next = *node.position;
            self.play(&mut next, node.ply, mv);
            let child = |depth| {
                Node::zero_window(&next, node.ply + 1, depth, 1 - raised_beta, !node.is_cut_node)
            };
            let mut value = -self.search::<NonPv>(child(0));
            if value >= raised_beta && depth > 0 {
                value = -self.search::<NonPv>(child(depth));
            }
            self.take_back();
            if self.is_aborted {
                return Break(value);
            }
            if value >= raised_beta {
                let entry = node.entry_with(Some(mv), value, depth + 1, Some(Bound::Lower));
                self.tt.store(node.position, node.ply, entry);
                return Break(if value::is_win(value) {
                    value
                } else {
                    value - (raised_beta - node.beta)
                });
            }
        }
        Continue(())
    }
}
