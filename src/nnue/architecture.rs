//! A network's dimensions and its tensors, which the file, inference and the trainer all share.

use std::fmt;
use std::ops::RangeInclusive;

/// In one king bucket: own or enemy, six roles, 64 squares.
pub const PIECE_INPUTS: usize = 12 * 64;
/// Ten kinds of target, since kings are none; twelve of attacker; the target's square.
pub const THREAT_INPUTS: usize = 10 * 12 * 64;
/// Neurons come in blocks of this many.
pub const LANES: usize = 32;
/// The integer that stands for 1.0 in the hidden layer.
pub const ACTIVATION_ONE: i32 = 255;
/// The integer that stands for 1.0 in an output weight.
pub const OUTPUT_ONE: i32 = 64;
/// Evaluation units for an output of 1.0, which is the logit of the expected result.
pub const SCALE: i32 = 400;

const MAX_WIDTH: usize = 2048;
const MAX_BUCKETS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// Hidden neurons for each side.
    pub width: usize,
    /// Outputs, of which the piece count chooses one.
    pub output_buckets: usize,
    /// Sets of piece weights, of which a side's own king chooses one.
    pub king_buckets: usize,
    pub has_threats: bool,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} is not supported: the width is a multiple of {LANES} up to {MAX_WIDTH}, with 1, 2, 4 or \
     {MAX_BUCKETS} buckets of each kind"
)]
pub struct ArchitectureError(Architecture);

impl Architecture {
    /// With piece inputs alone, and no king buckets.
    pub const fn plain(width: usize, output_buckets: usize) -> Self {
        Self { width, output_buckets, king_buckets: 1, has_threats: false }
    }

    pub fn validated(self) -> Result<Self, ArchitectureError> {
        let width_fits = (1..=MAX_WIDTH).contains(&self.width) && self.width.is_multiple_of(LANES);
        let buckets_fit = [self.output_buckets, self.king_buckets]
            .iter()
            .all(|&count| count <= MAX_BUCKETS && count.is_power_of_two());
        (width_fits && buckets_fit).then_some(self).ok_or(ArchitectureError(self))
    }

    /// The smallest architecture that can hold a network of either.
    pub fn union(self, other: Self) -> Self {
        Self {
            width: self.width.max(other.width),
            output_buckets: self.output_buckets.max(other.output_buckets),
            king_buckets: self.king_buckets.max(other.king_buckets),
            has_threats: self.has_threats || other.has_threats,
        }
    }

    /// The output that serves a position with 2 to 32 pieces.
    #[inline(always)]
    pub fn output_bucket(self, pieces: usize) -> usize {
        (pieces - 2) * self.output_buckets / 32
    }

    pub fn rows(self, tensor: Tensor) -> usize {
        match tensor {
            Tensor::PieceWeights => self.king_buckets * PIECE_INPUTS,
            Tensor::ThreatWeights => usize::from(self.has_threats) * THREAT_INPUTS,
            Tensor::HiddenBiases | Tensor::OutputBiases => 1,
            Tensor::OutputWeights => 2 * self.output_buckets,
        }
    }

    pub fn columns(self, tensor: Tensor) -> usize {
        if tensor == Tensor::OutputBiases { self.output_buckets } else { self.width }
    }

    pub fn len(self, tensor: Tensor) -> usize {
        self.rows(tensor) * self.columns(tensor)
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "width {} with {} output buckets", self.width, self.output_buckets)?;
        if self.king_buckets != 1 {
            write!(f, ", {} king buckets", self.king_buckets)?;
        }
        f.write_str(if self.has_threats { " and threats" } else { "" })
    }
}

/// A network's tables of weights, in the order of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tensor {
    /// A row for each piece input, bucket after bucket.
    PieceWeights,
    /// A row for each threat input.
    ThreatWeights,
    HiddenBiases,
    /// For each bucket, a row for the mover's neurons and one for the opponent's.
    OutputWeights,
    OutputBiases,
}

impl Tensor {
    pub const ALL: [Self; 5] = [
        Self::PieceWeights,
        Self::ThreatWeights,
        Self::HiddenBiases,
        Self::OutputWeights,
        Self::OutputBiases,
    ];

    /// The integer that stands for 1.0.
    pub const fn one(self) -> i32 {
        match self {
            Self::PieceWeights | Self::ThreatWeights | Self::HiddenBiases => ACTIVATION_ONE,
            Self::OutputWeights => OUTPUT_ONE,
            Self::OutputBiases => ACTIVATION_ONE * OUTPUT_ONE,
        }
    }

    /// The size of one integer. Threats take a single byte, so that more of them stay in the cache.
    pub const fn bytes(self) -> usize {
        match self {
            Self::ThreatWeights => 1,
            Self::PieceWeights | Self::HiddenBiases | Self::OutputWeights => 2,
            Self::OutputBiases => 4,
        }
    }

    pub const fn range(self) -> RangeInclusive<i32> {
        match self {
            // An activation times an output weight must fit in sixteen bits.
            Self::ThreatWeights | Self::OutputWeights => -127..=127,
            Self::PieceWeights | Self::HiddenBiases => i16::MIN as i32..=i16::MAX as i32,
            Self::OutputBiases => i32::MIN..=i32::MAX,
        }
    }
}
