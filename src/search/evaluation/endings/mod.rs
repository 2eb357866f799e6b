//! Endings that are known better by rule than by the network.
//!
//! Only an exact rule calls a position drawn. Where a rule has exceptions, it scales the network's
//! evaluation down, and the search can still find them.

mod bare_king;
mod fortresses;
mod king_and_pawn;

use crate::chess::{Bitboard, Color, Position, Role};

/// The scale that changes nothing.
const WHOLE: i32 = 64;
/// With more pieces than this, besides kings and pawns, no rule applies while there are pawns.
const MOST_PIECES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    None,
    Draw,
    /// A win for one side, with a value for the side to move that leads the way to it.
    Win(i32),
    /// In 64ths: how much counts of an advantage of the side to move, and of the other side.
    Scales([i32; 2]),
}

impl Knowledge {
    #[inline(always)]
    pub fn apply(self, evaluation: i32) -> i32 {
        match self {
            Self::None => evaluation,
            Self::Draw => 0,
            Self::Win(value) => value,
            Self::Scales(scales) => evaluation * scales[usize::from(evaluation < 0)] / WHOLE,
        }
    }

    /// A correction that was learned elsewhere must not undo a scale.
    #[inline(always)]
    pub fn damp(self, correction: i32) -> i32 {
        if matches!(self, Self::Scales(_)) { self.apply(correction) } else { correction }
    }
}

#[inline(always)]
pub fn recognise(position: &Position) -> Knowledge {
    let pawns = position.role(Role::Pawn);
    let pieces = position.occupied() ^ pawns ^ position.role(Role::King);
    if pieces.len() > MOST_PIECES && pawns.any() { Knowledge::None } else { examine(position) }
}

fn examine(position: &Position) -> Knowledge {
    let us = position.side_to_move();
    for (strong, sign) in [(us, 1), (!us, -1)] {
        if position.side(!strong).len() == 1
            && let Some(value) = against_bare_king(position, strong)
        {
            return value.map_or(Knowledge::Draw, |value| Knowledge::Win(sign * value));
        }
    }
    match [us, !us].map(|strong| winning_chances(position, strong)) {
        _ if fortresses::is_blockade(position) => Knowledge::Scales([1; 2]),
        [WHOLE, WHOLE] => Knowledge::None,
        scales => Knowledge::Scales(scales),
    }
}

/// Where the result is certain: the value of the win, or `None` for a draw.
fn against_bare_king(position: &Position, strong: Color) -> Option<Option<i32>> {
    if position.role(Role::Pawn).is_empty() {
        can_force_mate(position, strong).then(|| Some(bare_king::mating_value(position, strong)))
    } else if position.occupied().len() == 3 {
        Some(king_and_pawn::winning_value(position, strong))
    } else {
        fortresses::holds_the_corner(position, strong).then_some(None)
    }
}

/// In 64ths: how much of an advantage `strong` can hope to turn into a win.
fn winning_chances(position: &Position, strong: Color) -> i32 {
    if position.of(strong, Role::Pawn).any() {
        return if fortresses::holds_the_corner(position, strong) { 4 } else { WHOLE };
    }
    let has_pawns_against = position.role(Role::Pawn).any();
    if !can_force_mate(position, strong) {
        // The other side's own pawn can wall its king in, or spoil a stalemate.
        let knights = position.of(strong, Role::Knight).len();
        return if has_pawns_against { [1, 1, 16][knights] } else { 0 };
    }
    if fortresses::rook_holds_off_queen(position, strong)
        || fortresses::pawn_holds_off_queen(position, strong)
    {
        return 4;
    }
    let pieces = |color| position.material(color) - position.of(color, Role::Pawn).len() as i32;
    let (own, theirs) = (pieces(strong), pieces(!strong));
    // Without pawns it takes more than a minor piece to win, but for the two bishops.
    let is_too_little =
        own <= 8 && own - theirs <= 3 && position.of(strong, Role::Bishop).len() < 2;
    if is_too_little && !has_stray_knight(position, !strong) || (own, theirs) == (9, 9) {
        20
    } else {
        WHOLE
    }
}

/// A lone knight that is far from its king may well be trapped.
fn has_stray_knight(position: &Position, color: Color) -> bool {
    let knights = position.of(color, Role::Knight);
    knights.any()
        && knights == position.non_pawn_pieces(color)
        && position.king(color).distance(knights.lowest()) > 2
}

/// Whether its pieces alone can mate a bare king.
fn can_force_mate(position: &Position, color: Color) -> bool {
    let (knights, bishops) = (position.of(color, Role::Knight), position.of(color, Role::Bishop));
    (position.straight_sliders() & position.side(color)).any()
        || (bishops & Bitboard::LIGHT_SQUARES).any() && (bishops & !Bitboard::LIGHT_SQUARES).any()
        || knights.any() && bishops.any()
        || knights.len() >= 3
}

#[cfg(test)]
mod tests;
