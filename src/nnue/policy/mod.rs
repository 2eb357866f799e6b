//! The policy: a guess at how likely each quiet move is to beat alpha, as a logit.
//!
//! It is the sum of a few table cells that the move's `inputs` choose, and of the head's opinion:
//! the accumulator is projected to 32 numbers, which are multiplied by the move's vectors.

pub mod inputs;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use self::inputs::{Cell, Origin, Tactics, VECTORS, cell, rows};
use super::simd::{Block, LANES, QuadBlock, Simd};
use crate::chess::{Role, Square};
use crate::support::memory;

/// The integer that stands for a logit of 1.
pub const LOGIT_ONE: i32 = 1024;
/// How many numbers the accumulator is projected to.
pub const RANK: usize = LANES;
/// The head sees activations in seven bits.
pub const HEAD_ACTIVATION_ONE: i32 = 128;
const PROJECTED_ONE: i32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyTensor {
    Tables,
    /// A row for each of the mover's neurons, and then for each of the opponent's.
    Projection,
    ProjectionBiases,
    Vectors,
}

impl PolicyTensor {
    pub const ALL: [Self; 4] =
        [Self::Tables, Self::Projection, Self::ProjectionBiases, Self::Vectors];

    /// Rows and columns, in a network of this width.
    pub const fn shape(self, width: usize) -> [usize; 2] {
        match self {
            Self::Tables => [rows::COUNT as usize, 256],
            Self::Projection => [2 * width, RANK],
            Self::ProjectionBiases => [1, RANK],
            Self::Vectors => [VECTORS, RANK],
        }
    }

    /// The integer that stands for 1.0.
    pub const fn one(self) -> i32 {
        match self {
            Self::Tables | Self::Vectors => LOGIT_ONE,
            Self::Projection => 128,
            Self::ProjectionBiases => PROJECTED_ONE,
        }
    }

    /// The size of one integer.
    pub const fn bytes(self) -> usize {
        if matches!(self, Self::Projection) { 1 } else { 2 }
    }

    /// Three vectors must add up within sixteen bits.
    pub const fn range(self) -> RangeInclusive<i32> {
        if matches!(self, Self::Projection) { -127..=127 } else { -8191..=8191 }
    }
}

/// With room for any `Cell`, so that no index needs a check.
type Tables = [i16; 1 << Cell::BITS];

const CELLS: usize = cell(rows::COUNT, 0) as usize;

#[derive(Clone)]
pub struct Policy {
    tables: Box<Tables>,
    head: Option<Head>,
}

#[derive(Clone)]
struct Head {
    /// For each two neurons, in the order that `Simd::project` reads.
    projection: Vec<QuadBlock>,
    biases: Block,
    vectors: Box<[Block; VECTORS]>,
}

impl Policy {
    /// `integers` gives each tensor whole, or `None` for those of a head that is not there.
    pub fn from_tensors(integers: impl Fn(PolicyTensor) -> Option<Vec<i16>>) -> Option<Self> {
        let mut tables: Box<Tables> = memory::boxed_array(0);
        tables[..CELLS].copy_from_slice(&integers(PolicyTensor::Tables)?);
        let blocks = |tensor| {
            Some(Vec::from_iter(integers(tensor)?.as_chunks().0.iter().map(|&it| Block(it))))
        };
        let head = || {
            let rows = blocks(PolicyTensor::Projection)?;
            let quads = |pair| {
                let rows = quad_rows(pair, rows.len()).map(|row| rows[row].0);
                QuadBlock(std::array::from_fn(|lane| rows.map(|row| row[lane] as i8)))
            };
            Some(Head {
                projection: (0..rows.len() / 4).map(quads).collect(),
                biases: *blocks(PolicyTensor::ProjectionBiases)?.first()?,
                vectors: blocks(PolicyTensor::Vectors)?.try_into().ok()?,
            })
        };
        Some(Self { tables, head: head() })
    }

