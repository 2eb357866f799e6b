//! Whether a move is good enough: exactly if a review of a game with that move would not mark it.
//! The page, the puzzles and practice all ask here.

use super::chances::{Mark, ScoredLine};
use super::engines::{Ask, Effort, Query};
use crate::chess::{Game, Move};
use crate::player::EngineFault;

/// A search that finds this much loss is repeated more deeply.
const SUSPICIOUS_LOSS: f64 = 3.0;
/// After a quick search and a usual one: a loss that no deeper search is likely to excuse.
const CLEAR_LOSS: [f64; 2] = [13.0, 9.0];

/// Whether a usual search leaves room for an error.
pub fn is_suspect(best: &ScoredLine, played: &ScoredLine) -> bool {
    best.moves[0] != played.moves[0]
        && (best.lead_over(played) >= SUSPICIOUS_LOSS || Mark::of_error(best, played).is_some())
}

pub fn after(game: &Game, mv: Move) -> Game {
    let mut game = game.clone();
    game.push(mv);
    game
}

/// A move's own line, from the best line of the position that it leads to.
pub fn line_of(game: &Game, mv: Move, reply: &ScoredLine) -> ScoredLine {
    let is_draw = after(game, mv).outcome().is_some_and(|it| it.winner().is_none());
    if is_draw { ScoredLine::drawn_by(mv) } else { reply.preceded_by(mv) }
}

/// Moves of one position, on trial against its best line.
pub struct Trial {
    game: Game,
    best: ScoredLine,
    /// No move passes on less: the effort that it took to see the game's own move as an error.
    least_effort: Effort,
    /// Each with its deepest search.
    moves: Vec<(Move, Option<(Effort, ScoredLine)>)>,
}

impl Trial {
    pub fn new(game: Game, best: ScoredLine, least_effort: Effort, moves: &[Move]) -> Self {
        Self { game, best, least_effort, moves: moves.iter().map(|&mv| (mv, None)).collect() }
    }

    /// Searches until every move has its verdict, or more than `most` of a trial's are good.
    pub fn hold_all(trials: &mut [Self], most: usize, ask: Ask) -> Result<(), EngineFault> {
        loop {
            let (mut places, mut queries) = (Vec::new(), Vec::new());
            for (number, trial) in trials.iter().enumerate() {
                for (index, effort) in trial.next_searches(most) {
                    places.push((number, index));
                    queries.push(Query::new(after(&trial.game, trial.moves[index].0), effort));
                }
            }
            if queries.is_empty() {
                return Ok(());
            }
            for (((number, index), query), lines) in
                places.into_iter().zip(&queries).zip(ask(&queries)?)
            {
                let Self { game, moves, .. } = &mut trials[number];
                moves[index].1 = Some((query.effort, line_of(game, moves[index].0, &lines[0])));
            }
        }
    }

    /// The lines of the moves that have passed, from the best down.
    pub fn good_lines(&self) -> Vec<&ScoredLine> {
        let settled = self.searches().filter(|it| self.effort_needed(it).is_none());
        let lines = settled.map(|(_, line)| line);
        let mut good = Vec::from_iter(lines.filter(|it| Mark::of_error(&self.best, it).is_none()));
        good.sort_by(|a, b| b.chances().total_cmp(&a.chances()));
        good
    }

    pub fn lines(&self) -> impl Iterator<Item = &ScoredLine> {
        self.searches().map(|(_, line)| line)
    }

    fn searches(&self) -> impl Iterator<Item = &(Effort, ScoredLine)> {
        self.moves.iter().filter_map(|(_, search)| search.as_ref())
    }

    /// After a glance at all moves, the likeliest go first, since they may make the rest needless.
    fn next_searches(&self, most: usize) -> Vec<(usize, Effort)> {
        if self.searches().next().is_none() {
            return (0..self.moves.len()).map(|index| (index, Effort::Quick)).collect();
        }
        let open = self.searches().enumerate().filter_map(|(index, search)| {
            Some((self.best.lead_over(&search.1), index, self.effort_needed(search)?))
        });
        let mut open = Vec::from_iter(open);
        open.sort_by(|a, b| a.0.total_cmp(&b.0));
        let wanted = most.saturating_add(1).saturating_sub(self.good_lines().len());
        open.into_iter().take(wanted).map(|(_, index, effort)| (index, effort)).collect()
    }

    /// `None` once the verdict is sure.
    fn effort_needed(&self, (effort, line): &(Effort, ScoredLine)) -> Option<Effort> {
        let loss = self.best.lead_over(line);
        let needs_depth = is_suspect(&self.best, line) || self.least_effort > Effort::Usual;
        let is_clear = loss >= CLEAR_LOSS[1] || Mark::concerns_short_mate(&self.best, line);
        match effort {
            Effort::Quick => (loss < CLEAR_LOSS[0]).then_some(Effort::Usual),
            Effort::Usual => (needs_depth && !is_clear).then_some(Effort::Deep),
            Effort::Deep | Effort::Deepest => None,
        }
    }
}
