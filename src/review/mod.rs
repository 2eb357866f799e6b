//! Reviewing games: which moves were errors, and why. docs/review.md has the formulas.
//!
//! | Module | Job; each imports only from the rows above it |
//! |---|---|
//! | `chances` | Scores as winning chances, and the marks |
//! | `accuracy` | The accuracy of a move and of a game |
//! | `opening` | The name of a game's opening |
//! | `reasons` | Why a move was an error |
//! | `judgement` | The verdict on one move |
//! | `brief` | What a review is asked to find |
//! | `game` | A reviewed game |
//! | `notes` | Our notes in a PGN game: writing them, and taking them out |
//! | `engines` | Searching positions on all cores |
//! | `trial` | Whether a move is good enough |
//! | `judge` | That verdict for single moves, in practice |
//! | `explainer` | The searches behind the reasons |
//! | `examiner` | Which positions of a game to search, and how deeply |
//! | `reviewer` | A stream of games |
//! | `report` | Text, JSON, puzzles, summaries and the web page |
//! | `outputs` | The files that a review writes |

mod accuracy;
mod brief;
mod chances;
mod engines;
mod examiner;
mod explainer;
mod game;
mod judge;
mod judgement;
mod notes;
mod opening;
mod outputs;
mod reasons;
mod report;
mod reviewer;
mod trial;

pub use brief::{Brief, GoodMoves, MOST_ANSWERS};
pub use chances::ScoredLine;
pub use engines::USUAL_NODES;
pub use game::{Review, Source, fits, full_name, is_same_name, sides_of};
pub use judge::Judge;
pub use notes::annotated;
#[cfg(any(test, fuzzing))]
pub use notes::without_notes;
pub use outputs::{OutputPaths, Outputs};
pub use reasons::plies_to_point;
pub use report::{GameJson, SummaryJson, accuracies, error_list, puzzles};
pub use reviewer::Reviewer;

#[cfg(test)]
mod tests;
