//! Matches between engines, and their statistics.
//!
//! A `tournament` plays the pairs of games in its `schedule`, each under a `referee`. A game is
//! counted from its PGN `record`, so one that `resume` reads back counts as a new one does.
//! `tuning` plays such pairs to find better values for an engine's options.

mod adjudication;
mod ending;
mod entrant;
mod openings;
mod plan;
pub mod ratings;
mod record;
mod referee;
mod resume;
mod schedule;
mod scoreboard;
mod settings;
mod sprt;
mod tally;
mod tournament;
pub mod tuning;

pub use adjudication::{Adjudication, Adjudicator, Rules, Stage};
pub use entrant::{Entrant, Pace};
pub use openings::{Book, Openings, Order};
pub use plan::Match;
pub use schedule::{Pair, Schedule};
pub use scoreboard::Scoreboard;
pub use sprt::{EloModel, Sprt};
pub use tally::Tally;

use crate::player::EngineFault;
use crate::support::files::FileError;
use crate::support::memory::OutOfMemory;
use crate::support::parallel::NoThread;
use crate::support::text::quoted;

#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    #[error(transparent)]
    Engine(#[from] EngineFault),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Thread(#[from] NoThread),
    #[error("cannot make the engine that chooses openings: {0}")]
    Judge(#[from] OutOfMemory),
    #[error("two engines are named {}", quoted(.0))]
    SameName(String),
    #[error("the option {} is both given a value and tuned", quoted(.0))]
    FixedAndTuned(String),
    #[error("cannot adjudicate by tables: {0}")]
    Tables(String),
}
