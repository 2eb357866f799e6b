//! Where a handicap enters the search.

use super::habits;
use crate::chess::Move;
use crate::search::searcher::Search;
use crate::search::tree::node::Node;
use crate::search::value::{self, INFINITE};

/// A move of its own that a level has not seen is chosen only when all others are this much worse.
const UNSEEN_PENALTY: i32 = 1500;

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

/// A bonus for a root move, which is not applied to mate scores.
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
