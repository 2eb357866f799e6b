//! Draws by repetition and by rule.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Node, Step};
use crate::chess::Position;
use crate::search::searcher::Search;
use crate::search::value::DRAW;

impl Search<'_> {
    /// Whether the position is drawn by rule, or repeats one that the search itself has reached.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: usize) -> bool {
        position.is_fifty_move_draw()
            || position.is_insufficient_material()
            || self.repeats(position, ply)
    }

    /// The keys of the earlier positions that could recur, oldest first. None from before a null
    /// move can, since the way back to it would need another.
    #[inline(always)]
    fn recurring_keys(&self, position: &Position) -> &[u64] {
        let since_zeroing = self.keys.len().saturating_sub(position.halfmove_clock().into());
        &self.keys[since_zeroing.max(self.keys_before_null_move)..]
    }

    /// What could be repeated once after the root could be repeated again, so once is enough.
    /// Positions of the game itself must really stand for the third time.
    #[inline(always)]
    fn repeats(&self, position: &Position, ply: usize) -> bool {
        let keys = self.recurring_keys(position);
        let (mut distance, mut has_occurred) = (4, false);
        while distance <= keys.len() {
            if keys[keys.len() - distance] == position.key() {
                if distance < ply || has_occurred {
                    return true;
                }
                has_occurred = true;
            }
            distance += 2;
        }
        false
    }

    /// Upcoming repetition: a side that can go back to a position of the search has a draw in hand.
    #[inline(always)]
    pub fn upcoming_repetition(&self, node: &mut Node) -> Step {
        if node.alpha < DRAW && node.excluded.is_none() && self.can_repeat(node.position, node.ply)
        {
            if node.beta <= DRAW {
                return Break(DRAW);
            }
            // Alpha stays just below a draw, so that the repeating move still gets into the PV.
            node.alpha = DRAW - 1;
        }
        Continue(())
    }

    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let keys = self.recurring_keys(position);
        let reach = keys.len().min(ply.saturating_sub(1));
        if reach < 3 {
            return false;
        }
        let ago = |distance: usize| keys[keys.len() - distance];
        let mut opponents_moves = position.key() ^ ago(1);
        for distance in (3..=reach).step_by(2) {
            opponents_moves ^= ago(distance - 1) ^ ago(distance);
            // Only once the opponent's moves have cancelled out is it worth looking for ours.
            if Position::is_only_turns(opponents_moves) && position.reaches_in_one(ago(distance)) {
                return true;
            }
        }
        false
    }
}
