//! Why a move was an error, in words. A reason is given only if the line shown proves it.

use std::fmt;

use super::chances;
use super::examiner::Opinion;
use super::material::{Settlement, Trade};
use crate::chess::{Game, Move, Outcome, Position, Role, Square, attacks};
use crate::search::Score;

/// A line that proves nothing is shown this far.
const USUAL_PLIES: usize = 6;
/// Material is blamed only if the score has fallen by this many centipawns for each pawn of it,
/// and by no more than about this many: otherwise something else is the real story.
const DROP_PER_PAWN: std::ops::RangeInclusive<i32> = 40..=300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    AllowsMate(i32),
    MissesMate(i32),
    AllowsDraw(Outcome),
    Loses { trade: Trade, square: Option<Square>, is_fork: bool },
    MissesGain(Trade),
    MissesRecapture(Square),
}

impl Reason {
    /// Whether the proof is the line after the played move, rather than the better line.
    pub fn rests_on_refutation(&self) -> bool {
        matches!(self, Self::AllowsMate(_) | Self::AllowsDraw(_) | Self::Loses { .. })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AllowsMate(moves) => write!(f, "allows mate in {moves}"),
            Self::MissesMate(moves) => write!(f, "misses mate in {moves}"),
            Self::AllowsDraw(outcome) => {
                write!(f, "allows a {}", outcome.to_string().to_lowercase())
            }
            Self::Loses { trade, square, is_fork } => {
                match square {
                    Some(square) => {
                        write!(f, "loses the {} on {square}{}", trade.given[0], trade.in_return())
                    }
                    None => write!(f, "loses {trade}"),
                }?;
                f.write_str(if *is_fork { " to a fork" } else { "" })
            }
            Self::MissesGain(trade) => write!(f, "misses a chance to win {trade}"),
            Self::MissesRecapture(square) => write!(f, "does not take back on {square}"),
        }
    }
}

/// Finds the reason, and cuts both lines to what is worth showing, which includes its proof.
pub fn explain(game: &Game, best: &mut Opinion, played: &mut Opinion) -> Option<Reason> {
    let found = by_ending(game, best, played).or_else(|| by_material(game, best, played));
    for (opinion, is_refutation) in [(best, false), (played, true)] {
        let proof =
            found.as_ref().filter(|(reason, _)| reason.rests_on_refutation() == is_refutation);
        let usual = || plies_to_rest(game.position(), &opinion.line);
        opinion.line.truncate(proof.map_or_else(usual, |&(_, plies)| plies));
    }
    found.map(|(reason, _)| reason)
}

/// A line is not cut in the middle of an exchange.
fn plies_to_rest(start: &Position, line: &[Move]) -> usize {
    let mut position = *start;
    let is_rest = |(ply, &mv): (usize, &Move)| {
        let is_calm = !position.is_noisy(mv) && !position.is_check();
        position = position.after(mv);
        is_calm && ply >= USUAL_PLIES
    };
    line.iter().enumerate().position(is_rest).unwrap_or(line.len())
}

/// A reason with the plies of its proof, here and below.
fn by_ending(game: &Game, best: &Opinion, played: &Opinion) -> Option<(Reason, usize)> {
    let ending = |opinion: &Opinion| {
        let (mut game, plies) = (game.clone(), game.playable_part(&opinion.line).0);
        opinion.line[..plies].iter().for_each(|&mv| game.push(mv));
        Some((game.outcome()?, plies))
    };
    let us = game.position().side_to_move();
    let is_mate_in = |opinion: &Opinion, plies: usize, sign: i32| {
        opinion.score == Score::Mate(sign * plies.div_ceil(2) as i32)
    };
    match (ending(best), ending(played)) {
        (_, Some((Outcome::Checkmate(winner), plies)))
            if winner != us && is_mate_in(played, plies, -1) =>
        {
            Some((Reason::AllowsMate(plies as i32 / 2), plies))
        }
        // A stalemate is a plainer story than any missed mate but the shortest.
        (_, Some((outcome, plies @ ..=4)))
            if outcome.winner().is_none() && best.score != Score::Mate(1) =>
        {
            Some((Reason::AllowsDraw(outcome), plies))
        }
        (Some((Outcome::Checkmate(winner), plies)), _)
            if winner == us && is_mate_in(best, plies, 1) =>
        {
            Some((Reason::MissesMate((plies as i32 + 1) / 2), plies))
        }
        _ => None,
    }
}

