//! Mating a bare king. Self-play adjudicates won games, so the network hardly learns how.

use crate::chess::{Bitboard, Color, Position, Role, Square};

/// Rewards driving the king to the edge, or to the bishop's corner, and following it.
pub fn mating_value(position: &Position, strong: Color) -> i32 {
    let (hunter, prey) = (position.king(strong), position.king(!strong));
    let from_centre = |line: u8| (2 * i32::from(line) - 7).abs() / 2;
    let bishops = position.role(Role::Bishop);
    let cornering = if position.straight_sliders().is_empty() && bishops.len() == 1 {
        60 * towards_mating_corner(prey, (bishops & Bitboard::LIGHT_SQUARES).any())
    } else {
        200 + 40 * (from_centre(prey.file()) + from_centre(prey.rank()))
    };
    1200 + 120 * position.material(strong) + cornering - 20 * i32::from(hunter.distance(prey))
}

/// From 0 on the wrong long diagonal to 7 in a corner of the bishop's shade.
fn towards_mating_corner(king: Square, is_light_bishop: bool) -> i32 {
    let king = if is_light_bishop { king.flipped() } else { king };
    (7 - i32::from(king.file() + king.rank())).abs()
}
