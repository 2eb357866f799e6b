//! Positions for a person to solve, and whether a move solves one.

use std::path::Path;

use super::AnalysisError;
use super::suite::{Expectation, Problem};
use crate::chess::{Game, Move, Position};
use crate::engine::Engine;
use crate::formats::Encoding;
use crate::search::{Limits, Report, Score};
use crate::support::StopHandle;

const MOST_PUZZLES: usize = 100_000;
/// For each of the two moves that are compared.
const JUDGING_NODES: u64 = 300_000;
/// A move is as good if it loses no more centipawns than this, or than a fifth of the score.
const TOLERANCE: i32 = 30;

pub struct Puzzle {
    pub position: Position,
    /// Never empty.
    pub best_moves: Vec<Move>,
    avoided_moves: Vec<Move>,
    /// Its `id` and `c0`, which may give the answer away.
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Judgement {
    /// One of the file's moves.
    Best,
    AsGood,
    /// With the engine's line, which begins with that move.
    Worse(Report),
}

/// The positions that have `bm` moves, and how many have none.
pub fn read_puzzles(
    path: &Path,
    encoding: Option<Encoding>,
) -> Result<(Vec<Puzzle>, usize), AnalysisError> {
    let refusal = |cause: &str| Err(AnalysisError::Input(format!("{}: {cause}", path.display())));
    let (mut puzzles, mut skipped) = (Vec::new(), 0);
    for problem in Problem::all(path, encoding)? {
        match Puzzle::of(problem?) {
            Some(_) if puzzles.len() == MOST_PUZZLES => {
                return refusal(&format!("there are more than {MOST_PUZZLES} puzzles"));
            }
            Some(puzzle) => puzzles.push(puzzle),
            None => skipped += 1,
        }
    }
    if puzzles.is_empty() { refusal("no position has a bm move") } else { Ok((puzzles, skipped)) }
}

impl Puzzle {
    /// `None` without a best move.
    fn of(problem: Problem) -> Option<Self> {
        let notes = ["id", "c0"].into_iter().filter_map(|it| problem.operands(it)).collect();
        let Expectation { best_moves, avoided_moves, .. } = problem.expected?;
        let position = problem.epd.position;
        (!best_moves.is_empty()).then_some(Self { position, best_moves, avoided_moves, notes })
    }

    pub fn judge(&self, mv: Move, engine: &mut Engine) -> Judgement {
        if self.best_moves.contains(&mv) {
            return Judgement::Best;
        }
        let game = Game::from_position(self.position);
        let mut search = |moves: &[Move]| {
            let limits = Limits { moves: moves.to_vec(), ..Limits::new().nodes(JUDGING_NODES) };
            engine.new_game();
            engine.best_lines(&game, &limits, &StopHandle::new()).swap_remove(0)
        };
        let tried = search(&[mv]);
        if !self.avoided_moves.contains(&mv)
            && is_as_good(tried.score, search(&self.best_moves).score)
        {
            Judgement::AsGood
        } else {
            Judgement::Worse(tried)
        }
    }
}

fn is_as_good(tried: Score, best: Score) -> bool {
    match (tried, best) {
        (Score::Centipawns(tried), Score::Centipawns(best)) => {
            best - tried <= TOLERANCE.max(best.abs() / 5)
        }
        // A win must be as quick, and a loss as slow.
        (Score::Mate(tried), Score::Mate(best)) if (tried > 0) == (best > 0) => tried <= best,
        (Score::Mate(tried), _) => tried > 0,
        (_, Score::Mate(best)) => best <= 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Score::{Centipawns, Mate};

    #[test]
    fn a_move_is_as_good_if_it_keeps_the_score_or_mates_as_soon() {
        for (tried, best, expected) in [
            (Centipawns(-10), Centipawns(15), true),
            (Centipawns(60), Centipawns(150), false),
            (Centipawns(700), Centipawns(800), true),
            (Mate(9), Centipawns(800), true),
            (Centipawns(2000), Mate(3), false),
            (Mate(3), Mate(3), true),
            (Mate(4), Mate(3), false),
            (Mate(-2), Mate(3), false),
            (Mate(-2), Mate(-6), false),
            (Centipawns(-900), Mate(-6), true),
        ] {
            assert_eq!(is_as_good(tried, best), expected, "{tried} for {best}");
        }
    }
}
