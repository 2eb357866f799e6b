//! Matches between engines, and their statistics.

mod adjudication;
mod book;
mod referee;
mod series;
mod statistics;
mod time_control;

pub use adjudication::{Adjudicator, Rules, Verdict};
pub use book::read_book;
pub use referee::{Conditions, Entrant};
pub use series::{Match, Openings, Standings};
pub use statistics::{Sprt, Tally};
pub use time_control::{Clocks, TimeControl};
