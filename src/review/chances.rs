//! Winning chances, and the marks for losing them.

use crate::search::Score;

/// A logistic curve with this slope per centipawn fits games between people, who convert an
/// advantage far less surely than an engine does.
const SLOPE: f64 = 0.00368;
/// For the average loss, an advantage counts up to this.
const CENTIPAWN_CAP: i32 = 1000;

/// The expected score of the side that `score` is for, from 0 to 100.
pub fn of(score: Score) -> f64 {
    match score {
        Score::Centipawns(centipawns) => 100.0 / (1.0 + (-SLOPE * f64::from(centipawns)).exp()),
        Score::Mate(moves) => {
            if moves > 0 {
                100.0
            } else {
                0.0
            }
        }
    }
}

pub fn capped_centipawns(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns.clamp(-CENTIPAWN_CAP, CENTIPAWN_CAP),
        Score::Mate(moves) => {
            if moves > 0 {
                CENTIPAWN_CAP
            } else {
                -CENTIPAWN_CAP
            }
        }
    }
}

/// From 100 for a move that loses no chances, halving with every ten points lost.
pub fn accuracy(loss: f64) -> f64 {
    100.0 * 0.5_f64.powf(loss / 10.0)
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

    /// The points of winning chances that an error loses, or that an only move saves.
    pub fn threshold(self) -> f64 {
        match self {
            Self::Inaccuracy => 5.0,
            Self::Mistake => 10.0,
            Self::Blunder | Self::OnlyMove => 15.0,
        }
    }

    pub fn for_loss(loss: f64) -> Option<Self> {
        Self::ERRORS.into_iter().rfind(|mark| loss >= mark.threshold())
    }

    /// The number that PGN has for it.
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

    #[test]
    fn three_pawns_matter_in_a_level_game_and_hardly_in_a_won_one() {
        let mark =
            |from, to| Mark::for_loss(of(Score::Centipawns(from)) - of(Score::Centipawns(to)));
        assert_eq!(
            [mark(0, -300), mark(900, 600), mark(30, 0)],
            [Some(Mark::Blunder), Some(Mark::Inaccuracy), None]
        );
    }
}
