//! What a node teaches the histories.

use super::history::{PieceTo, QuietHistory};
use crate::chess::Move;
use crate::search::searcher::Search;
use crate::search::tree::node::{Node, Tried};
use crate::search::{tunables, value};

fn bonus(depth: i32) -> i32 {
    (tunables::history_bonus() * depth).min(tunables::history_bonus_cap())
}

fn penalty(depth: i32) -> i32 {
    -(tunables::history_penalty() * depth).min(tunables::history_penalty_cap())
}

impl Search<'_> {
    #[inline(always)]
    pub fn quiet_history(&self, node: &Node) -> QuietHistory<'_> {
        let before = |distance| self.stack.before(node.ply, distance).piece_to;
        let earlier = [before(1), before(2), before(4)];
        self.histories.of_quiet_moves(node.position, self.stack[node.ply].threats, earlier)
    }

    /// Rewards the move that failed high, at the cost of those tried before it.
    pub fn learn_from_cutoff(&mut self, node: &Node, best: Move, tried: &Tried) {
        // A cutoff that the evaluation did not promise says more about the move.
        let depth = node.depth + i32::from(node.evaluation <= node.alpha);
        if node.position.is_noisy(best) {
            self.histories.reward_noisy(node.position, best, bonus(depth));
        } else {
            self.stack[node.ply].killer = Some(best);
            // The more moves failed before it, the more it was underrated.
            self.reward_quiet(
                node,
                best,
                bonus(depth) * (14 + tried.quiet.len().min(8) as i32) / 13,
            );
            // The later a move was tried, the less was expected of it.
            let mut penalty = penalty(depth);
            for &mv in &tried.quiet {
                self.reward_quiet(node, mv, penalty);
                penalty = penalty * tunables::history_penalty_fade() / 64;
            }
        }
        for &mv in &tried.noisy {
            self.histories.reward_noisy(node.position, mv, penalty(depth));
        }
        self.blame_early_move(node);
    }

    /// A hash cutoff stands in for the search that would have rewarded its move.
    pub fn learn_from_hash_cutoff(&mut self, node: &Node, best: Move) {
        if !node.position.is_noisy(best) {
            self.stack[node.ply].threats = node.position.threats();
            self.reward_quiet(node, best, bonus(node.depth) / 2);
        }
        self.blame_early_move(node);
    }

    /// The opponent's quiet move was thought among its best, and is refuted.
    fn blame_early_move(&mut self, node: &Node) {
        let parent = *self.stack.before(node.ply, 1);
        if node.ply > 1 && parent.played.is_some() && parent.played_quiet && parent.number <= 2 {
            let (earlier, penalty) = (self.stack.earlier_moves(node.ply - 1), penalty(node.depth));
            self.histories.reward_continuation(earlier, parent.piece_to, penalty * 2 / 3);
        }
    }

    /// No reply was good enough, so the opponent's last move was a good one.
    pub fn learn_from_fail_low(&mut self, node: &Node, best_value: i32) {
        let parent = *self.stack.before(node.ply, 1);
        let Some(mv) = parent.played.filter(|_| parent.played_quiet) else { return };
        let is_surprise = node.evaluation != value::NONE
            && best_value < node.evaluation - tunables::fail_low_surprise();
        let bonus = bonus(node.depth)
            * (5 + 5 * i32::from(is_surprise) + 2 * i32::from(node.is_cut_node))
            / 6;
        self.histories.reward_squares(!node.position.side_to_move(), parent.threats, mv, bonus);
        self.histories.reward_continuation(
            self.stack.earlier_moves(node.ply - 1),
            parent.piece_to,
            bonus,
        );
    }

    /// A quiet move that raised its side's evaluation is worth trying earlier.
    #[inline(always)]
    pub fn learn_from_evaluation(&mut self, node: &Node) {
        let parent = self.stack.before(node.ply, 1);
        let is_comparable = parent.played_quiet && parent.evaluation != value::NONE;
        if let Some(mv) = parent.played.filter(|_| is_comparable) {
            let gain = -node.evaluation - parent.evaluation + tunables::evaluation_history_offset();
            let bonus = gain
                .clamp(-tunables::evaluation_history_loss(), tunables::evaluation_history_gain())
                * tunables::evaluation_history()
                / 8;
            self.histories.reward_squares(!node.position.side_to_move(), parent.threats, mv, bonus);
        }
    }

    fn reward_quiet(&mut self, node: &Node, mv: Move, bonus: i32) {
        let (position, earlier) = (node.position, self.stack.earlier_moves(node.ply));
        self.histories.reward_squares(
            position.side_to_move(),
            self.stack[node.ply].threats,
            mv,
            bonus,
        );
        let piece_to = PieceTo::new(position, mv);
        self.histories.reward_continuation(earlier, piece_to, bonus);
        let distant = self.stack.before(node.ply, 4).piece_to;
        self.histories.reward_continuation([distant], piece_to, bonus / 2);
        self.histories.reward_pawns(position, piece_to, bonus);
    }
}
