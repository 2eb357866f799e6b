//! Winning chances, and the marks for losing them.

use crate::chess::{Move, Position};
use crate::search::Score;
use crate::search::wdl::{self, WinModel};

/// A logistic curve with this slope per centipawn fits games between people, who convert an
/// advantage far less surely than an engine does. The centipawns are Stockfish's.
const SLOPE: f64 = 0.00368;
/// What a mate counts as. The curve is flat long before this.
const MATE_CENTIPAWNS: i32 = 20_000;
/// For the accuracy and the average loss, an advantage counts up to this.
const CENTIPAWN_CAP: i32 = 1000;
/// For the marks, every greater advantage is as good as this one.
const FAR_BEYOND_WINNING: i32 = 600;

/// Turns an engine's scores into the curve's: p pawns become `factor` x p^`exponent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    factor: f64,
    exponent: f64,
}

impl Scale {
    pub const STANDARD: Self = Self { factor: 1.0, exponent: 1.0 };

    pub fn of_engine(name: &str, position: &Position) -> Self {
        if name.starts_with("Spielmann") { Self::of_spielmann(position) } else { Self::STANDARD }
    }

    /// As scripts/review_scale.py fits it for the built-in network, whose pawns are dearer than
    /// Stockfish's once the pieces are gone.
    fn of_spielmann(position: &Position) -> Self {
        Self { factor: wdl::between([2.1, 0.95], WinModel::phase(position)), exponent: 0.85 }
    }

    fn apply(self, centipawns: i32) -> i32 {
        let pawns = f64::from(centipawns).abs() / 100.0;
        centipawns.signum() * (100.0 * self.factor * pawns.powf(self.exponent)).round() as i32
    }
}

/// A line of an engine, with its score for the side that makes the first move.
#[derive(Clone, Debug)]
pub struct ScoredLine {
    /// As the engine gave it.
    pub score: Score,
    /// The score on the scale of the curve.
    centipawns: i32,
    pub moves: Vec<Move>,
}

impl ScoredLine {
    pub fn new(score: Score, moves: Vec<Move>, scale: Scale) -> Self {
        let centipawns = match score {
            Score::Centipawns(own) => scale.apply(own),
            Score::Mate(1..) => MATE_CENTIPAWNS,
            Score::Mate(_) => -MATE_CENTIPAWNS,
        };
        Self { score, centipawns: centipawns.clamp(-MATE_CENTIPAWNS, MATE_CENTIPAWNS), moves }
    }

    /// A move that draws the game by rule.
    pub fn drawn_by(mv: Move) -> Self {
        Self { score: Score::Centipawns(0), centipawns: 0, moves: vec![mv] }
    }

    /// The same line, begun one ply earlier by the opponent.
    pub fn preceded_by(&self, mv: Move) -> Self {
        let score = match self.score {
            Score::Centipawns(centipawns) => Score::Centipawns(-centipawns),
            Score::Mate(moves) => Score::Mate(i32::from(moves <= 0) - moves),
        };
        Self { score, centipawns: -self.centipawns, moves: [&[mv], &self.moves[..]].concat() }
    }

    /// The expected score, from 0 to 100.
    pub fn chances(&self) -> f64 {
        chances(self.centipawns)
    }

    /// The points of winning chances by which `other` is worse. Negative if it is better.
    pub fn lead_over(&self, other: &Self) -> f64 {
        let [own, other] =
            [self, other].map(|it| it.centipawns.clamp(-FAR_BEYOND_WINNING, FAR_BEYOND_WINNING));
        chances(own) - chances(other)
    }

    pub fn capped_centipawns(&self) -> i32 {
        self.centipawns.clamp(-CENTIPAWN_CAP, CENTIPAWN_CAP)
    }
}

pub fn chances(centipawns: i32) -> f64 {
    100.0 / (1.0 + (-SLOPE * f64::from(centipawns)).exp())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// The best move, where any other would have been a blunder.
    OnlyMove,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ERRORS: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];
    /// Missing or allowing a mate this short is an error, however clear the game is anyway.
    const SHORT_MATE: i32 = 3;
    /// A move that still mates this soon has not missed the mate.
    const MATE_IN_SIGHT: i32 = 6;

    /// The points of winning chances that an error loses, or that an only move saves.
    pub fn threshold(self) -> f64 {
        match self {
            Self::Inaccuracy => 5.0,
            Self::Mistake => 10.0,
            Self::Blunder | Self::OnlyMove => 15.0,
        }
    }

    /// The error, if it is one, of playing one line in place of the best.
    pub fn of_error(best: &ScoredLine, played: &ScoredLine) -> Option<Self> {
        let by_loss = Self::ERRORS.into_iter().rfind(|it| best.lead_over(played) >= it.threshold());
        by_loss.or(Self::concerns_short_mate(best, played).then_some(Self::Inaccuracy))
    }

    /// Whether the played line allows a short mate, or gives one up for a much longer win.
    pub fn concerns_short_mate(best: &ScoredLine, played: &ScoredLine) -> bool {
        match (best.score, played.score) {
            (Score::Mate(1..=Self::SHORT_MATE), played) => {
                !matches!(played, Score::Mate(1..=Self::MATE_IN_SIGHT))
            }
            (Score::Centipawns(_), Score::Mate(moves)) => (-Self::SHORT_MATE..0).contains(&moves),
            _ => false,
        }
    }

    /// Its numeric annotation glyph (NAG) in PGN.
    pub fn glyph(self) -> u8 {
        [7, 6, 2, 4][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Only move", "Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(centipawns: i32, scale: Scale) -> ScoredLine {
        ScoredLine::new(Score::Centipawns(centipawns), Vec::new(), scale)
    }

    #[test]
    fn three_pawns_matter_in_a_level_game_and_less_or_not_at_all_in_a_won_one() {
        let scored = |centipawns| line(centipawns, Scale::STANDARD);
        let mark = |from, to| Mark::of_error(&scored(from), &scored(to));
        assert_eq!(
            [mark(0, -300), mark(700, 420), mark(1500, 600), mark(-430, -1400), mark(30, 0)],
            [Some(Mark::Blunder), Some(Mark::Inaccuracy), None, Some(Mark::Inaccuracy), None]
        );
    }

    #[test]
    fn only_our_own_scores_are_rescaled_and_they_are_shown_as_given() {
        let lines = [100, -400].map(|it| line(it, Scale { factor: 1.5, exponent: 0.5 }));
        assert_eq!(lines.each_ref().map(ScoredLine::capped_centipawns), [150, -300]);
        assert_eq!(lines[0].score, Score::Centipawns(100));
        let (start, ending) = (Position::start(), "4k3/pp6/8/8/8/8/PP6/4K3 w".parse().unwrap());
        let ours = |position| Scale::of_engine(crate::uci::NAME, position).apply(100);
        assert!(ours(&ending) > ours(&start));
        assert_eq!(Scale::of_engine("Stockfish 15.1", &ending), Scale::STANDARD);
    }
}
