//! AdamW, a row at a time, so that a step costs nothing for the rows that its batch never used.

use super::slice::{LANES, Row};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;
/// Keeps the averages of dead neurons from decaying into subnormal numbers, which are slow.
const FLOOR: f32 = 1e-15;

/// A row of weights, with the optimizer's memory of it.
#[derive(Clone, Copy)]
pub struct Parameters {
    pub values: Row<f32>,
    pub momentum: Row<f32>,
    pub variance: Row<f32>,
    /// What weight decay draws the values towards.
    pub rest: Row<f32>,
}

/// How far a row moves.
#[derive(Clone, Copy)]
pub struct Stride {
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// No weight leaves plus or minus this.
    pub limit: f32,
}

impl Parameters {
    pub const ZERO: Self =
        Self { values: Row::ZERO, momentum: Row::ZERO, variance: Row::ZERO, rest: Row::ZERO };

    /// Steps along the summed `gradient`, and clears it. The warm-up stands in for bias correction.
    #[inline(always)]
    pub fn step(&mut self, gradient: &mut Row<f32>, stride: Stride) {
        let Stride { learning_rate, weight_decay, limit } = stride;
        let shrinkage = (1.0 - learning_rate * weight_decay).max(0.0);
        for lane in 0..LANES {
            let gradient = std::mem::take(&mut gradient.0[lane]) + FLOOR;
            let (momentum, variance) = (&mut self.momentum.0[lane], &mut self.variance.0[lane]);
            *momentum += (1.0 - MOMENTUM_DECAY) * (gradient - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (gradient * gradient - *variance);
            let step = learning_rate * *momentum / (variance.sqrt() + 1e-4);
            let (value, rest) = (&mut self.values.0[lane], self.rest.0[lane]);
            *value = clamp(rest + (*value - rest) * shrinkage - step, limit);
        }
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let Self { values, momentum, variance, rest } = self;
        [values, momentum, variance, rest].into_iter().flat_map(|row| &mut row.0)
    }
}

/// Unlike `f32::clamp`, this cannot panic, so it becomes two vector instructions.
#[inline(always)]
pub fn clamp(value: f32, limit: f32) -> f32 {
    let value = if value < limit { value } else { limit };
    if value > -limit { value } else { -limit }
}
