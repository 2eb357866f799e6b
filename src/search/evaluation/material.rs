//! An advantage is easier to turn into a win while there are pieces, so the search counts it as more.
//!
//! Scores that leave the search are scaled back. Otherwise each network would learn the scale, and
//! get it again on top.

use crate::chess::{Bitboard, Position, Role};
use crate::search::{tunables, value};

const ONE: i32 = 1024;
/// The material of both sides, in pawns, at which the scale is one, and at the start.
const MIDDLE: i32 = 44;
const FULL: i32 = 80;

#[inline(always)]
pub fn scaled(evaluation: i32, position: &Position) -> i32 {
    evaluation * scale(position) / ONE
}

/// A search's value for this position, in the network's units.
pub fn unscaled(value: i32, position: &Position) -> i32 {
    if value::is_decisive(value) {
        return value;
    }
    (value * ONE / scale(position)).clamp(-value::MAX_EVALUATION, value::MAX_EVALUATION)
}

#[inline(always)]
fn scale(position: &Position) -> i32 {
    let count = |pieces: Bitboard| pieces.len() as i32;
    let material = count(position.role(Role::Pawn))
        + 3 * count(position.role(Role::Knight) | position.role(Role::Bishop))
        + 5 * count(position.role(Role::Rook))
        + 10 * count(position.role(Role::Queen));
    ONE + (material.min(FULL) - MIDDLE) * tunables::material_scale() / 4
}
