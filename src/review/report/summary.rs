//! How well each player did, over one game or many.

use std::fmt;

use super::figures::{Figures, Table, Totals};
use super::profile::{Habits, Profile};
use crate::formats::pgn::name_key;
use crate::review::game::Review;
use crate::support::notice;
use crate::support::text::quoted;

pub struct Summary {
    /// In the order in which they first appear.
    players: Vec<(String, Totals)>,
    /// The one player who is wanted, if it is not everyone.
    wanted: Option<(String, Habits)>,
}

impl Summary {
    pub fn new(player: Option<&str>) -> Self {
        Self {
            players: Vec::new(),
            wanted: player.map(|name| (name.to_owned(), Habits::default())),
        }
    }

    pub fn add(&mut self, review: &Review) {
        let names = review.game.players();
        for color in review.sides_of(self.wanted.as_ref().map(|(name, _)| name.as_str())) {
            // Two players without names of their own are still two players.
            let name = match names[color.index()] {
                "?" => color.to_string(),
                name if names[0] == names[1] => format!("{name} ({color})"),
                name => name.to_owned(),
            };
            let known = self.place_of(&name, names[(!color).index()]);
            let place = known.unwrap_or(self.players.len());
            self.players.extend(known.is_none().then(|| (name, Totals::default())));
            self.players[place].1.add_game(review.moves_by(color).map(|(_, it)| it));
            self.wanted.iter_mut().for_each(|(_, habits)| habits.add(review, color));
        }
    }

    /// A player who was asked for is the same in any spelling, unless two such names meet.
    fn place_of(&self, name: &str, opponent: &str) -> Option<usize> {
        let known = || self.players.iter().map(|(known, _)| known);
        known().rposition(|known| known == name).or_else(|| {
            let key = self
                .wanted
                .as_ref()
                .map(|_| name_key(name))
                .filter(|it| *it != name_key(opponent))?;
            let place = known().position(|known| name_key(known) == key)?;
            let [name, known] = [name, &self.players[place].0].map(quoted);
            notice::tell(format!("{name} is counted as {known}"));
            Some(place)
        })
    }

    pub fn figures(&self) -> Vec<Figures> {
        self.players.iter().map(|(name, totals)| totals.figures(name)).collect()
    }

    pub fn profile(&self) -> Option<Profile> {
        self.wanted.as_ref().map(|(_, habits)| habits.profile())
    }

    /// The players, then the profile.
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = vec![Table::of_figures("Player", &self.figures())];
        tables.extend(self.profile().iter().flat_map(Profile::tables));
        tables
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables: Vec<String> = self.tables().iter().map(Table::to_string).collect();
        f.write_str(&tables.join("\n\n"))?;
        for (number, lesson) in (1..).zip(self.profile().map_or(Vec::new(), |it| it.work_on)) {
            let heading = if number == 1 { "\n\nWhat to work on" } else { "" };
            write!(f, "{heading}\n{number}. {}\n   {}", lesson.title, lesson.advice)?;
            for example in lesson.examples {
                write!(
                    f,
                    "\n     {}, {}  {}",
                    example.source, example.numbered_move, example.note
                )?;
            }
        }
        Ok(())
    }
}
