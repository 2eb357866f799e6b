//! The review's verdicts on single moves, for a person who is waiting for them.

use super::chances::ScoredLine;
use super::engines::{Answers, Effort, Engines, Query};
use super::trial::{self, Trial};
use crate::chess::{Game, Move};
use crate::player::{EngineFault, PlayerSpec};
use crate::search::Limits;
use crate::support::StopHandle;

pub struct Judge(Engines);

impl Judge {
    pub fn start(spec: &PlayerSpec, limits: &Limits) -> Result<Self, EngineFault> {
        Engines::start(spec, limits, 1, &StopHandle::new()).map(Self)
    }

    /// As deep as a review looks before it marks a move.
    pub fn best_line(&self, game: &Game) -> Result<ScoredLine, EngineFault> {
        Ok(self.ask(&[Query::new(game.clone(), Effort::Deep)])?.swap_remove(0).swap_remove(0))
    }

    pub fn line_of(&self, game: &Game, mv: Move) -> Result<ScoredLine, EngineFault> {
        Ok(trial::line_of(game, mv, &self.best_line(&trial::after(game, mv))?))
    }

    /// Whether a move is good enough beside the best line, and its own line.
    pub fn try_move(
        &self,
        game: &Game,
        best: &ScoredLine,
        mv: Move,
    ) -> Result<(bool, ScoredLine), EngineFault> {
        let mut trials = [Trial::new(game.clone(), best.clone(), Effort::Deep, &[mv])];
        Trial::hold_all(&mut trials, 1, &|queries| self.ask(queries))?;
        let line = trials[0].lines().next().expect("a trial searches each of its moves");
        Ok((!trials[0].good_lines().is_empty(), line.clone()))
    }

    fn ask(&self, queries: &[Query]) -> Answers {
        self.0.answer(queries, || {})
    }
}
