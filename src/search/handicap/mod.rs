//! What makes a playing level err as a person does: vague judgement, missed tactics, and habits.

mod errors;
mod habits;

use crate::chess::{Move, Position};

#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    /// The largest error in the evaluation of a position.
    pub noise: i32,
    /// The chance that a hard tactical move goes unseen, in thousandths.
    pub oversight: u32,
    /// The weight of habits, in percent.
    pub habit: i32,
    /// New for each search.
    pub seed: u64,
}

impl Handicap {
    /// The difference of two even draws, so that small errors are the common ones.
    pub(super) fn misjudgement(&self, position: &Position) -> i32 {
        let bits = self.draw(position.key());
        (i32::from((bits >> 56) as u8) - i32::from((bits >> 48) as u8)) * self.noise / 256
    }

    /// A capture or check is missed wherever it arises in the search, or nowhere. Nobody misses
    /// a way out of check, and few miss taking the piece that has just moved.
    #[cold]
    fn overlooks(&self, position: &Position, mv: Move, last: Option<Move>) -> bool {
        if position.is_check() || !position.is_noisy(mv) && !position.is_direct_check(mv) {
            return false;
        }
        let is_far = mv.from().distance(mv.to()) >= 3;
        let difficulty = if last.is_some_and(|last| last.to() == mv.to()) {
            1
        } else {
            3 + u32::from(is_far) + u32::from(!position.is_noisy(mv))
        };
        ((self.draw(mv.bits().into()) >> 32) as u32) % 5000 < self.oversight * difficulty
    }

    fn draw(&self, subject: u64) -> u64 {
        let bits = (subject ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
