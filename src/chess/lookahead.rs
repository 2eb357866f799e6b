//! What the next move could do, answered without making one.

use super::{Bitboard, Move, Position, Role, attacks, zobrist};

impl Position {
    /// Whether the moved piece itself would attack the king. Promotions count as pawn moves.
    #[inline(always)]
    pub(crate) fn is_direct_check(&self, mv: Move) -> bool {
        let king = self.king(!self.side_to_move());
        attacks::of(self.mover(mv), mv.to(), self.occupied() ^ mv.from()).contains(king)
    }

    /// Whether a piece other than a pawn could give check from an empty square, pins aside.
    #[inline(always)]
    pub(crate) fn has_quiet_check(&self) -> bool {
        let (us, occupied) = (self.side_to_move(), self.occupied());
        let king = self.king(!us);
        let diagonal = attacks::bishop(king, occupied) & !occupied;
        let straight = attacks::rook(king, occupied) & !occupied;
        let mut checks =
            attacks::knights(self.of(us, Role::Knight)) & attacks::knight(king) & !occupied;
        let queens = self.role(Role::Queen);
        let or_if_queen =
            |from, own: Bitboard| if queens.contains(from) { diagonal | straight } else { own };
        for from in self.diagonal_sliders() & self.side(us) {
            checks |= attacks::bishop(from, occupied) & or_if_queen(from, diagonal);
        }
        for from in self.straight_sliders() & self.side(us) {
            checks |= attacks::rook(from, occupied) & or_if_queen(from, straight);
        }
        checks.any()
    }

    /// Whether an unpinned piece, other than the king or a pawn, has an empty square to go to.
    #[inline(always)]
    pub(crate) fn has_free_piece(&self) -> bool {
        let unpinned = self.non_pawn_pieces(self.side_to_move()) & !self.pinned();
        unpinned.into_iter().any(|from| (self.reach(from) & !self.occupied()).any())
    }

    /// Whether a difference between keys comes from changes of turn alone.
    pub(crate) fn is_only_turns(difference: u64) -> bool {
        difference == 0 || difference == zobrist::BLACK_TO_MOVE
    }

    /// Whether one reversible move leads to the position with this key.
    pub(crate) fn reaches_in_one(&self, key: u64) -> bool {
        let (wanted, occupied) = (self.key() ^ key ^ zobrist::BLACK_TO_MOVE, self.occupied());
        let movers = self.side(self.side_to_move()) & !self.role(Role::Pawn);
        self.pieces().filter(|&(_, from)| movers.contains(from)).any(|(piece, from)| {
            let mut targets = (attacks::of(piece, from, occupied) & !occupied).into_iter();
            targets.any(|to| zobrist::piece(piece, from) ^ zobrist::piece(piece, to) == wanted)
        })
    }
}
