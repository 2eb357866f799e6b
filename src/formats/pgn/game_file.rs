//! Adding and replacing games in a locked file, written the way that file is.

use std::io;
use std::ops::Range;
use std::path::Path;

use super::reader::{self, Dialect, Entry, Reader};
use super::rewriting::{Style, rewritten};
use super::tree::standard_result;
use super::{PgnGame, PieceLetters};
use crate::formats::Encoding;
use crate::support::compression::refuse_as_output;
use crate::support::files::{self, FileError, Locked};

/// How much of a file's start is read to learn its encoding and line ends.
const HEAD_BYTES: usize = 1 << 16;
/// The last game is rewritten in place if no more text than this follows it.
const NEAR_END_BYTES: u64 = 4096;

/// A game's bytes, and where they were last seen.
pub struct Place {
    start: u64,
    bytes: Vec<u8>,
    /// The file's, as far as it had shown by the game's end.
    encoding: Encoding,
}

impl Place {
    fn range(&self) -> Range<u64> {
        self.start..self.start + self.bytes.len() as u64
    }
}

pub struct GameFile {
    file: Locked,
    dialect: Dialect,
    style: Style,
}

impl GameFile {
    /// Finds out before the work whether games can be saved here.
    pub fn check(path: &Path, dialect: Dialect) -> Result<(), FileError> {
        let checked = if path.exists() {
            Self::lock(path, dialect).map(drop)
        } else {
            refuse_as_output(path).and_then(|()| files::check_writable(path))
        };
        checked.map_err(FileError::at(path))
    }

    /// Adds a finished game behind the others.
    pub fn add(path: &Path, game: &PgnGame) -> Result<(), FileError> {
        let added = Self::lock(path, Dialect::default()).and_then(|file| file.append(game));
        added.map(drop).map_err(FileError::at(path))
    }

