//! Where king and rook go when castling, from any Chess960 start.

use super::{Move, MoveKind, Square};

/// The four squares of one castling move.
#[derive(Clone, Copy)]
pub struct Castling {
    pub king_from: Square,
    pub king_to: Square,
    pub rook_from: Square,
    pub rook_to: Square,
}

impl Castling {
    /// The squares of `mv`, if it castles.
    pub fn of(mv: Move) -> Option<Self> {
        mv.is(MoveKind::Castle).then(|| Self::new(mv.from(), mv.to()))
    }

    pub(super) fn new(king_from: Square, rook_from: Square) -> Self {
        let (king_file, rook_file) = if rook_from > king_from { (6, 5) } else { (2, 3) };
        let on_file = |file| Square::new(file, king_from.rank());
        Self { king_from, king_to: on_file(king_file), rook_from, rook_to: on_file(rook_file) }
    }

    pub fn is_kingside(self) -> bool {
        self.rook_from > self.king_from
    }
}
