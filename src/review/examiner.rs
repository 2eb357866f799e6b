//! Judging one move with an engine.

use super::chances::{self, Mark};
use super::reasons::{self, Reason};
use crate::chess::{Game, Move, Position};
use crate::player::{EngineFault, Player};
use crate::search::{Limits, Score};
use crate::support::StopHandle;

/// A first look that finds this much loss is repeated more deeply.
const SUSPICIOUS_LOSS: f64 = 3.5;
/// A loss that could still turn out a mistake, or no blunder, gets a third look.
const CLOSE_CALL: std::ops::Range<f64> = 6.5..25.0;
/// How many times the time or nodes the second and the third look get.
const DEEPER: u32 = 6;
const DEEPEST: u32 = 24;
/// Missing or allowing a mate this short is an error, however clear the game is anyway.
const SHORT_MATE: i32 = 3;
/// Outside these chances the game is decided, and no move is the only one.
const UNDECIDED: std::ops::Range<f64> = 25.0..99.0;

/// A score for the side that makes the first move, and the line that it rests on.
#[derive(Clone, Debug)]
pub struct Opinion {
    pub score: Score,
    pub line: Vec<Move>,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    /// Before the move.
    pub position: Position,
    pub best: Opinion,
    pub played: Opinion,
    pub mark: Option<Mark>,
    pub reason: Option<Reason>,
    /// The best move was missed, and no other came near it.
    pub is_puzzle: bool,
}

impl Judgement {
    /// In points of winning chances.
    pub fn loss(&self) -> f64 {
        loss(&self.best, &self.played)
    }

    pub fn is_error(&self) -> bool {
        self.mark >= Some(Mark::Inaccuracy)
    }

    /// The score of the position after the move, for White. `None` once there is mate on the board.
    pub fn score_after(&self) -> Option<Score> {
        let score = match self.played.score {
            Score::Mate(1) => return None,
            Score::Mate(moves @ 2..) => Score::Mate(moves - 1),
            score => score,
        };
        Some(score.for_white(self.position.side_to_move()))
    }

    /// The mark in a sentence or two. Scores are for White, as everywhere in a review.
    pub fn note(&self) -> Option<String> {
        let (mark, mover) = (self.mark?.name(), self.position.side_to_move());
        if !self.is_error() {
            return Some(format!("{mark}."));
        }
        let change = || {
            let after = self.score_after().map(|score| score.to_string()).unwrap_or_default();
            format!("the score goes from {} to {after}", self.best.score.for_white(mover))
        };
        let why = self.reason.as_ref().map_or_else(change, Reason::to_string);
        Some(format!(
            "{mark}: {why}. {} was best.",
            self.position.legal_san(*self.best.line.first()?)
        ))
    }
}

pub struct Examiner {
    pub engine: Player,
    pub limits: Limits,
    pub stop: StopHandle,
}

impl Examiner {
    /// Starts from an empty hash table, so that the result does not depend on earlier work.
    pub fn judge(&mut self, game: &Game, mv: Move) -> Result<Judgement, EngineFault> {
        self.engine.new_game()?;
        let (usual, deeper) = (self.limits.clone(), deepened(&self.limits, DEEPER));
        let (mut best, mut played) = self.compare(game, mv, &usual)?;
        if loss(&best, &played) >= SUSPICIOUS_LOSS || concerns_short_mate(&best, &played) {
            (best, played) = self.compare(game, mv, &deeper)?;
        }
        if CLOSE_CALL.contains(&loss(&best, &played)) {
            // The better move must stand the same test as the played one.
            let deepest = deepened(&self.limits, DEEPEST);
            best = self.opinion_of(game, best.line[0], &deepest)?;
            played = self.opinion_of(game, mv, &deepest)?;
        }
        let for_mate = concerns_short_mate(&best, &played).then_some(Mark::Inaccuracy);
        let mut mark = Mark::for_loss(loss(&best, &played)).or(for_mate);
        let reason = mark.and_then(|_| reasons::explain(game, &mut best, &mut played));

        let is_puzzle = mark >= Some(Mark::Mistake)
            && self.lead_of(game, best.line[0], &deeper)? >= Mark::Mistake.threshold();
        if best.line[0] == mv
            && UNDECIDED.contains(&chances::of(best.score))
            && !is_obvious(game, mv)
        {
            let mut stands_alone =
                |limits| self.lead_of(game, mv, limits).map(|it| it >= Mark::OnlyMove.threshold());
            mark = (stands_alone(&usual)? && stands_alone(&deeper)?).then_some(Mark::OnlyMove);
        }
        Ok(Judgement { position: *game.position(), best, played, mark, reason, is_puzzle })
    }

