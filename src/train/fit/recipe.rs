//! The sizes and the regularisation of steps, for a fit and a run alike.

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::trainer::Step;
use crate::nnue::{Architecture, Network};
use crate::support::parallel::NoThread;

const WEIGHT_DECAY: f32 = 0.01;
/// Counted by the epoch, so that the more data there is, the less it matters.
const PULL_PER_EPOCH: f32 = 220.0;
/// The weight decay of a network that is held, counted likewise.
const HOLD_PER_EPOCH: f32 = 10_000.0;

/// How a network relates to the one whose knowledge it must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// There is none.
    Nothing,
    /// It rehearses, and is free to find other weights.
    Reshaped,
    /// It rehearses, and its weights decay towards that network's (L2-SP). Its output weights stay.
    Held,
}

impl Keeping {
    pub fn of(teacher: Option<&Network>, architecture: Architecture) -> Self {
        match teacher {
            None => Self::Nothing,
            Some(teacher) if teacher.architecture() == architecture => Self::Held,
            Some(_) => Self::Reshaped,
        }
    }

    /// For an epoch of so many positions.
    pub fn step(self, learning_rate: f32, positions: u64) -> Step {
        let steps_per_epoch = (positions / batch_positions(positions)).max(500) as f32;
        let (weight_decay, pull) = match self {
            Self::Nothing => (WEIGHT_DECAY, PULL_PER_EPOCH / steps_per_epoch),
            Self::Reshaped => (WEIGHT_DECAY, 0.0),
            Self::Held => (HOLD_PER_EPOCH / steps_per_epoch, 0.0),
        };
        Step { learning_rate, weight_decay, pull, freezes_outputs: self == Self::Held }
    }
}

/// Little data needs small batches to get enough steps.
pub fn batch_positions(positions: u64) -> u64 {
    (positions / 500).clamp(512, 16_384)
}

/// The peak for a held network. Few new games hold little but noise, and get smaller steps.
pub fn held_learning_rate(positions: u64) -> f32 {
    0.0002 * (positions as f32 / 10e6).clamp(0.05, 1.0)
}

pub fn thread_pool(threads: usize) -> Result<ThreadPool, NoThread> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| NoThread(std::io::Error::other(cause)))
}
