//! A line of play with its positions, and static exchange evaluation (SEE) over legal moves.

use std::ops::Range;

use crate::chess::{Color, Move, Position, Role, Square};

pub struct Variation {
    pub moves: Vec<Move>,
    /// The start, then the position after each move.
    pub positions: Vec<Position>,
}

impl Variation {
    pub fn new(start: &Position, moves: &[Move]) -> Self {
        let mut positions = vec![*start];
        moves.iter().for_each(|&mv| positions.push(positions[positions.len() - 1].after(mv)));
        Self { moves: moves.to_vec(), positions }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// The position after this many plies, or the last.
    pub fn at(&self, ply: usize) -> &Position {
        &self.positions[ply.min(self.len())]
    }

    /// The plies of this range that are one side's moves.
    pub fn turns(&self, color: Color, plies: Range<usize>) -> impl Iterator<Item = usize> {
        (plies.start..plies.end.min(self.len()))
            .filter(move |&ply| self.positions[ply].side_to_move() == color)
    }

    /// What the move at this ply takes. A pawn that is taken as it promotes is still a pawn.
    pub fn victim(&self, ply: usize) -> Option<Role> {
        let role = self.at(ply).victim(*self.moves.get(ply)?)?.role();
        let has_just_promoted = ply > 0 && self.moves[ply - 1].promotion().is_some();
        Some(if has_just_promoted && self.is_taken(ply - 1) { Role::Pawn } else { role })
    }

    /// Whether the piece that moves at this ply is taken at once.
    pub fn is_taken(&self, ply: usize) -> bool {
        self.moves.get(ply + 1).is_some_and(|next| next.to() == self.moves[ply].to())
    }

    pub fn is_recapture(&self, ply: usize) -> bool {
        ply > 0
            && self.victim(ply - 1).is_some()
            && self.victim(ply).is_some()
            && self.moves[ply].to() == self.moves[ply - 1].to()
    }

    /// Where the piece on `square` at ply `now` stood at an earlier ply.
    pub fn square_before(&self, square: Square, now: usize, earlier: usize) -> Square {
        let Some(color) = self.at(now).piece_at(square).map(|it| it.color()) else { return square };
        let moves: Vec<Move> = self.turns(color, earlier..now).map(|ply| self.moves[ply]).collect();
        moves.iter().rev().fold(square, |square, &mv| match crate::chess::Castling::of(mv) {
            Some(castling) if castling.rook_to == square => mv.to(),
            None if mv.to() == square => mv.from(),
            _ => square,
        })
    }

    pub fn san(&self, ply: usize) -> String {
        self.positions[ply].legal_san(self.moves[ply])
    }
}

/// A side's lead in material, in pawns.
pub fn material_lead(position: &Position, color: Color) -> i32 {
    position.material(color) - position.material(!color)
}

/// What a move wins, in pawns, once both sides have captured on its square as long as that pays.
pub fn see(position: &Position, mv: Move) -> i32 {
    let (after, us) = (position.after(mv), position.side_to_move());
    let gain = material_lead(&after, us) - material_lead(position, us);
    gain - gain_on(&after, mv.to())
}

/// What the side to move can win by capturing on a square.
pub fn gain_on(position: &Position, square: Square) -> i32 {
    let captures = captures(position).filter(|mv| mv.to() == square);
    let cheapest = captures.min_by_key(|&mv| position.mover(mv).role().index());
    cheapest.map_or(0, |mv| see(position, mv).max(0))
}

pub fn captures(position: &Position) -> impl Iterator<Item = Move> {
    position.legal_moves().into_iter().filter(|&mv| position.victim(mv).is_some())
}

/// The position with the other side to move, in which its threats are moves.
pub fn passed(position: &Position) -> Option<Position> {
    (!position.is_check()).then(|| position.after_pass())
}

/// Whether the side that has just moved could mate with one more move.
pub fn threatens_mate(position: &Position) -> bool {
    passed(position)
        .is_some_and(|it| it.legal_moves().into_iter().any(|mv| it.after(mv).is_checkmate()))
}
