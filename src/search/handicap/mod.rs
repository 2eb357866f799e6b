//! What makes a playing level err as a person does: vague judgement, missed tactics, and habits.

mod habits;

use super::searcher::Search;
use super::tree::node::Node;
use super::value::{self, INFINITE};
use crate::chess::{Move, Position};

/// A move of its own that a level has not seen is chosen only when all others are this much worse.
const UNSEEN_PENALTY: i32 = 1500;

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
    /// a way out of check, and few miss taking the man that has just moved.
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

impl Search<'_> {
    /// Whether a level fails to see this move, below the root.
    #[inline(always)]
    pub fn overlooks(&self, node: &Node, mv: Move) -> bool {
        self.task.handicap.is_some_and(|handicap| {
            handicap.overlooks(node.position, mv, self.stack.before(node.ply, 1).played)
        })
    }

    /// What a level adds to the value of a root move.
    pub fn leaning(&self, mv: Move) -> Leaning {
        let Some(handicap) = self.task.handicap else { return Leaning(0) };
        let game = &self.task.game;
        let is_unseen = handicap.overlooks(game.position(), mv, game.moves().last().copied());
        Leaning(if is_unseen {
            -UNSEEN_PENALTY
        } else {
            habits::appeal(game, mv) * handicap.habit / 100
        })
    }
}

/// It leaves mates as they are.
#[derive(Clone, Copy)]
pub struct Leaning(i32);

impl Leaning {
    pub fn added_to(self, value: i32) -> i32 {
        if value::is_decisive(value) { value } else { (value + self.0).clamp(-INFINITE, INFINITE) }
    }

    pub fn taken_from(self, value: i32) -> i32 {
        Self(-self.0).added_to(value)
    }
}
