//! The reasons for an error, and their wording.

use std::fmt;

use super::changes::Change;
use super::ideas::{Choice, Idea};
use super::material::{Trade, pieces};
use super::motif::Motif;
use crate::chess::{Color, Outcome, Role, Square};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub event: Event,
    /// The event is in the better line, to the mover's gain. Otherwise it is in the refutation.
    pub is_missed: bool,
    pub mover: Color,
}

/// What happens in a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Mate {
        moves: i32,
        motif: Motif,
    },
    Draw(Outcome),
    PerpetualCheck,
    Win(Win),
    Recapture(Square),
    /// Of the pawn that starts on this square.
    Promotion(Square),
    Change(Change),
    /// With the move that does it.
    Idea(Idea, String),
    Choice(Choice),
}

/// A win of material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Win {
    pub trade: Trade,
    pub motif: Motif,
    /// The piece that it is all about, if there is one, and where it stands at the start.
    pub piece: Option<(Role, Square)>,
    /// The move that takes it.
    pub capture: String,
    /// The winner's first move, if that is another.
    pub first_move: Option<String>,
    /// A check or capture that the winner makes before taking back.
    pub in_between: Option<String>,
    /// What the error itself takes, if that is not part of the trade.
    pub taken_first: Option<Role>,
    /// The win only makes up for what was just lost.
    pub restores_balance: bool,
}

impl Reason {
    pub fn motif(&self) -> Motif {
        match &self.event {
            Event::Mate { motif, .. } | Event::Win(Win { motif, .. }) => *motif,
            Event::Draw(_) | Event::PerpetualCheck => Motif::Draw,
            Event::Recapture(_) => Motif::HangingPiece,
            Event::Promotion(_) => Motif::Promotion,
            Event::Change(change) => change.motif(),
            Event::Idea(idea, _) => idea.motif(),
            Event::Choice(choice) => choice.motif(),
        }
    }

    fn allowed(&self) -> String {
        match &self.event {
            Event::Mate { moves, motif: Motif::BackRank } => {
                format!("allows mate in {moves} on the back rank")
            }
            Event::Mate { moves, motif: Motif::ThreatIgnored } => {
                format!("allows mate in {moves}, which was threatened")
            }
            Event::Mate { moves, .. } => format!("allows mate in {moves}"),
            Event::Draw(outcome) => format!("allows a {}", outcome.to_string().to_lowercase()),
            Event::PerpetualCheck => "allows a draw by perpetual check".to_owned(),
            Event::Win(win) => win.allowed(),
            Event::Recapture(square) => format!("allows a recapture on {square}"),
            Event::Promotion(square) => format!("lets the pawn on {square} promote"),
            Event::Change(change) => change_allowed(*change, !self.mover),
            Event::Idea(idea, san) => idea_allowed(*idea, san, self.mover),
            Event::Choice(choice) => choice_made(*choice),
        }
    }

    /// These never name the better move, which the page lets the player look for.
    fn missed(&self) -> String {
        let chance = match &self.event {
            Event::Mate { moves, motif: Motif::BackRank } => {
                return format!("misses mate in {moves} on the back rank");
            }
            Event::Mate { moves, .. } => return format!("misses mate in {moves}"),
            Event::Draw(outcome) => {
                return format!("misses a {}", outcome.to_string().to_lowercase());
            }
            Event::PerpetualCheck => return "misses a draw by perpetual check".to_owned(),
            Event::Recapture(square) => return format!("does not take back on {square}"),
            Event::Win(win) => win.missed(),
            Event::Promotion(square) => format!("promote the pawn on {square}"),
            Event::Change(_) | Event::Choice(_) => return self.allowed(),
            Event::Idea(idea, _) => idea_missed(*idea, !self.mover),
        };
        format!("misses a chance to {chance}")
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.is_missed { self.missed() } else { self.allowed() })
    }
}

impl Win {
    fn spoils(&self) -> String {
        match self.piece {
            Some((role, square)) => format!("the {role} on {square}{}", self.trade.for_what()),
            None => self.trade.to_string(),
        }
    }

