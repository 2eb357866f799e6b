//! What the search remembers about each ply of the current line.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use crate::chess::{Bitboard, Move};
use crate::search::ordering::history::PieceTo;
use crate::search::value::{self, MAX_PLY};

#[derive(Clone, Copy)]
pub struct Frame {
    /// The corrected static evaluation, or `value::NONE` in check.
    pub evaluation: i32,
    pub uncertainty: i32,
    /// The move being searched from here; `None` for a null move.
    pub played: Option<Move>,
    pub piece_to: PieceTo,
    pub played_quiet: bool,
    /// Its place in the node's order, from 1.
    pub number: i32,
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// By how many plies the move being searched is reduced.
    pub reduction: i32,
    /// A quiet move that refuted a sibling of this node.
    pub killer: Option<Move>,
    /// How many nodes of this ply have failed high since their grandparent began.
    pub cutoffs: u32,
}

impl Frame {
    const BLANK: Self = Self {
        evaluation: value::NONE,
        uncertainty: 0,
        played: None,
        piece_to: PieceTo::NONE,
        played_quiet: false,
        number: 0,
        threats: Bitboard::EMPTY,
        reduction: 0,
        killer: None,
        cutoffs: 0,
    };
}

/// Indices wrap round, so that looking back past the root finds blank frames.
pub struct Stack([Frame; 256]);

impl Stack {
    pub fn new() -> Self {
        Self([Frame::BLANK; 256])
    }

    /// The frame `distance` plies nearer the root.
    pub fn before(&self, ply: usize, distance: usize) -> &Frame {
        &self[ply.wrapping_sub(distance)]
    }

    /// The moves one and two plies ago, which continuation history follows.
    pub fn earlier_moves(&self, ply: usize) -> [PieceTo; 2] {
        [self.before(ply, 1).piece_to, self.before(ply, 2).piece_to]
    }
}

impl Index<usize> for Stack {
    type Output = Frame;

    fn index(&self, ply: usize) -> &Frame {
        &self.0[ply % 256]
    }
}

impl IndexMut<usize> for Stack {
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % 256]
    }
}

/// The best line found from each ply.
pub struct PvTable(Vec<ArrayVec<Move, MAX_PLY>>);

impl PvTable {
    pub fn new() -> Self {
        Self(vec![ArrayVec::new(); MAX_PLY + 1])
    }

    pub fn starting_at(&self, ply: usize) -> &[Move] {
        &self.0[ply]
    }

    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line at `ply` this move, followed by the line of the next ply.
    pub fn extend(&mut self, ply: usize, mv: Move) {
        if let [line, continuation, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend(continuation.iter().copied());
        }
    }
}
