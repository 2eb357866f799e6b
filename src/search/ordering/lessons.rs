//! What the policy learns from: which quiet moves of a node beat alpha.

use crate::chess::{Move, Position};
use crate::search::Bound;

/// One node, and the quiet moves that it came to.
pub struct Lesson {
    pub position: Position,
    pub depth: i32,
    /// The evaluation less alpha, which means nothing in check.
    pub lead: i32,
    pub is_cut_node: bool,
    pub is_singular: bool,
    pub has_hash_move: bool,
    pub hash_bound: Option<Bound>,
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy)]
pub struct Label {
    pub mv: Move,
    /// Its place in the node's order, from 1.
    pub number: i32,
    pub is_killer: bool,
    /// What the histories said before it was searched.
    pub history: i32,
    /// False for a move that was pruned.
    pub beats_alpha: bool,
}
