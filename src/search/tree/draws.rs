//! Draws by repetition and by rule.

use crate::chess::Position;
use crate::search::searcher::Search;

impl Search<'_> {
    /// Whether the position is drawn by rule, or repeats one that the search itself has reached.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: usize) -> bool {
        position.is_fifty_move_draw()
            || position.is_insufficient_material()
            || self.repeats(position, ply)
    }

    /// What could be repeated once after the root could be repeated again, so once is enough.
    /// Positions of the game itself must really stand for the third time.
    #[inline(always)]
    fn repeats(&self, position: &Position, ply: usize) -> bool {
        let reach = self.keys.len().min(position.halfmove_clock().into());
        let (mut distance, mut has_occurred) = (4, false);
        while distance <= reach {
            if self.keys[self.keys.len() - distance] == position.key() {
                if distance < ply || has_occurred {
                    return true;
                }
                has_occurred = true;
            }
            distance += 2;
        }
        false
    }
}
