//! Giving up on a whole node, or on one move, because it is very unlikely to matter.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Candidate, Node, NonPv, Step};
use super::reductions::base_reduction;
use crate::search::ordering::history::PieceTo;
use crate::search::ordering::picker::{MovePicker, PickerBuffer};
use crate::search::ordering::see;
use crate::search::searcher::Search;
use crate::search::{Bound, tunables, value};

impl Node<'_> {
    /// Late move pruning: after so many moves, or so far behind, a quiet one will not do.
    #[inline(always)]
    pub fn is_done_with_quiet_moves(&self, moves_seen: i32) -> bool {
        let is_late = moves_seen >= (3 + self.depth * self.depth) >> i32::from(!self.is_improving);
        (is_late || self.is_futile(self.depth))
            && self.position.officers(self.position.side_to_move()).any()
    }

    /// Futility: no quiet move searched to this depth is likely to lift the evaluation to alpha.
    #[inline(always)]
    fn is_futile(&self, depth: i32) -> bool {
        let hope =
            self.evaluation + tunables::futility_base() + tunables::futility_margin() * depth;
        !self.position.is_check() && depth <= 8 && hope <= self.alpha && !value::is_win(self.alpha)
    }
}

impl Search<'_> {
    /// So far above beta that the few plies left will hardly bring it down.
    #[inline(always)]
    pub fn reverse_futility(&self, node: &Node) -> Step {
        let margin = tunables::reverse_futility_margin() * node.depth
            - tunables::reverse_futility_improving() * i32::from(node.is_improving);
        let applies = node.depth <= 9 && !node.was_pv && !value::is_loss(node.beta);
        if applies && node.estimate() - margin.max(20) >= node.beta {
            return Break(value::softened(node.estimate(), node.beta));
        }
        Continue(())
    }

    /// So far below alpha that only a capture could help.
    #[inline(always)]
    pub fn razoring(&mut self, node: &Node) -> Step {
        let is_far_behind = node.estimate() + tunables::razoring_margin() * node.depth < node.alpha;
        if is_far_behind && node.depth <= 4 && node.alpha < 2000 {
            let value = self.quiesce::<NonPv>(node.position, node.ply, node.alpha, node.beta);
            if value <= node.alpha {
                return Break(value);
            }
        }
        Continue(())
    }

    /// If passing still fails high, a move would too. Zugzwang is the exception, so a side with
    /// only pawns never passes, and a deep cutoff is verified.
    #[inline(always)]
    pub fn null_move(&mut self, node: &Node) -> Step {
        let &Node { position, ply, depth, beta, .. } = node;
        let is_promising = node.estimate() >= beta
            && node.evaluation + 20 * depth >= beta + tunables::null_move_margin();
        let may_pass = self.stack.before(ply, 1).played.is_some()
            && ply >= self.null_move_from_ply
            && position.officers(position.side_to_move()).any();
        if depth < 3 || !is_promising || !may_pass || value::is_loss(beta) {
            return Continue(());
        }

        let reduced = depth
            - 4
            - depth / 3
            - ((node.estimate() - beta) / tunables::null_move_divisor()).min(3);
        let next = position.after_pass();
        self.task.table.prefetch(&next);
        (self.stack[ply].played, self.stack[ply].piece_to) = (None, PieceTo::NONE);
        self.keys.push(position.key());
        let value =
            -self.search::<NonPv>(Node::zero_window(&next, ply + 1, reduced, 1 - beta, false));
        self.keys.pop();

        if value < beta
            || depth >= 14 && self.null_move_from_ply == 0 && !self.verify_null_move(node, reduced)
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
        let raised_beta =
            node.beta + tunables::probcut_margin() - 50 * i32::from(node.is_improving);
        let is_refuted =
            node.entry.is_some_and(|entry| entry.bound.is_some() && entry.value < raised_beta);
        if node.depth < 5
            || is_refuted
            || value::is_decisive(node.beta)
            || value::is_decisive(raised_beta)
        {
            return Continue(());
        }
        let (mut buffer, gain) =
            (PickerBuffer::new(), ((raised_beta - node.evaluation) / 2).max(0));
        let mut picker = MovePicker::gains(&mut buffer, node.position, node.hash_move, gain);
        while let Some(mv) = picker.next(self, node.position, node.ply) {
            let mut next = *node.position;
            self.play(&mut next, node.ply, mv);
            let child = |depth| {
                Node::zero_window(&next, node.ply + 1, depth, 1 - raised_beta, !node.is_cut_node)
            };
            let mut value = -self.search::<NonPv>(child(0));
            if value >= raised_beta {
                value = -self.search::<NonPv>(child(node.depth - 4));
            }
            self.take_back();
            if self.is_aborted {
                return Break(value);
            }
            if value >= raised_beta {
                let entry = node.entry_with(Some(mv), value, node.depth - 3, Some(Bound::Lower));
                self.task.table.store(node.position, node.ply, entry);
                return Break(if value::is_win(value) {
                    value
                } else {
                    value - (raised_beta - node.beta)
                });
            }
        }
        Continue(())
    }

    /// Whether to skip a move. When every later quiet move would be skipped too, tells the picker.
    #[inline(always)]
    pub fn should_prune(&self, node: &Node, candidate: Candidate, picker: &mut MovePicker) -> bool {
        let (position, depth) = (node.position, node.depth);
        if position.officers(position.side_to_move()).is_empty() {
            return false;
        }
        if node.is_done_with_quiet_moves(candidate.number) {
            picker.skip_quiet_moves();
        }
        if !candidate.is_quiet {
            let allowed_loss = tunables::noisy_exchange_margin() * depth + candidate.history / 64;
            return !picker.is_giving_good_noisy()
                && !see::is_at_least(position, candidate.mv, -allowed_loss.max(0));
        }

        if depth <= 5 && candidate.history < -tunables::history_pruning_margin() * depth {
            return true;
        }
        let likely_depth = (depth - base_reduction(depth, candidate.number) / 1024
            + candidate.history / 8192)
            .max(0);
        if node.is_futile(likely_depth) {
            picker.skip_quiet_moves();
            return true;
        }
        // Only an attacked square, or leaving one and uncovering it, can cost the piece.
        let threats = self.stack[node.ply].threats;
        (threats.contains(candidate.mv.to()) || threats.contains(candidate.mv.from()))
            && !see::is_at_least(
                position,
                candidate.mv,
                -tunables::quiet_exchange_margin() * likely_depth * likely_depth,
            )
    }
}
