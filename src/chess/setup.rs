//! An unchecked arrangement of pieces, and the validation that makes it a position.

use std::fmt;

use super::{Bitboard, Color, Piece, Position, Role, Square};
use crate::support::text::quoted;

const MAX_PIECES_PER_SIDE: usize = 16;

/// Why a FEN does not describe a position. It prints as a sentence for the user.
///
/// ```
/// let error = "8/8/8/8/8/8/8/4K3 w".parse::<spielmann::Position>().unwrap_err();
/// assert_eq!(error.to_string(), "Black has 0 kings, and needs exactly one");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There is no text.
    #[error("the FEN is empty")]
    Empty,
    /// The board has this many ranks.
    #[error("the board has {0} ranks, not 8")]
    RankCount(usize),
    /// This rank, from 1, is too long or too short.
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    /// The board holds this character.
    #[error("{} is not a piece letter", quoted(&.0.to_string()))]
    PieceLetter(char),
    /// The named field holds this text.
    #[error("{text} is not a valid {0}", text = quoted(.1))]
    Field(&'static str, String),
    /// This text follows the last field.
    #[error("unexpected {} after the FEN", quoted(.0))]
    TrailingText(String),
    /// This side has this many kings.
    #[error("{0} has {1} kings, and needs exactly one")]
    KingCount(Color, usize),
    /// This side has this many pieces.
    #[error("{0} has {1} pieces; the limit is 16")]
    TooManyMen(Color, usize),
    /// A pawn stands on this square.
    #[error("a pawn cannot stand on {0}")]
    PawnOnBackRank(Square),
    /// This side's king could be taken.
    #[error("{0} is in check, but it is not {0}'s move")]
    OpponentInCheck(Color),
}

/// What a FEN or a Chess960 number describes, before anything is checked.
pub struct Setup {
    pub pieces: Vec<(Piece, Square)>,
    pub side_to_move: Color,
    /// X-FEN or Shredder letters.
    pub castling: Vec<char>,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove_number: u32,
}

/// A right that a setup claimed and its board does not support, and which was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    Castling(char),
    EnPassant(Square),
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Castling(letter) => {
                write!(f, "dropped castling right {letter}: king or rook is not in place")
            }
            Self::EnPassant(square) => {
                write!(f, "dropped en-passant square {square}: no pawn has just passed it")
            }
        }
    }
}

impl Setup {
    /// Drops each of `KQkq` whose king or rook is off its square of standard chess.
    pub fn drop_chess960_castling(&mut self) -> Vec<Repair> {
        let is_displaced = |letter: &mut char| {
            let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
            let stands = |role, file| {
                let home = Square::new(file, color.relative_rank(0));
                self.pieces.contains(&(Piece::new(color, role), home))
            };
            match letter.to_ascii_lowercase() {
                'k' => !stands(Role::King, 4) || !stands(Role::Rook, 7),
                'q' => !stands(Role::King, 4) || !stands(Role::Rook, 0),
                _ => false,
            }
        };
        self.castling.extract_if(.., is_displaced).map(Repair::Castling).collect()
    }

    pub fn validate(&self) -> Result<(Position, Vec<Repair>), FenError> {
        let mut position = Position::empty(self.side_to_move);
        for &(piece, square) in &self.pieces {
            position.put(piece, square);
        }
        check_pieces(&position)?;
        position.find_checks_and_pins();
        position.halfmove_clock = self.halfmove_clock;
        position.fullmove_number = self.fullmove_number.max(1);

        let mut repairs = Vec::new();
        for &letter in &self.castling {
            match castling_rook(&position, letter) {
                Some(rook) if position.castling_rooks().contains(rook) => {}
                Some(rook) if wing_is_free(&position, rook) => {
                    position.toggle_castling(rook.into())
                }
                _ => repairs.push(Repair::Castling(letter)),
            }
        }
        match self.en_passant {
            Some(square) if was_just_skipped(&position, square) => {
                position.offer_en_passant(square)
            }
            Some(square) => repairs.push(Repair::EnPassant(square)),
            None => {}
        }
        Ok((position, repairs))
    }
}

impl Position {
    /// The same position with colours swapped and the board turned over.
    pub(crate) fn flipped(&self) -> Self {
        let mut flipped = Self::empty(!self.side_to_move());
        for (piece, square) in self.pieces() {
            flipped.put(Piece::new(!piece.color(), piece.role()), square.flipped());
        }
        flipped.find_checks_and_pins();
        flipped.toggle_castling(Bitboard(self.castling_rooks().0.swap_bytes()));
        if let Some(square) = self.en_passant() {
            flipped.offer_en_passant(square.flipped());
        }
        flipped.halfmove_clock = self.halfmove_clock;
        flipped.fullmove_number = self.fullmove_number;
        flipped
    }
}

fn check_pieces(position: &Position) -> Result<(), FenError> {
    for color in Color::ALL {
        let (kings, pieces) = (position.of(color, Role::King).len(), position.side(color).len());
        if kings != 1 {
            return Err(FenError::KingCount(color, kings));
        }
        if pieces > MAX_PIECES_PER_SIDE {
            return Err(FenError::TooManyMen(color, pieces));
        }
    }
    let stranded_pawns = position.role(Role::Pawn) & Bitboard::BACK_RANKS;
    if stranded_pawns.any() {
        return Err(FenError::PawnOnBackRank(stranded_pawns.lowest()));
    }
    let us = position.side_to_move();
    if (position.attackers(position.king(!us), position.occupied()) & position.side(us)).any() {
        return Err(FenError::OpponentInCheck(!us));
    }
    Ok(())
}

/// The rook that a castling letter names: `K` and `Q` mean the outermost on their wing.
pub(super) fn castling_rook(position: &Position, letter: char) -> Option<Square> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    let (king, home_rank) = (position.king(color), color.relative_rank(0));
    let mut rooks = (position.of(color, Role::Rook) & Bitboard::rank(home_rank)).into_iter();
    let rook = match letter.to_ascii_lowercase() {
        'k' => rooks.last().filter(|&rook| rook > king),
        'q' => rooks.next().filter(|&rook| rook < king),
        file => rooks.find(|rook| rook.file_letter() == file),
    };
    rook.filter(|_| king.rank() == home_rank)
}

fn wing_is_free(position: &Position, rook: Square) -> bool {
    let rank = Bitboard::rank(rook.rank());
    let king = position.king(if rook.rank() == 0 { Color::White } else { Color::Black });
    (position.castling_rooks() & rank).into_iter().all(|other| (other > king) != (rook > king))
}

fn was_just_skipped(position: &Position, square: Square) -> bool {
    let them = !position.side_to_move();
    let (origin, landing) = (square.offset(-them.pawn_step()), square.offset(them.pawn_step()));
    square.rank() == them.relative_rank(2)
        && position.of(them, Role::Pawn).contains(landing)
        && (position.occupied() & (Bitboard::of(square) | origin)).is_empty()
}
