//! The search of one node. `search` is the table of contents, and each step has a name.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::picker::{Picker, Waiting};
use super::searcher::Search;
use super::table::Entry;
use super::value::{self, DRAW, INFINITE, MAX_PLY};
use super::{Bound, tunables};
use crate::chess::{Move, Position};

/// A step either settles the node's value, or lets the search of the node go on.
pub type Step<T = ()> = ControlFlow<i32, T>;

/// Known at compile time, so that each kind of node pays only for its own steps.
pub trait Kind {
    const IS_ROOT: bool = false;
    /// Whether the window is open, and the best line is wanted.
    const IS_PV: bool = true;
}

pub struct Root;
pub struct Pv;
pub struct NonPv;

impl Kind for Root {
    const IS_ROOT: bool = true;
}

impl Kind for Pv {}

impl Kind for NonPv {
    const IS_PV: bool = false;
}

/// What is asked of a node, and what its steps have found out so far.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub position: &'a Position,
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    /// Whether the node is expected to fail high.
    pub is_cut_node: bool,
    /// The move that a singular search leaves out.
    pub excluded: Option<Move>,

    pub entry: Option<Entry>,
    pub hash_move: Option<Move>,
    /// Whether the position is, or once was, on a principal variation.
    pub was_pv: bool,
    /// `value::NONE` in check.
    pub evaluation: i32,
    /// Whether the evaluation is higher than at this side's last turn.
    pub is_improving: bool,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, ply: usize, depth: i32, alpha: i32, beta: i32) -> Self {
        Self {
            position,
            ply,
            depth,
            alpha,
            beta,
            is_cut_node: false,
            excluded: None,
            entry: None,
            hash_move: None,
            was_pv: false,
            evaluation: value::NONE,
            is_improving: false,
        }
    }

    /// A node that only asks whether its value reaches `beta`.
    #[inline(always)]
    pub fn zero_window(
        position: &'a Position,
        ply: usize,
        depth: i32,
        beta: i32,
        is_cut_node: bool,
    ) -> Self {
        Self { is_cut_node, ..Self::new(position, ply, depth, beta - 1, beta) }
    }

    /// The evaluation, or the hash table's value where that is known to be nearer the truth.
    #[inline(always)]
    pub fn estimate(&self) -> i32 {
        let is_nearer = |entry: &Entry| {
            !value::is_decisive(entry.value)
                && (entry.proves_at_least(self.evaluation) || entry.proves_at_most(self.evaluation))
        };
        self.entry.filter(is_nearer).map_or(self.evaluation, |entry| entry.value)
    }

    #[inline(always)]
    pub fn entry_with(
        &self,
        best_move: Option<Move>,
        value: i32,
        depth: i32,
        bound: Option<Bound>,
    ) -> Entry {
        Entry { best_move, value, depth, bound, was_pv: self.was_pv }
    }
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the node's order, from 1.
    pub number: i32,
    pub is_quiet: bool,
    pub history: i32,
}

/// The moves that were searched and did not fail high, as far as they fit.
#[derive(Default)]
pub struct Tried {
    pub quiet: ArrayVec<Move, 32>,
    pub noisy: ArrayVec<Move, 16>,
}

/// The best that a node's moves have given so far.
pub struct Best {
    pub value: i32,
    /// Set only by a move that raised alpha.
    pub mv: Option<Move>,
}

