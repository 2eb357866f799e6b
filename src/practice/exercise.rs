//! Solving one puzzle: the verdict on each move, and the opponent's replies.

use super::puzzle::Puzzle;
use crate::chess::{Game, Move};
use crate::player::EngineFault;
use crate::review::{Judge, ScoredLine, plies_to_point};

/// A move that the puzzle does not list must have these chances. Short of a win, the search may
/// simply have missed the point of the puzzle's own answer.
const WINNING_CHANCES: f64 = 75.0;
/// Of the puzzle's answers, so many are searched to find their worth.
const SEARCHED_ANSWERS: usize = 2;

pub enum Verdict {
    /// With the opponent's reply, if the puzzle goes on.
    Right(Option<Move>),
    /// With the line that it leads to.
    Wrong(ScoredLine),
    /// The search finds no fault with it, but the puzzle is trusted.
    NotTheAnswer,
}

pub struct Exercise {
    puzzle: Puzzle,
    /// From the puzzle's position, with the right moves so far and their replies.
    game: Game,
    /// The best line, once the puzzle's own position has been left.
    sequel: Option<ScoredLine>,
}

impl Exercise {
    pub fn new(puzzle: Puzzle) -> Self {
        Self { game: Game::from_position(puzzle.epd.position), puzzle, sequel: None }
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The moves that are known to be right now. There is at least one.
    pub fn answers(&self) -> &[Move] {
        self.sequel.as_ref().map_or(&self.puzzle.best_moves, |line| &line.moves[..1])
    }

    /// A right move is played, and so is any reply.
    pub fn attempt(&mut self, mv: Move, judge: &Judge) -> Result<Verdict, EngineFault> {
        let line = if self.answers().contains(&mv) {
            self.sequel.clone().map_or_else(|| judge.line_of(&self.game, mv), Ok)?
        } else {
            let is_first = self.sequel.is_none();
            let is_avoided = is_first && self.puzzle.avoided_moves.contains(&mv);
            match judge.try_move(&self.game, &self.best_line(judge)?, mv)? {
                (false, line) => return Ok(Verdict::Wrong(line)),
                (_, line) if is_avoided || is_first && line.chances() < WINNING_CHANCES => {
                    return Ok(Verdict::NotTheAnswer);
                }
                (_, line) => line,
            }
        };
        let whole = [self.game.moves(), &line.moves].concat();
        let plies = plies_to_point(self.game.start(), &whole, line.score);
        let goes_on = line.moves.len() > 2 && plies > self.game.moves().len() + 2;
        let reply = goes_on.then(|| line.moves[1]);
        [mv].into_iter().chain(reply).for_each(|mv| self.game.push(mv));
        if goes_on {
            self.sequel = Some(judge.best_line(&self.game)?);
        }
        Ok(Verdict::Right(reply))
    }

    fn best_line(&self, judge: &Judge) -> Result<ScoredLine, EngineFault> {
        if let Some(line) = &self.sequel {
            return Ok(line.clone());
        }
        let mut best = judge.line_of(&self.game, self.answers()[0])?;
        for &mv in self.answers().iter().take(SEARCHED_ANSWERS).skip(1) {
            best = std::cmp::max_by(best, judge.line_of(&self.game, mv)?, |a, b| {
                a.chances().total_cmp(&b.chances())
            });
        }
        Ok(best)
    }
}
