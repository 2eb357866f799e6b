//! The policy in floating point, learning by logistic regression whether a move beats alpha.
//!
//! Each label is predicted twice, without the head and with it, so that the tables are right alone
//! and the head adds what they miss. Both predictions also use the histories, and what is known of
//! the node. The policy then learns only what tells a node's moves apart and is new to the search.

#[cfg(test)]
mod tests;

use rand::RngExt;

use crate::nnue::policy::inputs::{Cell, OUTLOOKS, Tactics, cell, rows};
use crate::nnue::policy::{HEAD_ACTIVATION_ONE, Policy, PolicyTensor, RANK};
use crate::nnue::{Network, Simd};
use crate::search::{Label, Lesson};
use crate::support::random::random_stream;
use crate::train::targets::sigmoid;

const BATCH: usize = 1024;
const TABLE_RATE: f32 = 0.006;
const TABLE_DECAY: f32 = 0.01;
const HEAD_RATE: f32 = 0.0015;
const HEAD_DECAY: f32 = 0.05;
const CONTEXT_RATE: f32 = 0.02;
/// So much history is an input of 1.
const HISTORY_ONE: f32 = 8192.0;

/// Where each part of the context's weights begins.
mod context {
    pub const HISTORY: usize = 0;
    pub const BY_DEPTH_AND_LEAD: usize = 1;
    pub const BY_KIND: usize = BY_DEPTH_AND_LEAD + 12 * 33;
    pub const BY_PIECES: usize = BY_KIND + 32;
    pub const BY_NUMBER: usize = BY_PIECES + 33;
    pub const COUNT: usize = BY_NUMBER + 32 * 4;
}

pub struct Example {
    pub lesson: Lesson,
    /// Those that are not zero, with their neurons.
    pub activations: Box<[(u16, u8)]>,
    pub weight: f32,
}

type Vector = [f32; RANK];

/// Weights, with their summed gradient and AdamW's memory.
struct Weights {
    values: Vec<f32>,
    gradient: Vec<f32>,
    moments: Vec<[f32; 2]>,
}

impl Weights {
    fn new(values: Vec<f32>) -> Self {
        Self { gradient: vec![0.0; values.len()], moments: vec![[0.0; 2]; values.len()], values }
    }

    #[inline(always)]
    fn vector(&self, row: usize) -> &Vector {
        &self.values.as_chunks().0[row]
    }

    #[inline(always)]
    fn add_gradient(&mut self, row: usize, vector: &Vector, factor: f32) {
        add_scaled(&mut self.gradient.as_chunks_mut().0[row], vector, factor);
    }

