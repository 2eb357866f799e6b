//! The rows of weights that the trainer learns, numbered in one sequence.
//!
//! Besides the network's own rows there are factorisers: one for each kind of piece or threat
//! whatever its square, and one for each piece and square whatever the king's bucket. An input's
//! weights are the sum of its row and its factorisers, so a rare input starts from what the similar
//! ones have learned.

use std::ops::Range;

use crate::chess::{Piece, Square};
use crate::nnue::{Architecture, PIECE_INPUTS, Tensor};

#[derive(Clone, Copy)]
pub struct Layout(pub Architecture);

impl Layout {
    /// The tensors that have a column for each neuron, in the order of their rows.
    pub const TENSORS: [Tensor; 4] =
        [Tensor::PieceWeights, Tensor::ThreatWeights, Tensor::HiddenBiases, Tensor::OutputWeights];

    pub fn rows(self, tensor: Tensor) -> Range<usize> {
        let earlier = Self::TENSORS.into_iter().take_while(|&other| other != tensor);
        let start = earlier.map(|other| self.0.rows(other)).sum();
        start..start + self.0.rows(tensor)
    }

    /// The rows that add up to the accumulator: pieces, threats and the biases.
    pub fn inputs(self) -> Range<usize> {
        0..self.rows(Tensor::HiddenBiases).end
    }

    pub fn factoriser_rows(self) -> Range<usize> {
        let (start, bases) = (self.rows(Tensor::OutputWeights).end, PIECE_INPUTS);
        let threat_kinds = self.0.rows(Tensor::ThreatWeights) / Square::COUNT;
        start..start + Piece::COUNT + threat_kinds + if self.0.king_buckets > 1 { bases } else { 0 }
    }

    pub fn len(self) -> usize {
        self.factoriser_rows().end
    }

    /// The factorisers of an input: its kind's, and its base across king buckets.
    pub fn factorisers(self, row: usize) -> [Option<usize>; 2] {
        let (threats, common) = (self.rows(Tensor::ThreatWeights), self.factoriser_rows());
        if row < threats.start {
            let input = row % PIECE_INPUTS;
            let base = (self.0.king_buckets > 1).then(|| common.end - PIECE_INPUTS + input);
            [Some(common.start + input / Square::COUNT), base]
        } else {
            let kind = common.start + Piece::COUNT + (row - threats.start) / Square::COUNT;
            [threats.contains(&row).then_some(kind), None]
        }
    }
}
