//! Who won a game, whether on the board, on time or by adjudication.

use super::{Bitboard, Color, Position, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win(Color),
    Draw,
}

impl Verdict {
    pub fn from_winner(winner: Option<Color>) -> Self {
        winner.map_or(Self::Draw, Self::Win)
    }

    /// When a flag falls, the other side wins only if it could still mate (FIDE 6.9).
    pub fn on_time(position: &Position, late: Color) -> Self {
        Self::from_winner(Some(!late).filter(|&winner| has_mating_material(position, winner)))
    }

    /// The same holds for a resignation (FIDE 5.1.2).
    pub fn on_resignation(position: &Position, resigner: Color) -> Self {
        Self::on_time(position, resigner)
    }

    /// From a result as PGN writes it. `None` for an unfinished game.
    pub fn from_result(result: &str) -> Option<Self> {
        let verdicts = [Self::Win(Color::White), Self::Draw, Self::Win(Color::Black)];
        verdicts.into_iter().find(|verdict| verdict.result() == result)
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

/// Whether any series of moves could end in mate by `color`, judged by the material alone.
fn has_mating_material(position: &Position, color: Color) -> bool {
    let pieces = position.side(color) ^ position.king(color);
    let (knights, bishops) = (position.role(Role::Knight), position.role(Role::Bishop));
    if pieces.is_empty() {
        false
    } else if pieces & bishops == pieces {
        // The king must be blocked on squares of the other shade, by a piece that cannot interpose.
        let light = bishops & Bitboard::LIGHT_SQUARES;
        (light.any() && light != bishops) || (knights | position.role(Role::Pawn)).any()
    } else if pieces & knights == pieces && !pieces.has_several() {
        // A queen that blocked her king could always take the knight.
        (position.side(!color) ^ position.king(!color) ^ position.of(!color, Role::Queen)).any()
    } else {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_or_a_resignation_is_a_draw_where_the_opponent_cannot_mate() {
        for (black, white, can_mate) in [
            ("k7", "R6K", false),
            ("kn6", "3Q3K", false),
            ("kn6", "3R3K", true),
            ("knn5", "3Q3K", true),
            ("kb6", "3RQ2K", false),
            ("kb6", "2B1R2K", false),
            ("kb6", "3BR2K", true),
            ("kb6", "3NR2K", true),
            ("kbb5", "4R2K", true),
            ("kbn5", "4R2K", true),
            ("kr6", "7K", true),
        ] {
            let position = format!("{black}/8/8/8/8/8/8/{white} b").parse().unwrap();
            let expected = if can_mate { Verdict::Win(Color::Black) } else { Verdict::Draw };
            assert_eq!(Verdict::on_time(&position, Color::White), expected, "{position}");
            assert_eq!(Verdict::on_resignation(&position, Color::White), expected);
        }
    }
}
