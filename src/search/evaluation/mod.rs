//! The static evaluation: the network, its corrections, and endings known by rule.

pub mod cache;
pub mod correction;
mod endings;
pub mod material;

use self::endings::Knowledge;
use super::searcher::Search;
use super::tunables;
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
        // Scaled with the rest, contempt also keeps pieces on the board.
        let raw = judged(knowledge, material::scaled(output + contempt, position));
        let clock = i32::from(position.halfmove_clock().min(100));
        let faded = raw * (256 - clock) / 256;
        let correction = knowledge.damp(correction.amount());
        let idle_plies =
            if matches!(knowledge, Knowledge::Win(_)) { 0 } else { clock.min(ply as i32) };
        (in_standstill(faded + correction, idle_plies) + noise, correction)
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

/// An advantage with which the search has made no progress for many plies is probably a fortress.
#[inline(always)]
fn in_standstill(evaluation: i32, idle_plies: i32) -> i32 {
    let (excess, length) =
        (idle_plies - tunables::standstill_begin(), tunables::standstill_length());
    if excess <= 0 {
        evaluation
    } else {
        evaluation * (16 * (length - excess) / length).max(1) / 16
    }
}
