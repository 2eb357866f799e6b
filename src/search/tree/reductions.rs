//! Searching less deep the moves and nodes that are unlikely to matter.

use super::node::{Best, Candidate, Node, NodeType};
use crate::nnue::policy::LOGIT_ONE;
use crate::search::searcher::Search;
use crate::search::{tunables, value};

/// 32 times the natural logarithm, in integers so that every platform searches alike.
const LOGARITHM: [i32; 64] = {
    let (mut table, mut number, mut sum) = ([0; 64], 2, 0);
    while number < 64 {
        // ln(n) - ln(n - 1) is very nearly 2 / (2n - 1).
        sum += (1 << 21) / (2 * number as i32 - 1);
        table[number] = (sum + (1 << 15)) >> 15;
        number += 1;
    }
    table
};

/// The reduction of a quiet move by its depth and number alone, in 1,024ths of a ply.
#[inline(always)]
pub fn base_reduction(depth: i32, number: i32) -> i32 {
    let logarithm = |count: i32| LOGARITHM[count.clamp(0, 63) as usize];
    tunables::reduction_base()
        + tunables::reduction_slope() * logarithm(depth) * logarithm(number) / 1024
}

impl Node<'_> {
    /// Once a move has raised alpha, the rest are unlikely to raise it again.
    #[inline(always)]
    pub fn reduce_after_alpha_raise(&mut self) {
        if (3..tunables::alpha_raise_depth()).contains(&self.depth)
            && !value::is_decisive(self.alpha)
        {
            self.depth -= 1;
        }
    }
}

impl Search<'_> {
    /// The parent reduced this move blind. Now that its evaluation is known, correct that by a ply.
    #[inline(always)]
    pub fn adjust_depth_in_hindsight(&self, node: &mut Node) {
        let parent = self.stack.before(node.ply, 1);
        if parent.reduction < 1 || parent.evaluation == value::NONE {
            return;
        }
        let parents_loss = parent.evaluation + node.evaluation;
        if parent.reduction >= 3 && parents_loss < -tunables::hindsight_extension_margin() {
            node.depth += 1;
        } else if node.depth >= 2 && parents_loss > tunables::hindsight_margin() {
            node.depth -= 1;
        }
    }

    /// Internal iterative reduction: a node that matters would have a hash move by now.
    #[inline(always)]
    pub fn internal_iterative_reduction<K: NodeType>(&self, node: &mut Node) {
        let expects_good_move = (K::IS_PV || node.is_cut_node) && node.excluded.is_none();
        if expects_good_move
            && node.depth >= tunables::iterative_reduction_depth()
            && node.hash_move.is_none()
        {
            node.depth -= 1;
        }
    }

    /// LMR: by how many plies to reduce a move that has just been played. It may be negative.
    #[inline(always)]
    pub fn late_move_reduction<K: NodeType>(
        &self,
        node: &Node,
        candidate: Candidate,
        best: &Best,
        gives_check: bool,
    ) -> i32 {
        let most_extension = if K::IS_PV {
            tunables::late_move_pv_extension()
        } else {
            tunables::late_move_extension()
        };
        (self.reduction::<K>(node, candidate, best, gives_check) / 1024).max(-most_extension)
    }

    /// A first move that is only a guess loses a ply where a late one would lose several.
    #[inline(always)]
    pub fn first_move_reduction<K: NodeType>(
        &self,
        node: &Node,
        candidate: Candidate,
        best: &Best,
        gives_check: bool,
    ) -> i32 {
        let is_guess = node.depth > 2 && node.hash_move.is_none();
        let reduction = || self.reduction::<K>(node, candidate, best, gives_check);
        i32::from(is_guess && reduction() >= tunables::first_move_reduction_bar())
    }

    /// How little is expected of a move, in 1,024ths of a ply.
    #[inline(always)]
    fn reduction<K: NodeType>(
        &self,
        node: &Node,
        candidate: Candidate,
        best: &Best,
        gives_check: bool,
    ) -> i32 {
        let has_noisy_hash_move = node.hash_move.is_some_and(|mv| node.position.is_noisy(mv));
        let by_history = if candidate.is_quiet {
            tunables::reduction_history()
        } else {
            tunables::reduction_noisy_history()
        };
        base_reduction(node.depth, candidate.number)
            + when(node.is_cut_node, tunables::reduction_cut_node())
            + when(!node.is_improving(), tunables::reduction_not_improving())
            + when(has_noisy_hash_move && candidate.is_quiet, tunables::reduction_noisy_hash_move())
            + when(self.stack[node.ply + 1].cutoffs > 2, tunables::reduction_refuted_siblings())
            - when(!candidate.is_quiet, tunables::reduction_noisy())
            - when(gives_check, tunables::reduction_check())
            - candidate.history * by_history / 1024
            - candidate.policy * tunables::reduction_policy() / LOGIT_ONE
            - (candidate.number - 5) * tunables::reduction_number()
            - (node.uncertainty - tunables::reduction_usual_uncertainty())
                * tunables::reduction_uncertainty()
                / 16
            + reduction_by_entry(node)
            + if K::IS_PV { self.reduction_in_pv(node, best) } else { 0 }
            + self.reduction_offset
    }

    /// Less while the window is wide, and more for each move that has already raised alpha.
    #[inline(always)]
    fn reduction_in_pv(&self, node: &Node, best: &Best) -> i32 {
        let width = 1024 * (node.beta - node.alpha).min(self.root_window) / self.root_window;
        best.raises * tunables::reduction_alpha_raise()
            - tunables::reduction_pv() * (1024 + width) / 1024
    }
}

/// Less in a position that a deep search found good, and more in one that a search found bad.
#[inline(always)]
fn reduction_by_entry(node: &Node) -> i32 {
    let Some(entry) = node.entry else {
        return -when(node.was_pv, tunables::reduction_former_pv());
    };
    let promise = tunables::reduction_former_pv()
        + when(entry.value > node.alpha, tunables::reduction_good_entry())
        + when(entry.depth >= node.depth, tunables::reduction_deep_entry());
    when(entry.proves_at_most(node.alpha), tunables::reduction_bad_entry())
        - when(node.was_pv, promise)
}

#[inline(always)]
fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}
