//! The unit that a network learns from.

use arrayvec::ArrayVec;

use crate::chess::{Move, Position};

pub const STRETCH_PLIES: usize = 12;

/// Some plies in a row of one game. Neighbouring positions share most of their inputs, so
/// learning from them together takes a fraction of the work.
#[derive(Clone)]
pub struct Stretch {
    pub start: Position,
    /// Each move, with the target of the position before it if that is learned from.
    pub plies: ArrayVec<(Move, Option<f32>), STRETCH_PLIES>,
}

impl Stretch {
    pub fn positions(&self) -> usize {
        self.plies.iter().filter(|(_, target)| target.is_some()).count()
    }
}
