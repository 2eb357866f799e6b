//! How a run changes as its data grows: which games a fit reads, the network's shape, and the recipe.

use super::{Blend, Fit};
use crate::nnue::Architecture;

/// A fit reads at least this many of the newest generations.
const WINDOW: usize = 5;
/// Once generations are this large the network changes slowly, and older games are still good.
const LASTING_GENERATION: u64 = 2_000_000;

pub const FIRST: Architecture = Architecture::plain(32, 1);
const WIDEST: Architecture = Architecture::plain(256, 8);
/// Positions in the window from which an architecture pays. Threats and king buckets come where
/// the built-in network took them.
const GROWTH: [(u64, Architecture); 5] = [
    (1_000_000, Architecture::plain(64, 1)),
    (4_000_000, Architecture::plain(128, 4)),
    (18_000_000, WIDEST),
    (200_000_000, Architecture { has_threats: true, ..WIDEST }),
    (350_000_000, Architecture { king_buckets: 4, ..WIDEST }),
];

/// What `old` becomes for a fit of so many positions. It never shrinks.
pub fn grown(old: Architecture, positions: u64) -> Architecture {
    let earned = GROWTH.into_iter().filter(|&(needed, _)| positions >= needed);
    earned.fold(old, |old, (_, new)| old.union(new))
}

/// Threat inputs memorise games, and most of all while they are new, so their fits are gentle.
pub fn recipe(old: Architecture, new: Architecture) -> Fit {
    let gentle = |blend| Fit { epochs: 2, learning_rate: 0.0005, blend, ..Fit::DEFAULT };
    match (old.has_threats, new.has_threats) {
        (_, false) => Fit::DEFAULT,
        (false, true) => gentle(Blend { hindsight: 0.2, ..Blend::DEFAULT }),
        (true, true) => gentle(Blend { hindsight: 0.55, decay: 0.85 }),
    }
}

/// The generations that a fit reads, oldest first.
pub fn window(sizes: &[u64]) -> Vec<usize> {
    let is_read =
        |&number: &usize| number + WINDOW > sizes.len() || sizes[number - 1] >= LASTING_GENERATION;
    (1..=sizes.len()).filter(is_read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: u64 = 100_000;
    const LARGE: u64 = LASTING_GENERATION;

    #[test]
    fn a_fit_reads_five_generations_and_all_older_large_ones() {
        assert_eq!(window(&[SMALL; 3]), [1, 2, 3]);
        assert_eq!(window(&[SMALL; 9]), [5, 6, 7, 8, 9]);
        assert_eq!(window(&[SMALL, LARGE, LARGE, LARGE, LARGE, LARGE, SMALL]), [2, 3, 4, 5, 6, 7]);
        assert_eq!(window(&[500 * LARGE; 7]), [1, 2, 3, 4, 5, 6, 7]);
    }

    #[test]
    fn a_generation_that_was_cut_short_does_not_hide_the_ones_before_it() {
        assert_eq!(window(&[LARGE, SMALL, LARGE, LARGE, LARGE, LARGE, LARGE]), [1, 3, 4, 5, 6, 7]);
    }

    #[test]
    fn a_run_grows_into_the_built_in_shape_and_never_shrinks() {
        let built_in = crate::nnue::Network::embedded().architecture();
        assert_eq!(grown(FIRST, SMALL), FIRST);
        assert_eq!(grown(FIRST, 10 * LARGE), WIDEST);
        assert_eq!(grown(FIRST, u64::MAX), built_in);
        assert_eq!(grown(built_in, SMALL), built_in);
    }

    #[test]
    fn threat_inputs_get_a_gentler_fit_and_begin_with_less_hindsight() {
        let threats = Architecture { has_threats: true, ..WIDEST };
        let (plain, adding, keeping) =
            (recipe(FIRST, WIDEST), recipe(WIDEST, threats), recipe(threats, threats));
        assert!(adding.learning_rate.max(keeping.learning_rate) < plain.learning_rate);
        assert!(adding.blend.hindsight < keeping.blend.hindsight);
    }
}
