//! One step's positions, as the input rows that change from each to the next.

use super::layout::Layout;
use crate::chess::{Color, Position};
use crate::nnue::inputs::{Delta, Inputs, Perspective, Snapshot};
use crate::nnue::{Architecture, Simd, Tensor};
use crate::train::stretch::Stretch;

/// How one side's accumulator comes from that of the sample before.
#[derive(Clone, Copy)]
pub struct Edit {
    /// Whether they start from zero instead.
    pub is_fresh: bool,
    /// How many of the batch's rows it adds, and then removes.
    pub added: u16,
    pub removed: u16,
}

pub struct Sample {
    /// White's, then Black's.
    pub edits: [Edit; 2],
    pub mover: Color,
    pub output_bucket: u8,
    pub target: f32,
}

#[derive(Default)]
pub struct Batch {
    pub samples: Vec<Sample>,
    /// The rows of all the edits, in order.
    pub rows: Vec<u16>,
}

impl Batch {
    pub fn fill(&mut self, stretches: &[Stretch], architecture: Architecture) {
        self.samples.clear();
        self.rows.clear();
        let (simd, layout) = (Simd::fastest(), Layout(architecture));
        let mut filler = Filler {
            batch: self,
            architecture,
            first_threat: layout.rows(Tensor::ThreatWeights).start,
            bias: layout.rows(Tensor::HiddenBiases).start as u16,
            snapshots: [Snapshot::EMPTY; 2],
            views: None,
            deltas: Default::default(),
        };
        simd.run_with_level(
            #[inline(always)]
            |simd| {
                for stretch in stretches {
                    filler.add_stretch(simd, stretch);
                }
            },
        );
    }
}

struct Filler<'a> {
    batch: &'a mut Batch,
    architecture: Architecture,
    first_threat: usize,
    bias: u16,
    /// The last two samples', taking turns.
    snapshots: [Snapshot; 2],
    /// The last sample's, within a stretch.
    views: Option<[Perspective; 2]>,
    /// From the last sample, and from the empty board.
    deltas: [Delta; 2],
}

impl Filler<'_> {
    #[inline(always)]
    fn add_stretch(&mut self, simd: Simd, stretch: &Stretch) {
        let mut position = stretch.start;
        self.views = None;
        for &(mv, target) in &stretch.plies {
            if let Some(target) = target {
                self.add_sample(simd, &position, target);
            }
            position.make(mv);
        }
    }

    #[inline(always)]
    fn add_sample(&mut self, simd: Simd, position: &Position, target: f32) {
        let (architecture, turn) = (self.architecture, self.batch.samples.len() % 2);
        self.snapshots[turn].take(simd, position, architecture);
        let views = Perspective::both(position, architecture);
        let is_fresh = [0, 1].map(|side| self.views.is_none_or(|old| old[side] != views[side]));
        for (from_empty, old) in [(false, &self.snapshots[1 - turn]), (true, &Snapshot::EMPTY)] {
            if is_fresh.contains(&from_empty) {
                let delta = &mut self.deltas[usize::from(from_empty)];
                delta.compare(simd, [old, &self.snapshots[turn]], architecture);
            }
        }
        let edits = [self.add_edit(views[0], is_fresh[0]), self.add_edit(views[1], is_fresh[1])];
        let output_bucket = architecture.output_bucket(position.occupied().len()) as u8;
        let mover = position.side_to_move();
        self.batch.samples.push(Sample { edits, mover, output_bucket, target });
        self.views = Some(views);
    }

    #[inline(always)]
    fn add_edit(&mut self, view: Perspective, is_fresh: bool) -> Edit {
        let (rows, delta) = (&mut self.batch.rows, &self.deltas[usize::from(is_fresh)]);
        rows.extend(is_fresh.then_some(self.bias));
        let added = add_rows(rows, &delta.added, view, self.first_threat) + u16::from(is_fresh);
        Edit { is_fresh, added, removed: add_rows(rows, &delta.removed, view, self.first_threat) }
    }
}

#[inline(always)]
fn add_rows(rows: &mut Vec<u16>, inputs: &Inputs, view: Perspective, first_threat: usize) -> u16 {
    rows.extend(inputs.pieces.iter().map(|piece| piece.row(view) as u16));
    rows.extend(inputs.threats.iter().map(|threat| (first_threat + threat.row(view)) as u16));
    (inputs.pieces.len() + inputs.threats.len()) as u16
}
