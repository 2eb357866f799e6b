//! The ways to tell a review.

mod figures;
mod json;
mod page;
mod profile;
mod puzzles;
mod summary;
mod text;

pub use json::{GameJson, SummaryJson};
pub use page::Page;
pub use puzzles::puzzles;
pub use summary::Summary;
pub use text::{accuracies, error_list};
