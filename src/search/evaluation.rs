//! The static evaluation: the network, its corrections, and pawnless endings known by rule.

use super::searcher::Search;
use super::value::{DRAW, MAX_EVALUATION};
use crate::chess::{Bitboard, Color, Position, Role, Square};
use crate::nnue::Network;

/// A weaker player's judgement: every position is misjudged, each by its own amount.
#[derive(Clone, Copy, Debug)]
pub struct Blur {
    /// The largest error.
    pub amplitude: i32,
    pub seed: u64,
}

impl Blur {
    /// The difference of two even draws, so that small errors are the common ones.
    fn of(self, position: &Position) -> i32 {
        let bits = (position.key() ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (i32::from((bits >> 56) as u8) - i32::from((bits >> 48) as u8)) * self.amplitude / 256
    }
}

impl Search<'_> {
    /// Fades towards a draw as the fifty-move clock runs, so that progress scores better.
    #[inline(always)]
    pub(super) fn evaluation(&mut self, position: &Position, ply: usize) -> i32 {
        let correction = self.corrections.look_up(position, self.stack.earlier_moves(ply));
        let raw = with_rules(position, self.accumulators.evaluate(self.task.network, position));
        let faded = raw * (256 - i32::from(position.halfmove_clock().min(100))) / 256;
        let misjudgement = self.task.blur.map_or(0, |blur| blur.of(position));
        faded + misjudgement + correction.amount()
    }
}

/// What a search makes of a position before it looks at any move, for the side to move.
pub fn static_evaluation(network: &Network, position: &Position) -> i32 {
    with_rules(position, network.evaluate(position))
}

#[inline(always)]
fn with_rules(position: &Position, evaluation: i32) -> i32 {
    let is_pawnless = position.role(Role::Pawn).is_empty();
    let evaluation = if is_pawnless { pawnless(position, evaluation) } else { evaluation };
    evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION)
}

/// Self-play adjudicates won games, so the network never learns how to mate a bare king.
fn pawnless(position: &Position, evaluation: i32) -> i32 {
    let us = position.side_to_move();
    match (can_force_mate(position, us), can_force_mate(position, !us)) {
        (false, false) => DRAW,
        (true, _) if position.officers(!us).is_empty() => against_bare_king(position, us),
        (_, true) if position.officers(us).is_empty() => -against_bare_king(position, !us),
        (true, false) => evaluation.max(DRAW),
        (false, true) => evaluation.min(DRAW),
        (true, true) => evaluation,
    }
}

fn can_force_mate(position: &Position, color: Color) -> bool {
    let (knights, bishops) = (position.of(color, Role::Knight), position.of(color, Role::Bishop));
    (position.straight_sliders() & position.side(color)).any()
        || (bishops & Bitboard::LIGHT_SQUARES).any() && (bishops & !Bitboard::LIGHT_SQUARES).any()
        || knights.any() && bishops.any()
        || knights.len() >= 3
}

/// Rewards driving the king to the edge, or to the bishop's corner, and following it.
fn against_bare_king(position: &Position, strong: Color) -> i32 {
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
