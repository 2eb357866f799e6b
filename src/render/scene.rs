//! What a picture of a position shows, whatever it is drawn with.

use crate::chess::{Bitboard, Castling, Game, Move, Position, Square};

#[derive(Clone, Debug)]
pub struct Scene {
    pub position: Position,
    pub last_move: Option<Move>,
    /// Black is at the bottom.
    pub is_flipped: bool,
    pub arrows: Vec<(Square, Square)>,
    /// A piece that has been picked up, and where it may go.
    pub selection: Bitboard,
}

/// Why a square stands out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Highlight {
    LastMove,
    Selection,
    Check,
}

impl Scene {
    pub fn new(position: Position, last_move: Option<Move>, is_flipped: bool) -> Self {
        Self { position, last_move, is_flipped, arrows: Vec::new(), selection: Bitboard::EMPTY }
    }

    pub fn of_game(game: &Game, is_flipped: bool) -> Self {
        Self::new(*game.position(), game.moves().last().copied(), is_flipped)
    }

    /// Columns and rows count from the top left.
    pub fn square_at(&self, column: u8, row: u8) -> Square {
        if self.is_flipped { Square::new(7 - column, row) } else { Square::new(column, 7 - row) }
    }

    /// The column and the row of a square.
    pub fn place_of(&self, square: Square) -> (u8, u8) {
        let (file, rank) = (square.file(), square.rank());
        if self.is_flipped { (7 - file, rank) } else { (file, 7 - rank) }
    }

    pub fn highlight(&self, square: Square) -> Option<Highlight> {
        let is_king = square == self.position.king(self.position.side_to_move());
        if self.selection.contains(square) {
            Some(Highlight::Selection)
        } else if is_king && self.position.is_check() {
            Some(Highlight::Check)
        } else {
            let (from, to) = Self::ends_of(self.last_move?);
            (square == from || square == to).then_some(Highlight::LastMove)
        }
    }

    /// Where a move begins and ends as people see it: in castling, the king's squares.
    pub fn ends_of(mv: Move) -> (Square, Square) {
        let king_to =
            Castling::of(mv).map(|castling| castling.king_to).filter(|&to| to != mv.from());
        (mv.from(), king_to.unwrap_or(mv.to()))
    }

    /// Whose move it is, or how the game on the board has ended.
    pub fn caption(game: &Game) -> String {
        let check = if game.position().is_check() { ", in check" } else { "" };
        let to_move = || format!("{} to move{check}", game.position().side_to_move());
        game.outcome().map_or_else(to_move, |outcome| outcome.to_string())
    }
}
