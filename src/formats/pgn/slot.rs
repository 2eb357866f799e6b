//! One game's place in a file, to be saved again and again while the rest stays as it is.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{PgnGame, Reader};
use crate::files::{self, Draft, FileError};
use crate::formats::decoding::Wide;

pub struct Slot {
    path: PathBuf,
    /// Where the game was last seen, and its text then. `None` until it is first saved.
    last_saved: Option<(usize, Vec<u8>)>,
}

impl Slot {
    /// For a new game. A file that cannot be written fails now, and not after the first move.
    pub fn at_end(path: &Path) -> Result<Self, FileError> {
        Draft::new(path)?;
        read(path).map_err(FileError::at(path))?;
        Ok(Self { path: path.to_owned(), last_saved: None })
    }

    /// The game with this number, or the last.
    pub fn of_game(path: &Path, number: Option<usize>) -> Result<(Self, PgnGame), FileError> {
        let find = || {
            fs::metadata(path)?;
            let (text, mut found) = (read(path)?.0, None);
            for entry in Reader::new(text.as_slice())? {
                let entry = entry?;
                found = if number.is_none_or(|number| number == entry.number) {
                    Some(entry)
                } else {
                    found
                };
            }
            let entry = found.ok_or_else(|| io::Error::other("there is no such game"))?;
            let slot =
                Self { path: path.to_owned(), last_saved: Some((entry.offset, entry.source)) };
            Ok((slot, entry.game.map_err(io::Error::other)?))
        };
        find().map_err(FileError::at(path))
    }

    /// Reads the file afresh each time, since another program may have added to it. A game that
    /// someone else has changed is left alone, and ours goes to the end.
    pub fn save(&mut self, game: &PgnGame) -> Result<(), FileError> {
        let _turn = self.wait_for_other_writers();
        let (mut text, wide) = read(&self.path).map_err(FileError::at(&self.path))?;
        let new = game.to_string().trim_end().as_bytes().to_vec();
        let offset = match self
            .last_saved
            .as_ref()
            .and_then(|(offset, old)| Some((find(&text, *offset, old)?, old.len())))
        {
            Some((offset, length)) => {
                text.splice(offset..offset + length, new.iter().copied());
                offset
            }
            None => {
                let line_ends = text.iter().rev().take_while(|&&byte| byte == b'\n').count();
                text.extend(&b"\n\n"[if text.is_empty() { 2 } else { line_ends.min(2) }..]);
                text.extend([&new, b"\n\n".as_slice()].concat());
                text.len() - new.len() - 2
            }
        };
        let bytes =
            if wide.is_some() { Wide::encode(wide, &String::from_utf8_lossy(&text)) } else { text };
        files::write_atomically(&self.path, &bytes)?;
        self.last_saved = Some((offset, new));
        Ok(())
    }

    /// The folder is locked, as the file itself gets replaced. Not every system can do that.
    fn wait_for_other_writers(&self) -> Option<File> {
        let folder = File::open(std::path::absolute(&self.path).ok()?.parent()?).ok()?;
        folder.lock().ok().map(|()| folder)
    }
}

fn find(text: &[u8], likely_offset: usize, game: &[u8]) -> Option<usize> {
    if text.get(likely_offset..).is_some_and(|rest| rest.starts_with(game)) {
        return Some(likely_offset);
    }
    text.windows(game.len()).rposition(|window| window == game)
}

/// The file's bytes, with UTF-16 turned into UTF-8. A missing file is empty.
fn read(path: &Path) -> io::Result<(Vec<u8>, Option<Wide>)> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read?,
    };
    let Some(wide) = Wide::of_text(&bytes)? else { return Ok((bytes, None)) };
    let text = wide.encoding().decode_without_bom_handling_and_without_replacement(&bytes);
    Ok((text.ok_or_else(|| io::Error::other("not a text file"))?.as_bytes().to_vec(), Some(wide)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    fn game(moves: &str) -> PgnGame {
        PgnGame::from_game(&Game::parse("startpos", moves))
    }

    fn plies(path: &Path) -> Vec<usize> {
        let entries = Reader::new(File::open(path).unwrap()).unwrap();
        entries.map(|entry| entry.unwrap().game.unwrap().main_line.plies.len()).collect()
    }

    #[test]
    fn no_game_is_added_to_a_file_that_is_not_text() {
        let network = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1.nnue");
        assert_eq!(read(&network).unwrap_err().to_string(), "not a text file");
    }

    #[test]
    fn two_games_share_a_file_and_its_old_bytes_stay() {
        let old = "\u{feff}[White \"Hübner\"]\r\n1. c4 *";
        for old in
            [b"[White \"H\xfcbner\"] 1. c4 *".to_vec(), Wide::encode(Some(Wide::LittleEndian), old)]
        {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("games.pgn");
            fs::write(&path, &old).unwrap();
            let [mut first, mut second] = [(); 2].map(|()| Slot::at_end(&path).unwrap());
            first.save(&game("e4")).unwrap();
            second.save(&game("d4")).unwrap();
            first.save(&game("e4 e5 Nf3")).unwrap();
            second.save(&game("d4 d5")).unwrap();
            Slot::of_game(&path, Some(2)).unwrap().0.save(&game("e4 e5 Nf3 Nc6")).unwrap();
            assert_eq!(plies(&path), [1, 4, 2]);
            assert!(fs::read(&path).unwrap().starts_with(&old));
        }
    }
}
