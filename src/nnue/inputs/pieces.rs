//! Piece inputs: one for each kind of piece on each square, in a set chosen by the king's place.

use arrayvec::ArrayVec;

use super::{Perspective, Snapshot};
use crate::chess::{Bitboard, Piece, Square};

/// In one king bucket: own or enemy, six roles, 64 squares.
pub const COUNT: usize = Piece::COUNT * Square::COUNT;

/// The finest layout, by rank and then file a to d. Halving a number gives the next coarser one,
/// so a network can be given more buckets without changing.
const EIGHT_BUCKETS: [[u8; 4]; 8] =
    [[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

/// An input's row as White sees it, unmirrored and in the first bucket.
#[derive(Clone, Copy)]
pub struct Placement(u16);

impl Placement {
    /// `piece` is a piece's index.
    #[inline(always)]
    pub fn new(piece: usize, square: Square) -> Self {
        Self((piece % 2 * (COUNT / 2) + piece / 2 * Square::COUNT + square.index()) as u16)
    }

    /// Its row of the piece weights.
    #[inline(always)]
    pub fn row(self, view: Perspective) -> usize {
        let turned =
            usize::from(self.0 ^ u16::from(view.square_flip())) + view.color_index() * COUNT / 2;
        view.index() / 4 * COUNT + turned.min(turned.wrapping_sub(COUNT))
    }
}

/// `king` is as its own side sees it.
#[inline(always)]
pub(super) fn king_bucket(king: Square, buckets: usize) -> u8 {
    EIGHT_BUCKETS[usize::from(king.rank())][usize::from(king.file() & 3)] * buckets as u8 / 8
}

/// The men of `snapshot` that stand on `squares`.
#[inline(always)]
pub(super) fn list(snapshot: &Snapshot, squares: Bitboard, found: &mut ArrayVec<Placement, 32>) {
    found.clear();
    let [_, first, second, third] = snapshot.codes;
    for square in squares & (first | second | third) {
        found.push(Placement::new(
            snapshot.board[square.index()].map_or(Piece::COUNT, Piece::index),
            square,
        ));
    }
}
