//! Guessing how good each move is, before it is searched.

use super::history::{Histories, PieceTo};
use super::scored_moves::ScoredMoves;
use super::see;
use crate::chess::{Bitboard, Move, MoveKind, MoveSink, Piece, Position, Role, Square, attacks};
use crate::search::searcher::Search;

const ESCAPE_SCORE: i32 = 8_300;
const DANGER_SCORE: i32 = 4_200;
const SAFE_CHECK_SCORE: i32 = 14_400;

#[inline(always)]
pub fn score_noisy_moves(search: &Search, position: &Position, moves: &mut ScoredMoves) {
    search.simd.run(
        #[inline(always)]
        || {
            moves.clear();
            position.generate_noisy(&mut NoisyScorer {
                histories: search.histories,
                position,
                moves,
            });
            moves.seal();
        },
    );
}

struct NoisyScorer<'a> {
    histories: &'a Histories,
    position: &'a Position,
    moves: &'a mut ScoredMoves,
}

impl MoveSink for NoisyScorer<'_> {
    #[inline(always)]
    fn add(&mut self, mv: Move) {
        let score = 29 * see::gain(self.position, mv) + self.histories.noisy(self.position, mv);
        self.moves.add(mv, score);
    }
}

#[inline(always)]
pub fn score_quiet_moves(
    search: &Search,
    position: &Position,
    ply: usize,
    moves: &mut ScoredMoves,
) {
    search.simd.run(
        #[inline(always)]
        || {
            moves.clear();
            position.generate_quiet(
                search.stack[ply].threats,
                &mut QuietScorer::new(search, position, ply, moves),
            );
            moves.seal();
        },
    );
}

struct QuietScorer<'a> {
    histories: &'a Histories,
    position: &'a Position,
    moves: &'a mut ScoredMoves,
    threats: Bitboard,
    earlier: [PieceTo; 2],
    distant: PieceTo,
    /// By role: where it could probably be taken at a profit.
    danger: [Bitboard; 6],
    /// By role: where it would give check.
    checks: [Bitboard; 6],
}

impl<'a> QuietScorer<'a> {
    #[inline(always)]
    fn new(
        search: &'a Search,
        position: &'a Position,
        ply: usize,
        moves: &'a mut ScoredMoves,
    ) -> Self {
        let (them, occupied) = (!position.side_to_move(), position.occupied());
        let (threats, king) = (search.stack[ply].threats, position.king(them));
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let by_pawns = attacks::pawns(them, position.of(them, Role::Pawn));
        let none = Bitboard::EMPTY;
        Self {
            histories: search.histories,
            position,
            moves,
            threats,
            earlier: search.stack.earlier_moves(ply),
            distant: search.stack.distant_move(ply),
            danger: [none, by_pawns, by_pawns, threats, threats, none],
            checks: [
                attacks::pawn(them, king),
                attacks::knight(king),
                diagonal,
                straight,
                diagonal | straight,
                none,
            ],
        }
    }

    #[inline(always)]
    fn score(&mut self, piece: Piece, from: Square, targets: Bitboard, kind: MoveKind) {
        let history = self.histories.quiet(piece, from, self.threats, self.earlier);
        let [by_pawns, by_distant] =
            self.histories.for_ordering(self.position, piece, self.distant);
        let role = piece.role().index();
        let (danger, safe_checks) = (self.danger[role], self.checks[role] & !self.threats);
        let escape = ESCAPE_SCORE * i32::from(danger.contains(from));
        for to in targets {
            let for_ordering =
                i32::from(by_pawns[to.index()]) + i32::from(by_distant[to.index()]) / 2;
            let score = history.to(to) + for_ordering + escape
                - DANGER_SCORE * i32::from(danger.contains(to))
                + SAFE_CHECK_SCORE * i32::from(safe_checks.contains(to));
            self.moves.add(Move::new(from, to, kind), score);
        }
    }
}

impl MoveSink for QuietScorer<'_> {
    fn add(&mut self, mv: Move) {
        let history =
            self.histories.quiet(self.position.mover(mv), mv.from(), self.threats, self.earlier);
        self.moves.add(mv, history.to(mv.to()));
    }

    #[inline(always)]
    fn add_piece_moves(&mut self, from: Square, targets: Bitboard) {
        if let Some(piece) = self.position.piece_at(from) {
            self.score(piece, from, targets, MoveKind::Normal);
        }
    }

    #[inline(always)]
    fn add_pawn_moves(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        let pawn = Piece::new(self.position.side_to_move(), Role::Pawn);
        for to in targets {
            self.score(pawn, to.offset(-step), to.into(), kind);
        }
    }
}
