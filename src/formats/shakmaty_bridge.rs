//! The one conversion to shakmaty, whose types the tablebase library takes.

use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, FromSetup, PositionError, Setup};

use crate::chess::{Color, Position, Role, Square};

pub fn color(color: Color) -> shakmaty::Color {
    shakmaty::Color::from_white(color == Color::White)
}

pub fn role(role: Role) -> shakmaty::Role {
    shakmaty::Role::ALL[role.index()]
}

pub fn square(square: Square) -> shakmaty::Square {
    shakmaty::Square::ALL[square.index()]
}

/// The same position, with its counters at their start.
pub fn position(position: &Position) -> Option<Chess> {
    let of_role = |role: shakmaty::Role| position.role(Role::ALL[role as usize - 1]).0.into();
    let [white, black] = Color::ALL.map(|color| position.side(color).0.into());
    let board = Board::try_from_bitboards(ByRole::new_with(of_role), ByColor { white, black });
    let setup = Setup {
        board: board.ok()?,
        turn: color(position.side_to_move()),
        castling_rights: position.castling_rooks().0.into(),
        ep_square: position.en_passant().map(square),
        ..Setup::empty()
    };
    Chess::from_setup(setup, CastlingMode::Chess960)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .ok()
}
