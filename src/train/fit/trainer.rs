//! A model while it learns: its slices, their parameters, and one step of learning.
//!
//! Threads share the work by slice, so no gradients are merged and their number changes nothing.

use rayon::prelude::*;

use super::batch::Batch;
use super::layout::Layout;
use super::optimizer::{Parameters, Stride, clamp};
use super::slice::{LANES, Row, Slice};
use crate::nnue::{ACTIVATION_ONE, OUTPUT_ONE, Simd, Tensor};
use crate::train::Model;
use crate::train::stretch::Stretch;
use crate::train::targets::sigmoid;

/// A factoriser is in many more positions than an input's own, so it takes smaller steps.
const FACTORISER_RATE: f32 = 0.5;
/// The largest output weight that the engine can multiply. No other row needs more.
const LIMIT: f32 = *Tensor::OutputWeights.range().end() as f32 / OUTPUT_ONE as f32;
const THREAT_LIMIT: f32 = *Tensor::ThreatWeights.range().end() as f32 / ACTIVATION_ONE as f32;

/// What changes from step to step.
#[derive(Clone, Copy)]
pub struct Step {
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// Extra weight decay for the rows that have factorisers, which pulls similar inputs together.
    pub pull: f32,
    /// Whether the output weights stay on the grid that quantising will force on them, so that
    /// the other weights make up for the rounding.
    pub freezes_outputs: bool,
}

/// A slice, with the parameters that its weights are made from.
struct Part {
    slice: Slice,
    parameters: Vec<Parameters>,
}

pub struct Trainer {
    layout: Layout,
    simd: Simd,
    parts: Vec<Part>,
    /// One lane for each bucket.
    output_biases: Parameters,
    /// The inputs that the present batch uses.
    used: Vec<Input>,
    gradients: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Input {
    row: usize,
    factorisers: [Option<usize>; 2],
    limit: f32,
}

impl Input {
    fn new(layout: Layout, row: usize) -> Self {
        let is_threat = layout.rows(Tensor::ThreatWeights).contains(&row);
        let limit = if is_threat { THREAT_LIMIT } else { LIMIT };
        Self { row, factorisers: layout.factorisers(row), limit }
    }
}

impl Trainer {
    pub fn new(model: &Model) -> Self {
        let layout = Layout(model.architecture);
        let parts = (0..layout.0.width).step_by(LANES).map(|first| Part::new(model, first));
        let (mut output_biases, biases) = (Parameters::ZERO, &model[Tensor::OutputBiases]);
        output_biases.values.0[..biases.len()].copy_from_slice(biases);
        let (simd, used, gradients) = (Simd::fastest(), Vec::new(), Vec::new());
        Self { layout, simd, parts: parts.collect(), output_biases, used, gradients }
    }

    pub fn model(&self) -> Model {
        let (layout, mut model) = (self.layout, Model::zeroed(self.layout.0));
        for tensor in Layout::TENSORS {
            for (row, weights) in layout.rows(tensor).zip(model[tensor].chunks_mut(layout.0.width))
            {
                for (part, weights) in self.parts.iter().zip(weights.chunks_mut(LANES)) {
                    let own = part.weights(Input::new(layout, row));
                    weights.copy_from_slice(&own.0[..weights.len()]);
                }
            }
        }
        let biases = &self.output_biases.values.0[..layout.0.output_buckets];
        model[Tensor::OutputBiases].copy_from_slice(biases);
        model
    }

    /// From now on, weights decay towards their present values instead of zero.
    pub fn hold(&mut self) {
        self.rows_mut().for_each(|row| row.rest = row.values);
    }

    /// All that a checkpoint must keep.
    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.rows_mut().flat_map(Parameters::numbers_mut)
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut Parameters> {
        let rows = self.parts.iter_mut().flat_map(|part| &mut part.parameters);
        rows.chain([&mut self.output_biases])
    }

    /// The batch's summed squared error.
    pub fn loss(&mut self, batch: &Batch) -> f64 {
        self.find_used_inputs(batch);
        let (layout, simd, used) = (self.layout, self.simd, &self.used);
        self.parts.par_iter_mut().for_each(|part| {
            simd.run(
                #[inline(always)]
                || part.quantise(layout, used),
            );
            simd.run(
                #[inline(always)]
                || part.slice.forward(batch),
            );
        });
        self.gradients.clear();
        let mut loss = 0.0;
        for (index, sample) in batch.samples.iter().enumerate() {
            let hidden: f32 = self.parts.iter().map(|part| part.slice.logits[index]).sum();
            let bias = self.output_biases.values.0[usize::from(sample.output_bucket)];
            let prediction = sigmoid(hidden + bias);
            let error = prediction - sample.target;
            loss += f64::from(error * error);
            self.gradients.push(2.0 * error * prediction * (1.0 - prediction));
        }
        loss
    }

    /// `None` if there is no position.
    pub fn mean_loss(&mut self, stretches: &[Stretch]) -> Option<f64> {
        let (mut loss, mut batch) = (0.0, Batch::default());
        for stretches in stretches.chunks(2048) {
            batch.fill(stretches, self.layout.0);
            loss += self.loss(&batch);
        }
        let count: usize = stretches.iter().map(Stretch::positions).sum();
        (count > 0).then(|| loss / count as f64)
    }

