//! Where nothing is won and nothing lasting changes: what the move that matters plainly does.

use super::motif::Motif;
use super::tactics::targets;
use super::variation::{Variation, gain_on, passed, see, threatens_mate};
use crate::chess::{Castling, Role, Square};

/// An idea must be absent from this many plies of the other line.
const HORIZON: usize = 4;

/// What a move does for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idea {
    MateThreat,
    /// A piece is offered for less than its worth.
    Sacrifice,
    /// This piece is taken, and is not simply won back.
    Capture(Role, Square),
    /// This piece is taken in an even trade.
    Trade(Role, Square),
    Check,
    /// An attack on two pieces at once.
    Fork,
    /// An attack on this piece, which has to move.
    Tempo(Role, Square),
    /// A new attack on this piece, which could then be taken at a profit.
    Attack(Role, Square),
    /// A pawn advances to attack a pawn.
    PawnBreak,
    /// This piece enters the enemy's half, and stays.
    Invasion(Role),
}

impl Idea {
    /// Of the move at this ply, unless a move of the other line does the same.
    pub fn of(line: &Variation, ply: usize, other: &Variation) -> Option<Self> {
        let (idea, mover) = (Self::at(line, ply)?, line.at(ply).side_to_move());
        let is_alike = |turn: usize| {
            let has_same_target = |it: Self| it.target().is_some() && it.target() == idea.target();
            Self::at(other, turn).is_some_and(|it| it == idea || turn == ply && has_same_target(it))
        };
        (!other.turns(mover, 0..HORIZON).any(is_alike)).then_some(idea)
    }

    fn at(line: &Variation, ply: usize) -> Option<Self> {
        let (&mv, before, after) = (line.moves.get(ply)?, line.at(ply), line.at(ply + 1));
        let (piece, attacked) = (before.mover(mv), targets(after, mv.to()));
        if Castling::of(mv).is_some() || line.is_recapture(ply) {
            return None;
        }
        let is_new_threat = |&square: &Square| {
            passed(after).is_some_and(|it| gain_on(&it, square) > gain_on(before, square))
        };
        let threatened = Vec::from_iter(attacked.into_iter().filter(is_new_threat)).into_iter();
        let threatened = threatened.filter_map(|it| Some((after.piece_at(it)?.role(), it)));
        let is_fork = threatened.clone().filter(|(role, _)| *role != Role::Pawn).count() > 1;
        let threatened = threatened.max_by_key(|(role, _)| role.pawns());
        let flees = |from| line.moves.get(ply + 1).is_some_and(|it| it.from() == from);
        let is_in_enemy_half = |square: Square| piece.color().relative_rank(square.rank()) >= 4;
        let stays = ply + 4 <= line.len() && line.at(ply + 4).piece_at(mv.to()) == Some(piece);
        Some(match (line.victim(ply), threatened) {
            _ if see(before, mv) <= -2 => Self::Sacrifice,
            (Some(role), _) if line.is_taken(ply) => (role.pawns() == piece.role().pawns())
                .then_some(Self::Trade(role, mv.capture_square()))?,
            (Some(role), _) => {
                let mut replies = line.turns(!piece.color(), ply..ply + 6);
                let is_won_back = replies.any(|turn| line.moves[turn].to() == mv.to());
                (!is_won_back && see(before, mv) > 0)
                    .then_some(Self::Capture(role, mv.capture_square()))?
            }
            _ if after.is_check() => Self::Check,
            _ if threatens_mate(after) => Self::MateThreat,
            _ if is_fork => Self::Fork,
            (_, Some((role, from)))
                if role != Role::Pawn && flees(from) && line.victim(ply + 1).is_none() =>
            {
                Self::Tempo(role, from)
            }
            (_, Some((role, square))) if role != Role::Pawn => Self::Attack(role, square),
            _ if piece.role() == Role::Pawn && (attacked & after.role(Role::Pawn)).any() => {
                Self::PawnBreak
            }
            (_, Some((role, square))) => Self::Attack(role, square),
            _ if piece.role() != Role::Pawn
                && stays
                && is_in_enemy_half(mv.to())
                && !is_in_enemy_half(mv.from()) =>
            {
                Self::Invasion(piece.role())
            }
            _ => return None,
        })
    }

    /// Whether the other side has to answer it at once.
    pub fn is_forcing(self) -> bool {
        matches!(
            self,
            Self::MateThreat | Self::Sacrifice | Self::Capture(..) | Self::Fork | Self::Tempo(..)
        )
    }

    /// Whether it could decide a game.
    pub fn is_weighty(self) -> bool {
        matches!(self, Self::MateThreat | Self::Sacrifice | Self::Check | Self::Fork)
            || matches!(self, Self::Capture(role, _) if role != Role::Pawn)
    }

    /// The square of the enemy piece that it is about.
    fn target(self) -> Option<Square> {
        match self {
            Self::Capture(_, it)
            | Self::Trade(_, it)
            | Self::Tempo(_, it)
            | Self::Attack(_, it) => Some(it),
            _ => None,
        }
    }

    pub fn motif(self) -> Motif {
        match self {
            Self::MateThreat | Self::Check => Motif::KingSafety,
            Self::Sacrifice | Self::Capture(..) => Motif::Material,
            Self::Tempo(..) | Self::Attack(..) | Self::Invasion(_) => Motif::PieceActivity,
            Self::Fork => Motif::Fork,
            Self::PawnBreak => Motif::PawnStructure,
            Self::Trade(..) => Motif::Trade,
        }
    }
}

/// A choice that the played move makes one way, and the better move the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// This piece is given for less than its worth, and the better line keeps it.
    Sacrifices(Role),
    /// An even trade of this piece, which the better line keeps.
    Trades(Role),
    /// The better move takes on this square too.
    WrongCapture(Square),
    /// This piece is attacked, and the better move takes it to another square.
    WrongSquare(Role),
}

impl Choice {
    pub fn of(line: &Variation, better: &Variation) -> Option<Self> {
        let (position, played, best) = (line.at(0), line.moves[0], better.moves[0]);
        let (piece, taken) = (position.mover(played), line.victim(0));
        let is_attacked = passed(position).is_some_and(|it| gain_on(&it, played.from()) > 0);
        let is_traded =
            line.is_recapture(1) && taken.map(Role::pawns) == Some(piece.role().pawns());
        let [now, later] =
            [0, HORIZON].map(|ply| better.at(ply).of(piece.color(), piece.role()).len());
        match (taken, better.victim(0)) {
            (Some(_), Some(_)) if played.to() == best.to() && played.from() != best.from() => {
                Some(Self::WrongCapture(played.to()))
            }
            _ if piece.role() == Role::Pawn => None,
            _ if line.is_taken(0) && see(position, played) <= -2 && see(position, best) >= 0 => {
                taken.filter(|_| later == now).map(|_| Self::Sacrifices(piece.role()))
            }
            _ if is_traded && later == now => Some(Self::Trades(piece.role())),
            (None, None) if is_attacked && played.from() == best.from() => {
                Some(Self::WrongSquare(piece.role()))
            }
            _ => None,
        }
    }

    pub fn motif(self) -> Motif {
        match self {
            Self::Sacrifices(_) => Motif::Material,
            Self::Trades(_) | Self::WrongCapture(_) => Motif::Trade,
            Self::WrongSquare(_) => Motif::PieceActivity,
        }
    }
}