fn by_material(game: &Game, best: &Opinion, played: &Opinion) -> Option<(Reason, usize)> {
    let (start, us) = (game.position(), game.position().side_to_move());
    let (better, worse) =
        (Settlement::of(start, &best.line)?, Settlement::of(start, &played.line)?);
    let drop = chances::capped_centipawns(best.score) - chances::capped_centipawns(played.score);
    let pawns = better.gain - worse.gain;
    if pawns <= 0
        || drop < DROP_PER_PAWN.start() * pawns.min(5)
        || drop > DROP_PER_PAWN.end() * pawns
    {
        return None;
    }
    // What the opponent's last move took is still owed, and getting it back wins nothing.
    let owed = match (game.positions(), game.moves()) {
        ([.., before, _], [.., last]) => {
            before.victim(*last).map(|victim| (last.to(), victim.role().pawns()))
        }
        _ => None,
    };
    let recapture = owed.filter(|&(square, _)| best.line[0].to() == square);
    // A pawn that changes hands in the other line does not hide the loss of a piece.
    if worse.gain < 0 && 3 * better.gain >= worse.gain && recapture.is_none() {
        if !worse.is_convincing() || is_own_sacrifice(start, &played.line[..worse.plies]) {
            return None;
        }
        let trade = Trade::between(start, &worse.end, us)?;
        let (square, is_fork) = whereabouts(start, &played.line[..worse.plies], &trade);
        return Some((Reason::Loses { trade, square, is_fork }, worse.plies));
    }
    // A pawn that the played move wins is no consolation for a piece.
    if better.gain <= 0 || 3 * worse.gain > better.gain || !better.is_convincing() {
        return None;
    }
    match (owed, recapture) {
        (_, Some((square, _))) if played.line[0].to() != square => {
            Some((Reason::MissesRecapture(square), better.plies))
        }
        (None, _) => {
            Some((Reason::MissesGain(Trade::between(start, &better.end, !us)?), better.plies))
        }
        _ => None,
    }
}

/// Whether the mover makes the first capture after the move. What is lost then was given up
/// by choice, in a position that was bad for another reason.
fn is_own_sacrifice(start: &Position, line: &[Move]) -> bool {
    let mut position = start.after(line[0]);
    for &mv in &line[1..] {
        if position.victim(mv).is_some() {
            return position.side_to_move() == start.side_to_move();
        }
        position = position.after(mv);
    }
    false
}

/// If a single piece is lost on the square where it stands after the first move: that square,
/// and whether the reply forks it.
fn whereabouts(start: &Position, line: &[Move], trade: &Trade) -> (Option<Square>, bool) {
    let (&[role], [first, rest @ ..]) = (&trade.given[..], line) else { return (None, false) };
    let (after, mut captures) = (start.after(*first), Vec::new());
    let mut position = after;
    for (ply, &mv) in rest.iter().enumerate() {
        if ply % 2 == 0
            && position.victim(mv).is_some_and(|victim| victim.role().pawns() == role.pawns())
        {
            captures.push((ply, mv));
        }
        position = position.after(mv);
    }
    let [(ply, capture)] = captures[..] else { return (None, false) };
    let square = capture.capture_square();
    if rest[..ply].iter().any(|mv| mv.to() == square) {
        return (None, false);
    }
    let is_fork = ply == 2
        && capture.from() == rest[0].to()
        && is_fork(&after.after(rest[0]), rest[0].to(), square);
    (Some(square), is_fork)
}

/// Whether the piece on `from` attacks `victim` and another man that cannot be left to it either.
fn is_fork(position: &Position, from: Square, victim: Square) -> bool {
    let Some(piece) = position.piece_at(from) else { return false };
    let (defenders, occupied) = (position.side(!piece.color()), position.occupied());
    let is_at_stake = |square: Square| {
        let role = position.piece_at(square).map_or(Role::Pawn, |man| man.role());
        let is_loose = (position.attackers(square, occupied) & defenders).is_empty();
        role == Role::King
            || role != Role::Pawn && (is_loose || role.pawns() > piece.role().pawns())
    };
    let targets = attacks::of(piece, from, occupied) & defenders;
    targets.contains(victim) && (targets ^ victim).into_iter().any(is_at_stake)
}
