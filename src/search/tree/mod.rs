//! The search of one node. `node_steps` is the table of contents, and each step has a name.

mod draws;
mod extensions;
mod move_loop;
mod move_pruning;
pub mod node;
mod node_pruning;
mod quiescence;
mod reductions;
pub mod stack;
mod tablebases;

use std::ops::ControlFlow::{Break, Continue};

use self::node::{Best, Node, NodeType, Step};
use crate::search::searcher::Search;
use crate::search::transposition::Entry;
use crate::search::value::{self, DRAW, MAX_PLY};
use crate::search::{Bound, tunables};

impl Search<'_> {
    /// The value of a node: exact inside its window, and otherwise a bound.
    #[inline(always)]
    pub fn search<K: NodeType>(&mut self, mut node: Node) -> i32 {
        if node.depth <= 0 {
            return self.quiesce::<K>(node.position, node.ply, node.alpha, node.beta);
        }
        let (Break(value) | Continue(value)) = K::run(
            self.simd,
            #[inline(always)]
            || self.node_steps::<K>(&mut node),
        );
        value
    }

    #[inline(always)]
    fn node_steps<K: NodeType>(&mut self, node: &mut Node) -> Step<i32> {
        self.enter::<K>(node)?;
        self.evaluate(node);
        self.probe_table::<K>(node)?;
        let possible = self.probe_tablebases(node)?;
        self.compare_with_earlier_plies(node);
        if !K::IS_PV && !node.position.is_check() && node.excluded.is_none() {
            self.adjust_depth_in_hindsight(node);
            self.reverse_futility(node)?;
            self.razoring(node)?;
            self.null_move(node)?;
            self.probcut(node)?;
        }
        self.internal_iterative_reduction::<K>(node);
        node.count_a_lead_as_improving();
        let mut best = self.search_moves::<K>(node)?;
        best.value = best.value.max(*possible.start()).min(*possible.end());
        self.store_result::<K>(node, &best);
        Continue(best.value)
    }

    /// Settles aborted searches, draws, overlong lines, and windows that no mate could reach.
    #[inline(always)]
    pub fn enter<K: NodeType>(&mut self, node: &mut Node) -> Step {
        if K::IS_PV {
            self.pv.clear(node.ply);
            self.selective_depth = self.selective_depth.max(node.ply);
        }
        if K::IS_ROOT {
            return Continue(());
        }
        if self.should_abort() || self.is_draw(node.position, node.ply) || node.ply >= MAX_PLY {
            return Break(DRAW);
        }
        // A PV node keeps its window, so that a mate always comes with its whole line.
        let (worst, best) = (value::mated_in(node.ply), value::mate_in(node.ply + 1));
        if node.alpha >= best {
            return Break(best);
        }
        if node.beta <= worst {
            return Break(worst);
        }
        self.upcoming_repetition(node)
    }

    /// Comes before the hash probe, whose cache line is on its way meanwhile.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &mut Node) {
        if node.excluded.is_some() {
            let frame = &self.stack[node.ply];
            (node.evaluation, node.uncertainty) = (frame.evaluation, frame.uncertainty);
        } else if !node.position.is_check() {
            let (evaluation, correction) = self.evaluation(node.position, node.ply);
            (node.evaluation, node.uncertainty) = (evaluation, correction.abs());
        }
    }

    #[inline(always)]
    fn probe_table<K: NodeType>(&mut self, node: &mut Node) -> Step {
        // A singular search asks another question than the one its position's entry answers.
        if node.excluded.is_some() {
            return Continue(());
        }
        node.entry = self.tt.probe(node.position, node.ply);
        node.was_pv = K::IS_PV || node.entry.is_some_and(|entry| entry.was_pv);
        node.hash_move = node.entry.and_then(|entry| entry.best_move);
        if K::IS_ROOT && self.root_depth > 1 {
            node.hash_move = Some(self.root_moves.best().mv);
        }
        // A mate is a mate, however shallow the search that found it.
        let is_deep_enough = |entry: &Entry| entry.depth >= node.depth || entry.proves_mate();
        let Some(entry) = node.entry.filter(|entry| !K::IS_PV && is_deep_enough(entry)) else {
            return Continue(());
        };
        // A shallow entry is believed only where it agrees with what the node is expected to do.
        let is_surprise = node.is_cut_node != (entry.value >= node.beta);
        if node.position.halfmove_clock() >= 90
            || is_surprise && node.depth < tunables::hash_surprise_depth() && !entry.proves_mate()
        {
            return Continue(());
        }
        if entry.proves_at_least(node.beta) {
            if let Some(mv) = entry.best_move {
                self.learn_from_hash_cutoff(node, mv);
            }
            return Break(entry.value);
        }
        if entry.proves_at_most(node.alpha) { Break(entry.value) } else { Continue(()) }
    }

    #[inline(always)]
    fn compare_with_earlier_plies(&mut self, node: &mut Node) {
        if node.excluded.is_none() && !node.position.is_check() {
            self.learn_from_evaluation(node);
        }
        let frame = &mut self.stack[node.ply];
        (frame.evaluation, frame.uncertainty) = (node.evaluation, node.uncertainty);
        frame.number = 0;
        self.stack[node.ply + 1].killer = None;
        self.stack[node.ply + 2].cutoffs = 0;

        let earlier = [2, 4].map(|distance| self.stack.before(node.ply, distance).evaluation);
        let earlier = earlier.into_iter().find(|&evaluation| evaluation != value::NONE);
        if !node.position.is_check() {
            node.improvement = earlier.map_or(1, |earlier| node.evaluation - earlier);
        }
    }

    /// Hands the result to the hash table and the histories.
    #[inline(always)]
    fn store_result<K: NodeType>(&mut self, node: &Node, best: &Best) {
        if node.excluded.is_some() || K::IS_ROOT && self.root_moves.current > 0 {
            return;
        }
        let bound = Bound::of(best.mv.is_some(), best.value >= node.beta);
        if bound == Bound::Upper && !K::IS_ROOT {
            self.learn_from_fail_low(node, best.value);
        }
        self.tt.store(
            node.position,
            node.ply,
            node.entry_with(best.mv, best.value, node.depth, Some(bound)),
        );

        let error = best.value - node.evaluation;
        let is_tactical =
            node.position.is_check() || best.mv.is_some_and(|mv| node.position.is_noisy(mv));
        let is_proven = bound != if error > 0 { Bound::Upper } else { Bound::Lower };
        if is_proven && !is_tactical {
            self.corrections.learn(
                node.position,
                self.stack.earlier_moves(node.ply),
                node.depth,
                error,
            );
        }
    }
}
