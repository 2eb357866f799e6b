//! The forward and backward pass, as plain loops that the compiler vectorises.

use super::Model;
use super::samples::{Sample, sigmoid};
use crate::nnue::Simd;

/// Neurons handled at once: few enough to stay in registers while all features are added.
const LANES: usize = 32;
type Chunk = [f32; LANES];

/// One thread's share of a batch.
pub struct Gradient {
    /// The summed derivative of the loss, laid out as the model's parameters are.
    pub sums: Vec<f32>,
    /// The clipped hidden layer of the mover, then of the opponent.
    activations: Vec<Chunk>,
    simd: Simd,
}

impl Gradient {
    pub fn new(model: &Model) -> Self {
        let activations = vec![[0.0; LANES]; 2 * model.shape.width() / LANES];
        Self { sums: vec![0.0; model.parameters.len()], activations, simd: Simd::fastest() }
    }

    /// Returns the samples' summed squared error and, if `LEARN`, adds its derivative to `sums`.
    pub fn pass<const LEARN: bool>(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        self.simd.run(
            #[inline(always)]
            || {
                let mut loss = 0.0;
                for sample in samples {
                    let (features, men) = sample.features();
                    let features = [&features[0][..men], &features[1][..men]];
                    let prediction = sigmoid(self.forward(model, features));
                    let error = prediction - sample.target;
                    loss += f64::from(error * error);
                    if LEARN {
                        self.backward(
                            model,
                            features,
                            2.0 * error * prediction * (1.0 - prediction),
                        );
                    }
                }
                loss
            },
        )
    }

    #[inline(always)]
    fn forward(&mut self, model: &Model, features: [&[u16]; 2]) -> f32 {
        let (shape, weights) = (model.shape, model.parameters.as_chunks::<LANES>().0);
        let (chunks, bucket) = (shape.width() / LANES, shape.bucket(features[0].len()));
        let mut totals = [0.0; LANES];
        for (side, features) in features.into_iter().enumerate() {
            for chunk in 0..chunks {
                let mut sums = weights[shape.bias_row() * chunks + chunk];
                for &feature in features {
                    add(&mut sums, &weights[usize::from(feature) * chunks + chunk]);
                }
                let outputs = &weights[(shape.output_row(bucket) + side) * chunks + chunk];
                for lane in 0..LANES {
                    sums[lane] = sums[lane].clamp(0.0, 1.0);
                    totals[lane] += sums[lane] * sums[lane] * outputs[lane];
                }
                self.activations[side * chunks + chunk] = sums;
            }
        }
        let eighths: [f32; 8] = std::array::from_fn(|lane| {
            totals[lane] + totals[lane + 8] + totals[lane + 16] + totals[lane + 24]
        });
        eighths.iter().sum::<f32>() + model.parameters[model.output_bias_index(bucket)]
    }

    /// `slope` is the derivative of the loss by the logit.
    #[inline(always)]
    fn backward(&mut self, model: &Model, features: [&[u16]; 2], slope: f32) {
        let (shape, weights) = (model.shape, model.parameters.as_chunks::<LANES>().0);
        let (chunks, bucket) = (shape.width() / LANES, shape.bucket(features[0].len()));
        self.sums[model.output_bias_index(bucket)] += slope;
        let sums = self.sums.as_chunks_mut::<LANES>().0;
        for (side, features) in features.into_iter().enumerate() {
            for chunk in 0..chunks {
                let output_chunk = (shape.output_row(bucket) + side) * chunks + chunk;
                let (activations, outputs) =
                    (self.activations[side * chunks + chunk], weights[output_chunk]);
                let (mut by_output, mut by_input) = ([0.0; LANES], [0.0; LANES]);
                for lane in 0..LANES {
                    let activation = activations[lane];
                    by_output[lane] = slope * activation * activation;
                    let unsaturated = if activation < 1.0 { activation } else { 0.0 };
                    by_input[lane] = 2.0 * slope * unsaturated * outputs[lane];
                }
                add(&mut sums[output_chunk], &by_output);
                add(&mut sums[shape.bias_row() * chunks + chunk], &by_input);
                for &feature in features {
                    add(&mut sums[usize::from(feature) * chunks + chunk], &by_input);
                }
            }
        }
    }
}

#[inline(always)]
fn add(sums: &mut Chunk, addends: &Chunk) {
    for (sum, addend) in sums.iter_mut().zip(addends) {
        *sum += addend;
    }
}
