//! Reads the games of a stream one at a time, so that a bad one costs only itself.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::Encoding;

use super::PieceLetters;
use super::lexer::Lexer;
use super::moves::{self, Problem};
use super::splitter::{Heading, Splitter};
use super::tree::PgnGame;
use crate::formats::decoding::Decoder;
use crate::support::compression::{self, Stream};

/// What the user has said about a file, where it cannot speak for itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    pub encoding: Option<&'static Encoding>,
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
    has_failed: bool,
}

/// The text of a PGN file, unpacked if need be.
pub(super) fn decoder(
    input: impl Read + Send + 'static,
    dialect: Dialect,
) -> io::Result<Decoder<Stream<'static>>> {
    Decoder::new(compression::unpacked(input, &["pgn"])?, dialect.encoding)
}

impl Reader {
    pub fn new(input: impl Read + Send + 'static, dialect: Dialect) -> io::Result<Self> {
        let splitter = Splitter::new(Lexer::new(decoder(input, dialect)?));
        Ok(Self { splitter, pieces: dialect.pieces, games_read: 0, has_failed: false })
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

    /// A sentence for the user, if the text so far fits two encodings.
    pub fn encoding_doubt(&self) -> Option<String> {
        self.splitter.lexer.input.doubt()
    }
}

impl Iterator for Reader {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let number = self.games_read + 1;
        let heading = self.splitter.next_game(number == 1);
        if let Some(failure) = self.splitter.lexer.failure.take() {
            self.has_failed = true;
            return Some(Err(io::Error::new(failure.kind(), format!("game {number}: {failure}"))));
        }
        let (heading, Splitter { lexer, tokens }) = (heading?, &self.splitter);
        self.games_read = number;
        let (game, doubt) = moves::read_game(&lexer.text, tokens, self.pieces);
        Some(Ok(Entry {
            number,
            game: game.map_err(|problem| BadGame { number, problem }),
            source: lexer.text[lexer.game_start..lexer.place].to_owned(),
            heading,
            doubt,
            offset: lexer.discarded + lexer.game_start,
        }))
    }
}
