//! AdamW, with the weights kept inside the range that quantisation allows.

use super::model::MAX_WEIGHT;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;
const WEIGHT_DECAY: f32 = 0.01;
/// Keeps the averages of unused inputs from decaying into subnormal numbers, which are slow.
const FLOOR: f32 = 1e-15;

#[derive(Clone, Debug, PartialEq)]
pub struct Optimizer {
    pub momentum: Vec<f32>,
    pub variance: Vec<f32>,
}

impl Optimizer {
    pub fn new(parameter_count: usize) -> Self {
        Self { momentum: vec![0.0; parameter_count], variance: vec![0.0; parameter_count] }
    }

    /// Takes step number `step`, counted from 0, along the summed `gradient`.
    pub fn step(
        &mut self,
        parameters: &mut [f32],
        gradient: &[f32],
        learning_rate: f32,
        step: usize,
    ) {
        let unbias = |decay: f32| 1.0 - decay.powf(step as f32 + 1.0);
        let stride = learning_rate * unbias(VARIANCE_DECAY).sqrt() / unbias(MOMENTUM_DECAY);
        let shrinkage = 1.0 - learning_rate * WEIGHT_DECAY;
        let averages = self.momentum.iter_mut().zip(&mut self.variance);
        for ((weight, &slope), (momentum, variance)) in
            parameters.iter_mut().zip(gradient).zip(averages)
        {
            let slope = slope + FLOOR;
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
            let moved = *weight * shrinkage - stride * *momentum / (variance.sqrt() + 1e-4);
            *weight = moved.clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }
}
