//! A reviewed game, and whose moves in it are wanted.

use std::fmt;

use super::judgement::Judgement;
use super::opening::Opening;
use crate::chess::Color;
use crate::formats::pgn::{PgnGame, name_key, name_words};
use crate::support::text::printable;

/// Where a game was found.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Source {
    /// `None` if the review has only one input.
    pub file: Option<String>,
    /// The game's place in its file, from 1.
    pub game: usize,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game {}", self.game)?;
        self.file.iter().try_for_each(|file| write!(f, " of {}", printable(file)))
    }
}

pub struct Review {
    pub source: Source,
    /// Without the notes of any earlier review.
    pub game: PgnGame,
    pub opening: Option<Opening>,
    /// One for each ply of the main line; `None` for a null move.
    pub judgements: Vec<Option<Judgement>>,
}

impl Review {
    /// Each judged move with its ply, from 1.
    pub fn moves(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        (1..).zip(&self.judgements).filter_map(|(ply, it)| Some((ply, it.as_ref()?)))
    }

    /// The moves of this player, or of both.
    pub fn moves_of(&self, player: Option<&str>) -> impl Iterator<Item = (usize, &Judgement)> {
        let sides = self.sides_of(player);
        self.moves().filter(move |(_, it)| sides.contains(&it.mover()))
    }

    /// The colours that this player had, or both.
    pub fn sides_of(&self, player: Option<&str>) -> Vec<Color> {
        let (names, player) = (self.game.players(), player.map(str::trim));
        // Two opponents whose names differ only in case or spacing are two players.
        let is_rival = |color: Color| {
            let [own, other] = [color, !color].map(|color| names[color.index()]);
            Some(other) == player && own != other && name_key(own) == name_key(other)
        };
        let is_meant = |&color: &Color| is_wanted(names[color.index()], player) && !is_rival(color);
        Color::ALL.into_iter().filter(is_meant).collect()
    }

    /// As in `Ann - Bo`.
    pub fn pairing(&self) -> String {
        printable(&self.game.players().join(" - "))
    }
}

pub fn has_player(game: &PgnGame, player: Option<&str>) -> bool {
    game.players().iter().any(|name| is_wanted(name, player))
}

/// Whether a name is the one asked for, or has all its words: `carlsen` fits `Carlsen, Magnus`.
fn is_wanted(name: &str, wanted: Option<&str>) -> bool {
    wanted.is_none_or(|wanted| {
        let words = name_words(name);
        name_key(wanted) == words.concat() || name_words(wanted).iter().all(|it| words.contains(it))
    })
}
