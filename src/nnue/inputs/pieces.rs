//! Piece inputs: one for each kind of piece on each square, in a set chosen by the king's place.

use super::Perspective;
use crate::chess::Square;
use crate::nnue::PIECE_INPUTS;

/// An input's row as White sees it, unmirrored and in the first bucket.
#[derive(Clone, Copy)]
pub struct Placement(u16);

impl Placement {
    /// `piece` is a piece's index.
    #[inline(always)]
    pub fn new(piece: usize, square: Square) -> Self {
        Self((piece % 2 * (PIECE_INPUTS / 2) + piece / 2 * Square::COUNT + square.index()) as u16)
    }

    /// Its row of the piece weights.
    #[inline(always)]
    pub fn row(self, view: Perspective) -> usize {
        let turned = usize::from(self.0 ^ u16::from(view.square_flip()))
            + view.color_index() * PIECE_INPUTS / 2;
        view.index() / 4 * PIECE_INPUTS + turned.min(turned.wrapping_sub(PIECE_INPUTS))
    }
}