    pub(super) fn lock(path: &Path, dialect: Dialect) -> io::Result<Self> {
        let file = refuse_as_output(path).and_then(|()| Locked::open(path))?;
        let mut decoder = reader::decoder(file.reader(0)?.try_clone()?, dialect)?;
        let mut text = String::new();
        while text.len() < HEAD_BYTES && decoder.read_into(&mut text)? {}
        if text.trim_end_matches('\0').chars().take(1024).any(|letter| letter == '\0') {
            return Err(io::Error::other("not a text file"));
        }
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|&end| text.contains(end));
        let style = Style {
            encoding: decoder.encoding(),
            is_guess: decoder.is_guessing(),
            line_end: line_end.unwrap_or("\n"),
            pieces: dialect.pieces.unwrap_or(PieceLetters::ENGLISH),
        };
        Ok(Self { file, dialect, style })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.file.length().is_ok_and(|length| length == 0)
    }

    pub(super) fn entries(&self) -> io::Result<Reader> {
        Reader::new(self.file.reader(0)?.try_clone()?, self.dialect)
    }

    /// The places of games, given by their `Entry::range`, in order.
    pub(super) fn places(&self, ranges: &[Range<usize>]) -> io::Result<Vec<Place>> {
        let ends: Vec<usize> = ranges.iter().flat_map(|range| [range.start, range.end]).collect();
        let decoder = reader::decoder(self.file.reader(0)?.try_clone()?, self.dialect)?;
        let place = |&[(start, _), (end, encoding)]: &[(u64, Encoding); 2]| {
            Ok(Place { start, bytes: self.file.read(start..end)?, encoding })
        };
        decoder.byte_offsets(&ends)?.as_chunks().0.iter().map(place).collect()
    }

    pub(super) fn place_of(&self, entry: &Entry) -> io::Result<Place> {
        Ok(self.places(&[entry.range()])?.remove(0))
    }

    /// Where a game is now, if nobody has changed it. Of two copies, the nearer is taken.
    pub(super) fn find_again(&self, old: &Place) -> io::Result<Option<Place>> {
        let around = self.file.read(old.start..old.range().end + NEAR_END_BYTES)?;
        // Without a result, the same bytes may be the start of a game that has grown.
        let old_text = old.encoding.decode(&old.bytes).0;
        let ends_with_result =
            old_text.split_whitespace().next_back().and_then(standard_result).is_some();
        let is_whole = |after: &[u8]| {
            let text = old.encoding.decode(after).0.replace("\r\n", "\n");
            text.trim().is_empty() || text.starts_with("\n\n") || ends_with_result
        };
        if around.strip_prefix(old.bytes.as_slice()).is_some_and(is_whole) {
            return Ok(Some(Place { bytes: old.bytes.clone(), ..*old }));
        }
        // The encoding may be guessed otherwise by now, so only the bytes can be compared exactly.
        let letters = |text: &str| text.bytes().filter(u8::is_ascii).collect::<Vec<_>>();
        let wanted = letters(&old_text);
        let mut ranges = Vec::new();
        for entry in self.entries()? {
            ranges.extend(
                Some(entry?).filter(|it| letters(it.text()) == wanted).map(|it| it.range()),
            );
        }
        let copies = self.places(&ranges)?.into_iter().filter(|place| place.bytes == old.bytes);
        Ok(copies.min_by_key(|place| place.start.abs_diff(old.start)))
    }

    /// Adds the whole game or nothing. The cost does not depend on the games before it.
    pub(super) fn append(mut self, game: &PgnGame) -> io::Result<Place> {
        let (length, line_end) = (self.file.length()?, self.plain(self.style.line_end));
        let last = self.file.read(length.saturating_sub(NEAR_END_BYTES)..length)?;
        let present = last.rchunks(line_end.len()).take_while(|&chunk| chunk == line_end).count();
        let gap = line_end.repeat(if length == 0 { 0 } else { 2 - present.min(2) });
        let (bytes, encoding) =
            (self.style.encoded(game.text(self.style.pieces).trim_end())?, self.style.encoding);
        self.file.append(&[gap.as_slice(), &bytes, &line_end, &line_end].concat())?;
        Ok(Place { start: length + gap.len() as u64, bytes, encoding })
    }

    /// Replaces one game. If it is the last, the cost does not depend on the others.
    pub(super) fn replace(mut self, old: &Place, game: &PgnGame) -> io::Result<Place> {
        let (bytes, end) = (self.rewritten(old, game)?, old.range().end);
        let after = self.file.read(end..end + NEAR_END_BYTES + 1)?;
        if after.len() as u64 <= NEAR_END_BYTES && !after.contains(&b'[') {
            let new_end = [bytes.as_slice(), &after].concat();
            self.file.replace_end(old.start, &new_end, &self.plain(" "))?;
        } else {
            self.file.splice(&[(old.range(), bytes.clone())])?;
        }
        Ok(Place { bytes, ..*old })
    }

    /// Replaces games, which must be in order.
    pub(super) fn replace_all(
        self,
        games: impl Iterator<Item = (Place, PgnGame)>,
    ) -> io::Result<()> {
        let edit = |(old, game): (Place, PgnGame)| Ok((old.range(), self.rewritten(&old, &game)?));
        let edits = games.map(edit).collect::<io::Result<Vec<_>>>()?;
        self.file.splice(&edits)
    }

    /// Removes so much of the beginning of each game as `length` says, and any zero bytes that a
    /// power cut has left at the file's end. Returns how many games that touched.
    pub fn remove(path: &Path, length: impl Fn(&Entry) -> Option<usize>) -> io::Result<usize> {
        let (games, mut ranges) = (Self::lock(path, Dialect::default())?, Vec::new());
        for entry in games.entries()? {
            let entry = entry?;
            ranges.extend(length(&entry).map(|it| entry.range().start..entry.range().start + it));
        }
        let mut gone = Vec::from_iter(games.places(&ranges)?.iter().map(Place::range));
        let (start, end) = (gone.last().map_or(0, |last| last.end), games.file.length()?);
        let tail = games.file.read(start.max(end.saturating_sub(1 << 20))..end)?;
        let zeros = tail.iter().rev().take_while(|&&byte| byte == 0).count() as u64;
        gone.extend((zeros > 0 && !games.style.encoding.is_utf16()).then_some(end - zeros..end));
        if !gone.is_empty() {
            games
                .file
                .splice(&Vec::from_iter(gone.into_iter().map(|range| (range, Vec::new()))))?;
        }
        Ok(ranges.len())
    }

    fn rewritten(&self, old: &Place, game: &PgnGame) -> io::Result<Vec<u8>> {
        rewritten(&old.bytes, game, Style { encoding: old.encoding, ..self.style })
    }

    /// ASCII text, which every encoding has.
    fn plain(&self, text: &str) -> Vec<u8> {
        self.style.encoding.encode(text).unwrap_or_default()
    }
}
