//! What a review is asked to find, beyond the errors.

use super::chances::Mark;
use super::judgement::Judgement;

/// With more good moves than this, a position is no puzzle.
pub const MOST_ANSWERS: usize = 2;
/// With lower chances than these after the best move, there is nothing to gain by finding it.
const LEAST_CHANCES: f64 = 30.0;

#[derive(Clone, Debug, Default)]
pub struct Brief {
    /// The full name of the one whose errors matter, if not everyone's do.
    pub player: Option<String>,
    pub good_moves: GoodMoves,
    /// Only the player's moves are judged, and after an earlier review only its mistakes.
    pub is_for_practice: bool,
}

/// For which errors the other good moves are looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GoodMoves {
    #[default]
    Never,
    /// As `ForMistakes`, but only until there are too many for a puzzle.
    ForPuzzles,
    ForMistakes,
    ForEveryError,
}

impl GoodMoves {
    pub fn are_for(self, it: &Judgement) -> bool {
        match self {
            Self::Never => false,
            Self::ForPuzzles | Self::ForMistakes => {
                it.mark >= Some(Mark::Mistake) && it.best.chances() >= LEAST_CHANCES
            }
            Self::ForEveryError => it.is_error(),
        }
    }
}
