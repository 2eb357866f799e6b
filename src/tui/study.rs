//! A game that is open in `replay`, and saving the variations that are added to it.

use std::io;
use std::path::PathBuf;

use super::cursor::Cursor;
use crate::formats::pgn::{Dialect, PgnGame, Ply, Slot};
use crate::support::files::FileError;

/// Where a game goes when it is saved.
#[derive(Clone)]
pub enum Destination {
    /// Back into the file that it came from.
    Source(PathBuf, Dialect),
    /// Behind the games of another file.
    Other(PathBuf),
    /// The source is a pipe, is compressed, or is no file at all.
    Nowhere,
}

pub struct Study {
    pub cursor: Cursor,
    /// Its place in the source, from 1.
    number: usize,
    /// The moves as they were opened or last saved.
    saved_plies: Vec<Ply>,
    /// After the first save: the game's place, and the game as it belongs there.
    home: Option<(Slot, PgnGame)>,
}

impl Study {
    pub fn new(record: PgnGame, number: usize) -> Self {
        let saved_plies = record.main_line.plies.clone();
        Self { cursor: Cursor::new(record), number, saved_plies, home: None }
    }

    pub fn is_unsaved(&self) -> bool {
        self.cursor.record.main_line.plies != self.saved_plies
    }

    /// Whether the list of games has an older version of it.
    pub fn is_changed(&self) -> bool {
        self.is_unsaved() || self.home.is_some()
    }

    /// Returns a sentence that says what happened.
    pub fn save(&mut self, destination: &Destination) -> Result<String, FileError> {
        let (Destination::Source(path, _) | Destination::Other(path)) = destination else {
            return Ok(
                "Not saved: a game without a plain file of its own needs --pgn FILE".to_owned()
            );
        };
        if !self.is_unsaved() {
            return Ok("There is nothing new to save".to_owned());
        }
        let record = &self.cursor.record;
        let (slot, game) = match (&mut self.home, destination) {
            (Some(home), _) => home,
            (home, Destination::Source(_, dialect)) => {
                let (slot, game) = Slot::of_game(path, *dialect, Some(self.number))?;
                if game.tags != record.tags || game.main_line.plies != self.saved_plies {
                    let cause = io::Error::other("another program has changed this game");
                    return Err(FileError::at(path)(cause));
                }
                home.insert((slot, game))
            }
            (home, _) => home.insert((Slot::at_end(path, Dialect::default())?, record.clone())),
        };
        game.main_line.plies.clone_from(&record.main_line.plies);
        slot.save(game)?;
        self.saved_plies.clone_from(&record.main_line.plies);
        Ok(format!("Saved in {}", path.display()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::formats::pgn::Reader;

    const GAMES: &str = "1. d4   d5 *\n\n[White \"Ann\"]\n\n1. e4 {Best.} e5 1-0\n\n1. c4   *\n";

    fn second_game_with(text: &str) -> Study {
        let mut study =
            Study::new(Reader::of_bytes(GAMES).choose(Some(2)).unwrap().game.unwrap(), 2);
        add(&mut study, text);
        study
    }

    fn add(study: &mut Study, text: &str) {
        let mv = study.cursor.game().position().parse_move(text).unwrap();
        study.cursor.play(mv).unwrap();
    }

    #[test]
    fn saving_twice_changes_only_that_game() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&path, GAMES).unwrap();
        let source = Destination::Source(path.to_path_buf(), Dialect::default());
        let (mut study, mut rival) = (second_game_with("Nf3"), second_game_with("g3"));
        study.save(&source).unwrap();
        add(&mut study, "c5");
        study.save(&source).unwrap();
        assert!(rival.save(&source).unwrap_err().to_string().contains("another program"));
        assert!(!study.is_unsaved() && rival.is_unsaved());
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.starts_with("1. d4   d5 *\n\n[") && text.ends_with("1-0\n\n1. c4   *\n"));
        assert!(text.contains("Best.") && text.contains("1. Nf3 c5"), "{text}");

        rival.save(&Destination::Other(path.to_path_buf())).unwrap();
        assert!(fs::read_to_string(&path).unwrap().strip_prefix(&text).unwrap().contains("1. g3"));
    }
}
