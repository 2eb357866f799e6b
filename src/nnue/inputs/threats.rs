//! Threat inputs: one for each piece that a kind of piece attacks or defends.
//!
//! Neither the attacker's square nor the number of attackers of a kind is part of an input. So
//! twelve bitboards hold them all, and those are quicker to fill afresh than to follow move by move.

use super::Perspective;
use crate::chess::{Color, Piece, Position, Role, Square, attacks};
use crate::nnue::Simd;

/// No piece reaches more than eight others.
pub const MAX_ACTIVE: usize = 32 * 8;

/// An input's row as White sees it, unmirrored. From the low end: the square in six bits, the
/// attacker's colour, the target's colour, and then the pair of roles.
#[derive(Clone, Copy)]
pub struct Threat(u16);

impl Threat {
    #[inline(always)]
    pub(super) fn new(attacker: usize, target: usize, square: Square) -> Self {
        const BY_ATTACKER: [u16; 16] = part_of_row(1 << 6, 1 << 8);
        const BY_TARGET: [u16; 16] = part_of_row(1 << 7, 6 << 8);
        Self(BY_ATTACKER[attacker % 16] + BY_TARGET[target % 16] + square.index() as u16)
    }

    /// Its row of the threat weights.
    #[inline(always)]
    pub fn row(self, view: Perspective) -> usize {
        usize::from(self.0) ^ (usize::from(view.square_flip()) | (view.color_index() * (3 << 6)))
    }
}

/// By a piece's index: what its colour and its role add to a row's number.
const fn part_of_row(for_black: u16, for_each_role: u16) -> [u16; 16] {
    let (mut parts, mut piece) = ([0; 16], 0);
    while piece < Piece::COUNT {
        parts[piece] = piece as u16 % 2 * for_black + piece as u16 / 2 * for_each_role;
        piece += 1;
    }
    parts
}

/// By kind of piece: the pieces other than kings that it attacks or defends.
#[inline(always)]
pub(super) fn targets(simd: Simd, position: &Position) -> [u64; Piece::COUNT] {
    let pieces = (position.occupied() ^ position.role(Role::King)).0;
    let mut targets = attacks(simd, position);
    targets.iter_mut().for_each(|attacks| *attacks &= pieces);
    targets
}

/// By kind of piece: the squares that it attacks.
#[inline(always)]
pub fn attacks(simd: Simd, position: &Position) -> [u64; Piece::COUNT] {
    let of = |color, role| position.of(color, role);
    let (white, black) = (Color::White, Color::Black);
    let with_queens = |role| {
        [of(white, role).0, of(black, role).0, of(white, Role::Queen).0, of(black, Role::Queen).0]
    };
    let sliders = [with_queens(Role::Bishop), with_queens(Role::Rook)];
    let [diagonally, straightly] = simd.slider_attacks(sliders, !position.occupied().0);
    [
        attacks::pawns(white, of(white, Role::Pawn)).0,
        attacks::pawns(black, of(black, Role::Pawn)).0,
        attacks::knights(of(white, Role::Knight)).0,
        attacks::knights(of(black, Role::Knight)).0,
        diagonally[0],
        diagonally[1],
        straightly[0],
        straightly[1],
        diagonally[2] | straightly[2],
        diagonally[3] | straightly[3],
        attacks::king(position.king(white)).0,
        attacks::king(position.king(black)).0,
    ]
}