    /// Takes one step, and returns the loss before it.
    pub fn learn(&mut self, batch: &Batch, step: Step) -> f64 {
        let loss = self.loss(batch);
        let (layout, simd, used, gradients) = (self.layout, self.simd, &self.used, &self.gradients);
        self.parts.par_iter_mut().for_each(|part| {
            simd.run(
                #[inline(always)]
                || part.slice.backward(batch, gradients),
            );
            simd.run(
                #[inline(always)]
                || part.step(layout, used, step),
            );
        });
        let mut by_bias = Row::ZERO;
        for (sample, gradient) in batch.samples.iter().zip(gradients) {
            by_bias.0[usize::from(sample.output_bucket)] += gradient;
        }
        self.output_biases.step(&mut by_bias, step.stride());
        loss
    }

    fn find_used_inputs(&mut self, batch: &Batch) {
        let mut is_used = vec![false; self.layout.inputs().len()];
        batch.rows.iter().for_each(|&row| is_used[usize::from(row)] = true);
        let rows = self.layout.inputs().filter(|&row| is_used[row]);
        self.used = rows.map(|row| Input::new(self.layout, row)).collect();
    }

    /// The derivative of the batch's loss by the first slice's weights.
    #[cfg(test)]
    pub fn gradients(mut self, batch: &Batch) -> Vec<Row<f32>> {
        self.loss(batch);
        self.parts[0].slice.backward(batch, &self.gradients);
        self.parts.swap_remove(0).slice.gradient
    }
}

impl Step {
    fn stride(self) -> Stride {
        Stride { learning_rate: self.learning_rate, weight_decay: self.weight_decay, limit: LIMIT }
    }
}

impl Part {
    /// The neurons from `first` on. Lanes beyond the width stay zero.
    fn new(model: &Model, first: usize) -> Self {
        let layout = Layout(model.architecture);
        let mut parameters = vec![Parameters::ZERO; layout.len()];
        for tensor in Layout::TENSORS {
            for (row, weights) in layout.rows(tensor).zip(model[tensor].chunks(layout.0.width)) {
                let weights = &weights[first..weights.len().min(first + LANES)];
                parameters[row].values.0[..weights.len()].copy_from_slice(weights);
            }
        }
        for generation in 0..2 {
            factor_out(&mut parameters, layout, generation);
        }
        let outputs = layout.rows(Tensor::OutputWeights).len();
        Self { slice: Slice::new(layout.inputs().len(), outputs, layout.len()), parameters }
    }

    #[inline(always)]
    fn weights(&self, input: Input) -> Row<f32> {
        let mut weights = self.parameters[input.row].values;
        for factoriser in input.factorisers.into_iter().flatten() {
            weights.combine(&self.parameters[factoriser].values, |sum, part| sum + part);
        }
        weights.0.iter_mut().for_each(|weight| *weight = clamp(*weight, input.limit));
        weights
    }

    #[inline(always)]
    fn quantise(&mut self, layout: Layout, used: &[Input]) {
        /// Adding this leaves a number's nearest integer in the low bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        for &input in used {
            let weights = self.weights(input);
            let rounded =
                |_, weight: f32| (weight * ACTIVATION_ONE as f32 + ROUNDER).to_bits() as i16;
            self.slice.inputs[input.row].combine(&weights, rounded);
        }
        for (output, row) in self.slice.outputs.iter_mut().zip(layout.rows(Tensor::OutputWeights)) {
            *output = self.parameters[row].values;
        }
    }

    #[inline(always)]
    fn step(&mut self, layout: Layout, used: &[Input], step: Step) {
        let (gradient, stride) = (&mut self.slice.gradient, step.stride());
        for &Input { row, factorisers, limit } in used {
            let own = gradient[row];
            for factoriser in factorisers.into_iter().flatten() {
                gradient[factoriser].combine(&own, |sum, part| sum + part);
            }
            let weight_decay =
                step.weight_decay + if factorisers[0].is_some() { step.pull } else { 0.0 };
            self.parameters[row].step(&mut gradient[row], Stride { weight_decay, limit, ..stride });
        }
        let common = Stride { learning_rate: stride.learning_rate * FACTORISER_RATE, ..stride };
        for row in layout.factoriser_rows() {
            self.parameters[row].step(&mut gradient[row], common);
        }
        for row in layout.rows(Tensor::OutputWeights) {
            if step.freezes_outputs {
                let one = OUTPUT_ONE as f32;
                self.parameters[row]
                    .values
                    .0
                    .iter_mut()
                    .for_each(|it| *it = (*it * one).round() / one);
            } else {
                self.parameters[row].step(&mut gradient[row], stride);
            }
        }
    }
}

/// Moves what a family of inputs has in common, its average, into their factoriser.
fn factor_out(parameters: &mut [Parameters], layout: Layout, generation: usize) {
    let family =
        || layout.inputs().filter_map(|row| Some((row, layout.factorisers(row)[generation]?)));
    let mut sizes = vec![0.0; layout.len()];
    family().for_each(|(_, factoriser)| sizes[factoriser] += 1.0);
    for (row, factoriser) in family() {
        let own = parameters[row].values;
        parameters[factoriser].values.combine(&own, |sum, weight| sum + weight / sizes[factoriser]);
    }
    for (row, factoriser) in family() {
        let average = parameters[factoriser].values;
        parameters[row].values.combine(&average, |weight, average| weight - average);
    }
}
