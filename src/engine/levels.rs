//! Playing worse on purpose: a level sees less far, misses tactics, and follows rules of thumb.
//!
//! No handicap is counted in time, so no machine plays a level better.

use std::ops::RangeInclusive;

use crate::chess::Position;
use crate::search::{Handicap, Limits};

/// Elo; nodes after which no new iteration begins; and the noise, oversight and habit of a
/// `Handicap`. Calibrated as docs/levels.md describes.
const LADDER: [(u64, [f64; 4]); 8] = [
    (400, [4.0, 400.0, 700.0, 200.0]),
    (800, [15.0, 140.0, 290.0, 190.0]),
    (1200, [100.0, 60.0, 67.0, 125.0]),
    (1600, [540.0, 60.0, 27.0, 65.0]),
    (2000, [2000.0, 58.0, 12.0, 35.0]),
    (2400, [10_000.0, 55.0, 2.2, 9.0]),
    (2800, [110_000.0, 35.0, 0.1, 0.1]),
    (3000, [800_000.0, 25.0, 0.1, 0.1]),
];
pub const ELO_RANGE: RangeInclusive<u64> = LADDER[0].0..=LADDER[LADDER.len() - 1].0;

/// From here up a player knows how to mate a bare king.
const BASIC_MATES_ELO: u64 = 1000;
const BASIC_MATES_NODES: u64 = 30_000;

pub struct Level {
    soft_nodes: u64,
    handicap: Option<Handicap>,
}

impl Level {
    pub fn new(elo: u64, position: &Position) -> Self {
        let above = LADDER.partition_point(|rung| rung.0 < elo).clamp(1, LADDER.len() - 1);
        let (lower, upper) = (LADDER[above - 1], LADDER[above]);
        // Strength goes with the logarithm of either handicap.
        let part = elo.saturating_sub(lower.0) as f64 / (upper.0 - lower.0) as f64;
        let between = |low: f64, high: f64| (low * (high / low).powf(part)).round() as u32;
        let [nodes, noise, oversight, habit] =
            std::array::from_fn(|it| between(lower.1[it], upper.1[it]));
        let soft_nodes = u64::from(nodes);
        if elo >= BASIC_MATES_ELO && position.material(!position.side_to_move()) == 0 {
            return Self { soft_nodes: soft_nodes.max(BASIC_MATES_NODES), handicap: None };
        }
        let handicap = Handicap { noise: noise as i32, oversight, habit: habit as i32, seed: 0 };
        Self { soft_nodes, handicap: Some(handicap) }
    }

    pub fn restrict(&self, limits: &mut Limits) {
        let at_most = |limit: Option<u64>, most: u64| Some(limit.unwrap_or(most).min(most));
        limits.soft_nodes = at_most(limits.soft_nodes, self.soft_nodes);
        limits.nodes = at_most(limits.nodes, 4 * self.soft_nodes);
    }

    pub fn handicap(&self, seed: u64) -> Option<Handicap> {
        self.handicap.map(|handicap| Handicap { seed, ..handicap })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_level_sees_less_or_errs_more_than_the_one_below() {
        let levels: Vec<_> = ELO_RANGE.map(|elo| Level::new(elo, &Position::start())).collect();
        assert!(levels.is_sorted_by_key(|level| level.soft_nodes));
        let handicaps = levels.iter().map(|level| level.handicap.unwrap());
        assert!(handicaps.is_sorted_by(|low, high| {
            low.noise >= high.noise && low.oversight >= high.oversight && low.habit >= high.habit
        }));
    }
}
