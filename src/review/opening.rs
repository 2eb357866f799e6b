//! Opening names, from Lichess's public-domain table as the esca crate ships it.

use std::fmt;

use crate::chess::Position;

/// No named position is deeper than this.
const DEEPEST_PLY: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Opening {
    pub eco: &'static str,
    pub name: &'static str,
}

impl Opening {
    /// The last named position of a game, so transpositions count.
    pub fn of(positions: &[Position]) -> Option<Self> {
        positions.iter().take(DEEPEST_PLY + 1).rev().find_map(|position| {
            let found =
                esca::openings::lookup(&esca::Position::from_fen(&position.to_string()).ok()?)?;
            Some(Self { eco: found.eco, name: found.name })
        })
    }

    /// The name without its variation.
    pub fn family(self) -> &'static str {
        self.name.split([':', ',']).next().unwrap_or(self.name)
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::formats::pgn::Reader;

    #[test]
    fn an_opening_is_named_in_any_move_order_and_keeps_its_name() {
        let name = |start, moves| Opening::of(Game::parse(start, moves).positions());
        let usual = name("startpos", "e4 e5 Nf3 Nc6 Bb5 a6").unwrap();
        assert_eq!((usual.eco, usual.family()), ("C70", "Ruy Lopez"));
        assert_eq!(name("startpos", "Nf3 Nc6 e4 e5 Bb5 a6 Rg1 Ra7"), Some(usual));
        assert_eq!([name("startpos", ""), name("4k3/8/8/8/8/8/P7/4K3 w", "a4")], [None; 2]);
    }

    #[test]
    #[ignore = "needs SPIELMANN_TEST_DATA"]
    fn the_names_of_public_club_games_agree_with_their_tags() {
        let text = std::fs::read(crate::test_data("club/lichess-2025.pgn")).unwrap();
        let games: Vec<_> =
            Reader::of_bytes(&text[..]).map(|it| it.unwrap().game.unwrap()).collect();
        let agree = games
            .iter()
            .filter(|game| Opening::of(&game.positions()).map(|it| it.name) == game.tag("Opening"))
            .count();
        println!("{agree} of {} agree", games.len());
        assert!(100 * agree >= 95 * games.len());
    }
}
