//! The network's inputs, for the engine and the trainer alike.
//!
//! Inputs are found by comparing two snapshots, never by following a move. So one routine serves a
//! move, several moves, the refresh cache and, against the empty board, a whole position.

mod perspective;
pub mod pieces;
pub mod threats;

use arrayvec::ArrayVec;

pub use self::perspective::Perspective;
use self::pieces::Placement;
use self::threats::Threat;
use super::{Architecture, Simd};
use crate::chess::{Bitboard, Color, Piece, Position, Role, Square};

/// All that the inputs depend on.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Snapshot {
    board: [Option<Piece>; Square::COUNT],
    /// A four-bit code for each piece, one bit to a board, which shows what has moved.
    codes: [Bitboard; 4],
    /// By kind of piece: the pieces other than kings that it attacks or defends.
    targets: [u64; Piece::COUNT],
}

impl Snapshot {
    pub const EMPTY: Self = Self {
        board: [None; Square::COUNT],
        codes: [Bitboard::EMPTY; 4],
        targets: [0; Piece::COUNT],
    };

    #[inline(always)]
    pub fn take(&mut self, simd: Simd, position: &Position, architecture: Architecture) {
        self.board = *position.board();
        self.codes = [
            position.side(Color::White),
            position.role(Role::Pawn) | position.diagonal_sliders(),
            position.role(Role::Knight) | position.role(Role::Bishop) | position.role(Role::King),
            position.straight_sliders() | position.role(Role::King),
        ];
        if architecture.has_threats {
            self.targets = threats::targets(simd, position);
        }
    }

    #[inline(always)]
    fn squares_unlike(&self, other: &Self) -> Bitboard {
        (0..4).fold(Bitboard::EMPTY, |unlike, bit| unlike | (self.codes[bit] ^ other.codes[bit]))
    }
}

/// The inputs that one snapshot has and another lacks.
#[derive(Default)]
pub struct Inputs {
    pub pieces: ArrayVec<Placement, 32>,
    pub threats: ArrayVec<Threat, { threats::MAX_ACTIVE }>,
}

/// What turns one snapshot's inputs into another's, for either side.
#[derive(Default)]
pub struct Delta {
    pub added: Inputs,
    pub removed: Inputs,
}

impl Delta {
    #[inline(always)]
    pub fn compare(&mut self, simd: Simd, [old, new]: [&Snapshot; 2], architecture: Architecture) {
        let changed = old.squares_unlike(new);
        list_pieces(new, changed, &mut self.added.pieces);
        list_pieces(old, changed, &mut self.removed.pieces);
        if architecture.has_threats {
            list_threats(simd, [new, old], changed, &mut self.added.threats);
            list_threats(simd, [old, new], changed, &mut self.removed.threats);
        }
    }
}

/// The pieces of `snapshot` that stand on `squares`.
#[inline(always)]
fn list_pieces(snapshot: &Snapshot, squares: Bitboard, found: &mut ArrayVec<Placement, 32>) {
    found.clear();
    let [_, first, second, third] = snapshot.codes;
    for square in squares & (first | second | third) {
        found.push(Placement::new(
            snapshot.board[square.index()].map_or(Piece::COUNT, Piece::index),
            square,
        ));
    }
}

/// The threats of `snapshot` that `other` lacks. On `changed` squares their pieces differ.
#[inline(always)]
fn list_threats(
    simd: Simd,
    [snapshot, other]: [&Snapshot; 2],
    changed: Bitboard,
    found: &mut ArrayVec<Threat, { threats::MAX_ACTIVE }>,
) {
    let mut left = [0; 16];
    let mut attackers = simd.difference([&snapshot.targets, &other.targets], changed.0, &mut left);
    found.clear();
    // One loop over all attackers, since the end of each loop is a mispredicted branch.
    while attackers != 0 {
        let attacker = attackers.trailing_zeros() as usize % 16;
        let square = Bitboard(left[attacker]).lowest();
        left[attacker] &= left[attacker] - 1;
        attackers &= attackers - u32::from(left[attacker] == 0);
        let target = snapshot.board[square.index()].map_or(Piece::COUNT, Piece::index);
        found.push(Threat::new(attacker, target, square));
    }
}
