//! How a run changes as its games grow: the network's shape, the replay, and the steps.

use crate::nnue::Architecture;
use crate::train::fit::recipe;

pub const FIRST: Architecture = Architecture::plain(32, 1);
const WIDEST: Architecture = Architecture::plain(256, 8);
/// The positions from which an architecture pays. Threats and king buckets come where the built-in
/// network took them.
const GROWTH: [(u64, Architecture); 5] = [
    (1_000_000, Architecture::plain(64, 1)),
    (4_000_000, Architecture::plain(128, 4)),
    (18_000_000, WIDEST),
    (200_000_000, Architecture { has_threats: true, ..WIDEST }),
    (240_000_000, Architecture { king_buckets: 4, ..WIDEST }),
];
/// They take about 2 GB, in memory and on disk alike.
const MOST_POSITIONS: u64 = 250_000_000;

/// What a run has to learn from.
#[derive(Clone, Copy)]
pub struct Experience {
    /// The positions in the folder's games.
    pub played: u64,
    /// How many the starting network counts for; 0 if it is untrained.
    pub start_worth: u64,
}

impl Experience {
    /// What `old` becomes. It never shrinks.
    pub fn grown(self, old: Architecture) -> Architecture {
        let earned = GROWTH.into_iter().filter(|&(needed, _)| self.replayed() >= needed);
        earned.fold(old, |old, (_, new)| old.union(new))
    }

    /// How many of the newest positions are learned from. An untrained network's games are poor,
    /// so the oldest third is left out until the network changes slowly.
    pub fn replayed(self) -> u64 {
        let poor = if self.start_worth == 0 { (self.played / 3).min(10_000_000) } else { 0 };
        (self.played - poor).min(MOST_POSITIONS)
    }

    /// The positions until self-play may take up another network: few while it changes fast.
    pub fn generation(self) -> u64 {
        (self.played / 8).max(self.start_worth / 32).clamp(20_000, 4_000_000)
    }

    /// How many times harder than in a fit similar inputs are pulled together. A run goes over its
    /// first games very often, and would memorise them.
    pub fn pull(self) -> f32 {
        (100e6 / self.played as f32).sqrt().clamp(1.0, 15.0)
    }

    pub fn learning_rate(self) -> f32 {
        if self.start_worth > 0 {
            // The mean of a fit's cosine.
            recipe::held_learning_rate(self.played) / 2.0
        } else {
            0.002 / (1.0 + self.played as f32 / 4e6).sqrt()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_nothing(played: u64) -> Experience {
        Experience { played, start_worth: 0 }
    }

    #[test]
    fn only_an_untrained_networks_first_games_are_left_out() {
        let played = [900, 90_000_000, 900_000_000];
        assert_eq!(played.map(|it| from_nothing(it).replayed()), [600, 80_000_000, MOST_POSITIONS]);
        assert_eq!(Experience { played: 900, start_worth: 1 }.replayed(), 900);
    }

    #[test]
    fn a_run_grows_into_the_built_in_shape_and_never_shrinks() {
        let built_in = crate::nnue::Network::embedded().architecture();
        assert_eq!(from_nothing(100_000).grown(FIRST), FIRST);
        assert_eq!(from_nothing(30_000_000).grown(FIRST), WIDEST);
        assert_eq!(from_nothing(u64::MAX).grown(FIRST), built_in);
        assert_eq!(from_nothing(0).grown(built_in), built_in);
    }
}
