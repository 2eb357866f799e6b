//! Playing worse on purpose: a level sees less far, and judges what it sees less exactly.
//!
//! Both handicaps are counted in nodes and evaluation units, so no machine plays a level better.

use std::ops::RangeInclusive;

use crate::chess::Position;
use crate::search::{EvalNoise, Limits};

/// Elo, nodes after which no new iteration begins, and the largest misjudgement of a position.
/// Calibrated as docs/levels.md describes.
const LADDER: [(u64, f64, f64); 8] = [
    (400, 4.0, 1470.0),
    (800, 85.0, 850.0),
    (1350, 210.0, 580.0),
    (1500, 300.0, 495.0),
    (2000, 1500.0, 190.0),
    (2500, 20_000.0, 55.0),
    (2850, 150_000.0, 33.0),
    (3000, 800_000.0, 25.0),
];
pub const ELO_RANGE: RangeInclusive<u64> = LADDER[0].0..=LADDER[LADDER.len() - 1].0;

/// From here up a player knows how to mate a bare king.
const BASIC_MATES_ELO: u64 = 1000;
const BASIC_MATES_NODES: u64 = 30_000;

pub struct Level {
    soft_nodes: u64,
    noise: i32,
}

impl Level {
    pub fn new(elo: u64, position: &Position) -> Self {
        let above = LADDER.partition_point(|rung| rung.0 < elo).clamp(1, LADDER.len() - 1);
        let (lower, upper) = (LADDER[above - 1], LADDER[above]);
        // Strength goes with the logarithm of either handicap.
        let part = elo.saturating_sub(lower.0) as f64 / (upper.0 - lower.0) as f64;
        let between = |low: f64, high: f64| (low * (high / low).powf(part)).round();
        let soft_nodes = between(lower.1, upper.1) as u64;
        if elo >= BASIC_MATES_ELO && position.material(!position.side_to_move()) == 0 {
            return Self { soft_nodes: soft_nodes.max(BASIC_MATES_NODES), noise: 0 };
        }
        Self { soft_nodes, noise: between(lower.2, upper.2) as i32 }
    }

    pub fn restrict(&self, limits: &mut Limits) {
        let at_most = |limit: Option<u64>, most: u64| Some(limit.unwrap_or(most).min(most));
        limits.soft_nodes = at_most(limits.soft_nodes, self.soft_nodes);
        limits.nodes = at_most(limits.nodes, 4 * self.soft_nodes);
    }

    pub fn noise(&self, seed: u64) -> Option<EvalNoise> {
        (self.noise > 0).then_some(EvalNoise { amplitude: self.noise, seed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_level_sees_less_or_errs_more_than_the_one_below() {
        let levels: Vec<_> = ELO_RANGE.map(|elo| Level::new(elo, &Position::start())).collect();
        assert!(levels.is_sorted_by_key(|level| level.soft_nodes));
        assert!(levels.is_sorted_by_key(|level| -level.noise));
    }
}
