//! A node of the search tree: what is asked of it, and what is known of it.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use crate::chess::{Move, Position};
use crate::nnue::{Simd, run_plainly};
use crate::search::transposition::Entry;
use crate::search::{Bound, tunables, value};

/// A step either settles the node's value, or lets the search of the node go on.
pub type Step<T = ()> = ControlFlow<i32, T>;

/// Known at compile time, so that each kind of node pays only for its own steps.
pub trait NodeType {
    const IS_ROOT: bool = false;
    /// Whether the window is open, and the best line is wanted.
    const IS_PV: bool = true;

    /// PV nodes are too few to be worth compiling for each instruction set.
    #[inline(always)]
    fn run<T>(simd: Simd, steps: impl FnOnce() -> T) -> T {
        if Self::IS_PV { run_plainly(steps) } else { simd.run(steps) }
    }
}

pub struct Root;
pub struct Pv;
pub struct NonPv;

impl NodeType for Root {
    const IS_ROOT: bool = true;
}

impl NodeType for Pv {}

impl NodeType for NonPv {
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
    /// How far correction history has moved the evaluation: a measure of doubt.
    pub uncertainty: i32,
    /// How much higher the evaluation is than at this side's last turn.
    pub improvement: i32,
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
            uncertainty: 0,
            improvement: 0,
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

    #[inline(always)]
    pub fn is_improving(&self) -> bool {
        self.improvement > 0
    }

    /// What pruning margins grow by, since a large correction means that the evaluation is unsure.
    #[inline(always)]
    pub fn margin_of_doubt(&self) -> i32 {
        (self.uncertainty - tunables::usual_uncertainty()) * tunables::uncertainty_margin() / 16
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
    /// Its logit of beating alpha, against that of a usual quiet move. Other moves have 0.
    pub policy: i32,
}

/// The moves that were searched and did not fail high, as far as they fit.
#[derive(Default)]
pub struct Tried {
    pub quiet: ArrayVec<Move, 32>,
    pub noisy: ArrayVec<Move, 16>,
}

impl Tried {
    #[inline(always)]
    pub fn add(&mut self, Candidate { mv, is_quiet, .. }: Candidate) {
        let _ = if is_quiet { self.quiet.try_push(mv) } else { self.noisy.try_push(mv) };
    }
}

/// The best that a node's moves have given so far.
pub struct Best {
    pub value: i32,
    /// Set only by a move that raised alpha.
    pub mv: Option<Move>,
    /// How many moves have raised alpha.
    pub raises: i32,
}

impl Best {
    pub fn new(value: i32) -> Self {
        Self { value, mv: None, raises: 0 }
    }
}
