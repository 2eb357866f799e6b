//! The forward and backward pass, as plain loops that the compiler vectorises.

use super::Model;
use super::samples::{Sample, sigmoid};
use crate::nnue::{Shape, Simd};

/// Neurons handled at once: few enough to stay in registers while all features are added.
const LANES: usize = 32;

/// Aligned, since a vector that straddles two cache lines costs double.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Chunk([f32; LANES]);

impl Chunk {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for (sum, addend) in self.0.iter_mut().zip(other.0) {
            *sum += addend;
        }
    }
}

/// One thread's share of a batch. `weights` and `sums` are laid out as the model's parameters
/// are, so the last chunk holds the output biases.
pub struct Gradient {
    shape: Shape,
    weights: Vec<Chunk>,
    /// The summed derivative of the loss.
    sums: Vec<Chunk>,
    /// The hidden layer of the mover, then of the opponent; on the way back, its derivative.
    hidden: Vec<Chunk>,
    simd: Simd,
}

impl Gradient {
    pub fn new(model: &Model) -> Self {
        let zeros = |numbers: usize| vec![Chunk::default(); numbers.div_ceil(LANES)];
        let (shape, count) = (model.shape, model.parameters.len());
        Self {
            shape,
            weights: zeros(count),
            sums: zeros(count),
            hidden: zeros(2 * shape.width()),
            simd: Simd::fastest(),
        }
    }

    /// Returns the samples' summed squared error and, if `LEARN`, gathers its derivative.
    pub fn pass<const LEARN: bool>(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        self.copy_weights(model);
        self.simd.run(
            #[inline(always)]
            || {
                let mut loss = 0.0;
                for sample in samples {
                    let (features, men) = sample.features();
                    let (features, bucket) =
                        ([&features[0][..men], &features[1][..men]], self.shape.bucket(men));
                    self.sum_inputs(features);
                    let prediction = sigmoid(self.output(bucket));
                    let error = prediction - sample.target;
                    loss += f64::from(error * error);
                    if LEARN {
                        self.back_through_output(
                            bucket,
                            2.0 * error * prediction * (1.0 - prediction),
                        );
                        self.back_through_inputs(features);
                    }
                }
                loss
            },
        )
    }

    /// Moves each target by `share` of the way to what the model predicts.
    pub fn pull_targets(&mut self, model: &Model, samples: &mut [Sample], share: f32) {
        self.copy_weights(model);
        self.simd.run(
            #[inline(always)]
            || {
                for sample in samples {
                    let (features, men) = sample.features();
                    self.sum_inputs([&features[0][..men], &features[1][..men]]);
                    let prediction = sigmoid(self.output(self.shape.bucket(men)));
                    sample.target += share * (prediction - sample.target);
                }
            },
        );
    }

    /// Adds what has been gathered to `total`, and starts again from zero.
    pub fn move_into(&mut self, total: &mut [f32]) {
        for (total, own) in total.chunks_mut(LANES).zip(&mut self.sums) {
            total.iter_mut().zip(std::mem::take(own).0).for_each(|(sum, part)| *sum += part);
        }
    }

    fn copy_weights(&mut self, model: &Model) {
        for (own, weights) in self.weights.iter_mut().zip(model.parameters.chunks(LANES)) {
            own.0[..weights.len()].copy_from_slice(weights);
        }
    }

    #[inline(always)]
    fn sum_inputs(&mut self, features: [&[u16]; 2]) {
        let chunks = self.shape.width() / LANES;
        for (side, features) in features.into_iter().enumerate() {
            for chunk in 0..chunks {
                let mut sums = self.weights[self.shape.bias_row() * chunks + chunk];
                for &feature in features {
                    sums.add(&self.weights[usize::from(feature) * chunks + chunk]);
                }
                self.hidden[side * chunks + chunk] = sums;
            }
        }
    }

    #[inline(always)]
    fn output(&self, bucket: usize) -> f32 {
        let outputs = &self.weights[self.shape.output_row(bucket) * self.shape.width() / LANES..];
        let mut totals = Chunk::default();
        for (sums, outputs) in self.hidden.iter().zip(outputs) {
            totals.add(&Chunk(std::array::from_fn(|lane| {
                sums.0[lane].clamp(0.0, 1.0).powi(2) * outputs.0[lane]
            })));
        }
        // Hidden from the compiler, which would otherwise make scalars of the loop above.
        let totals = &std::hint::black_box(totals).0;
        let eighths: [f32; 8] = std::array::from_fn(|lane| {
            totals[lane] + totals[lane + 8] + totals[lane + 16] + totals[lane + 24]
        });
        eighths.iter().sum::<f32>() + self.weights[self.weights.len() - 1].0[bucket]
    }

    /// `slope` is the derivative of the loss by the logit.
    #[inline(always)]
    fn back_through_output(&mut self, bucket: usize, slope: f32) {
        let first = self.shape.output_row(bucket) * self.shape.width() / LANES;
        let outputs = self.weights[first..].iter().zip(&mut self.sums[first..]);
        for (hidden, (outputs, by_output)) in self.hidden.iter_mut().zip(outputs) {
            let (activations, outputs) = (hidden.0.map(|sum| sum.clamp(0.0, 1.0)), outputs.0);
            by_output.add(&Chunk(activations.map(|activation| slope * activation * activation)));
            let unsaturated =
                activations.map(|activation| if activation < 1.0 { activation } else { 0.0 });
            hidden.0 = std::array::from_fn(|lane| 2.0 * slope * unsaturated[lane] * outputs[lane]);
        }
        self.sums[self.weights.len() - 1].0[bucket] += slope;
    }

    #[inline(always)]
    fn back_through_inputs(&mut self, features: [&[u16]; 2]) {
        let chunks = self.shape.width() / LANES;
        for (side, features) in features.into_iter().enumerate() {
            for chunk in 0..chunks {
                let by_input = self.hidden[side * chunks + chunk];
                self.sums[self.shape.bias_row() * chunks + chunk].add(&by_input);
                for &feature in features {
                    self.sums[usize::from(feature) * chunks + chunk].add(&by_input);
                }
            }
        }
    }
}
