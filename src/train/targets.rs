//! Which positions of a game are learned from, and what the network should say of each.

use super::data::{GameRecord, is_instructive};
use crate::chess::{Color, Position};
use crate::nnue::SCALE;

/// How a position's target is mixed from its own search and from what followed: TD(lambda).
#[derive(Clone, Copy, Debug)]
pub struct Blend {
    /// The weight of what followed.
    pub hindsight: f32,
    /// How slowly later searches fade, per ply. At 1 only the game's result is left.
    pub decay: f32,
}

impl Blend {
    pub const DEFAULT: Self = Self { hindsight: 0.45, decay: 0.94 };
    /// Deeper searches are better targets, and need less hindsight.
    pub const FOR_TRAINED: Self = Self { hindsight: 0.3, decay: 0.87 };

    /// For each ply that is learned from, the expected result for the side to move, from 0 to 1.
    /// Goes backwards, carrying the fading average of all later searches and the result.
    pub fn targets(self, game: &GameRecord, positions: &[Position]) -> Vec<Option<f32>> {
        let mut future_for_white = f32::from(game.verdict.half_points(Color::White)) / 2.0;
        let mut targets = vec![None; game.moves.len()];
        for ((target, position), &(mv, value)) in
            targets.iter_mut().zip(positions).zip(&game.moves).rev()
        {
            let swap_if_black = |result: f32| position.side_to_move().pick(result, 1.0 - result);
            let (searched, future) =
                (expected_result(value.into()), swap_if_black(future_for_white));
            *target = is_instructive(position, mv, value.into())
                .then_some(searched + self.hindsight * (future - searched));
            future_for_white = swap_if_black(searched + self.decay * (future - searched));
        }
        targets
    }
}

pub fn expected_result(value: i32) -> f32 {
    sigmoid(value as f32 / SCALE as f32)
}

#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