    pub fn integers(&self, tensor: PolicyTensor) -> Option<Vec<i16>> {
        Some(match tensor {
            PolicyTensor::Tables => self.tables[..CELLS].to_vec(),
            PolicyTensor::Projection => {
                let projection = &self.head.as_ref()?.projection;
                let mut rows = vec![[0; RANK]; 4 * projection.len()];
                for (pair, quads) in projection.iter().enumerate() {
                    for (place, row) in quad_rows(pair, rows.len()).into_iter().enumerate() {
                        rows[row] = quads.0.map(|quad| quad[place].into());
                    }
                }
                rows.into_flattened()
            }
            PolicyTensor::ProjectionBiases => self.head.as_ref()?.biases.0.to_vec(),
            PolicyTensor::Vectors => {
                self.head.as_ref()?.vectors.iter().flat_map(|it| it.0).collect()
            }
        })
    }

    pub fn has_head(&self) -> bool {
        self.head.is_some()
    }

    /// The tables hold for any network, but a head only for the neurons that it learned from.
    pub fn without_head(&self) -> Self {
        Self { tables: self.tables.clone(), head: None }
    }

    /// The part of the logit that all moves of one piece share.
    #[inline(always)]
    pub fn rate_origin(
        &self,
        simd: Simd,
        tactics: &Tactics,
        role: Role,
        from: Square,
    ) -> RatedOrigin {
        let (cells, origin) = tactics.origin(simd, role, from);
        RatedOrigin { origin, logit: self.sum(cells) as i16 }
    }

    /// A quiet move's logit. Without `projected`, the head has no say.
    #[inline(always)]
    pub fn rate(
        &self,
        simd: Simd,
        tactics: &Tactics,
        projected: Option<&Projected>,
        RatedOrigin { origin, logit }: &RatedOrigin,
        to: Square,
    ) -> i16 {
        let (cells, [a, b, c]) = tactics.target(simd, origin, to);
        let mut logit = i32::from(*logit) + self.sum(cells);
        if let Some(Projected { vectors, numbers }) = projected {
            let vectors = [&vectors[a], &vectors[b], &vectors[c]];
            logit += simd.sum_dot(vectors, numbers) >> PROJECTED_ONE.ilog2();
        }
        logit as i16
    }

    /// `accumulator` is the mover's half and then the opponent's. `None` if there is no head.
    #[inline(always)]
    pub fn project(&self, simd: Simd, accumulator: [&[Block]; 2]) -> Option<Projected<'_>> {
        const DIVISOR: i32 = HEAD_ACTIVATION_ONE * PolicyTensor::Projection.one() / PROJECTED_ONE;
        let head = self.head.as_ref()?;
        let (sums, mut numbers) = (simd.project(accumulator, &head.projection), head.biases);
        for (number, sum) in numbers.0.iter_mut().zip(sums) {
            *number = (i32::from(*number) + (sum >> DIVISOR.ilog2())).clamp(-8191, 8191) as i16;
        }
        Some(Projected { vectors: &head.vectors, numbers })
    }

    #[inline(always)]
    fn sum<const N: usize>(&self, cells: [Cell; N]) -> i32 {
        let mut sum = 0;
        for cell in cells {
            sum += i32::from(self.tables[usize::from(cell)]);
        }
        sum
    }
}

/// The four rows that one `QuadBlock` holds: two neurons, each for the mover and the opponent.
fn quad_rows(pair: usize, rows: usize) -> [usize; 4] {
    [0, rows / 2, 1, rows / 2 + 1].map(|offset| 2 * pair + offset)
}

/// What the head makes of a position.
pub struct Projected<'a> {
    vectors: &'a [Block; VECTORS],
    numbers: Block,
}

#[derive(Clone, Copy)]
pub struct RatedOrigin {
    pub origin: Origin,
    logit: i16,
}

impl RatedOrigin {
    pub const BLANK: Self = Self { origin: Origin::BLANK, logit: 0 };
}
