//! Finds where each game begins and ends, so that a bad one costs only itself.

use std::io::{self, Read};
use std::ops::Range;

use super::lexer::{Lexer, Token};
use super::moves::{self, Problem};
use super::tree::{PgnGame, standard_result};
use crate::formats::decoding;

/// One game of a file.
pub struct Entry {
    /// From 1.
    pub number: usize,
    pub game: Result<PgnGame, BadGame>,
    /// The game just as it was written, but that UTF-16 has become UTF-8.
    pub source: Vec<u8>,
    /// How many such bytes come before it.
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {number}: {problem}")]
pub struct BadGame {
    pub number: usize,
    pub problem: Problem,
}

/// Reads games one at a time. An error in reading, unlike a bad game, is the last item.
pub struct Reader<'a> {
    lexer: Lexer<'a>,
    games_read: usize,
    tokens: Vec<Token>,
    has_failed: bool,
}

/// How far a game has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// Comments or a title, before any tag or move.
    Preamble,
    Tags,
    Moves,
    Finished,
}

impl<'a> Reader<'a> {
    pub fn new(input: impl Read + Send + 'a) -> io::Result<Self> {
        let lexer = Lexer::new(decoding::byte_text(input)?);
        Ok(Self { lexer, games_read: 0, tokens: Vec::new(), has_failed: false })
    }

    /// Gathers the next game's tokens.
    fn gather(&mut self) {
        self.tokens.clear();
        self.lexer.skip_space();
        self.lexer.begin_game();
        let (mut part, mut depth, mut end) = (Part::Preamble, 0_usize, self.lexer.place);
        let mut follows_gap = false;
        while let Some(token) = self.lexer.token() {
            part = match (&token, part) {
                (Token::Tag { .. }, Part::Moves | Part::Finished) => break,
                (Token::Tag { name, .. }, Part::Tags) if follows_gap && self.has_tag(name) => break,
                (Token::Tag { .. } | Token::BrokenTag(_), Part::Preamble | Part::Tags) => {
                    self.drop_title(part);
                    Part::Tags
                }
                (Token::Comment(_), Part::Finished) if follows_gap && self.introduces_game() => {
                    break;
                }
                (Token::Comment(_) | Token::OpenComment, _) => part,
                (Token::BrokenTag(_), _) if follows_gap => break,
                (Token::Word(word), Part::Finished) if self.is_result(word) => part,
                (_, Part::Finished) => break,
                (Token::Word(word), _) if depth == 0 && self.is_result(word) => Part::Finished,
                (_, Part::Preamble) if !self.begins_moves(&token) => Part::Preamble,
                _ => Part::Moves,
            };
            depth = (depth + usize::from(token == Token::VariationStart))
                .saturating_sub(usize::from(token == Token::VariationEnd));
            self.tokens.push(token);
            end = self.lexer.place;
            follows_gap = self.lexer.skip_space();
        }
        self.lexer.place = end;
    }

    /// Whether a game follows the comment just read, which then belongs to that game.
    fn introduces_game(&mut self) -> bool {
        let place = self.lexer.place;
        let mut next_token = || {
            self.lexer.skip_space();
            self.lexer.token()
        };
        let has_more = std::iter::from_fn(&mut next_token)
            .take(100)
            .any(|token| !matches!(token, Token::Comment(_)));
        self.lexer.place = place;
        has_more
    }

    /// Words before a game's tags that are not moves are a heading, and no part of the game.
    fn drop_title(&mut self, part: Part) {
        if part == Part::Preamble {
            self.tokens.retain(|token| matches!(token, Token::Comment(_) | Token::OpenComment));
        }
    }

    fn begins_moves(&self, token: &Token) -> bool {
        let is_first_word = !self.tokens.iter().rev().any(|token| matches!(token, Token::Word(_)));
        let Token::Word(word) = token else { return false };
        is_first_word && moves::could_begin_game(&self.lexer.text[word.clone()])
    }

    fn has_tag(&self, name: &Range<usize>) -> bool {
        let text = &self.lexer.text;
        let is_same = |token: &Token| match token {
            Token::Tag { name: old, .. } => text[old.clone()] == text[name.clone()],
            _ => false,
        };
        self.tokens.iter().take(1000).any(is_same)
    }

    fn is_result(&self, word: &Range<usize>) -> bool {
        let word = &self.lexer.text[word.clone()];
        // Most words are moves or their numbers, which need not be decoded to be told apart.
        let could_be =
            matches!(word[0], b'0' | b'1' | b'*' | 0x80..) && word[word.len() - 1] != b'.';
        could_be && standard_result(&decoding::decode(word)).is_some()
    }
}

impl Iterator for Reader<'_> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        self.gather();
        let number = self.games_read + 1;
        if let Some(failure) = self.lexer.failure.take() {
            self.has_failed = true;
            return Some(Err(io::Error::new(failure.kind(), format!("game {number}: {failure}"))));
        }
        if self.tokens.iter().all(|token| matches!(token, Token::Comment(_))) {
            return None;
        }
        self.games_read = number;
        let game = moves::build(&self.lexer.text, &self.tokens)
            .map_err(|problem| BadGame { number, problem });
        Some(Ok(Entry {
            number,
            game,
            offset: self.lexer.discarded + self.lexer.game_start,
            source: self.lexer.text[self.lexer.game_start..self.lexer.place].to_vec(),
        }))
    }
}
