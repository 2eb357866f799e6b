//! The rules of chess and Chess960, and their notations.

pub mod attacks;
mod bitboard;
mod castling;
mod chess960;
mod coordinates;
mod epd;
mod fen;
mod game;
mod legality;
mod lookahead;
mod movegen;
mod moves;
mod piece;
mod position;
mod san;
mod setup;
mod square;
mod verdict;
mod zobrist;

pub use bitboard::Bitboard;
pub use castling::Castling;
pub use coordinates::{CastlingStyle, MoveError};
pub use epd::{Epd, EpdError};
pub use game::{Game, Outcome};
pub use movegen::{MAX_MOVES, MoveSink};
pub use moves::{Move, MoveKind};
pub use piece::{Color, Piece, Role};
pub use position::Position;
pub use setup::{FenError, Repair};
pub use square::Square;
pub use verdict::Verdict;

#[cfg(test)]
pub mod tests;
