//! Errors added to the evaluation on purpose, for the playing levels.

use crate::chess::Position;

/// A weaker player's judgement: every position is misjudged, each by its own amount.
#[derive(Clone, Copy, Debug)]
pub struct EvalNoise {
    /// The largest error.
    pub amplitude: i32,
    pub seed: u64,
}

impl EvalNoise {
    /// The difference of two even draws, so that small errors are the common ones.
    pub(super) fn of(self, position: &Position) -> i32 {
        let bits = (position.key() ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (i32::from((bits >> 56) as u8) - i32::from((bits >> 48) as u8)) * self.amplitude / 256
    }
}