    fn allowed(&self) -> String {
        let (spoils, capture) = (self.spoils(), &self.capture);
        let loss = match self.motif {
            Motif::HangingPiece => format!("leaves {spoils} hanging to {capture}"),
            Motif::ThreatIgnored => format!("ignores the threat of {capture}, which wins {spoils}"),
            Motif::Fork => format!("loses {spoils} to a fork"),
            Motif::Pin => format!("loses {spoils} to a pin"),
            Motif::Skewer => format!("loses {spoils} to a skewer"),
            Motif::DiscoveredAttack => format!("loses {spoils} to a discovered attack"),
            Motif::RemovedDefender => format!("loses {spoils} for want of a defender"),
            Motif::TrappedPiece => match self.piece {
                Some((role, square)) => format!("gets the {role} on {square} trapped"),
                None => format!("loses {spoils} through a trapped piece"),
            },
            Motif::Mate => format!("loses {spoils} to a threat of mate"),
            _ => format!("loses {spoils}"),
        };
        let loss = match (&self.in_between, &self.first_move) {
            (Some(san), _) => {
                return format!("loses {} to {san}, a move in between", self.spoils());
            }
            (None, Some(san)) => format!("{loss} after {san}"),
            (None, None) => loss,
        };
        match self.taken_first {
            Some(role) => format!("takes {}, but {loss}", pieces(&[role])),
            None => loss,
        }
    }

    fn missed(&self) -> String {
        let means = match self.motif {
            Motif::HangingPiece => ", which is hanging",
            Motif::Fork => " with a fork",
            Motif::Pin => " with a pin",
            Motif::Skewer => " with a skewer",
            Motif::DiscoveredAttack => " with a discovered attack",
            Motif::RemovedDefender => " by removing a defender",
            Motif::TrappedPiece if self.piece.is_some() => " by trapping it",
            Motif::TrappedPiece => " by trapping a piece",
            Motif::Mate => " by threatening mate",
            _ => "",
        };
        format!(
            "{} {}{means}{}",
            if self.restores_balance { "win back" } else { "win" },
            self.spoils(),
            if self.in_between.is_some() { ", with a move in between" } else { "" }
        )
    }
}

fn file_name(file: u8) -> String {
    format!("the {}-file", Square::new(file, 0).file_letter())
}

fn change_allowed(change: Change, opponent: Color) -> String {
    match change {
        Change::PawnEnding => "goes into a worse pawn ending".to_owned(),
        Change::CastlingLost => "loses the right to castle".to_owned(),
        Change::PassedPawn(file) => {
            format!("gives {opponent} a passed pawn on {}", file_name(file))
        }
        Change::PawnAdvances(square) => format!("lets a passed pawn reach {square}"),
    }
}

fn idea_allowed(idea: Idea, san: &str, mover: Color) -> String {
    match idea {
        Idea::MateThreat => format!("allows {san}, which threatens mate"),
        Idea::Sacrifice => format!("allows the sacrifice {san}"),
        Idea::Capture(role, square) => format!("lets {san} take the {role} on {square}"),
        Idea::Trade(role, square) => format!("lets {san} trade off the {role} on {square}"),
        Idea::Fork => format!("allows the fork {san}"),
        Idea::Check => format!("allows the check {san}"),
        Idea::Tempo(role, square) => format!("lets {san} drive the {role} from {square}"),
        Idea::Attack(role, square) => format!("allows {san}, which attacks the {role} on {square}"),
        Idea::PawnBreak => format!("allows the pawn break {san}"),
        Idea::Invasion(role) => format!("lets the {role} into {mover}'s half with {san}"),
    }
}

fn idea_missed(idea: Idea, opponent: Color) -> String {
    match idea {
        Idea::MateThreat => "attack with a threat of mate".to_owned(),
        Idea::Sacrifice => "make a sound sacrifice".to_owned(),
        Idea::Capture(role, square) => format!("take the {role} on {square}"),
        Idea::Trade(role, square) => format!("trade off the {role} on {square}"),
        Idea::Fork => "attack two pieces at once".to_owned(),
        Idea::Check => "give a strong check".to_owned(),
        Idea::Tempo(role, square) => format!("drive the {role} from {square}"),
        Idea::Attack(role, square) => format!("attack the {role} on {square}"),
        Idea::PawnBreak => format!("challenge {opponent}'s pawns with a pawn break"),
        Idea::Invasion(role) => format!("bring the {role} into {opponent}'s half"),
    }
}

fn choice_made(choice: Choice) -> String {
    match choice {
        Choice::Sacrifices(role) => format!("gives up the {role} for too little"),
        Choice::Trades(role) => format!("trades a {role} that was better kept"),
        Choice::WrongCapture(square) => format!("takes on {square} with the wrong piece"),
        Choice::WrongSquare(role) => format!("moves the attacked {role} to the wrong square"),
    }
}
