//! The network in floating point, as the trainer sees it.

use rand::RngExt;

use super::TrainError;
use crate::chess::{Bitboard, Color, Piece, Role, Square};
use crate::engine::openings::{Random, random_stream};
use crate::nnue::features::Perspective;
use crate::nnue::{ACTIVATION_ONE, Network, OUTPUT_ONE, SCALE, Shape};

/// The largest weight whose quantised form the kernels can multiply.
pub const MAX_WEIGHT: f32 = Network::MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;
const MATERIAL_NEURONS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub shape: Shape,
    /// The rows that `shape` lists, then one bias for each output.
    pub parameters: Vec<f32>,
}

impl Model {
    /// A network that knows the textbook values of the pieces and nothing else.
    pub fn untrained(shape: Shape, seed: u64) -> Self {
        let mut random = random_stream(seed, 0);
        let mut model = Self::blank(shape, &mut random);
        // With neurons at 1/2 + d for the mover and 1/2 - d for the opponent, the difference of
        // their squares is 2d: linear in material.
        let pawn = 3.0 / ACTIVATION_ONE as f32;
        let output = 100.0 / (SCALE as f32 * 2.0 * pawn * MATERIAL_NEURONS as f32);
        let view = Perspective::new(Color::White, Square::new(0, 0));
        for (piece, square) in Piece::ALL
            .into_iter()
            .flat_map(|piece| Bitboard::FULL.into_iter().map(move |square| (piece, square)))
        {
            let worth = piece.color().pick(pawn, -pawn) * Role::pawns(piece.role()) as f32;
            model.row_mut(view.feature(piece, square))[..MATERIAL_NEURONS].fill(worth);
        }
        model.row_mut(shape.bias_row())[..MATERIAL_NEURONS].fill(0.5);
        for row in shape.output_row(0)..shape.rows() {
            let sign = if (row - shape.output_row(0)).is_multiple_of(2) { 1.0 } else { -1.0 };
            let (material, others) = model.row_mut(row).split_at_mut(MATERIAL_NEURONS);
            material.fill(sign * output);
            // A little noise breaks ties between moves, so that the first games vary.
            others[..8].fill(sign * 0.1);
        }
        model
    }

    /// Random inputs, and outputs that ignore them.
    fn blank(shape: Shape, random: &mut Random) -> Self {
        let mut model =
            Self { shape, parameters: vec![0.0; shape.rows() * shape.width() + shape.buckets()] };
        model.parameters[..shape.bias_row() * shape.width()]
            .fill_with(|| random.random_range(-0.06..0.06));
        model.row_mut(shape.bias_row()).fill(0.2);
        model
    }

    pub fn from_network(network: &Network) -> Self {
        let shape = network.shape();
        let integers =
            network.weights().map(i32::from).chain(network.output_biases().iter().copied());
        Self {
            shape,
            parameters: integers
                .enumerate()
                .map(|(index, integer)| integer as f32 / unit(shape, index))
                .collect(),
        }
    }

    pub fn quantised(&self) -> Network {
        let mut integers = self
            .parameters
            .iter()
            .enumerate()
            .map(|(index, weight)| (weight * unit(self.shape, index)).round());
        let weights: Vec<i16> = integers
            .by_ref()
            .take(self.output_bias_index(0))
            .map(|integer| integer as i16)
            .collect();
        Network::new(self.shape, &weights, integers.map(|integer| integer as i32).collect())
    }

    /// The same function in a larger shape: new neurons start unheard, and buckets are split.
    pub fn widened(&self, shape: Shape, seed: u64) -> Result<Self, TrainError> {
        let old = self.shape;
        if shape.width() < old.width() || shape.buckets() < old.buckets() {
            return Err(TrainError::Narrowing);
        }
        let mut wide = Self::blank(shape, &mut random_stream(seed, 1));
        let mut copy_row = |to: usize, from: usize| {
            wide.row_mut(to)[..old.width()].copy_from_slice(self.row(from))
        };
        (0..=shape.bias_row()).for_each(|row| copy_row(row, row));
        let parent = |bucket: usize| bucket * old.buckets() / shape.buckets();
        for (bucket, side) in (0..shape.buckets()).flat_map(|bucket| [(bucket, 0), (bucket, 1)]) {
            copy_row(shape.output_row(bucket) + side, old.output_row(parent(bucket)) + side);
        }
        for bucket in 0..shape.buckets() {
            let index = wide.output_bias_index(bucket);
            wide.parameters[index] = self.parameters[self.output_bias_index(parent(bucket))];
        }
        Ok(wide)
    }

    /// Weight decay towards each piece's average square, rather than towards zero: where the data
    /// says little about a square, the piece is still worth what it is worth elsewhere.
    pub fn pull_squares_together(&mut self, share: f32) {
        let width = self.shape.width();
        let inputs = &mut self.parameters[..self.shape.bias_row() * width];
        for piece in inputs.chunks_mut(Square::COUNT * width) {
            let mut average = vec![0.0; width];
            for square in piece.chunks(width) {
                average
                    .iter_mut()
                    .zip(square)
                    .for_each(|(sum, weight)| *sum += weight / Square::COUNT as f32);
            }
            for square in piece.chunks_mut(width) {
                square
                    .iter_mut()
                    .zip(&average)
                    .for_each(|(weight, average)| *weight += share * (average - *weight));
            }
        }
    }

    /// Where the output weights lie among the parameters.
    pub fn output_weights(&self) -> std::ops::Range<usize> {
        self.shape.output_row(0) * self.shape.width()..self.output_bias_index(0)
    }

    /// Puts the output weights on the coarse grid that quantising will force on them.
    pub fn round_output_weights(&mut self) {
        let outputs = self.output_weights();
        for weight in &mut self.parameters[outputs] {
            *weight = (*weight * OUTPUT_ONE as f32).round() / OUTPUT_ONE as f32;
        }
    }

    #[inline(always)]
    pub fn output_bias_index(&self, bucket: usize) -> usize {
        self.shape.rows() * self.shape.width() + bucket
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.parameters[row * self.shape.width()..][..self.shape.width()]
    }

    fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.parameters[row * self.shape.width()..][..self.shape.width()]
    }
}

/// The integer that stands for 1.0 in the parameter with this index.
fn unit(shape: Shape, index: usize) -> f32 {
    (match index / shape.width() {
        row if row < shape.output_row(0) => ACTIVATION_ONE,
        row if row < shape.rows() => OUTPUT_ONE,
        _ => ACTIVATION_ONE * OUTPUT_ONE,
    }) as f32
}
