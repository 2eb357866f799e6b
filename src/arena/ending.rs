//! How a game between engines has ended.

use std::fmt;

use crate::chess::{Color, Outcome, Verdict};
use crate::player::Fault;

/// The values of PGN's Termination tag that blame an engine.
pub const FORFEITS: [&str; 3] = [TIME_FORFEIT, RULES_INFRACTION, ABANDONED];
const TIME_FORFEIT: &str = "time forfeit";
const RULES_INFRACTION: &str = "rules infraction";
const ABANDONED: &str = "abandoned";

#[derive(Debug)]
pub enum Ending {
    Rules(Outcome),
    Adjudication(Verdict),
    Tablebase(Verdict),
    /// This side ran out of time. It is a draw if the other cannot mate.
    Flag(Color, Verdict),
    Fault(Color, Fault),
}

impl Ending {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Rules(outcome) => Verdict::from_winner(outcome.winner()),
            Self::Adjudication(verdict) | Self::Tablebase(verdict) | Self::Flag(_, verdict) => {
                *verdict
            }
            Self::Fault(culprit, _) => Verdict::Win(!*culprit),
        }
    }

    pub fn culprit(&self) -> Option<Color> {
        match self {
            Self::Flag(culprit, _) | Self::Fault(culprit, _) => Some(*culprit),
            _ => None,
        }
    }

    /// The value of PGN's Termination tag.
    pub fn termination(&self) -> &'static str {
        match self {
            Self::Rules(_) => "normal",
            Self::Adjudication(_) | Self::Tablebase(_) => "adjudication",
            Self::Flag(..) => TIME_FORFEIT,
            Self::Fault(_, Fault::IllegalMove(_)) => RULES_INFRACTION,
            Self::Fault(..) => ABANDONED,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(outcome) => outcome.fmt(f),
            Self::Adjudication(Verdict::Win(winner)) => write!(f, "{winner} wins by adjudication"),
            Self::Adjudication(Verdict::Draw) => f.write_str("Draw by adjudication"),
            Self::Tablebase(Verdict::Win(winner)) => {
                write!(f, "{winner} wins by the Syzygy tables")
            }
            Self::Tablebase(Verdict::Draw) => f.write_str("Draw by the Syzygy tables"),
            Self::Flag(culprit, Verdict::Win(_)) => write!(f, "{culprit} ran out of time"),
            Self::Flag(culprit, Verdict::Draw) => {
                write!(f, "{culprit} ran out of time, but {} cannot mate", !*culprit)
            }
            Self::Fault(culprit, fault) => write!(f, "{culprit} {fault}"),
        }
    }
}
