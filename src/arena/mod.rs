//! Matches between engines, and their statistics.

mod adjudication;
mod book;
mod referee;
mod series;
mod statistics;

pub use adjudication::{Adjudicator, Rules};
pub use book::read_book;
pub use referee::Conditions;
pub use series::{Match, Openings, Standings};
pub use statistics::{Sprt, Tally};
