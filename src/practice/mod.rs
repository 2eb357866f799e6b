//! Learning from one's own errors: puzzles, solving one, and when each comes back.

mod exercise;
mod games;
mod puzzle;
mod record;

pub use exercise::{Exercise, Verdict};
pub use games::puzzles_of_games;
pub use puzzle::{Puzzle, read_puzzles};
pub use record::{Grade, Record};
