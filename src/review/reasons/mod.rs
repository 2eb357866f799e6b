//! Why a move was an error, in words. A reason is given only if the line shown proves it.
//!
//! The refutation and the better line are each searched for an event that the other lacks: first
//! the end of the game, then `material` with its `tactics`, then `ideas` and lasting `changes`.

mod case;
mod changes;
mod ideas;
mod material;
mod motif;
mod reason;
mod tactics;
mod variation;

use self::case::{Case, Found};
use self::material::Ledger;
pub use self::motif::Motif;
pub use self::reason::{Event, Reason};
use self::variation::Variation;
#[cfg(test)]
pub use self::{
    changes::Change,
    ideas::{Choice, Idea},
    reason::Win,
};
use super::chances::ScoredLine;
use crate::chess::{Game, Move, Position};
use crate::search::Score;

/// A line that proves nothing is shown this far.
const USUAL_PLIES: usize = 6;
/// In plies: a person is not asked to play out a longer one.
const LONGEST_MATE: usize = 9;

/// A reason, and how many plies of its line prove it.
pub type Proof = (Reason, usize);

/// An error, with its better line and its played one.
pub struct Lines<'a> {
    game: &'a Game,
    variations: [Variation; 2],
    scores: [Score; 2],
    centipawns: [i32; 2],
}

impl<'a> Lines<'a> {
    pub fn new(game: &'a Game, best: &ScoredLine, played: &ScoredLine) -> Self {
        let lines = [best, played];
        let variation = |it: &ScoredLine| {
            Variation::new(game.position(), &it.moves[..game.playable_part(&it.moves).0])
        };
        let centipawns = lines.map(ScoredLine::capped_centipawns);
        Self {
            game,
            variations: lines.map(variation),
            scores: lines.map(|it| it.score),
            centipawns,
        }
    }

    /// The weightiest event that one line proves and the other lacks.
    pub fn event(&self) -> Option<Proof> {
        let both @ [allowed, missed] = self.cases();
        let [lost, missed_gain] = both.map(|case| case.ledger().lasting_gain());
        let by_gain = if lost >= missed_gain { both } else { [missed, allowed] };
        // Beside a much greater gain, even one without proof, the lesser is not the story.
        let by_gain = &by_gain[..if (lost - missed_gain).abs() > 2 { 1 } else { 2 }];
        // A stalemate is a plainer story than any missed mate but the shortest.
        let draws: &[Case] = if missed.score == Score::Mate(1) { &[] } else { &[allowed] };
        find(&[allowed], Case::mate)
            .or_else(|| find(draws, Case::perpetual_check))
            .or_else(|| find(draws, Case::draw))
            .or_else(|| find(&[missed], Case::mate))
            .or_else(|| find(&[missed], Case::perpetual_check))
            .or_else(|| find(&[missed], Case::draw))
            .or_else(|| find(by_gain, Case::material))
            .or_else(|| find(&both, Case::promotion))
    }

    /// For want of an event. `is_key` says of the reply, and of the better move, whether no other
    /// move would have had its effect.
    pub fn lesser_reason(&self, is_key: [bool; 2]) -> Option<Proof> {
        let both @ [allowed, _] = self.cases();
        let keys = Vec::from_iter(both.into_iter().zip(is_key).filter(|it| it.1).map(|it| it.0));
        find(&keys, Case::idea)
            .or_else(|| find(&[allowed], Case::change))
            .or_else(|| find(&[allowed], Case::choice))
            .or_else(|| find(if keys.is_empty() { &both } else { &[] }, Case::forcing_idea))
    }

    /// How much of the better line and of the played one is worth showing, with the proof.
    pub fn shown_plies(&self, proof: Option<&Proof>) -> [usize; 2] {
        [true, false].map(|is_better| {
            let line = &self.variations[usize::from(!is_better)];
            let proof = proof.filter(|(reason, _)| reason.is_missed == is_better);
            match proof.map(|(reason, plies)| (&reason.event, *plies)) {
                Some((Event::Win(_) | Event::Recapture(_), plies)) => plies,
                Some((Event::Change(_), _)) => {
                    plies_to_rest(line, USUAL_PLIES).min(changes::HORIZON)
                }
                Some((_, plies)) => plies_to_rest(line, plies.max(USUAL_PLIES)),
                None => plies_to_rest(line, USUAL_PLIES),
            }
        })
    }

    /// What the error allows, and what it misses.
    fn cases(&self) -> [Case<'_>; 2] {
        [false, true].map(|is_missed| {
            let own = usize::from(!is_missed);
            let (line, other) = (&self.variations[own], &self.variations[1 - own]);
            Case {
                game: self.game,
                line,
                other,
                score: self.scores[own],
                scores: self.centipawns,
                is_missed,
            }
        })
    }
}

fn find<'a>(cases: &[Case<'a>], rule: fn(Case<'a>) -> Found) -> Option<Proof> {
    cases.iter().find_map(|&case| {
        let ((event, plies), mover) = (rule(case)?, case.game.position().side_to_move());
        Some((Reason { event, is_missed: case.is_missed, mover }, plies))
    })
}

/// How many plies of a good line it takes to show why its first move is good: up to a short mate,
/// or until material is won. With no such point, the first move is all.
pub fn plies_to_point(start: &Position, moves: &[Move], score: Score) -> usize {
    let line = Variation::new(start, moves);
    if matches!(score, Score::Mate(1..)) && moves.len() <= LONGEST_MATE {
        return moves.len();
    }
    let ledger = Ledger { line: &line, winner: start.side_to_move(), from: 0 };
    // A pawn that falls late in a line is seldom its point.
    ledger.proof().filter(|&plies| plies <= 4 || ledger.gain(plies) > 1).unwrap_or(1)
}

/// A line is not cut in the middle of an exchange.
fn plies_to_rest(line: &Variation, least: usize) -> usize {
    let is_rest =
        |&ply: &usize| !line.at(ply).is_noisy(line.moves[ply]) && !line.at(ply).is_check();
    (least..line.len()).find(is_rest).unwrap_or(line.len())
}

#[cfg(test)]
mod tests;
