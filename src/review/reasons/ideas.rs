//! Where nothing lasting changes either: what the first move of a line plainly does.

use super::motif::Motif;
use super::tactics::targets;
use super::variation::{Variation, gain_on, passed, see, threatens_mate};
use crate::chess::{Bitboard, Castling, Color, Move, Role, Square};

/// The last move of the opening, as far as development goes.
const OPENING_MOVES: u32 = 10;
/// An idea must be absent from this many plies of the other line.
const HORIZON: usize = 6;

/// What a move does for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idea {
    MateThreat,
    /// The first of several checks, none of which is a trade.
    Checks,
    /// An attack on this piece, which has to move.
    Tempo(Role, Square),
    /// This piece enters the enemy's half, and stays.
    Invasion(Role),
    /// A pawn advances to attack a pawn.
    PawnBreak,
    /// An even trade, which removes this piece.
    Trade(Role),
}

impl Idea {
    pub fn motif(self) -> Motif {
        match self {
            Self::MateThreat | Self::Checks => Motif::KingSafety,
            Self::Tempo(..) | Self::Invasion(_) => Motif::PieceActivity,
            Self::PawnBreak => Motif::PawnStructure,
            Self::Trade(_) => Motif::Trade,
        }
    }
}

/// The attack on the king that begins at this ply, unless the other line has one too.
pub fn attack(line: &Variation, ply: usize, other: &Variation) -> Option<Idea> {
    let mover = line.at(ply).side_to_move();
    let is_check = |line: &Variation, ply: usize| {
        ply < line.len() && line.at(ply + 1).is_check() && line.victim(ply + 1).is_none()
    };
    let is_threat =
        |line: &Variation, ply: usize| ply < line.len() && threatens_mate(line.at(ply + 1));
    let is_own =
        other.turns(mover, 0..HORIZON).all(|ply| !is_check(other, ply) && !is_threat(other, ply));
    let checks = (is_check(line, ply) && is_check(line, ply + 2)).then_some(Idea::Checks);
    is_threat(line, ply).then_some(Idea::MateThreat).or(checks).filter(|_| is_own)
}

/// What the move at this ply gains, unless the other line has the same move.
pub fn initiative(line: &Variation, ply: usize, other: &Variation) -> Option<Idea> {
    let (&mv, &reply) = (line.moves.get(ply)?, line.moves.get(ply + 1)?);
    let (before, after) = (line.at(ply), line.at(ply + 1));
    let (piece, attacked) = (before.mover(mv), targets(after, mv.to()));
    let is_elsewhere = other.turns(piece.color(), 0..HORIZON).any(|ply| other.moves[ply] == mv);
    if is_elsewhere || before.victim(mv).is_some() || Castling::of(mv).is_some() {
        return None;
    }
    let fleeing = after.mover(reply).role();
    let is_tempo = attacked.contains(reply.from())
        && !matches!(fleeing, Role::Pawn | Role::King)
        && line.victim(ply + 1).is_none()
        && passed(after)
            .is_some_and(|it| gain_on(&it, reply.from()) > gain_on(before, reply.from()));
    let is_in_enemy_half = |square: Square| piece.color().relative_rank(square.rank()) >= 4;
    let stays = ply + 4 <= line.len() && line.at(ply + 4).piece_at(mv.to()) == Some(piece);
    match piece.role() {
        _ if is_tempo && see(before, mv) == 0 => Some(Idea::Tempo(fleeing, reply.from())),
        Role::Pawn => (attacked & after.role(Role::Pawn)).any().then_some(Idea::PawnBreak),
        role => (stays && is_in_enemy_half(mv.to()) && !is_in_enemy_half(mv.from()))
            .then_some(Idea::Invasion(role)),
    }
}

/// The even trade that begins at this ply, unless the other line takes such a piece too.
pub fn trade(line: &Variation, ply: usize, other: &Variation) -> Option<Idea> {
    let (taken, given) = (line.victim(ply)?, line.victim(ply + 1)?);
    let mut turns = other.turns(line.at(ply).side_to_move(), 0..ply + 3);
    let is_own = turns.all(|ply| other.victim(ply).map(Role::pawns) != Some(taken.pawns()));
    let is_even = line.is_recapture(ply + 1) && taken.pawns() == given.pawns();
    // Where the other line begins with a capture too, the choice is not whether to trade.
    let is_choice = other.victim(0).is_none() || ply > 0;
    (is_own && is_even && is_choice && !line.is_recapture(ply)).then_some(Idea::Trade(taken))
}

/// A rule of thumb that the played move breaks, and the better move keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lapse {
    DelaysCastling,
    EarlyQueen,
    WingPawn,
    MovesPieceAgain(Role),
    Undevelops(Role),
    KnightOnRim,
    /// An even trade of this piece, where the better move takes nothing.
    Trades(Role),
    /// The better move takes on this square too.
    WrongCapture(Square),
}

impl Lapse {
    pub fn of(line: &Variation, better: &Variation) -> Option<Self> {
        let (position, played, best) = (line.at(0), line.moves[0], better.moves[0]);
        let us = position.side_to_move();
        let (role, is_home) = (position.mover(played).role(), |square| home(us).contains(square));
        let minors = position.of(us, Role::Knight) | position.of(us, Role::Bishop);
        let is_central = |mv: Move| {
            position.mover(mv).role() == Role::Pawn && (3..=4).contains(&mv.from().file())
        };
        let should_develop = position.fullmove_number() <= OPENING_MOVES
            && (minors & home(us)).has_several()
            && position.victim(best).is_none()
            && ((minors & home(us)).contains(best.from()) || is_central(best));
        let is_on_rim = |mv: Move| {
            position.mover(mv).role() == Role::Knight && [0, 7].contains(&mv.to().file())
        };
        // A piece under attack has to go somewhere.
        let is_free = passed(position).is_some_and(|it| gain_on(&it, played.from()) == 0);
        let (from, to) = (played.from(), played.to());
        let is_same_capture = line.victim(0).is_some() && to == best.to() && from != best.from();
        Some(match role {
            _ if is_same_capture => Self::WrongCapture(to),
            // The better line often trades pawns too, a little later.
            _ if role != Role::Pawn && trade(line, 0, better).is_some() => Self::Trades(role),
            _ if position.victim(played).is_some()
                || Castling::of(played).is_some()
                || !is_free =>
            {
                return None;
            }
            _ if Castling::of(best).is_some() => Self::DelaysCastling,
            Role::Knight if is_on_rim(played) && !is_on_rim(best) => Self::KnightOnRim,
            Role::Knight | Role::Bishop if is_home(to) && !is_home(best.to()) => {
                Self::Undevelops(role)
            }
            _ if !should_develop => return None,
            Role::Queen if is_home(from) && !is_home(to) => Self::EarlyQueen,
            Role::Pawn if !(2..=5).contains(&from.file()) => Self::WingPawn,
            Role::Knight | Role::Bishop | Role::Queen if !is_home(from) => {
                Self::MovesPieceAgain(role)
            }
            _ => return None,
        })
    }

    pub fn motif(self) -> Motif {
        match self {
            Self::DelaysCastling => Motif::KingSafety,
            Self::KnightOnRim | Self::Undevelops(_) => Motif::PieceActivity,
            Self::Trades(_) | Self::WrongCapture(_) => Motif::Trade,
            _ => Motif::Development,
        }
    }
}

fn home(color: Color) -> Bitboard {
    Bitboard::rank(color.relative_rank(0))
}
