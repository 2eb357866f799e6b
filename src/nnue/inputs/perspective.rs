//! The board as one side sees it.

use crate::chess::{Color, Position, Square};
use crate::nnue::Architecture;

/// The finest layout, by rank and then file a to d. Halving a number gives the next coarser one,
/// so a network can be given more buckets without changing.
const EIGHT_BUCKETS: [[u8; 4]; 8] =
    [[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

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
        Self(4 * king_bucket(seen_king, architecture.king_buckets) + unbucketed.0)
    }

    /// What turns and mirrors a square's index.
    #[inline(always)]
    pub fn square_flip(self) -> u8 {
        [0, 56, 7, 63][self.index() % 4]
    }

    #[inline(always)]
    pub(super) fn color_index(self) -> usize {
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

/// `king` is as its own side sees it.
#[inline(always)]
fn king_bucket(king: Square, buckets: usize) -> u8 {
    EIGHT_BUCKETS[usize::from(king.rank())][usize::from(king.file() & 3)] * buckets as u8 / 8
}