    /// The best move's opinion, and the played one's.
    fn compare(
        &mut self,
        game: &Game,
        mv: Move,
        limits: &Limits,
    ) -> Result<(Opinion, Opinion), EngineFault> {
        let best = self.opinions(game, limits)?.swap_remove(0);
        let played =
            if best.line[0] == mv { best.clone() } else { self.opinion_of(game, mv, limits)? };
        Ok((best, played))
    }

    /// Searches the position after the move, which every engine can do.
    fn opinion_of(
        &mut self,
        game: &Game,
        mv: Move,
        limits: &Limits,
    ) -> Result<Opinion, EngineFault> {
        let mut after = game.clone();
        after.push(mv);
        if after.outcome().is_some_and(|outcome| outcome.winner().is_none()) {
            return Ok(Opinion { score: Score::Centipawns(0), line: vec![mv] });
        }
        let reply = self.opinions(&after, limits)?.swap_remove(0);
        let score = match reply.score {
            Score::Centipawns(centipawns) => Score::Centipawns(-centipawns),
            Score::Mate(moves) => Score::Mate(i32::from(moves <= 0) - moves),
        };
        Ok(Opinion { score, line: [&[mv], reply.line.as_slice()].concat() })
    }

    /// How much better a move is than the next, if it is the best and the engine can tell.
    fn lead_of(&mut self, game: &Game, mv: Move, limits: &Limits) -> Result<f64, EngineFault> {
        if !self.engine.has_option("MultiPV") {
            return Ok(0.0);
        }
        self.engine.set_option("MultiPV", "2")?;
        let opinions = self.opinions(game, limits)?;
        self.engine.set_option("MultiPV", "1")?;
        Ok(match &opinions[..] {
            [first, second, ..] if first.line.first() == Some(&mv) => loss(first, second),
            _ => 0.0,
        })
    }

    /// At least one, whose line is not empty unless the game is over.
    fn opinions(&mut self, game: &Game, limits: &Limits) -> Result<Vec<Opinion>, EngineFault> {
        let lines = self.engine.finished_lines(game, limits, &self.stop)?;
        Ok(lines
            .into_iter()
            .map(|report| Opinion { score: report.score, line: report.line })
            .collect())
    }
}

fn loss(best: &Opinion, played: &Opinion) -> f64 {
    (chances::of(best.score) - chances::of(played.score)).max(0.0)
}

fn concerns_short_mate(best: &Opinion, played: &Opinion) -> bool {
    match (best.score, played.score) {
        (Score::Mate(moves), Score::Centipawns(_)) => (1..=SHORT_MATE).contains(&moves),
        (Score::Centipawns(_), Score::Mate(moves)) => (-SHORT_MATE..0).contains(&moves),
        _ => false,
    }
}

/// Nobody deserves praise for taking back, or for taking what was left hanging.
fn is_obvious(game: &Game, mv: Move) -> bool {
    let position = game.position();
    let takes_last_mover = game.moves().last().is_some_and(|last| last.to() == mv.to());
    let takes_up = position
        .victim(mv)
        .is_some_and(|victim| victim.role().pawns() > position.mover(mv).role().pawns());
    let is_free = position.victim(mv).is_some() && !position.threats().contains(mv.to());
    takes_last_mover || takes_up || is_free || position.count_legal_moves() <= 2
}

fn deepened(limits: &Limits, factor: u32) -> Limits {
    Limits {
        depth: limits.depth.map(|depth| depth + 2 * factor.ilog2()),
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(factor.into())),
        move_time: limits.move_time.map(|time| time.saturating_mul(factor)),
        ..Limits::new()
    }
}