    #[inline(always)]
    fn step(&mut self, rate: f32, decay: f32, limit: f32) {
        let weights = self.values.iter_mut().zip(&mut self.gradient).zip(&mut self.moments);
        for ((value, gradient), [momentum, variance]) in weights {
            // The floor keeps an unused weight's moments from becoming slow subnormal numbers.
            let gradient = std::mem::take(gradient) + 1e-12;
            *momentum += 0.1 * (gradient - *momentum);
            *variance += 0.005 * (gradient * gradient - *variance);
            let step = *momentum / (variance.sqrt() + 0.03) + decay * *value;
            *value = (*value - rate * step).min(limit).max(-limit);
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut Vector, vector: &Vector, factor: f32) {
    for lane in 0..RANK {
        sums[lane] += factor * vector[lane];
    }
}

/// In a fixed order that vectorises, so that every processor gets the same result.
#[inline(always)]
fn dot(one: &Vector, other: &Vector) -> f32 {
    let quarter = |lane: usize| (0..4).map(|it| one[8 * it + lane] * other[8 * it + lane]).sum();
    std::array::from_fn::<f32, 8, _>(quarter).iter().sum()
}

pub struct Learner {
    simd: Simd,
    /// By `PolicyTensor`.
    tensors: [Weights; 4],
    context: Weights,
    steps: u32,
    /// For each outlook, the tables' summed logits in the latest round, and their weight.
    sums: [[f64; 2]; OUTLOOKS as usize],
}

/// The weighted sums of the losses without the head and with it, and of the weights.
type Losses = [f64; 3];

impl Learner {
    pub fn new(network: &Network, seed: u64) -> Self {
        let mut random = random_stream(seed, u64::MAX);
        let tensors = PolicyTensor::ALL.map(|tensor| {
            let [rows, columns] = tensor.shape(network.architecture().width);
            // A new head says nothing at first, since its vectors are zero.
            let spread = if tensor == PolicyTensor::Projection { 0.1 } else { 0.0 };
            Weights::new(match network.policy().integers(tensor) {
                Some(old) => old.iter().map(|&it| f32::from(it) / tensor.one() as f32).collect(),
                None => {
                    (0..rows * columns).map(|_| spread * random.random_range(-1.0..1.0)).collect()
                }
            })
        });
        let mut context = Weights::new(vec![0.0; context::COUNT]);
        context.values[context::BY_PIECES..context::BY_NUMBER].fill(-3.0);
        Self { simd: Simd::fastest(), tensors, context, steps: 0, sums: Default::default() }
    }

    /// Rounded, and shifted so that the moves of each outlook have 0 on average.
    pub fn policy(&self) -> Policy {
        let integers = |tensor: PolicyTensor| {
            let mut values = self.tensors[tensor as usize].values.clone();
            if tensor == PolicyTensor::Tables {
                let by_outlook =
                    values[usize::from(cell(rows::ORIGIN_IN_OUTLOOK, 0))..].chunks_mut(6 * 4);
                for (cells, [sum, weight]) in by_outlook.zip(self.sums) {
                    cells.iter_mut().for_each(|cell| *cell -= (sum / weight.max(1.0)) as f32);
                }
            }
            Some(values.iter().map(|it| (it * tensor.one() as f32).round() as i16).collect())
        };
        Policy::from_tensors(integers).expect("the tensors have their shapes")
    }

    /// One pass, which takes the training from one part done to another. Returns the mean loss
    /// without the head and with it, each measured before the example was learned.
    pub fn learn(&mut self, examples: &[Example], [from, to]: [f32; 2]) -> [f64; 2] {
        let mut losses = Losses::default();
        self.sums = Default::default();
        for (index, batch) in examples.chunks(BATCH).enumerate() {
            let part_done = from + (to - from) * (index * BATCH) as f32 / examples.len() as f32;
            self.simd.run(
                #[inline(always)]
                || {
                    for example in batch {
                        self.add_gradient(example, &mut losses);
                    }
                    self.step(1.0 - part_done);
                },
            );
        }
        [0, 1].map(|prediction| losses[prediction] / losses[2].max(1.0))
    }

    /// The context begins from nothing, so it has a head start on a policy that may be trained.
    #[inline(always)]
    fn step(&mut self, share: f32) {
        self.steps += 1;
        self.context.step(CONTEXT_RATE * share, 0.0, f32::MAX);
        let share = share * (self.steps as f32 / 300.0).powi(2).min(1.0);
        for (tensor, weights) in PolicyTensor::ALL.into_iter().zip(&mut self.tensors) {
            let (rate, decay) = match tensor {
                PolicyTensor::Tables => (TABLE_RATE, TABLE_DECAY),
                _ => (HEAD_RATE, HEAD_DECAY),
            };
            weights.step(rate * share, decay, *tensor.range().end() as f32 / tensor.one() as f32);
        }
    }

    #[inline(always)]
    fn add_gradient(&mut self, example: &Example, losses: &mut Losses) {
        let Example { lesson, weight, .. } = example;
        let tactics = Tactics::new(self.simd, &lesson.position, lesson.lead);
        let (projected, mut projected_gradient) = (self.project(example), [0.0; RANK]);
        for label in &lesson.labels {
            let (cells, vectors) = inputs(self.simd, &tactics, lesson, label);
            let [by_tables, by_head] = self.logits(cells, vectors, &projected);
            let context = context_inputs(lesson, label);
            let by_context: f32 =
                context.iter().map(|&(it, by)| by * self.context.values[it]).sum();
            let errors = [0.0, by_head].map(|by_head| {
                sigmoid(by_context + by_tables + by_head) - f32::from(label.beats_alpha)
            });
            for (loss, error) in losses.iter_mut().zip(errors) {
                *loss -= f64::from(weight * (1.0 - error.abs()).max(1e-7).ln());
            }
            losses[2] += f64::from(*weight);
            self.sums[usize::from(tactics.outlook)][0] += f64::from(weight * by_tables);
            self.sums[usize::from(tactics.outlook)][1] += f64::from(*weight);

            let (both, of_head) = (weight * (errors[0] + errors[1]), weight * errors[1]);
            let [tables, .., head_vectors] = &mut self.tensors;
            context.iter().for_each(|&(it, by)| self.context.gradient[it] += both * by);
            cells.iter().for_each(|&cell| tables.gradient[usize::from(cell)] += both);
            for row in vectors {
                add_scaled(&mut projected_gradient, head_vectors.vector(row), of_head);
                head_vectors.add_gradient(row, &projected, of_head);
            }
        }
        if !lesson.position.is_check() {
            let [_, projection, biases, _] = &mut self.tensors;
            biases.add_gradient(0, &projected_gradient, 1.0);
            for (row, activation) in active(example) {
                projection.add_gradient(row, &projected_gradient, activation);
            }
        }
    }

    /// Zero in check, where the search does not ask the head.
    #[inline(always)]
    fn project(&self, example: &Example) -> Vector {
        if example.lesson.position.is_check() {
            return [0.0; RANK];
        }
        let [_, projection, biases, _] = &self.tensors;
        let mut projected = *biases.vector(0);
        for (row, activation) in active(example) {
            add_scaled(&mut projected, projection.vector(row), activation);
        }
        projected
    }

    /// The tables' part and the head's.
    #[inline(always)]
    fn logits(&self, cells: [Cell; 7], vectors: [usize; 3], projected: &Vector) -> [f32; 2] {
        let ([tables, .., head_vectors], mut sum) = (&self.tensors, [0.0; RANK]);
        vectors.iter().for_each(|&row| add_scaled(&mut sum, head_vectors.vector(row), 1.0));
        [cells.iter().map(|&cell| tables.values[usize::from(cell)]).sum(), dot(&sum, projected)]
    }
}

#[inline(always)]
fn active(example: &Example) -> impl Iterator<Item = (usize, f32)> {
    let scaled = |activation| f32::from(activation) / HEAD_ACTIVATION_ONE as f32;
    example.activations.iter().map(move |&(row, activation)| (row.into(), scaled(activation)))
}

#[inline(always)]
fn inputs(
    simd: Simd,
    tactics: &Tactics,
    lesson: &Lesson,
    label: &Label,
) -> ([Cell; 7], [usize; 3]) {
    let role = lesson.position.mover(label.mv).role();
    let ([a, b, c], origin) = tactics.origin(simd, role, label.mv.from());
    let ([d, e, f, g], vectors) = tactics.target(simd, &origin, label.mv.to());
    ([a, b, c, d, e, f, g], vectors)
}

/// Places in the context's weights, each with its input.
#[inline(always)]
fn context_inputs(lesson: &Lesson, label: &Label) -> [(usize, f32); 5] {
    let root = (lesson.lead.abs() as f32).sqrt().copysign(lesson.lead as f32);
    let lead = (16.0 + root / 1.5).clamp(0.0, 31.0) as usize;
    let lead = if lesson.position.is_check() { 32 } else { lead };
    let is_cut_node = usize::from(lesson.is_cut_node);
    let kind = 8 * lesson.hash_bound.map_or(0, |bound| bound as usize + 1)
        + 4 * usize::from(lesson.has_hash_move)
        + 2 * usize::from(lesson.is_singular)
        + is_cut_node;
    let number = 4 * label.number.min(31) as usize + 2 * usize::from(label.is_killer) + is_cut_node;
    [
        (context::HISTORY, label.history as f32 / HISTORY_ONE),
        (context::BY_DEPTH_AND_LEAD + 33 * lesson.depth.clamp(0, 11) as usize + lead, 1.0),
        (context::BY_KIND + kind, 1.0),
        (context::BY_PIECES + lesson.position.occupied().len(), 1.0),
        (context::BY_NUMBER + number, 1.0),
    ]
}
