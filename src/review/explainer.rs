//! Finding the reasons for a game's errors, with the searches that it takes to be sure of them.

use super::chances::ScoredLine;
use super::engines::{Ask, Effort, Query};
use super::judgement::Judgement;
use super::reasons::{Lines, Proof};
use super::trial::after;
use crate::chess::{Game, Move};
use crate::player::EngineFault;

/// A line with fewer plies has been cut short, and could hide how an exchange ends.
const SHORTEST_LINE: usize = 7;
/// So many plies of a line were searched deeply enough to be trusted.
const SURE_PLIES: usize = 3;
/// A line whose end is this many points from its score holds a further error, and proves nothing.
const STRAY_LINE: f64 = 8.0;
/// A move is the key to an error if the next best would lose this part of the error's effect.
const KEY_SHARE: f64 = 0.5;

pub struct Error<'a> {
    /// Up to the error.
    game: Game,
    judgement: &'a mut Judgement,
    proof: Option<Proof>,
}

impl<'a> Error<'a> {
    pub fn new(game: Game, judgement: &'a mut Judgement) -> Self {
        Self { game, judgement, proof: None }
    }

    fn lines(&self) -> Lines<'_> {
        Lines::new(&self.game, &self.judgement.best, &self.judgement.played)
    }

    /// The moves of the proof and the line that they begin, if they need a check.
    fn unsure_proof(&self) -> Option<(&[Move], &ScoredLine)> {
        let ((reason, plies), Judgement { best, played, .. }) =
            (self.proof.as_ref()?, &*self.judgement);
        let line = if reason.is_missed { best } else { played };
        let moves = line.moves.get(..*plies).filter(|moves| moves.len() > SURE_PLIES)?;
        game_after(&self.game, moves).outcome().is_none().then_some((moves, line))
    }
}

/// Gives each error its reason, and cuts its lines to what is worth showing.
pub fn explain(errors: &mut [Error], has_multi_pv: bool, ask: Ask) -> Result<(), EngineFault> {
    lengthen_short_lines(errors, ask)?;
    errors.iter_mut().for_each(|error| error.proof = error.lines().event());
    drop_stray_proofs(errors, ask)?;
    let mut open = Vec::from_iter(errors.iter_mut().filter(|error| error.proof.is_none()));
    let keys = if has_multi_pv { find_keys(&open, ask)? } else { vec![[false; 2]; open.len()] };
    for (error, is_key) in open.iter_mut().zip(keys) {
        error.proof = error.lines().lesser_reason(is_key);
    }
    for error in errors {
        let [better, worse] = error.lines().shown_plies(error.proof.as_ref());
        error.judgement.best.moves.truncate(better);
        error.judgement.played.moves.truncate(worse);
        error.judgement.reason = error.proof.take().map(|(reason, _)| reason);
    }
    Ok(())
}

fn game_after(game: &Game, moves: &[Move]) -> Game {
    moves.iter().fold(game.clone(), |game, &mv| after(&game, mv))
}

fn lengthen_short_lines(errors: &mut [Error], ask: Ask) -> Result<(), EngineFault> {
    let (mut lines, mut queries) = (Vec::new(), Vec::new());
    for Error { game, judgement, .. } in errors {
        for line in [&mut judgement.best, &mut judgement.played] {
            let end = game_after(game, &line.moves);
            if line.moves.len() < SHORTEST_LINE && end.outcome().is_none() {
                queries.push(Query::new(end, Effort::Usual));
                lines.push(line);
            }
        }
    }
    lines
        .into_iter()
        .zip(ask(&queries)?)
        .for_each(|(line, more)| line.moves.extend(&more[0].moves));
    Ok(())
}

/// The late moves of a line come from shallow searches, so a proof's end gets a search of its own.
fn drop_stray_proofs(errors: &mut [Error], ask: Ask) -> Result<(), EngineFault> {
    let query = |error: &Error| {
        Some(Query::new(game_after(&error.game, error.unsure_proof()?.0), Effort::Usual))
    };
    let mut ends = ask(&Vec::from_iter(errors.iter().filter_map(query)))?.into_iter();
    for error in errors {
        let strays = error.unsure_proof().and_then(|(moves, line)| {
            let end =
                moves.iter().rfold(ends.next()?.swap_remove(0), |end, &mv| end.preceded_by(mv));
            Some(line.lead_over(&end).abs() >= STRAY_LINE)
        });
        error.proof.take_if(|_| strays == Some(true));
    }
    Ok(())
}

/// For each error, whether it hinges on the reply, and whether on the better move.
fn find_keys(errors: &[&mut Error], ask: Ask) -> Result<Vec<[bool; 2]>, EngineFault> {
    let queries = errors.iter().flat_map(|Error { game, judgement, .. }| {
        [after(game, judgement.played.moves[0]), game.clone()].map(|game| Query {
            game,
            effort: Effort::Usual,
            lines: 2,
        })
    });
    let answers = ask(&Vec::from_iter(queries))?;
    let keys = errors.iter().zip(answers.chunks(2)).map(|(Error { judgement, .. }, answers)| {
        let moves = [judgement.played.moves.get(1), judgement.best.moves.first()];
        [0, 1].map(|index| match &answers[index][..] {
            [first, second, ..] => {
                first.moves.first() == moves[index]
                    && first.lead_over(second) >= KEY_SHARE * judgement.loss()
            }
            _ => false,
        })
    });
    Ok(keys.collect())
}
