//! A network in floating point: how one begins, grows, and is kept between fits.

use std::ops::{Index, IndexMut};
use std::path::{Path, PathBuf};

use rand::RngExt;

use super::floats::{self, Loaded};
use super::{TrainError, load_network};
use crate::chess::{Bitboard, Color, Piece, Square};
use crate::nnue::inputs::Perspective;
use crate::nnue::inputs::pieces::Placement;
use crate::nnue::policy::Policy;
use crate::nnue::{ACTIVATION_ONE, Architecture, Network, PIECE_INPUTS, SCALE, Tensor};
use crate::support::files::{FileError, Replacement};
use crate::support::progress::Progress;
use crate::support::random::{Random, random_stream};

const MATERIAL_NEURONS: usize = 6;
/// The last byte is the format's version.
const WEIGHTS_MAGIC: &[u8; 8] = b"SPMWGT\0\x01";

#[derive(Clone)]
pub struct Model {
    pub architecture: Architecture,
    tensors: [Vec<f32>; Tensor::ALL.len()],
    /// A fit only carries it along.
    pub policy: Option<Policy>,
}

impl Model {
    pub fn zeroed(architecture: Architecture) -> Self {
        let tensors = Tensor::ALL.map(|it| vec![0.0; architecture.len(it)]);
        Self { architecture, tensors, policy: None }
    }

    /// A network that knows the textbook values of the pieces and nothing else.
    pub fn untrained(architecture: Architecture, seed: u64) -> Self {
        let mut model = Self::blank(architecture, &mut random_stream(seed, 0));
        // With neurons at 1/2 + d for the mover and 1/2 - d for the opponent, the difference of
        // their squares is 2d: linear in material.
        let pawn = 3.0 / ACTIVATION_ONE as f32;
        let output = 100.0 / (SCALE as f32 * 2.0 * pawn * MATERIAL_NEURONS as f32);
        let view = Perspective::new(Color::White, Square::new(0, 0), architecture);
        for piece in Piece::ALL {
            let worth = piece.color().pick(pawn, -pawn) * piece.role().pawns() as f32;
            for square in Bitboard::FULL {
                for bucket in 0..architecture.king_buckets {
                    let row =
                        bucket * PIECE_INPUTS + Placement::new(piece.index(), square).row(view);
                    model.row_mut(Tensor::PieceWeights, row)[..MATERIAL_NEURONS].fill(worth);
                }
            }
        }
        model[Tensor::HiddenBiases][..MATERIAL_NEURONS].fill(0.5);
        for row in 0..architecture.rows(Tensor::OutputWeights) {
            let sign = if row.is_multiple_of(2) { 1.0 } else { -1.0 };
            let weights = model.row_mut(Tensor::OutputWeights, row);
            weights[..MATERIAL_NEURONS].fill(sign * output);
            // A little noise breaks ties between moves, so that the first games vary.
            weights[MATERIAL_NEURONS..][..8].fill(sign * 0.1);
        }
        model
    }

    /// Random piece weights, alike in every king bucket. Threats and outputs start at zero.
    fn blank(architecture: Architecture, random: &mut Random) -> Self {
        let mut model = Self::zeroed(architecture);
        let bucket =
            (0..PIECE_INPUTS * architecture.width).map(|_| random.random_range(-0.06..0.06));
        let weights = Vec::from_iter(bucket).repeat(architecture.king_buckets);
        model[Tensor::PieceWeights].copy_from_slice(&weights);
        model[Tensor::HiddenBiases].fill(0.2);
        model
    }

    pub fn from_network(network: &Network) -> Self {
        let tensors = Tensor::ALL.map(|tensor| {
            network.integers(tensor).into_iter().map(|it| it as f32 / tensor.one() as f32).collect()
        });
        Self {
            architecture: network.architecture(),
            tensors,
            policy: network.learned_policy().cloned(),
        }
    }

    /// Each input weight lies at random within the step that it was rounded to. A change of less
    /// than half a step then moves its share of the weights, where it would have moved none.
    pub fn dithered(network: &Network) -> Self {
        let mut model = Self::from_network(network);
        let mut random = random_stream(network.checksum().into(), 2);
        for tensor in [Tensor::PieceWeights, Tensor::ThreatWeights] {
            for weight in &mut model[tensor] {
                *weight += random.random_range(-0.49..0.49) / tensor.one() as f32;
            }
        }
        model
    }

