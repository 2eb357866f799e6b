//! The reasons for an error, and their wording.

use std::fmt;

use super::changes::Change;
use super::ideas::{Idea, Lapse};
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
    Win(Win),
    Recapture(Square),
    /// Of the pawn that starts on this square.
    Promotion(Square),
    Change(Change),
    /// With the move that does it.
    Idea(Idea, String),
    Lapse(Lapse),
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
    /// What the error itself takes, if that is not part of the trade.
    pub taken_first: Option<Role>,
    /// The win only makes up for what was just lost.
    pub restores_balance: bool,
}

impl Reason {
    pub fn motif(&self) -> Motif {
        match &self.event {
            Event::Mate { motif, .. } | Event::Win(Win { motif, .. }) => *motif,
            Event::Draw(_) => Motif::Draw,
            Event::Recapture(_) => Motif::HangingPiece,
            Event::Promotion(_) => Motif::Promotion,
            Event::Change(change) => change.motif(),
            Event::Idea(idea, _) => idea.motif(),
            Event::Lapse(lapse) => lapse.motif(),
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
            Event::Win(win) => win.allowed(),
            Event::Recapture(square) => format!("allows a recapture on {square}"),
            Event::Promotion(square) => format!("lets the pawn on {square} promote"),
            Event::Change(change) => change_allowed(*change, !self.mover),
            Event::Idea(idea, san) => idea_allowed(*idea, san, self.mover),
            Event::Lapse(lapse) => lapse_made(*lapse),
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
            Event::Recapture(square) => return format!("does not take back on {square}"),
            Event::Win(win) => win.missed(),
            Event::Promotion(square) => format!("promote the pawn on {square}"),
            Event::Change(change) => change_missed(*change, !self.mover),
            Event::Idea(idea, _) => idea_missed(*idea, !self.mover),
            Event::Lapse(lapse) => return lapse_made(*lapse),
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
            Motif::RemovedDefender => format!("loses {spoils} once a defender is removed"),
            Motif::TrappedPiece => match self.piece {
                Some((role, square)) => format!("gets the {role} on {square} trapped"),
                None => format!("loses {spoils} through a trapped piece"),
            },
            Motif::Mate => format!("loses {spoils} to a threat of mate"),
            _ => format!("loses {spoils}"),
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
            "{} {}{means}",
            if self.restores_balance { "win back" } else { "win" },
            self.spoils()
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
        Change::ShelterBroken => "breaks up the king's pawn shelter".to_owned(),
        Change::PassedPawn(file) => {
            format!("gives {opponent} a passed pawn on {}", file_name(file))
        }
        Change::PawnAdvances(square) => format!("lets a passed pawn reach {square}"),
        Change::RookOnSeventh => format!("lets a rook onto {opponent}'s seventh rank"),
        Change::Outpost(square) => format!("gives {opponent}'s knight an outpost on {square}"),
        Change::QueensTraded => "lets the queens be traded".to_owned(),
        Change::DoubledPawns(file) => format!("allows doubled pawns on {}", file_name(file)),
        Change::IsolatedPawn(file) => format!("leaves an isolated pawn on {}", file_name(file)),
        Change::BishopPairLost => "gives up the bishop pair".to_owned(),
    }
}

fn change_missed(change: Change, opponent: Color) -> String {
    match change {
        Change::PawnEnding => "trade into a better pawn ending".to_owned(),
        Change::CastlingLost => format!("stop {opponent} from castling"),
        Change::ShelterBroken => format!("break up the pawn shelter of {opponent}'s king"),
        Change::PassedPawn(file) => format!("make a passed pawn on {}", file_name(file)),
        Change::PawnAdvances(square) => format!("push a passed pawn to {square}"),
        Change::RookOnSeventh => "bring a rook to the seventh rank".to_owned(),
        Change::Outpost(square) => format!("post a knight on {square}"),
        Change::QueensTraded => "trade queens".to_owned(),
        Change::DoubledPawns(file) => format!("double {opponent}'s pawns on {}", file_name(file)),
        Change::IsolatedPawn(file) => format!("isolate {opponent}'s pawn on {}", file_name(file)),
        Change::BishopPairLost => "win the bishop pair".to_owned(),
    }
}

fn idea_allowed(idea: Idea, san: &str, mover: Color) -> String {
    match idea {
        Idea::MateThreat => format!("allows {san}, which threatens mate"),
        Idea::Checks => format!("exposes the king to a series of checks, from {san}"),
        Idea::Tempo(role, square) => format!("lets {san} drive the {role} from {square}"),
        Idea::Invasion(role) => format!("lets the {role} into {mover}'s half with {san}"),
        Idea::Trade(Role::Pawn) => format!("lets {san} open lines by trading pawns"),
        Idea::Trade(role) => format!("lets {san} trade off {mover}'s {role}"),
        Idea::PawnBreak => format!("allows the pawn break {san}"),
    }
}

fn idea_missed(idea: Idea, opponent: Color) -> String {
    match idea {
        Idea::MateThreat => "attack with a threat of mate".to_owned(),
        Idea::Checks => "go after the king with a series of checks".to_owned(),
        Idea::Tempo(role, square) => format!("drive the {role} from {square}"),
        Idea::Invasion(role) => format!("bring the {role} into {opponent}'s half"),
        Idea::Trade(Role::Pawn) => "open lines by trading pawns".to_owned(),
        Idea::Trade(role) => format!("trade off {opponent}'s {role}"),
        Idea::PawnBreak => format!("challenge {opponent}'s pawns with a pawn break"),
    }
}

fn lapse_made(lapse: Lapse) -> String {
    match lapse {
        Lapse::DelaysCastling => "puts off castling".to_owned(),
        Lapse::EarlyQueen => "brings the queen out early, instead of developing".to_owned(),
        Lapse::WingPawn => "moves a wing pawn, instead of developing".to_owned(),
        Lapse::MovesPieceAgain(role) => format!("moves the {role} again, instead of developing"),
        Lapse::Undevelops(role) => format!("takes the {role} back to the first rank"),
        Lapse::Trades(role) => format!("trades a {role} that was better kept"),
        Lapse::WrongCapture(square) => format!("takes on {square} with the wrong piece"),
        Lapse::KnightOnRim => "puts the knight on the edge of the board".to_owned(),
    }
}
