//! Reads the games of a stream one at a time, so that a bad one costs only itself.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use super::PieceLetters;
use super::lexer::Lexer;
use super::moves::{self, Problem};
use super::splitter::{Heading, Splitter};
use super::tree::PgnGame;
use crate::formats::Encoding;
use crate::formats::decoding::Decoder;
use crate::support::compression::Unpacked;
use crate::support::files::SharedFile;
use crate::support::text::quoted;

/// What the user has said about a file, where it cannot speak for itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    pub encoding: Option<Encoding>,
    pub pieces: Option<PieceLetters>,
}

/// One game of a file.
pub struct Entry {
    /// From 1.
    pub number: usize,
    pub game: Result<PgnGame, BadGame>,
    /// The game as it was written, with its heading.
    pub source: String,
    pub heading: Heading,
    /// Whether its moves end with a result.
    pub is_finished: bool,
    /// Why the game may have been misread.
    pub doubt: Option<Problem>,
    /// How much decoded text comes before `source`.
    offset: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {number}: {problem}")]
pub struct BadGame {
    pub number: usize,
    pub problem: Problem,
}

impl Entry {
    /// The game as it was written, from its first tag or move.
    pub fn text(&self) -> &str {
        &self.source[self.heading.length..]
    }

    /// The place of `text` in the whole decoded file.
    pub(super) fn range(&self) -> Range<usize> {
        self.offset + self.heading.length..self.offset + self.source.len()
    }

    /// Prepares the game for being written over its own text. The comments of its heading stay
    /// where they are, and a doubtful game counts as bad.
    pub fn for_rewriting(mut self) -> Self {
        if let Some(problem) = self.doubt.take() {
            self.game = Err(BadGame { number: self.number, problem });
        }
        if let Ok(game) = &mut self.game {
            game.main_line.comments.drain(..std::mem::take(&mut self.heading.comments));
        }
        self
    }
}

/// An error in reading, unlike a bad game, is the last item.
pub struct Reader {
    splitter: Splitter,
    pieces: Option<PieceLetters>,
    games_read: usize,
    /// Of the present file of an archive.
    has_game: bool,
    has_ended: bool,
    /// The beginning of the first text that was no part of a game, and how many there have been.
    prose: Option<(String, usize)>,
}

/// The text of a PGN file, unpacked if need be.
pub(super) fn decoder(input: impl Read + Send + 'static, dialect: Dialect) -> io::Result<Decoder> {
    Decoder::new(Unpacked::new(input, &["pgn"])?, dialect.encoding)
}

impl Reader {
    pub fn new(input: impl Read + Send + 'static, dialect: Dialect) -> io::Result<Self> {
        let splitter = Splitter::new(Lexer::new(decoder(input, dialect)?));
        let pieces = dialect.pieces;
        Ok(Self { splitter, pieces, games_read: 0, has_game: false, has_ended: false, prose: None })
    }

    pub fn open(path: &Path, dialect: Dialect) -> io::Result<Self> {
        Self::new(SharedFile::open(path)?, dialect)
    }

    /// The user hears, under this name, of whatever is passed over.
    pub fn telling(mut self, name: &Path) -> Self {
        self.splitter.lexer.input.name = Some(name.display().to_string());
        self
    }

    #[cfg(test)]
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self::new(io::Cursor::new(bytes.as_ref().to_vec()), Dialect::default()).expect("no I/O")
    }

    /// The game with this number, or the last.
    pub fn choose(self, number: Option<usize>) -> io::Result<Entry> {
        let last = self.take(number.unwrap_or(usize::MAX)).last().transpose()?;
        last.filter(|entry| number.is_none_or(|number| number == entry.number))
            .ok_or_else(|| io::Error::other("there is no such game"))
    }

    /// Each file of an archive is read as if it stood alone.
    fn next_game(&mut self) -> Option<Heading> {
        loop {
            let heading = self.splitter.next_game(!self.has_game);
            if let Some(start) = self.splitter.prose {
                let lines = || self.splitter.lexer.text[start..].lines();
                self.prose
                    .get_or_insert_with(|| (quoted(lines().next().unwrap_or_default()), 0))
                    .1 += 1;
            }
            self.has_game = heading.is_some();
            if self.has_game || self.splitter.lexer.failure.is_some() {
                return heading;
            }
            self.tell_of_prose();
            self.splitter.lexer.next_file().then_some(())?;
        }
    }

    fn tell_of_prose(&mut self) {
        if let Some((first, count)) = self.prose.take() {
            let more = if count > 1 {
                format!(", and in {} more places", count - 1)
            } else {
                String::new()
            };
            self.splitter.lexer.input.tell(&format!("skipped text that is no game: {first}{more}"));
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.tell_of_prose();
    }
}

impl Iterator for Reader {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let (number, heading) = (self.games_read + 1, self.next_game());
        let failure = self.splitter.lexer.failure.take();
        self.has_ended = heading.is_none() || failure.is_some();
        if let Some(failure) = failure {
            return Some(Err(io::Error::new(failure.kind(), format!("game {number}: {failure}"))));
        }
        let (heading, Splitter { lexer, tokens, is_finished, .. }) = (heading?, &self.splitter);
        self.games_read = number;
        let source = &lexer.text[lexer.game_start..lexer.place];
        let (game, doubt) = moves::read_game(&lexer.text, tokens, self.pieces);
        let game = game.map_err(|it| if source.contains('\0') { Problem::ZeroBytes } else { it });
        let is_malformed = lexer.input.is_malformed && source.contains(char::REPLACEMENT_CHARACTER);
        Some(Ok(Entry {
            number,
            game: game.map_err(|problem| BadGame { number, problem }),
            source: source.to_owned(),
            heading,
            is_finished: *is_finished,
            doubt: is_malformed.then(|| Problem::Undecodable(lexer.input.encoding())).or(doubt),
            offset: lexer.discarded + lexer.game_start,
        }))
    }
}
