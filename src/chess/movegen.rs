//! Legal move generation. Check and pin masks filter whole sets of targets at once.

use super::{Bitboard, Castling, Move, MoveKind, Position, Role, Square, attacks};

/// No position has more moves: a side has at most fifteen queens of 27 moves, and a king.
pub const MAX_MOVES: usize = 15 * 27 + 10;

/// Receives generated moves. A sink that only counts can take whole sets without unpacking them.
pub trait MoveSink {
    fn add(&mut self, mv: Move);

    #[inline(always)]
    fn add_piece_moves(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.add(Move::new(from, to, MoveKind::Normal));
        }
    }

    /// Each target is reached by the pawn that stands `step` squares before it.
    #[inline(always)]
    fn add_pawn_moves(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.add(Move::new(to.offset(-step), to, kind));
        }
    }
}

impl<F: FnMut(Move)> MoveSink for F {
    #[inline(always)]
    fn add(&mut self, mv: Move) {
        self(mv);
    }
}

struct Counter(usize);

impl MoveSink for Counter {
    fn add(&mut self, _: Move) {
        self.0 += 1;
    }

    fn add_piece_moves(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.len();
    }

    fn add_pawn_moves(&mut self, _: i8, targets: Bitboard, _: MoveKind) {
        self.0 += targets.len();
    }
}

impl Position {
    /// Every legal move, in no particular order.
    ///
    /// ```
    /// assert_eq!(spielmann::Position::start().legal_moves().len(), 20);
    /// ```
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(48);
        self.generate_all(&mut |mv| moves.push(mv));
        moves
    }

    #[inline(always)]
    pub(crate) fn count_legal_moves(&self) -> usize {
        let mut counter = Counter(0);
        self.generate_all(&mut counter);
        counter.0
    }

    pub(crate) fn is_checkmate(&self) -> bool {
        self.is_check() && self.count_legal_moves() == 0
    }

    #[inline(always)]
    pub(crate) fn generate_all(&self, sink: &mut impl MoveSink) {
        self.generate::<true, true>(None, sink);
    }

    /// The legal captures and queen promotions.
    #[inline(always)]
    pub(crate) fn generate_noisy(&self, sink: &mut impl MoveSink) {
        self.generate::<true, false>(None, sink);
    }

    /// The legal moves that are not noisy. `threats` is the result of `Position::threats`.
    #[inline(always)]
    pub(crate) fn generate_quiet(&self, threats: Bitboard, sink: &mut impl MoveSink) {
        self.generate::<false, true>(Some(threats), sink);
    }

    #[inline(always)]
    fn generate<const NOISY: bool, const QUIET: bool>(
        &self,
        threats: Option<Bitboard>,
        sink: &mut impl MoveSink,
    ) {
        let us = self.side_to_move();
        let mut targets = Bitboard::EMPTY;
        if NOISY {
            targets |= self.side(!us);
        }
        if QUIET {
            targets |= !self.occupied();
        }
        let check_mask = self.check_mask();
        self.pawn_moves::<NOISY, QUIET>(check_mask, sink);
        self.officer_moves(targets & check_mask, sink);
        self.king_steps(targets, threats, sink);
        if NOISY {
            self.en_passant_captures(sink);
        }
        if QUIET {
            self.castling_moves(sink);
        }
    }

    #[inline(always)]
    fn pawn_moves<const NOISY: bool, const QUIET: bool>(
        &self,
        check_mask: Bitboard,
        sink: &mut impl MoveSink,
    ) {
        let us = self.side_to_move();
        let (pawns, step, empty) = (self.of(us, Role::Pawn), us.pawn_step(), !self.occupied());
        let advance = |pawns: Bitboard| {
            [pawns.forward(us), pawns.forward(us).west(), pawns.forward(us).east()]
        };
        let mut reached = advance(pawns & !self.pinned());
        for pawn in pawns & self.pinned() {
            for (all, own) in reached.iter_mut().zip(advance(Bitboard::of(pawn))) {
                *all |= own & self.pin_mask(pawn);
            }
        }
        let [ahead, west, east] = reached;
        let single = ahead & empty;
        let victims = self.side(!us) & check_mask;
        let promotions = single & check_mask & Bitboard::BACK_RANKS;

        if NOISY {
            for (step, captures) in [(step - 1, west & victims), (step + 1, east & victims)] {
                sink.add_pawn_moves(step, captures & !Bitboard::BACK_RANKS, MoveKind::Normal);
                let promotions = captures & Bitboard::BACK_RANKS;
                if promotions.any() {
                    sink.add_pawn_moves(step, promotions, MoveKind::PromoteToQueen);
                    underpromotions(step, promotions, sink);
                }
            }
            if promotions.any() {
                sink.add_pawn_moves(step, promotions, MoveKind::PromoteToQueen);
            }
        }
        if QUIET {
            let double = single.forward(us) & empty & Bitboard::rank(us.relative_rank(3));
            sink.add_pawn_moves(step, single & check_mask ^ promotions, MoveKind::Normal);
            sink.add_pawn_moves(2 * step, double & check_mask, MoveKind::Normal);
            if promotions.any() {
                underpromotions(step, promotions, sink);
            }
        }
    }

    #[inline(always)]
    fn officer_moves(&self, targets: Bitboard, sink: &mut impl MoveSink) {
        let (ours, occupied) = (self.side(self.side_to_move()), self.occupied());
        for from in self.role(Role::Knight) & ours & !self.pinned() {
            sink.add_piece_moves(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal_sliders() & ours {
            sink.add_piece_moves(
                from,
                attacks::bishop(from, occupied) & targets & self.pin_mask(from),
            );
        }
        for from in self.straight_sliders() & ours {
            sink.add_piece_moves(
                from,
                attacks::rook(from, occupied) & targets & self.pin_mask(from),
            );
        }
    }

    #[inline(always)]
    fn king_steps(&self, targets: Bitboard, threats: Option<Bitboard>, sink: &mut impl MoveSink) {
        let king = self.king(self.side_to_move());
        let steps = attacks::king(king) & targets;
        // For a single step, looking at that square is cheaper than finding every threat.
        if threats.is_some() || steps.has_several() {
            sink.add_piece_moves(king, steps & !threats.unwrap_or_else(|| self.threats()));
        } else if steps.any() && !self.is_attacked(steps.lowest(), self.occupied() ^ king) {
            sink.add(Move::new(king, steps.lowest(), MoveKind::Normal));
        }
    }

    #[inline(always)]
    fn en_passant_captures(&self, sink: &mut impl MoveSink) {
        let (us, Some(to)) = (self.side_to_move(), self.en_passant()) else { return };
        for from in attacks::pawn(!us, to) & self.of(us, Role::Pawn) {
            if self.en_passant_is_safe(from, to) {
                sink.add(Move::new(from, to, MoveKind::EnPassant));
            }
        }
    }

    #[inline(always)]
    fn castling_moves(&self, sink: &mut impl MoveSink) {
        let us = self.side_to_move();
        let king = self.king(us);
        for rook in self.castling_rooks() & self.side(us) {
            let is_clear = (attacks::between(king, rook) & self.occupied()).is_empty();
            if is_clear && self.may_castle(Castling::new(king, rook)) {
                sink.add(Move::new(king, rook, MoveKind::Castle));
            }
        }
    }
}

fn underpromotions(step: i8, targets: Bitboard, sink: &mut impl MoveSink) {
    for kind in MoveKind::UNDERPROMOTIONS {
        sink.add_pawn_moves(step, targets, kind);
    }
}
