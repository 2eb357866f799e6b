//! Seeded random numbers.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A named algorithm, so that a seed means the same in every release.
pub type Random = Xoshiro256PlusPlus;

/// The generator for item `index` of the series that `seed` names.
pub fn random_stream(seed: u64, index: u64) -> Random {
    let series: u64 = Random::seed_from_u64(seed).random();
    Random::seed_from_u64(series.wrapping_add(index))
}
