//! What a match is to play.

use super::{Adjudication, Entrant, Openings, Schedule, Sprt};

pub struct Match {
    pub entrants: Vec<Entrant>,
    pub schedule: Schedule,
    pub openings: Openings,
    pub adjudication: Adjudication,
    /// The games' Event tag.
    pub event: String,
    pub sprt: Option<Sprt>,
    /// The schedule is only a bound, and the test is meant to end the match.
    pub is_open_ended: bool,
    pub boards: usize,
}
