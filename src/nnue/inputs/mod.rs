//! The network's inputs, for the engine and the trainer alike.
//!
//! Inputs are found by comparing two snapshots, never by following a move. So one routine serves a
//! move, several moves, the refresh cache and, against the empty board, a whole position.

pub mod pieces;
pub mod threats;

use arrayvec::ArrayVec;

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
    /// By kind of piece: the men other than kings that it attacks or defends.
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
        pieces::list(new, changed, &mut self.added.pieces);
        pieces::list(old, changed, &mut self.removed.pieces);
        if architecture.has_threats {
            threats::list(simd, [new, old], changed, &mut self.added.threats);
            threats::list(simd, [old, new], changed, &mut self.removed.threats);
        }
    }
}

/// How one side sees the board: from its own end, mirrored so that its king is on files a to d.
/// One byte, since it is stored and compared at every node: the king's bucket, then whether the
/// board is mirrored, then the colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Perspective(u8);

impl Perspective {
    #[inline(always)]
    pub fn new(color: Color, king: Square, architecture: Architecture) -> Self {
        let unbucketed = Self(2 * u8::from(king.file() >= 4) + color as u8);
        let seen_king = Square::from_index(king.index() as u8 ^ unbucketed.square_flip());
        Self(4 * pieces::king_bucket(seen_king, architecture.king_buckets) + unbucketed.0)
    }

    /// What turns and mirrors a square's index.
    #[inline(always)]
    pub fn square_flip(self) -> u8 {
        [0, 56, 7, 63][self.index() % 4]
    }

    #[inline(always)]
    fn color_index(self) -> usize {
        self.index() % 2
    }

    #[inline(always)]
    pub fn both(position: &Position, architecture: Architecture) -> [Self; 2] {
        let of = |color| Self::new(color, position.king(color), architecture);
        [of(Color::White), of(Color::Black)]
    }

    /// How many perspectives there are.
    pub fn count(architecture: Architecture) -> usize {
        4 * architecture.king_buckets
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}
