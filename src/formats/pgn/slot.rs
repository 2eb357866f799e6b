//! One game's place in a file, to be saved again and again while the rest stays as it is.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::game_file::{GameFile, Place};
use super::{Dialect, PgnGame};
use crate::support::files::FileError;

pub struct Slot {
    path: PathBuf,
    dialect: Dialect,
    /// `None` until the game is first saved.
    place: Option<Place>,
}

impl Slot {
    /// For a new game. A file that cannot be written fails now, and not after the first move.
    pub fn at_end(path: &Path, dialect: Dialect) -> Result<Self, FileError> {
        GameFile::check(path, dialect)?;
        Ok(Self { path: path.to_owned(), dialect, place: None })
    }

    /// The game with this number, or the last.
    pub fn of_game(
        path: &Path,
        dialect: Dialect,
        number: Option<usize>,
    ) -> Result<(Self, PgnGame), FileError> {
        let find = || {
            fs::metadata(path)?;
            let file = GameFile::lock(path, dialect)?;
            let entry = file.entries()?.choose(number)?.for_rewriting();
            let slot = Self { path: path.to_owned(), dialect, place: Some(file.place_of(&entry)?) };
            Ok((slot, entry.game.map_err(io::Error::other)?))
        };
        find().map_err(FileError::at(path))
    }

    /// Behind the games of the same file.
    pub fn for_next_game(self) -> Self {
        Self { place: None, ..self }
    }

    /// Other writers may have moved the game meanwhile. If one has changed it, it is left alone.
    pub fn save(&mut self, game: &PgnGame) -> Result<(), FileError> {
        let save = || {
            let file = GameFile::lock(&self.path, self.dialect)?;
            // An emptied or deleted file has no other version of the game.
            let Some(old) = self.place.as_ref().filter(|_| !file.is_empty()) else {
                return file.append(game);
            };
            let changed = || io::Error::other("another program has changed this game in the file");
            let place = file.find_again(old)?.ok_or_else(changed)?;
            file.replace(&place, game)
        };
        self.place = Some(save().map_err(FileError::at(&self.path))?);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::formats::Encoding;
    use crate::formats::pgn::Reader;

    fn encode(text: &str, name: &str) -> Option<Vec<u8>> {
        name.parse::<Encoding>().unwrap().encode(text)
    }

    fn game(moves: &str) -> PgnGame {
        PgnGame::from_game(&Game::parse("startpos", moves))
    }

    fn plies(path: &Path) -> Vec<usize> {
        let entries = Reader::of_bytes(fs::read(path).unwrap());
        entries.map(|entry| entry.unwrap().game.unwrap().main_line.plies.len()).collect()
    }

    fn file_with(bytes: impl AsRef<[u8]>) -> tempfile::TempPath {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn resume(path: &Path, number: usize) -> (Slot, PgnGame) {
        Slot::of_game(path, Dialect::default(), Some(number)).unwrap()
    }

    #[test]
    fn no_game_is_added_to_a_file_that_is_not_text() {
        let refusal = Slot::at_end(&file_with(b"SPM\0\x01"), Dialect::default()).err().unwrap();
        assert!(refusal.to_string().ends_with("not a text file"));
    }

    #[test]
    fn two_games_share_a_file_and_its_old_bytes_stay() {
        for encoding in ["utf-8", "windows-1250", "utf-16le", "utf-16be"] {
            let mark = if encoding.starts_with("utf") { "\u{feff}" } else { "" };
            let old = encode(&format!("{mark}[White \"Hübner\"]\r\n1. c4 *"), encoding).unwrap();
            let path = file_with(&old);
            let [mut first, mut second] =
                [(); 2].map(|()| Slot::at_end(&path, Dialect::default()).unwrap());
            first.save(&game("e4")).unwrap();
            second.save(&game("d4")).unwrap();
            first.save(&game("e4 e5 Nf3")).unwrap();
            second.save(&game("d4 d5 c4 e6")).unwrap();
            second.save(&game("d4 d5")).unwrap();
            resume(&path, 2).0.save(&game("e4 e5 Nf3 Nc6")).unwrap();
            assert_eq!(plies(&path), [1, 4, 2]);
            let (bytes, end) = (fs::read(&path).unwrap(), encode("1. d4 d5 *\r\n\r\n", encoding));
            assert!(bytes.starts_with(&old) && bytes.ends_with(&end.unwrap()));
        }
    }

    #[test]
    fn a_resumed_game_keeps_its_encoding_and_its_heading() {
        let bytes = |text| encode(text, "windows-1250").unwrap();
        let heading = "Lekce; první {díl}\n\n";
        let path = file_with([bytes(heading), bytes("[Site \"Piešťany\"]\n1. c4 *")].concat());
        let (mut slot, record) = resume(&path, 1);
        slot.save(&record).unwrap();
        let text = encoding_rs::WINDOWS_1250.decode(&fs::read(&path).unwrap()).0.into_owned();
        assert!(text.starts_with(heading) && text.ends_with("\n\n1. c4 *"), "{text}");
        assert!(text.contains("\n[Site \"Piešťany\"]\n"), "{text}");
    }

    #[test]
    fn a_game_that_another_writer_has_changed_is_neither_replaced_nor_doubled() {
        let path = file_with("1. e4\n");
        let mut slot = resume(&path, 1).0;
        fs::write(&path, "1. e4 c5\n").unwrap();
        assert!(slot.save(&game("e4 e5")).unwrap_err().to_string().contains("another program"));
        assert_eq!(fs::read(&path).unwrap(), b"1. e4 c5\n");
    }
}
