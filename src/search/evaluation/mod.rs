//! The static evaluation: the network, its corrections, and endings known by rule.

pub mod correction;
mod endings;
mod noise;

pub use self::noise::EvalNoise;
use super::searcher::Search;
use super::value::MAX_EVALUATION;
use crate::chess::{Position, Role};
use crate::nnue::Network;

impl Search<'_> {
    /// Fades towards a draw as the fifty-move clock runs, so that progress scores better.
    #[inline(always)]
    pub fn evaluation(&mut self, position: &Position, ply: usize) -> i32 {
        let correction = self.corrections.look_up(position, self.stack.earlier_moves(ply));
        let raw = with_rules(position, self.accumulators.evaluate(self.task.network, position));
        let faded = raw * (256 - i32::from(position.halfmove_clock().min(100))) / 256;
        let noise = self.task.noise.map_or(0, |noise| noise.of(position));
        faded + noise + correction.amount()
    }
}

/// What a search makes of a position before it looks at any move, for the side to move.
pub fn static_evaluation(network: &Network, position: &Position) -> i32 {
    with_rules(position, network.evaluate(position))
}

#[inline(always)]
fn with_rules(position: &Position, evaluation: i32) -> i32 {
    let is_pawnless = position.role(Role::Pawn).is_empty();
    let evaluation = if is_pawnless { endings::pawnless(position, evaluation) } else { evaluation };
    evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION)
}
