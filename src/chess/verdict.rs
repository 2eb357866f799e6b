//! Who won a game, whether on the board, on time or by adjudication.

use super::{Color, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win(Color),
    Draw,
}

impl Verdict {
    pub fn from_winner(winner: Option<Color>) -> Self {
        winner.map_or(Self::Draw, Self::Win)
    }

    /// When a flag falls, only a side that still has something to mate with wins.
    pub fn on_time(position: &Position, late: Color) -> Self {
        if position.material(!late) == 0 { Self::Draw } else { Self::Win(!late) }
    }

    /// As PGN writes it.
    pub fn result(self) -> &'static str {
        match self {
            Self::Win(winner) => winner.pick("1-0", "0-1"),
            Self::Draw => "1/2-1/2",
        }
    }

    pub fn half_points(self, color: Color) -> u8 {
        match self {
            Self::Win(winner) => 2 * u8::from(winner == color),
            Self::Draw => 1,
        }
    }
}
