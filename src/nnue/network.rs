//! The quantised weights, and the output layer.

use std::sync::LazyLock;

use super::policy::Policy;
use super::simd::{Block, NarrowBlock, Simd};
use super::{ACTIVATION_ONE, Architecture, OUTPUT_ONE, SCALE, Tensor};

/// Made only by reading a network file's bytes, which checks it.
#[derive(Clone)]
pub struct Network {
    pub(super) architecture: Architecture,
    pub(super) checksum: u32,
    pub(super) piece_weights: Vec<Block>,
    pub(super) threat_weights: Vec<NarrowBlock>,
    pub(super) hidden_biases: Vec<Block>,
    pub(super) output_weights: Vec<Block>,
    pub(super) output_biases: Vec<i32>,
    pub(super) policy: Option<Policy>,
}

/// Networks with the same weights are equal, whichever version of the file they came from.
impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

impl Network {
    pub fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// The checksum of its file, which serves as its name.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Its own, or else the built-in network's tables, on which the search's pruning relies.
    #[inline(always)]
    pub fn policy(&self) -> &Policy {
        static LENT: LazyLock<Policy> = LazyLock::new(|| {
            // A build may embed a network that has no policy either.
            let lender = Some(Network::embedded()).filter(|it| it.policy.is_some());
            lender.unwrap_or_else(Network::frozen).policy().without_head()
        });
        self.policy.as_ref().unwrap_or_else(|| &LENT)
    }

    pub fn learned_policy(&self) -> Option<&Policy> {
        self.policy.as_ref()
    }

    pub fn integers(&self, tensor: Tensor) -> Vec<i32> {
        let wide = |blocks: &[Block]| blocks.iter().flat_map(|it| it.0).map(i32::from).collect();
        match tensor {
            Tensor::PieceWeights => wide(&self.piece_weights),
            Tensor::ThreatWeights => {
                self.threat_weights.iter().flat_map(|it| it.0).map(i32::from).collect()
            }
            Tensor::HiddenBiases => wide(&self.hidden_biases),
            Tensor::OutputWeights => wide(&self.output_weights),
            Tensor::OutputBiases => self.output_biases.clone(),
        }
    }

    /// The evaluation for the side to move, from its half of the accumulator and the opponent's.
    #[inline(always)]
    pub(super) fn output(&self, simd: Simd, hidden: [&[Block]; 2], pieces: usize) -> i32 {
        let (bucket, length) = (self.architecture.output_bucket(pieces), hidden[0].len());
        let weights = self.output_weights[2 * bucket * length..][..2 * length].split_at(length);
        let sum = simd.screlu_dot(hidden, weights.into());
        let logit = i64::from(sum / ACTIVATION_ONE) + i64::from(self.output_biases[bucket]);
        (logit * i64::from(SCALE) / i64::from(ACTIVATION_ONE * OUTPUT_ONE)) as i32
    }
}
