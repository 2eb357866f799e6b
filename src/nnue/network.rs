//! The quantised weights, and the output layer.

use super::features;
use super::simd::{Block, Simd};

/// The integer that stands for 1.0 in the hidden layer.
pub const ACTIVATION_ONE: i32 = 255;
/// The integer that stands for 1.0 in an output weight.
pub const OUTPUT_ONE: i32 = 64;
/// Evaluation units for an output of 1.0, which is the logit of the expected result.
pub const SCALE: i32 = 400;

pub(super) const BIAS_ROW: usize = features::COUNT;
const MAX_WIDTH: usize = 2048;
const MAX_BUCKETS: usize = 8;

/// The dimensions of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    width: usize,
    buckets: usize,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "width {0} with {1} output buckets is not supported: the width is a multiple of 32 up to \
     {MAX_WIDTH}, with 1, 2, 4 or {MAX_BUCKETS} buckets"
)]
pub struct ShapeError(usize, usize);

impl Shape {
    pub fn new(width: usize, buckets: usize) -> Result<Self, ShapeError> {
        let width_fits = (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(Block::LANES);
        let buckets_fit = buckets <= MAX_BUCKETS && buckets.is_power_of_two();
        (width_fits && buckets_fit)
            .then_some(Self { width, buckets })
            .ok_or(ShapeError(width, buckets))
    }

    /// Hidden neurons per perspective.
    pub fn width(self) -> usize {
        self.width
    }

    pub fn buckets(self) -> usize {
        self.buckets
    }

    /// The output that serves a position with 2 to 32 men.
    pub fn bucket(self, men: usize) -> usize {
        (men - 2) * self.buckets / 32
    }

    /// Rows of `width` weights: one per feature, the hidden biases, and two per output.
    pub fn rows(self) -> usize {
        self.output_row(self.buckets)
    }

    pub fn bias_row(self) -> usize {
        BIAS_ROW
    }

    /// The weights on the mover's neurons. Those on the opponent's are in the next row.
    pub fn output_row(self, bucket: usize) -> usize {
        self.bias_row() + 1 + 2 * bucket
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    shape: Shape,
    rows: Vec<Block>,
    output_biases: Vec<i32>,
}

impl Network {
    /// An activation times an output weight must fit in sixteen bits.
    pub const MAX_OUTPUT_WEIGHT: i16 = 127;

    /// `weights` holds the rows that `shape` lists, one after another.
    pub fn new(shape: Shape, weights: &[i16], output_biases: Vec<i32>) -> Self {
        assert_eq!(
            (weights.len(), output_biases.len()),
            (shape.rows() * shape.width, shape.buckets)
        );
        let rows = weights.as_chunks().0.iter().map(|&lanes| Block(lanes)).collect();
        Self { shape, rows, output_biases }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn weights(&self) -> impl Iterator<Item = i16> {
        self.rows.iter().flat_map(|block| block.0)
    }

    pub fn output_biases(&self) -> &[i32] {
        &self.output_biases
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> Rows<'_> {
        Rows { blocks: &self.rows, length: self.shape.width / Block::LANES }
    }

    /// The evaluation for the side to move, from its hidden sums and the opponent's.
    #[inline(always)]
    pub(super) fn output(&self, simd: Simd, hidden: [&[Block]; 2], men: usize) -> i32 {
        let bucket = self.shape.bucket(men);
        // The same length, but one that the compiler may know.
        let rows = Rows { length: hidden[0].len(), ..self.rows() };
        let row = self.shape.output_row(bucket);
        let sum = simd.squared_relu_dot(hidden, [rows.get(row), rows.get(row + 1)]);
        let logit = i64::from(sum / ACTIVATION_ONE) + i64::from(self.output_biases[bucket]);
        (logit * i64::from(SCALE) / i64::from(ACTIVATION_ONE * OUTPUT_ONE)) as i32
    }
}

/// A network's weights by row. Passed by value, so that the length can be a known constant.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    blocks: &'a [Block],
    /// In blocks.
    pub length: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn get(self, row: usize) -> &'a [Block] {
        &self.blocks[row * self.length..][..self.length]
    }
}
