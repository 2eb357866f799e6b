//! A reviewed game, and whose moves in it are wanted.

use std::collections::BTreeMap;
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
    /// One for each ply of the main line; `None` for a null move, or one that was not judged.
    pub judgements: Vec<Option<Judgement>>,
}

impl Review {
    /// Each judged move with its ply, from 1.
    pub fn moves(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        (1..).zip(&self.judgements).filter_map(|(ply, it)| Some((ply, it.as_ref()?)))
    }

    pub fn moves_by(&self, color: Color) -> impl Iterator<Item = (usize, &Judgement)> {
        self.moves().filter(move |(_, it)| it.mover() == color)
    }

    /// The moves of this player, or of both.
    pub fn moves_of(&self, player: Option<&str>) -> impl Iterator<Item = (usize, &Judgement)> {
        let sides = self.sides_of(player);
        self.moves().filter(move |(_, it)| sides.contains(&it.mover()))
    }

    pub fn sides_of(&self, player: Option<&str>) -> Vec<Color> {
        sides_of(&self.game, player)
    }

    /// As in `Ann - Bo`. A study's chapter has no players, so it goes by its own name.
    pub fn pairing(&self) -> String {
        let is_known = |text: &&str| !["", "?"].contains(text);
        let names = ["ChapterName", "Event"].into_iter().filter_map(|tag| self.game.tag(tag));
        let has_players = self.game.players().iter().any(is_known);
        let title = names.filter(|_| !has_players).find(is_known).map(str::to_owned);
        printable(&title.unwrap_or_else(|| self.game.players().join(" - ")))
    }
}

/// The colours that the player of this full name had, or both.
pub fn sides_of(game: &PgnGame, player: Option<&str>) -> Vec<Color> {
    let (names, Some(player)) = (game.players(), player) else { return Color::ALL.to_vec() };
    let is_meant = |&color: &Color| {
        let [own, other] = [color, !color].map(|color| names[color.index()]);
        // Two opponents whose names differ only in case or spacing are two players.
        is_same_name(own, player) && (own == player || other != player)
    };
    Color::ALL.into_iter().filter(is_meant).collect()
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    name_key(a) == name_key(b)
}

/// Whether a name is the one typed, or has all its words: `carlsen` fits `Carlsen, Magnus`.
pub fn fits(name: &str, typed: &str) -> bool {
    let words = name_words(name);
    name_key(typed) == words.concat() || name_words(typed).iter().all(|it| words.contains(it))
}

/// Of the names that fit, the one that is meant. Otherwise each of the players who might be.
pub fn full_name<'a>(
    typed: &'a str,
    names: impl Iterator<Item = &'a str>,
) -> Result<&'a str, Vec<&'a str>> {
    let players = BTreeMap::from_iter(names.map(|name| (name_key(name), name)));
    match Vec::from_iter(players.values().copied()) {
        _ if players.contains_key(&name_key(typed)) => Ok(typed.trim()),
        names if names.len() == 1 => Ok(names[0]),
        names => Err(names),
    }
}
