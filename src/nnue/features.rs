//! The network's inputs. The engine and the trainer both number them here.

use crate::chess::{Color, Piece, Square};

/// Inputs per perspective: own or enemy, six roles, 64 squares.
pub const COUNT: usize = 768;

/// How one side sees the board: from its own end, mirrored so that its king is on files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Perspective {
    color: Color,
    square_flip: u8,
}

impl Perspective {
    pub fn new(color: Color, king: Square) -> Self {
        let mirror = if king.file() >= 4 { 7 } else { 0 };
        Self { color, square_flip: color.pick(0, 56) | mirror }
    }

    pub fn feature(self, piece: Piece, square: Square) -> usize {
        let is_enemy = piece.color() != self.color;
        let seen_square = square.index() ^ usize::from(self.square_flip);
        usize::from(is_enemy) * 384 + piece.role().index() * 64 + seen_square
    }
}
