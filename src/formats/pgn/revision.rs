//! New versions of some games of a file, merged into the file as it is when they are ready.

use std::io;
use std::path::{Path, PathBuf};

use super::game_file::GameFile;
use super::{Dialect, PgnGame};
use crate::support::files::FileError;

struct Change {
    number: usize,
    old_text: String,
    game: PgnGame,
}

pub struct Revision {
    path: PathBuf,
    dialect: Dialect,
    changes: Vec<Change>,
}

impl Revision {
    pub fn new(path: &Path, dialect: Dialect) -> Result<Self, FileError> {
        GameFile::check(path, dialect)?;
        Ok(Self { path: path.to_owned(), dialect, changes: Vec::new() })
    }

    /// Games come in the order of the file, and as `Entry::for_rewriting` left them.
    pub fn replace(&mut self, number: usize, old_text: &str, game: PgnGame) {
        self.changes.push(Change { number, old_text: old_text.to_owned(), game });
    }

    /// A game that another writer has changed meanwhile is left alone. The others are saved, and
    /// the error then names it.
    pub fn commit(self) -> Result<(), FileError> {
        merge(&self.path, self.dialect, self.changes).map_err(FileError::at(&self.path))
    }
}

fn merge(path: &Path, dialect: Dialect, changes: Vec<Change>) -> io::Result<()> {
    let file = GameFile::lock(path, dialect)?;
    let (mut ranges, mut games, mut conflicts) = (Vec::new(), Vec::new(), Vec::new());
    let mut entries = file.entries()?;
    for Change { number, old_text, game } in changes {
        let found = entries.find(|entry| entry.as_ref().map_or(true, |it| it.number == number));
        if let Some(entry) = found.transpose()?.filter(|entry| entry.text() == old_text) {
            ranges.push(entry.range());
            games.push(game);
        } else {
            conflicts.push(number);
        }
    }
    if !ranges.is_empty() {
        let places = file.places(&ranges)?;
        file.replace_all(places.into_iter().zip(games))?;
    }
    let which = match conflicts[..] {
        [] => return Ok(()),
        [number] => format!("game {number}"),
        [first, ..] => format!("{} games, from game {first}", conflicts.len()),
    };
    Err(io::Error::other(format!("another program has changed {which}; its version stays")))
}
