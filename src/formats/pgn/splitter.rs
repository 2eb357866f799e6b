//! Finds where each game begins and ends, among titles and prose.

use std::ops::Range;

use super::lexer::{Lexer, Token};
use super::tree::{ROSTER, standard_result};
use super::words::{is_like_move, is_numbered, without_number};
use crate::chess::Position;

/// What stands before a game's first tag or move. Its comments count as the game's.
#[derive(Clone, Copy, Default)]
pub struct Heading {
    /// In bytes.
    pub length: usize,
    pub comments: usize,
}

/// How far a game has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Heading,
    Tags,
    Moves,
    Finished,
}

pub struct Splitter {
    pub lexer: Lexer,
    /// Those of the game last found.
    pub tokens: Vec<Token>,
    /// Whether its moves end with a result.
    pub is_finished: bool,
    /// Where the text begins that was passed over before it, or after the last game.
    pub prose: Option<usize>,
}

impl Splitter {
    pub fn new(lexer: Lexer) -> Self {
        Self { lexer, tokens: Vec::new(), is_finished: false, prose: None }
    }

    /// Gathers the next game's tokens. Prose at the end is no game, unless it is all there is.
    pub fn next_game(&mut self, is_first: bool) -> Option<Heading> {
        self.tokens.clear();
        self.prose = None;
        self.lexer.skip_space();
        self.lexer.begin_game();
        let (mut part, mut depth, mut end) = (Part::Heading, 0_usize, self.lexer.place);
        let (mut heading, mut follows_gap, mut start) = (Heading::default(), false, end);
        while let Some(mut token) = self.lexer.token() {
            if part == Part::Heading && self.begins_game(&token) {
                heading = self.close_heading(start, &token);
                (part, depth) = (Part::Tags, 0);
            }
            part = match (&token, part) {
                // A result after moves that began within a line: too much of a game to pass over.
                (Token::Word(word), Part::Heading)
                    if self.is_result(word) && self.has_numbered_move() =>
                {
                    Part::Finished
                }
                (_, Part::Heading) => part,
                (Token::Tag { .. }, Part::Moves | Part::Finished) => break,
                (Token::Tag { name, value }, Part::Tags)
                    if self.begins_other_tags([name, value], follows_gap) =>
                {
                    break;
                }
                (Token::Tag { .. } | Token::BrokenTag(_), Part::Tags) => part,
                (Token::Comment(_), Part::Finished) if follows_gap && self.has_more_text() => break,
                (Token::Comment(_) | Token::OpenComment, _) => part,
                (Token::BrokenTag(_), _) if follows_gap => break,
                (Token::Word(word), Part::Finished) if self.is_result(word) => part,
                (_, Part::Finished) => break,
                (Token::Word(word), _) if depth == 0 && self.is_result(word) => Part::Finished,
                (Token::Word(word), _) if depth == 0 && self.is_double_forfeit(word) => {
                    token = Token::DoubleForfeit;
                    Part::Finished
                }
                _ => Part::Moves,
            };
            depth = (depth + usize::from(token == Token::VariationStart))
                .saturating_sub(usize::from(token == Token::VariationEnd));
            self.tokens.push(token);
            end = self.lexer.place;
            follows_gap = self.lexer.skip_space();
            start = self.lexer.place;
        }
        self.lexer.place = end;
        let has_words = self.tokens.iter().any(|token| !matches!(token, Token::Comment(_)));
        let is_game = part != Part::Heading
            || has_words && is_first
            || self.has_numbered_move()
            || self.tokens.contains(&Token::OpenComment);
        self.is_finished = part == Part::Finished;
        if !is_game && !self.tokens.is_empty() {
            self.prose = Some(self.lexer.game_start);
        }
        is_game.then_some(heading)
    }

