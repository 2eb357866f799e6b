//! Reviewing games: which moves were errors, and why. docs/review.md has the formulas.
//!
//! `examiner` asks an engine about one move, `chances` and `reasons` make sense of the answer,
//! and `reviewer` does that for whole games on all cores. The other files are ways to tell it.

mod annotation;
mod chances;
mod examiner;
mod json;
mod material;
mod outputs;
mod page;
mod reasons;
mod reviewer;
mod summary;

use annotation::{annotated, puzzles};
pub use json::GameJson;
pub use outputs::{GamesOutput, Outputs};
use page::Page;
pub use reviewer::{Review, Reviewer, is_wanted};
pub use summary::Summary;

#[cfg(test)]
mod tests;
