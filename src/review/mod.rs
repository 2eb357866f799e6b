//! Reviewing games: which moves were errors, and why. docs/review.md has the formulas.
//!
//! | Module | Job; each imports only from the rows above it |
//! |---|---|
//! | `chances` | Scores as winning chances, and the marks |
//! | `opening` | The name of a game's opening |
//! | `reasons` | Why a move was an error |
//! | `judgement` | The verdict on one move |
//! | `game` | A reviewed game |
//! | `notes` | Our notes in a PGN game: writing them, and taking them out |
//! | `engines` | Searching positions on all cores |
//! | `examiner` | Which positions of a game to search, and how deeply |
//! | `reviewer` | A stream of games |
//! | `report` | Text, JSON, puzzles, summaries and the web page |
//! | `outputs` | The files that a review writes |

mod chances;
mod engines;
mod examiner;
mod game;
mod judgement;
mod notes;
mod opening;
mod outputs;
mod reasons;
mod report;
mod reviewer;

pub use game::{Review, Source, has_player};
#[cfg(any(test, fuzzing))]
pub use notes::without_notes;
pub use outputs::{OutputPaths, Outputs};
pub use report::{GameJson, SummaryJson, error_list};
pub use reviewer::Reviewer;

#[cfg(test)]
mod tests;