impl Search<'_> {
    /// The value of a node: exact inside its window, and otherwise a bound.
    #[inline(always)]
    pub(super) fn search<K: Kind>(&mut self, node: Node) -> i32 {
        if node.depth <= 0 {
            return self.quiesce::<K>(node.position, node.ply, node.alpha, node.beta);
        }
        self.search_to_depth::<K>(node)
    }

    #[inline(always)]
    fn search_to_depth<K: Kind>(&mut self, mut node: Node) -> i32 {
        let (Break(value) | Continue(value)) = self.simd.run(
            #[inline(always)]
            || self.node_steps::<K>(&mut node),
        );
        value
    }

    #[inline(always)]
    fn node_steps<K: Kind>(&mut self, node: &mut Node) -> Step<i32> {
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
        self.reduce_without_hash_move::<K>(node);
        let mut best = self.search_moves::<K>(node)?;
        best.value = best.value.max(*possible.start()).min(*possible.end());
        self.remember::<K>(node, &best);
        Continue(best.value)
    }

    /// Settles aborted searches, draws, overlong lines, and windows that no mate could reach.
    #[inline(always)]
    pub(super) fn enter<K: Kind>(&mut self, node: &mut Node) -> Step {
        if K::IS_PV {
            self.lines.clear(node.ply);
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
        Continue(())
    }

    /// Comes before the hash probe, whose cache line is on its way meanwhile. The network is
    /// quicker than memory, so the table does not keep evaluations.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node) {
        if node.excluded.is_some() {
            node.evaluation = self.stack[node.ply].evaluation;
        } else if !node.position.is_check() {
            node.evaluation = self.evaluation(node.position, node.ply);
        }
    }

    #[inline(always)]
    fn probe_table<K: Kind>(&mut self, node: &mut Node) -> Step {
        // A singular search asks another question than the one its position's entry answers.
        if node.excluded.is_some() {
            return Continue(());
        }
        node.entry = self.task.table.probe(node.position, node.ply);
        node.was_pv = K::IS_PV || node.entry.is_some_and(|entry| entry.was_pv);
        node.hash_move = node.entry.and_then(|entry| entry.best_move);
        if K::IS_ROOT && self.root_depth > 1 {
            node.hash_move = Some(self.root_moves.favourite().mv);
        }
        let Some(entry) = node.entry.filter(|entry| !K::IS_PV && entry.depth >= node.depth) else {
            return Continue(());
        };
        if node.position.halfmove_clock() >= 90 {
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
        self.stack[node.ply].evaluation = node.evaluation;
        self.stack[node.ply + 1].killer = None;
        self.stack[node.ply + 2].cutoffs = 0;

        let earlier = [2, 4].map(|distance| self.stack.before(node.ply, distance).evaluation);
        let earlier = earlier.into_iter().find(|&evaluation| evaluation != value::NONE);
        node.is_improving =
            !node.position.is_check() && earlier.is_none_or(|earlier| node.evaluation > earlier);
    }

    #[inline(always)]
    fn search_moves<K: Kind>(&mut self, node: &mut Node) -> Step<Best> {
        self.stack[node.ply].threats = node.position.threats();
        let mut waiting = Waiting::new();
        let mut picker = Picker::all(&mut waiting, node.hash_move, self.stack[node.ply].killer);
        let (mut best, mut tried) = (Best { value: -INFINITE, mv: None }, Tried::default());
        let mut number = 0;

        while let Some(mv) = picker.next(self, node.position, node.ply) {
            if Some(mv) == node.excluded || K::IS_ROOT && self.root_moves.open(mv).is_none() {
                continue;
            }
            number += 1;
            let candidate = self.candidate(node, mv, number);
            // Until one move has escaped mate, skipping another could invent a loss.
            if !K::IS_ROOT
                && !value::is_loss(best.value)
                && self.is_hopeless(node, candidate, &mut picker)
            {
                continue;
            }
            let extension = if K::IS_ROOT { 0 } else { self.singular_extension::<K>(node, mv)? };
            let nodes_before = self.nodes;
            let value =
                self.search_move::<K>(node, candidate, node.depth - 1 + extension, best.value);
            if self.is_aborted {
                return Break(DRAW);
            }
            if K::IS_ROOT {
                self.record_root_move(node, candidate, value, self.nodes - nodes_before);
            }
            if self.consider::<K>(node, &mut best, mv, value) {
                self.stack[node.ply].cutoffs += 1;
                self.learn_from_cutoff(node, mv, &tried);
                break;
            }
            let _ = if candidate.is_quiet {
                tried.quiet.try_push(mv)
            } else {
                tried.noisy.try_push(mv)
            };
            if !K::IS_ROOT && !value::is_loss(best.value) && node.is_done_with_quiet_moves(number) {
                picker.skip_quiet_moves();
            }
        }

        match number {
            0 if node.excluded.is_some() => Break(node.alpha),
            0 if node.position.is_check() => Break(value::mated_in(node.ply)),
            0 => Break(DRAW),
            _ => Continue(best),
        }
    }

    #[inline(always)]
    fn candidate(&self, node: &Node, mv: Move, number: i32) -> Candidate {
        let is_quiet = !node.position.is_noisy(mv);
        let history = if is_quiet {
            let (threats, earlier) =
                (self.stack[node.ply].threats, self.stack.earlier_moves(node.ply));
            self.histories.quiet(node.position.mover(mv), mv.from(), threats, earlier).to(mv.to())
        } else {
            self.histories.noisy(node.position, mv)
        };
        Candidate { mv, number, is_quiet, history }
    }

    /// Principal variation search: a later move must first show, cheaply, that it beats alpha.
    #[inline(always)]
    fn search_move<K: Kind>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        mut depth: i32,
        best_value: i32,
    ) -> i32 {
        let next = self.play(node.position, node.ply, candidate.mv);
        let scout = |depth, is_cut_node| {
            Node::zero_window(&next, node.ply + 1, depth, -node.alpha, is_cut_node)
        };
        let is_first = candidate.number == 1;
        let mut value = INFINITE;

        if node.depth >= 2 && candidate.number > 1 + i32::from(K::IS_ROOT) {
            let reduction = self.late_move_reduction::<K>(node, candidate, next.is_check());
            let reduced = (depth - reduction).min(depth + i32::from(K::IS_PV)).max(1);
            self.stack[node.ply].reduction = depth - reduced;
            value = -self.search::<NonPv>(scout(reduced, true));
            self.stack[node.ply].reduction = 0;
            if value > node.alpha && reduced < depth {
                // The margin by which the move surprised decides how hard to look again.
                depth +=
                    i32::from(value > best_value + tunables::deeper_research_margin() + 2 * depth);
                depth -= i32::from(value < best_value + depth && !K::IS_ROOT);
                if reduced < depth {
                    value = -self.search::<NonPv>(scout(depth, !node.is_cut_node));
                }
            }
        } else if !K::IS_PV || !is_first {
            value = -self.search::<NonPv>(scout(depth, !node.is_cut_node));
        }

        if K::IS_PV && (is_first || value > node.alpha) {
            // Quiescence would lose sight of a mate that is already proven.
            let follows_mate = Some(candidate.mv) == node.hash_move
                && node.entry.is_some_and(|entry| value::is_mate(entry.value));
            let depth = depth.max(follows_mate.into());
            value =
                -self.search::<Pv>(Node::new(&next, node.ply + 1, depth, -node.beta, -node.alpha));
        }
        self.take_back();
        value
    }

    /// Takes a move's value into account, and tells whether it fails high.
    #[inline(always)]
    pub(super) fn consider<K: Kind>(
        &mut self,
        node: &mut Node,
        best: &mut Best,
        mv: Move,
        value: i32,
    ) -> bool {
        best.value = best.value.max(value);
        if value <= node.alpha {
            return false;
        }
        best.mv = Some(mv);
        if K::IS_PV {
            self.lines.extend(node.ply, mv);
        }
        if value < node.beta {
            node.alpha = value;
        }
        value >= node.beta
    }

    fn record_root_move(&mut self, node: &Node, candidate: Candidate, value: i32, nodes: u64) {
        let Some(root_move) = self.root_moves.open(candidate.mv) else { return };
        root_move.nodes += nodes;
        if candidate.number > 1 && value <= node.alpha {
            return;
        }
        root_move.value = value;
        root_move.bound = Bound::of(value > node.alpha, value >= node.beta);
        root_move.depth = self.root_depth;
        root_move.selective_depth = self.selective_depth;
        self.lines.starting_at(1).clone_into(&mut root_move.continuation);
        self.root_moves.promote(candidate.mv);
    }

    /// Hands the result to the hash table and the histories.
    #[inline(always)]
    fn remember<K: Kind>(&mut self, node: &Node, best: &Best) {
        if node.excluded.is_some() || K::IS_ROOT && self.root_moves.current > 0 {
            return;
        }
        let bound = Bound::of(best.mv.is_some(), best.value >= node.beta);
        if bound == Bound::Upper && !K::IS_ROOT {
            self.learn_from_fail_low(node, best.value);
        }
        self.task.table.store(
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
