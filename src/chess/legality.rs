//! Questions about one square or one move, answered without generating moves.

use super::{Bitboard, Castling, Color, Move, MoveKind, Position, Role, Square, attacks};

impl Position {
    /// The pieces of both sides that attack a square, if only `occupied` blocks sliders.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.of(Color::Black, Role::Pawn)
            | attacks::pawn(Color::Black, square) & self.of(Color::White, Role::Pawn)
            | attacks::knight(square) & self.role(Role::Knight)
            | attacks::king(square) & self.role(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// Whether one of the opponent's pieces among `occupied` attacks a square.
    pub(super) fn is_attacked(&self, square: Square, occupied: Bitboard) -> bool {
        (self.attackers(square, occupied) & self.side(!self.side_to_move()) & occupied).any()
    }

    /// Every square that the opponent attacks, seeing through the king of the side to move.
    #[inline(always)]
    pub(crate) fn threats(&self) -> Bitboard {
        let them = !self.side_to_move();
        let (theirs, occupied) = (self.side(them), self.occupied() ^ self.king(!them));
        let mut threats =
            attacks::pawns(them, self.of(them, Role::Pawn)) | attacks::king(self.king(them));
        for square in self.role(Role::Knight) & theirs {
            threats |= attacks::knight(square);
        }
        for square in self.diagonal_sliders() & theirs {
            threats |= attacks::bishop(square, occupied);
        }
        for square in self.straight_sliders() & theirs {
            threats |= attacks::rook(square, occupied);
        }
        threats
    }

    /// Two pawns leave one rank at once, which the pin mask cannot describe: look at the result.
    pub(super) fn en_passant_is_safe(&self, from: Square, to: Square) -> bool {
        let victim = Square::new(to.file(), from.rank());
        !self.is_attacked(self.king(self.side_to_move()), self.occupied() ^ from ^ victim | to)
    }

    /// Where a piece other than the king must land: anywhere, unless there is a check to answer.
    pub(super) fn check_mask(&self) -> Bitboard {
        match self.checkers() {
            Bitboard::EMPTY => Bitboard::FULL,
            checkers if checkers.has_several() => Bitboard::EMPTY,
            checker => attacks::between(self.king(self.side_to_move()), checker.lowest()) | checker,
        }
    }

    /// Where the piece on `from` may go without uncovering its king.
    pub(super) fn pin_mask(&self, from: Square) -> Bitboard {
        if self.pinned().contains(from) {
            attacks::ray(self.king(self.side_to_move()), from)
        } else {
            Bitboard::FULL
        }
    }

    /// Whether the side to move may castle so, given that it has the right.
    pub(super) fn may_castle(&self, castling: Castling) -> bool {
        let Castling { king_from, king_to, rook_from, rook_to } = castling;
        let king_path = attacks::between(king_from, king_to) | king_to;
        let rook_path = attacks::between(rook_from, rook_to) | rook_to;
        // The rook comes off too: in Chess960 it may have been shielding the king's target.
        let others = self.occupied() ^ king_from ^ rook_from;
        (king_path | rook_path) & others == Bitboard::EMPTY
            && !self.is_check()
            && king_path.into_iter().all(|square| !self.is_attacked(square, others))
    }

    /// Whether any move at all, such as one from the hash table or a file, is legal here.
    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.side_to_move(), mv.from(), mv.to());
        let Some(piece) = self.piece_at(from).filter(|piece| piece.color() == us) else {
            return false;
        };
        if let Some(castling) = Castling::of(mv) {
            return piece.role() == Role::King
                && (self.castling_rooks() & self.side(us)).contains(to)
                && self.may_castle(castling);
        }
        if mv.is(MoveKind::EnPassant) {
            return piece.role() == Role::Pawn
                && self.en_passant() == Some(to)
                && attacks::pawn(us, from).contains(to)
                && self.en_passant_is_safe(from, to);
        }
        let must_promote = piece.role() == Role::Pawn && Bitboard::BACK_RANKS.contains(to);
        if mv.promotion().is_some() != must_promote || !self.reach(from).contains(to) {
            return false;
        }
        match piece.role() {
            Role::King => !self.is_attacked(to, self.occupied() ^ from),
            _ => (self.check_mask() & self.pin_mask(from)).contains(to),
        }
    }

    /// Where the piece on `from` could go if its king did not matter; no castling or en passant.
    #[inline(always)]
    pub(super) fn reach(&self, from: Square) -> Bitboard {
        let Some(piece) = self.piece_at(from) else { return Bitboard::EMPTY };
        let (color, occupied) = (piece.color(), self.occupied());
        if piece.role() != Role::Pawn {
            return attacks::of(piece, from, occupied) & !self.side(color);
        }
        let single = Bitboard::of(from).forward(color) & !occupied;
        let double = single.forward(color) & !occupied & Bitboard::rank(color.relative_rank(3));
        single | double | attacks::pawn(color, from) & self.side(!color)
    }

    /// Whether no sequence of moves can mate: lone kings, one knight, or bishops of one shade.
    pub(crate) fn is_insufficient_material(&self) -> bool {
        if (self.role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.role(Role::Knight), self.role(Role::Bishop));
        let light_bishops = bishops & Bitboard::LIGHT_SQUARES;
        let one_shade = light_bishops.is_empty() || light_bishops == bishops;
        !(knights | bishops).has_several() || knights.is_empty() && one_shade
    }
}
