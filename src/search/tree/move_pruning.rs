//! Skipping a move because it is very unlikely to matter.

use super::node::{Best, Candidate, Node};
use super::reductions::base_reduction;
use crate::nnue::policy::LOGIT_ONE;
use crate::search::ordering::picker::MovePicker;
use crate::search::ordering::see;
use crate::search::searcher::Search;
use crate::search::{tunables, value};

impl Node<'_> {
    /// A node that is well above beta and still not cut deserves a full look at its moves.
    #[inline(always)]
    pub fn count_a_lead_as_improving(&mut self) {
        if !self.position.is_check() && self.evaluation >= self.beta + tunables::improving_margin()
        {
            self.improvement = self.improvement.max(1);
        }
    }

    /// Late move pruning (LMP): after so many moves a quiet one will not do. The more the
    /// evaluation has risen, and the better the move's history, the later that is.
    #[inline(always)]
    fn is_late(&self, number: i32, history: i32) -> bool {
        let share = tunables::late_move_share()
            + tunables::late_move_improvement()
                * self
                    .improvement
                    .clamp(-tunables::late_move_most_loss(), tunables::late_move_most_gain())
                / 4;
        let allowed = (tunables::late_move_base()
            + tunables::late_move_growth() * self.depth * self.depth / 2
            + 2 * i32::from(self.is_cut_node))
            * share
            / 4
            + history * tunables::late_move_history() / 1024;
        number * 1024 > allowed + 512
    }

    /// Futility pruning: what a quiet move searched to this depth is unlikely to pass, if that is
    /// no more than alpha.
    #[inline(always)]
    fn futile_value(&self, depth: i32, history: i32) -> Option<i32> {
        let hope = tunables::futility_base()
            + tunables::futility_margin() * depth
            + tunables::futility_node_depth() * self.depth
            + tunables::futility_former_pv() * i32::from(self.was_pv)
            + history / tunables::futility_history();
        self.if_hopeless(hope + self.margin_of_doubt())
            .filter(|_| depth <= tunables::futility_depth())
    }

    #[inline(always)]
    fn if_hopeless(&self, gain: i32) -> Option<i32> {
        let applies = !self.position.is_check() && !value::is_win(self.alpha);
        Some(self.evaluation + gain).filter(|&hope| applies && hope <= self.alpha)
    }

    /// Without pieces there are few moves, and zugzwang makes any of them matter.
    #[inline(always)]
    fn may_prune(&self, best: &Best) -> bool {
        // Until one move has escaped mate, skipping another could invent a loss.
        !value::is_loss(best.value)
            && self.position.non_pawn_pieces(self.position.side_to_move()).any()
    }

    /// Whether every quiet move after the first `moves_seen` would be pruned, which spares
    /// generating them.
    #[inline(always)]
    pub fn is_done_with_quiet_moves(
        &self,
        best: &Best,
        moves_seen: i32,
        picker: &MovePicker,
    ) -> bool {
        picker.has_quiet_moves_to_generate()
            && self.may_prune(best)
            && (self.is_late(moves_seen + 1, 0) || self.futile_value(self.depth, 0).is_some())
            && !self.position.has_quiet_check()
    }
}

impl Search<'_> {
    /// Whether to skip a move. When every later quiet move would be skipped too, tells the picker.
    #[inline(always)]
    pub fn should_prune(
        &self,
        node: &Node,
        candidate: Candidate,
        best: &mut Best,
        picker: &mut MovePicker,
    ) -> bool {
        if !node.may_prune(best) {
            false
        } else if candidate.is_quiet {
            self.should_prune_quiet(node, candidate, best, picker)
        } else {
            !picker.is_giving_good_noisy() && should_prune_noisy(node, candidate, best, picker)
        }
    }

    #[inline(always)]
    fn should_prune_quiet(
        &self,
        node: &Node,
        Candidate { mv, number, history, policy, .. }: Candidate,
        best: &mut Best,
        picker: &mut MovePicker,
    ) -> bool {
        let (position, depth) = (node.position, node.depth);
        // The policy counts as so much history, differently for each purpose.
        let promise = |weight: i32| history + policy * weight / LOGIT_ONE;
        let likely_depth = depth - base_reduction(depth, number) / 1024
            + promise(tunables::futility_policy()) / tunables::likely_depth_history();
        let likely_depth = likely_depth.max(0);
        let futile_value = node.futile_value(likely_depth, promise(tunables::futility_policy()));
        // Safe checks come early, so few are lost with the rest.
        if (node.is_late(number, promise(tunables::late_move_policy())) || futile_value.is_some())
            && !position.is_direct_check(mv)
        {
            best.value = best.value.max(futile_value.unwrap_or(best.value));
            picker.skip_quiet_moves();
            return true;
        }
        if depth <= tunables::history_pruning_depth()
            && promise(tunables::history_pruning_policy())
                < -tunables::history_pruning_margin() * depth
        {
            return true;
        }
        // Only an attacked square, or leaving one and uncovering it, can cost the piece.
        let threats = self.stack[node.ply].threats;
        let allowed_loss = tunables::quiet_exchange_margin() * likely_depth * likely_depth;
        (threats.contains(mv.to()) || threats.contains(mv.from()))
            && !see::is_at_least(position, mv, -allowed_loss)
    }
}

/// Futility and SEE pruning of a capture that may lose material.
#[inline(always)]
fn should_prune_noisy(
    node: &Node,
    candidate: Candidate,
    best: &mut Best,
    picker: &MovePicker,
) -> bool {
    let Candidate { mv, history, .. } = candidate;
    let hope = tunables::noisy_futility_margin() * node.depth
        + history / tunables::noisy_futility_history()
        + tunables::noisy_futility_base();
    if let Some(futile_value) = node.if_hopeless(hope)
        && node.depth <= tunables::noisy_futility_depth()
        && picker.is_giving_bad_noisy()
        && !node.position.is_direct_check(mv)
    {
        best.value = best.value.max(futile_value);
        return true;
    }
    let allowed_loss = tunables::noisy_exchange_margin() * node.depth
        + history / tunables::noisy_exchange_history();
    !see::is_at_least(node.position, mv, -allowed_loss.max(0))
}
