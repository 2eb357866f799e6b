//! The static evaluation: the network, its corrections, and endings known by rule.

pub mod cache;
pub mod correction;
mod endings;

use self::endings::Knowledge;
use super::searcher::Search;
use super::value::{DRAW, MAX_EVALUATION};
use crate::chess::Position;
use crate::nnue::Network;

impl Search<'_> {
    /// The evaluation, and how much of it is correction. It fades towards a draw as the fifty-move
    /// clock runs, so that progress scores better.
    #[inline(always)]
    pub fn evaluation(&mut self, position: &Position, ply: usize) -> (i32, i32) {
        let correction = self.corrections.look_up(position, self.stack.earlier_moves(ply));
        let knowledge = endings::recognise(position);
        let noise = self.task.handicap.map_or(0, |handicap| handicap.misjudgement(position));
        if knowledge == Knowledge::Draw {
            return (DRAW + noise, 0);
        }
        let network = self.network;
        let output = self
            .evaluations
            .get_or_insert(network, position, || self.accumulators.evaluate(network, position));
        let contempt = if ply.is_multiple_of(2) { self.task.contempt } else { -self.task.contempt };
        let raw = judged(knowledge, output + contempt);
        let faded = raw * (256 - i32::from(position.halfmove_clock().min(100))) / 256;
        let correction = knowledge.damp(correction.amount());
        (faded + noise + correction, correction)
    }
}

/// What a search makes of a position before it looks at any move, for the side to move.
pub fn static_evaluation(network: &Network, position: &Position) -> i32 {
    judged(endings::recognise(position), network.evaluate(position))
}

#[inline(always)]
fn judged(knowledge: Knowledge, evaluation: i32) -> i32 {
    knowledge.apply(evaluation).clamp(-MAX_EVALUATION, MAX_EVALUATION)
}
