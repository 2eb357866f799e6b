//! The forward and backward pass for some of the hidden neurons, as plain loops that the compiler
//! vectorises.
//!
//! A slice goes through the whole batch before the next one does, so its rows stay in the cache
//! however wide the network is. The forward pass uses the engine's own integers.

use super::batch::{Batch, Edit, Sample};
use crate::nnue::ACTIVATION_ONE;

/// The neurons of one slice.
pub const LANES: usize = 64;
const ONE: f32 = ACTIVATION_ONE as f32;

/// Aligned, since a vector that straddles two cache lines costs double.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T>(pub [T; LANES]);

impl Row<f32> {
    pub const ZERO: Self = Self([0.0; LANES]);
}

impl<T: Copy> Row<T> {
    #[inline(always)]
    pub fn combine<U: Copy>(&mut self, other: &Row<U>, operation: impl Fn(T, U) -> T) {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
    }
}

pub struct Slice {
    /// The quantised weights of each input.
    pub inputs: Vec<Row<i16>>,
    /// For each bucket, the weights on the mover's neurons and on the opponent's.
    pub outputs: Vec<Row<f32>>,
    /// The summed derivative of the loss, by the layout's rows. The outputs follow the inputs.
    pub gradient: Vec<Row<f32>>,
    /// For each sample, what these neurons add to the logit.
    pub logits: Vec<f32>,
    /// For each sample, White's activations and Black's.
    activations: Vec<[Row<u8>; 2]>,
}

impl Slice {
    pub fn new(inputs: usize, outputs: usize, rows: usize) -> Self {
        Self {
            inputs: vec![Row([0; LANES]); inputs],
            outputs: vec![Row::ZERO; outputs],
            gradient: vec![Row::ZERO; rows],
            logits: Vec::new(),
            activations: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, batch: &Batch) {
        self.logits.resize(batch.samples.len(), 0.0);
        self.activations.resize(batch.samples.len(), [Row([0; LANES]); 2]);
        let (mut accumulators, mut rows) = ([Row([0; LANES]); 2], batch.rows.as_slice());
        for (index, sample) in batch.samples.iter().enumerate() {
            let mut totals = [0.0; 16];
            for (side, &edit) in sample.edits.iter().enumerate() {
                let own = rows.split_off(..length(edit)).unwrap_or_default();
                accumulators[side] = self.edited(&accumulators[side], edit, own);
                let activations = &mut self.activations[index][side];
                activations.combine(&accumulators[side], |_, sum| sum.clamp(0, ONE as i16) as u8);
                add_screlu_dot(&mut totals, activations, &self.outputs[output_row(sample, side)]);
            }
            // Hidden from the compiler, which would otherwise make scalars of the loops above.
            let totals = std::hint::black_box(&totals);
            let quarter = |lane: usize| (0..4).map(|part| totals[4 * part + lane]).sum::<f32>();
            let total = (quarter(0) + quarter(2)) + (quarter(1) + quarter(3));
            self.logits[index] = total * (1.0 / (ONE * ONE));
        }
    }

    #[inline(always)]
    fn edited(&self, before: &Row<i16>, edit: Edit, rows: &[u16]) -> Row<i16> {
        let (added, removed) = rows.split_at(edit.added.into());
        let mut accumulators = if edit.is_fresh { Row([0; LANES]) } else { *before };
        for &row in added {
            accumulators.combine(&self.inputs[usize::from(row)], i16::wrapping_add);
        }
        for &row in removed {
            accumulators.combine(&self.inputs[usize::from(row)], i16::wrapping_sub);
        }
        accumulators
    }

    /// `gradients` holds the derivative of the loss by each sample's logit. A row that an edit adds is
    /// in the accumulators of all the samples up to the next fresh one, so going backwards, it gets the
    /// running total of their derivatives.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, gradients: &[f32]) {
        let (by_input, by_output) = self.gradient.split_at_mut(self.inputs.len());
        let (mut running, mut rows) = ([Row::ZERO; 2], batch.rows.as_slice());
        for ((sample, &gradient), activations) in
            batch.samples.iter().zip(gradients).zip(&self.activations).rev()
        {
            for (side, &edit) in sample.edits.iter().enumerate().rev() {
                let (row, mut total) = (output_row(sample, side), running[side]);
                let (weights, by_weight) = (&self.outputs[row], &mut by_output[row]);
                back_through_screlu(gradient, &activations[side], weights, by_weight, &mut total);
                let own = rows.split_off(rows.len() - length(edit)..).unwrap_or_default();
                let (added, removed) = own.split_at(edit.added.into());
                for &row in added {
                    by_input[usize::from(row)].combine(&total, |sum, part| sum + part);
                }
                for &row in removed {
                    by_input[usize::from(row)].combine(&total, |sum, part| sum - part);
                }
                running[side] = if edit.is_fresh { Row::ZERO } else { total };
            }
        }
    }
}

#[inline(always)]
fn length(edit: Edit) -> usize {
    usize::from(edit.added + edit.removed)
}

#[inline(always)]
fn output_row(sample: &Sample, side: usize) -> usize {
    2 * usize::from(sample.output_bucket) + (side ^ sample.mover.index())
}

#[inline(always)]
fn add_screlu_dot(totals: &mut [f32; 16], activations: &Row<u8>, weights: &Row<f32>) {
    let mut products = *weights;
    products.combine(activations, |weight, it| weight * f32::from(it) * f32::from(it));
    for part in std::hint::black_box(&products).0.as_chunks::<16>().0 {
        for lane in 0..16 {
            totals[lane] += part[lane];
        }
    }
}

#[inline(always)]
fn back_through_screlu(
    gradient: f32,
    activations: &Row<u8>,
    weights: &Row<f32>,
    by_weight: &mut Row<f32>,
    by_accumulator: &mut Row<f32>,
) {
    let (for_weight, for_accumulator) = (gradient * (1.0 / (ONE * ONE)), gradient * (2.0 / ONE));
    let (activations, weights) = (*activations, *weights);
    by_weight.combine(&activations, |sum, it| sum + for_weight * f32::from(it) * f32::from(it));
    for lane in 0..LANES {
        let activation = f32::from(activations.0[lane]);
        let unsaturated = if activation < ONE { activation } else { 0.0 };
        by_accumulator.0[lane] += for_accumulator * unsaturated * weights.0[lane];
    }
}
