//! Cuts a stream of text into PGN tokens, keeping the text of the present game.

use std::io;
use std::ops::Range;

use crate::formats::decoding::Decoder;

/// Far above any real game; a heavily annotated one has under 100 KB.
pub const MAX_GAME_BYTES: usize = 8 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Ranges point into `Lexer::text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag {
        name: Range<usize>,
        value: Range<usize>,
    },
    /// A line that begins like a tag, but is none.
    BrokenTag(Range<usize>),
    Comment(Range<usize>),
    /// A comment that runs into the next game, or to the end of the file.
    OpenComment,
    VariationStart,
    VariationEnd,
    /// A move, a move number, a glyph, a result, or several run together.
    Word(Range<usize>),
    /// A word `0-0` that has turned out to be the result.
    DoubleForfeit,
}

pub struct Lexer {
    pub input: Decoder,
    /// What has been read and not yet discarded. The present game begins at `game_start`.
    pub text: String,
    pub discarded: usize,
    pub game_start: usize,
    pub place: usize,
    /// A failure to read, which ends the tokens.
    pub failure: Option<io::Error>,
}

impl Lexer {
    pub fn new(input: Decoder) -> Self {
        Self { input, text: String::new(), discarded: 0, game_start: 0, place: 0, failure: None }
    }

    /// Goes on from the end of one file of an archive, and tells whether there is another.
    pub fn next_file(&mut self) -> bool {
        self.text.clear();
        (self.game_start, self.place) = (0, 0);
        self.input.next_file().map_err(|error| self.failure = Some(error)) == Ok(true)
    }

    /// Forgets the text before the present place.
    pub fn begin_game(&mut self) {
        if self.place > self.text.len() / 2 {
            self.discarded += self.place;
            self.text.drain(..std::mem::take(&mut self.place));
        }
        self.game_start = self.place;
    }

    /// Skips to the next token, and tells whether a blank line came before it.
    pub fn skip_space(&mut self) -> bool {
        let (start, mut line_ends) = (self.place, 0);
        loop {
            match self.peek(0) {
                Some(b'%') if self.begins_line(self.place) => {
                    self.skip_while(|byte| !is_line_end(byte))
                }
                Some(0xef) if self.looks_at(BYTE_ORDER_MARK) => self.place += BYTE_ORDER_MARK.len(),
                Some(0xc2) if self.peek(1) == Some(0xa0) => self.place += 2,
                Some(byte @ (0..=b' ')) => {
                    let is_second_half = byte == b'\n'
                        && self.place > start
                        && self.text.as_bytes()[self.place - 1] == b'\r';
                    line_ends += usize::from(is_line_end(byte) && !is_second_half);
                    self.place += 1;
                }
                _ => return line_ends >= 2,
            }
        }
    }

    /// The token at the present place, which `skip_space` must have found.
    pub fn token(&mut self) -> Option<Token> {
        let (start, first) = (self.place, self.peek(0)?);
        self.place += 1;
        Some(match first {
            b'(' => Token::VariationStart,
            b')' => Token::VariationEnd,
            b'{' => self.braced_comment(),
            b';' => {
                self.skip_while(|byte| !is_line_end(byte));
                Token::Comment(start + 1..self.place)
            }
            b'[' => self.tag(start).unwrap_or_else(|| {
                self.skip_while(|byte| !is_line_end(byte));
                Token::BrokenTag(start..self.place)
            }),
            _ => {
                self.skip_word();
                Token::Word(start..self.place)
            }
        })
    }

    fn skip_word(&mut self) {
        let is_ordinary = |byte| {
            !matches!(byte, 0..=b' ' | b'(' | b')' | b'{' | b';' | b'[' | b'$' | 0xc2 | 0xef)
        };
        loop {
            self.skip_while(is_ordinary);
            let is_letter = match self.peek(0) {
                Some(0xc2) => self.peek(1) != Some(0xa0),
                Some(0xef) => !self.looks_at(BYTE_ORDER_MARK),
                _ => false,
            };
            if !is_letter {
                return;
            }
            self.place += 1;
        }
    }

    fn braced_comment(&mut self) -> Token {
        let start = self.place;
        loop {
            self.skip_while(|byte| byte != b'}' && byte != b'[');
            match self.peek(0) {
                Some(b'}') => break,
                // One lost brace must not swallow the games that follow.
                Some(_) if self.begins_line(self.place) && self.looks_at(b"[Event \"") => {
                    return Token::OpenComment;
                }
                Some(_) => self.place += 1,
                None => return Token::OpenComment,
            }
        }
        self.place += 1;
        Token::Comment(start..self.place - 1)
    }

    /// The value ends at the first quote before a bracket, as many programs escape no quotes.
    fn tag(&mut self, start: usize) -> Option<Token> {
        let is_blank = |byte| byte == b' ' || byte == b'\t';
        self.skip_while(is_blank);
        let name_start = self.place;
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || b"_+#=:-".contains(&byte));
        let name = Some(name_start..self.place).filter(|name| !name.is_empty())?;
        self.skip_while(is_blank);
        if self.peek(0)? != b'"' {
            return self.unquoted_tag(start, name);
        }
        self.place += 1;
        let value_start = self.place;
        loop {
            self.skip_while(|byte| byte != b'"' && !is_line_end(byte));
            self.peek(0).filter(|&byte| byte == b'"')?;
            let value = value_start..self.place;
            let backslashes =
                self.text[value.clone()].bytes().rev().take_while(|&byte| byte == b'\\').count();
            self.place += 1;
            self.skip_while(is_blank);
            // A Windows path may end in a backslash, which then escapes nothing.
            if self.peek(0) == Some(b']')
                && (backslashes % 2 == 0 || self.peek(1).is_none_or(is_line_end))
            {
                self.place += 1;
                return Some(Token::Tag { name, value });
            }
        }
    }

    /// Only a line of its own with a capital name is trusted, so that `[see below]` is no tag.
    fn unquoted_tag(&mut self, start: usize, name: Range<usize>) -> Option<Token> {
        let value_start = self.place;
        self.skip_while(|byte| !is_line_end(byte));
        let value = self.text[value_start..self.place].trim_end().strip_suffix(']')?.trim_end();
        let is_tag = self.begins_indented_line(start)
            && self.text[name.clone()].starts_with(|letter: char| letter.is_ascii_uppercase())
            && name.end < value_start
            && !value.contains(['"', '[', ']']);
        is_tag.then(|| Token::Tag { name, value: value_start..value_start + value.len() })
    }

    /// Whether only blanks stand before this place in its line.
    pub fn begins_indented_line(&self, place: usize) -> bool {
        self.begins_line(self.text[..place].trim_end_matches([' ', '\t']).len())
    }

    fn begins_line(&self, place: usize) -> bool {
        let before = &self.text.as_bytes()[..place];
        before.last().is_none_or(|&byte| is_line_end(byte)) || before.ends_with(BYTE_ORDER_MARK)
    }

    fn looks_at(&mut self, expected: &[u8]) -> bool {
        expected.iter().enumerate().all(|(ahead, &byte)| self.peek(ahead) == Some(byte))
    }

    #[inline]
    fn skip_while(&mut self, belongs: impl Fn(u8) -> bool) {
        loop {
            self.place += self.text.as_bytes()[self.place..]
                .iter()
                .take_while(|&&byte| belongs(byte))
                .count();
            if self.place < self.text.len() || !self.read_more() {
                return;
            }
        }
    }

    #[inline]
    fn peek(&mut self, ahead: usize) -> Option<u8> {
        while self.place + ahead >= self.text.len() && self.read_more() {}
        self.text.as_bytes().get(self.place + ahead).copied()
    }

    #[cold]
    fn read_more(&mut self) -> bool {
        if self.text.len() - self.game_start > MAX_GAME_BYTES {
            let limit = MAX_GAME_BYTES >> 20;
            self.failure.get_or_insert_with(|| {
                io::Error::other(format!("a game is longer than {limit} MB"))
            });
        }
        if self.failure.is_some() {
            return false;
        }
        self.input.read_into(&mut self.text).map_err(|error| self.failure = Some(error)) == Ok(true)
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