    /// After prose, only a line that begins with a move begins a game.
    fn begins_game(&mut self, token: &Token) -> bool {
        let word = match token {
            Token::Tag { .. } | Token::BrokenTag(_) => return true,
            Token::Word(word) => word,
            _ => return false,
        };
        let follows_prose = self.tokens.iter().rev().any(|it| matches!(it, Token::Word(_)));
        if follows_prose && !self.lexer.begins_indented_line(word.start) {
            return false;
        }
        let text = &self.lexer.text[word.clone()];
        match without_number(text) {
            _ if Position::start().parse_move(text).is_ok() => true,
            _ if !follows_prose => is_numbered(text) || self.is_result(word),
            "" => self.next_word().is_some_and(|next| is_like_move(&self.lexer.text[next])),
            rest => is_numbered(text) && is_like_move(rest),
        }
    }

    /// Drops the heading's prose, now that the game's `first` token has been found at `start`.
    fn close_heading(&mut self, start: usize, first: &Token) -> Heading {
        let count = self.tokens.len();
        if matches!(first, Token::Word(_))
            && !self.tokens.iter().any(|it| matches!(it, Token::Word(_)))
        {
            return Heading::default();
        }
        self.tokens.retain(|token| matches!(token, Token::Comment(_) | Token::OpenComment));
        self.prose = (self.tokens.len() < count).then_some(self.lexer.game_start);
        let length = if count == 0 { 0 } else { start - self.lexer.game_start };
        Heading { length, comments: self.tokens.len() }
    }

    /// The next token that is no comment, which is then left to be read again.
    fn peek(&mut self) -> Option<Token> {
        let place = self.lexer.place;
        let mut next_token = || {
            self.lexer.skip_space();
            self.lexer.token()
        };
        let token = std::iter::from_fn(&mut next_token)
            .take(100)
            .find(|token| !matches!(token, Token::Comment(_)));
        self.lexer.place = place;
        token
    }

    fn next_word(&mut self) -> Option<Range<usize>> {
        if let Some(Token::Word(word)) = self.peek() { Some(word) } else { None }
    }

    /// Whether a game or prose follows the comment just read, which then belongs to that.
    fn has_more_text(&mut self) -> bool {
        self.peek().is_some()
    }

    fn has_numbered_move(&self) -> bool {
        let words = self.tokens.iter().rev().take(1000).filter_map(|token| match token {
            Token::Word(word) => Some(&self.lexer.text[word.clone()]),
            _ => None,
        });
        let pairs = words.clone().skip(1).zip(words.clone());
        words.clone().any(|word| is_numbered(word) && is_like_move(word))
            || pairs.into_iter().any(|(word, next)| is_numbered(word) && is_like_move(next))
    }

    fn tags(&self) -> impl Iterator<Item = [&str; 2]> {
        self.tokens.iter().take(1000).filter_map(|token| match token {
            Token::Tag { name, value } => {
                Some([name, value].map(|it| &self.lexer.text[it.clone()]))
            }
            _ => None,
        })
    }

    /// A repeated tag begins a new game. Some programs write a minor tag twice, or the same one.
    fn begins_other_tags(&self, tag: [&Range<usize>; 2], follows_gap: bool) -> bool {
        let [name, value] = tag.map(|range| &self.lexer.text[range.clone()]);
        self.tags().enumerate().find(|(_, [old, _])| *old == name).is_some_and(
            |(place, [_, old])| {
                follows_gap || place == 0 || old != value && ROSTER.iter().any(|it| it.0 == name)
            },
        )
    }

    fn is_result(&self, word: &Range<usize>) -> bool {
        standard_result(&self.lexer.text[word.clone()]).is_some()
    }

    /// `0-0` is castling, unless the Result tag has it too and it ends the game without a number.
    fn is_double_forfeit(&mut self, word: &Range<usize>) -> bool {
        let text = &self.lexer.text;
        let is_in_tag =
            |[name, value]: [&str; 2]| name.eq_ignore_ascii_case("Result") && value == "0-0";
        if text[word.clone()] != *"0-0" || !self.tags().any(is_in_tag) {
            return false;
        }
        if matches!(self.tokens.last(), Some(Token::Word(last)) if without_number(&text[last.clone()]).is_empty())
        {
            return false;
        }
        match self.peek() {
            Some(Token::Word(next)) => {
                let next = &self.lexer.text[next];
                next.starts_with(char::is_alphabetic) && !is_like_move(next)
            }
            next => next != Some(Token::VariationStart),
        }
    }
}