    pub fn quantised(&self) -> Network {
        let network = Network::from_tensors(self.architecture, |tensor| {
            let (least, most) = tensor.range().into_inner();
            let rounded = |weight: &f32| (weight * tensor.one() as f32).round_ties_even() as i32;
            self[tensor].iter().map(|weight| rounded(weight).clamp(least, most)).collect()
        });
        self.policy.as_ref().map(|policy| network.with_policy(policy)).unwrap_or(network)
    }

    /// Writes the network, and beside it the weights in full precision.
    pub fn save(&self, file: Replacement) -> Result<Network, FileError> {
        let (network, weights_path) = (self.quantised(), Self::weights_path(file.path()));
        file.commit_with(&network.to_bytes())?;
        floats::save(&weights_path, &weights_label(&network), self.numbers())?;
        Ok(network)
    }

    /// Reads a network file, in full precision if its weights are beside it.
    pub fn load(path: &Path, progress: &dyn Progress) -> Result<Self, TrainError> {
        let (network, weights_path) = (load_network(path)?, Self::weights_path(path));
        let mut model = Self::dithered(&network);
        match floats::load(&weights_path, &weights_label(&network), model.numbers().count())? {
            Loaded::Absent => {}
            Loaded::Unusable => progress.note(&format!(
                "{} is damaged or another network's; starting from the rounded weights",
                weights_path.display()
            )),
            Loaded::Numbers(numbers) => {
                model.numbers_mut().zip(numbers).for_each(|(old, new)| *old = new);
            }
        }
        Ok(model)
    }

    pub fn weights_path(network_path: &Path) -> PathBuf {
        network_path.with_added_extension("weights")
    }

    /// The same function in a larger architecture: buckets are split, and the weights of new
    /// threat inputs, and on new neurons, start at zero.
    pub fn widened(&self, new: Architecture, seed: u64) -> Result<Self, TrainError> {
        let old = self.architecture;
        if new.union(old) != new {
            return Err(TrainError::Narrowing);
        }
        let mut wide = Self::blank(new, &mut random_stream(seed, 1));
        for (tensor, rows_per_bucket) in [
            (Tensor::PieceWeights, PIECE_INPUTS),
            (Tensor::ThreatWeights, old.rows(Tensor::ThreatWeights)),
            (Tensor::HiddenBiases, 1),
            (Tensor::OutputWeights, 2),
        ] {
            let Some(split) = new.rows(tensor).checked_div(old.rows(tensor)) else { continue };
            for row in 0..new.rows(tensor) {
                let parent =
                    row / rows_per_bucket / split * rows_per_bucket + row % rows_per_bucket;
                let weights = &self[tensor][parent * old.width..][..old.width];
                wide.row_mut(tensor, row)[..old.width].copy_from_slice(weights);
            }
        }
        for (bucket, bias) in wide[Tensor::OutputBiases].iter_mut().enumerate() {
            *bias = self[Tensor::OutputBiases][bucket * old.output_buckets / new.output_buckets];
        }
        let keeps_head = new.width == old.width;
        wide.policy =
            self.policy.as_ref().map(|it| if keeps_head { it.clone() } else { it.without_head() });
        Ok(wide)
    }

    /// As `widened` if it can be, and otherwise untrained, for a rehearsal to fill.
    pub fn reshaped(&self, new: Architecture, seed: u64) -> Self {
        let policy = self.policy.as_ref().map(Policy::without_head);
        self.widened(new, seed).unwrap_or_else(|_| Self { policy, ..Self::untrained(new, seed) })
    }

    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        self.tensors.iter().flatten().copied()
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.tensors.iter_mut().flatten()
    }

    /// Moves each weight this share of the way to the other's.
    pub fn approach(&mut self, other: &Self, share: f32) {
        for (own, other) in self.tensors.iter_mut().zip(&other.tensors) {
            own.iter_mut().zip(other).for_each(|(own, other)| *own += share * (other - *own));
        }
    }

    fn row_mut(&mut self, tensor: Tensor, row: usize) -> &mut [f32] {
        let width = self.architecture.width;
        &mut self[tensor][row * width..][..width]
    }
}

fn weights_label(network: &Network) -> Vec<u8> {
    [WEIGHTS_MAGIC.as_slice(), &network.checksum().to_le_bytes()].concat()
}

#[cfg(test)]
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.tensors == other.tensors && self.quantised() == other.quantised()
    }
}

impl Index<Tensor> for Model {
    type Output = [f32];

    fn index(&self, tensor: Tensor) -> &[f32] {
        &self.tensors[tensor as usize]
    }
}

impl IndexMut<Tensor> for Model {
    fn index_mut(&mut self, tensor: Tensor) -> &mut [f32] {
        &mut self.tensors[tensor as usize]
    }
}
