//! Why a move was an error, in words. A reason is given only if the line shown proves it.
//!
//! The refutation and the better line are each searched for an event that the other lacks: first
//! the end of the game, then `material` with its `tactics`, then lasting `changes` and `ideas`.

mod case;
mod changes;
mod ideas;
mod material;
mod motif;
mod reason;
mod tactics;
mod variation;

use self::case::{Case, Found};
pub use self::motif::Motif;
pub use self::reason::{Event, Reason};
use self::variation::Variation;
#[cfg(test)]
pub use self::{
    changes::Change,
    ideas::{Idea, Lapse},
    reason::Win,
};
use super::chances::ScoredLine;
use crate::chess::Game;
use crate::search::Score;

/// A line that proves nothing is shown this far.
const USUAL_PLIES: usize = 6;

/// Finds the reason, and cuts both lines to what is worth showing, which includes its proof.
pub fn explain(game: &Game, best: &mut ScoredLine, played: &mut ScoredLine) -> Option<Reason> {
    let (start, mover) = (game.position(), game.position().side_to_move());
    let [better, worse] = [&*best, &*played]
        .map(|it| Variation::new(start, &it.moves[..game.playable_part(&it.moves).0]));
    let scores = [&*best, &*played].map(|it| it.capped_centipawns());
    let (score, is_missed) = (played.score, false);
    let allowed = Case { game, line: &worse, other: &better, score, scores, is_missed };
    let missed =
        Case { line: &better, other: &worse, score: best.score, is_missed: true, ..allowed };
    let found = first_event(allowed, missed);
    for (line, is_better) in [(best, true), (played, false)] {
        let proof = found.as_ref().filter(|(_, _, is_missed)| *is_missed == is_better);
        let variation = if is_better { &better } else { &worse };
        let plies = match proof {
            Some((Event::Win(_) | Event::Recapture(_), plies, _)) => *plies,
            Some((Event::Change(_), ..)) => {
                plies_to_rest(variation, USUAL_PLIES).min(changes::HORIZON)
            }
            Some((_, plies, _)) => plies_to_rest(variation, *plies.max(&USUAL_PLIES)),
            None => plies_to_rest(variation, USUAL_PLIES),
        };
        line.moves.truncate(plies);
    }
    found.map(|(event, _, is_missed)| Reason { event, is_missed, mover })
}

/// The weightiest event of either line, its plies, and whether it was missed.
fn first_event<'a>(allowed: Case<'a>, missed: Case<'a>) -> Option<(Event, usize, bool)> {
    let by_gain = if allowed.ledger().lasting_gain() >= missed.ledger().lasting_gain() {
        [allowed, missed]
    } else {
        [missed, allowed]
    };
    let find = |cases: &[Case<'a>], rule: fn(Case<'a>) -> Found| {
        cases
            .iter()
            .find_map(|&case| rule(case).map(|(event, plies)| (event, plies, case.is_missed)))
    };
    // A stalemate is a plainer story than any missed mate but the shortest.
    let draws: &[Case] = if missed.score == Score::Mate(1) { &[] } else { &[allowed] };
    let both = [allowed, missed];
    find(&[allowed], Case::mate)
        .or_else(|| find(draws, Case::draw))
        .or_else(|| find(&[missed], Case::mate))
        .or_else(|| find(&[missed], Case::draw))
        .or_else(|| find(&by_gain, Case::material))
        .or_else(|| find(&both, Case::promotion))
        .or_else(|| find(&both, Case::attack))
        .or_else(|| find(&both, |case| case.change(false)))
        .or_else(|| find(&[allowed], |case| case.change(true)))
        .or_else(|| find(&[allowed], Case::lapse))
        .or_else(|| find(&[missed], |case| case.change(true)))
        .or_else(|| find(&both, Case::initiative))
        .or_else(|| find(&both, Case::trade))
}

/// A line is not cut in the middle of an exchange.
fn plies_to_rest(line: &Variation, least: usize) -> usize {
    let is_rest =
        |&ply: &usize| !line.at(ply).is_noisy(line.moves[ply]) && !line.at(ply).is_check();
    (least..line.len()).find(is_rest).unwrap_or(line.len())
}

#[cfg(test)]
mod tests;
