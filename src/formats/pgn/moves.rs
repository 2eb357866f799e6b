//! From one game's tokens to its tree, checking every move against the rules.

use std::borrow::Cow;

use super::lexer::Token;
use super::tree::{GLYPH_SIGNS, Line, PgnGame, Ply, standard_result};
use crate::chess::{FenError, MoveError, Position};
use crate::formats::decode;
use crate::text::quoted;

/// Real books nest about ten deep.
const MAX_NESTING: usize = 100;
/// With all variations. The longest legal game has under 17,700.
const MAX_PLIES: usize = 200_000;
const NULL_MOVES: [&str; 5] = ["--", "Z0", "z0", "0000", "@@@@"];
/// In lower case, without spaces or hyphens.
const VARIANTS: [&str; 13] = [
    "",
    "standard",
    "chess",
    "normal",
    "classical",
    "fromposition",
    "chess960",
    "960",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
    "frc",
    "freestyle",
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("unsupported variant {}", quoted(.0))]
    Variant(String),
    #[error("bad FEN tag: {0}")]
    Fen(FenError),
    #[error("{} is not a tag", quoted(.0))]
    BrokenTag(String),
    /// With the move's number.
    #[error("move {0} {1}")]
    Move(String, MoveError),
    #[error("move {0} {1}")]
    Structure(String, &'static str),
    #[error("variations are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("the game has more than {MAX_PLIES} plies")]
    TooLong,
}

pub fn build(text: &[u8], tokens: &[Token]) -> Result<PgnGame, Problem> {
    let mut game =
        PgnGame { tags: Vec::new(), start: Position::start(), main_line: Line::default() };
    for token in tokens {
        match token {
            Token::Tag { name, value } => {
                game.tags
                    .push((decode(&text[name.clone()]), unescaped(decode(&text[value.clone()]))));
            }
            Token::BrokenTag(line) => return Err(Problem::BrokenTag(decode(&text[line.clone()]))),
            _ => {}
        }
    }
    let variant = game.tag("Variant").unwrap_or_default();
    if !VARIANTS.contains(&&*variant.to_lowercase().replace([' ', '-'], "")) {
        return Err(Problem::Variant(variant.to_owned()));
    }
    if let Some(fen) = game.tag("FEN").filter(|fen| !fen.trim().is_empty()) {
        game.start = fen.parse().map_err(Problem::Fen)?;
    }

    let mut builder = Builder { text, tokens: tokens.iter(), plies: 0, result: None };
    game.main_line = builder.line(game.start, 0)?;
    // The tag wins a disagreement, unless it says nothing.
    if let Some(result) = builder.result.filter(|&result| result != "*" && game.result() == "*") {
        game.set_tag("Result", result);
    }
    Ok(game)
}

/// Whether a word is a move number or a first move, rather than the start of a heading.
pub fn could_begin_game(word: &[u8]) -> bool {
    let word = decode(word);
    let is_numbered = word.contains('.') && without_number(&word) != word;
    is_numbered && !without_number(&word).starts_with(|it: char| it.is_ascii_digit())
        || Position::start().parse_move(&word).is_ok()
}

struct Builder<'a> {
    text: &'a [u8],
    tokens: std::slice::Iter<'a, Token>,
    plies: usize,
    result: Option<&'static str>,
}

impl Builder<'_> {
    /// Reads up to the end of the variation, or of the game at depth 0.
    fn line(&mut self, start: Position, depth: usize) -> Result<Line, Problem> {
        let (mut line, mut before, mut position) = (Line::default(), start, start);
        let problem =
            |position: &Position, what| Problem::Structure(position.move_number_text(), what);
        while let Some(token) = self.tokens.next() {
            match token {
                Token::Word(word) => {
                    let word = &self.text[word.clone()];
                    let word =
                        str::from_utf8(word).map_or_else(|_| decode(word).into(), Cow::Borrowed);
                    if let Some(result) = standard_result(&word) {
                        self.result = self.result.or(Some(result).filter(|_| depth == 0));
                    } else if let Some(ply) = self.word(&word, &position, line.plies.last_mut())? {
                        (before, position) = (position, ply.played_in(&position));
                        line.plies.push(ply);
                    }
                }
                Token::Comment(comment) => {
                    line.last_comments().push(tidied(&decode(&self.text[comment.clone()])));
                }
                Token::VariationStart if depth == MAX_NESTING => return Err(Problem::TooDeep),
                Token::VariationStart => {
                    let variation = self.line(before, depth + 1)?;
                    match line.plies.last_mut() {
                        Some(ply) if variation.plies.is_empty() => {
                            ply.comments.extend(variation.comments)
                        }
                        Some(ply) => ply.variations.push(variation),
                        None => return Err(problem(&position, "has a variation before it")),
                    }
                }
                Token::VariationEnd if depth > 0 => return Ok(line),
                Token::VariationEnd => {
                    return Err(problem(&before, "is followed by ')' with no '('"));
                }
                Token::OpenComment => {
                    return Err(problem(&before, "has a comment that is never closed"));
                }
                Token::Tag { .. } | Token::BrokenTag(_) => {}
            }
        }
        if depth > 0 {
            Err(problem(&start, "has a variation that is never closed"))
        } else {
            Ok(line)
        }
    }

    /// Returns the word's move, if it has one. A glyph on its own goes to the `last` ply.
    fn word(
        &mut self,
        word: &str,
        position: &Position,
        last: Option<&mut Ply>,
    ) -> Result<Option<Ply>, Problem> {
        let word = without_number(word);
        if word.is_empty() || ["e.p.", "ep", "+", "#"].contains(&word) {
            return Ok(None);
        }
        if let Some(glyph) = glyph(word) {
            last.into_iter().for_each(|ply| ply.glyphs.push(glyph));
            return Ok(None);
        }
        self.plies += 1;
        if self.plies > MAX_PLIES {
            return Err(Problem::TooLong);
        }
        let unsigned = Some(word.trim_end_matches(['!', '?'])).filter(|text| !text.is_empty());
        let (text, signs) = word.split_at(unsigned.unwrap_or(word).len());
        let mv = match text {
            _ if !NULL_MOVES.contains(&text) => {
                let parsed = position
                    .parse_move(text)
                    .or_else(|error| position.parse_move(&in_letters(text)).or(Err(error)));
                Some(parsed.map_err(|cause| Problem::Move(position.move_number_text(), cause))?)
            }
            _ if position.is_check() => {
                return Err(Problem::Structure(
                    position.move_number_text(),
                    "is a null move in check",
                ));
            }
            _ => None,
        };
        Ok(Some(Ply { mv, glyphs: glyph(signs).into_iter().collect(), ..Ply::default() }))
    }
}

/// Drops `12`, `12.` or `...` from the front of a word.
pub fn without_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    let is_number = after_dots.len() < after_digits.len() || !word.starts_with('0');
    if is_number { after_dots } else { word }
}

fn glyph(word: &str) -> Option<u8> {
    if word.is_empty()
        || word.len() > 1 && word.starts_with(|letter: char| letter.is_ascii_alphabetic())
    {
        return None;
    }
    let by_sign = || GLYPH_SIGNS.iter().find(|(sign, _)| *sign == word).map(|&(_, number)| number);
    word.strip_prefix('$').map_or_else(by_sign, |number| number.parse().ok())
}

/// Undoes what typesetting does to a move: figurines, long dashes and the multiplication sign.
fn in_letters(text: &str) -> String {
    let plain = |letter: char| match letter {
        '♔'..='♟' => b"KQRBNP"[(letter as usize - '♔' as usize) % 6].into(),
        '–' | '—' | '‑' | '−' => '-',
        '×' => 'x',
        _ => letter,
    };
    text.trim_end_matches(',').chars().map(plain).collect()
}

fn unescaped(value: String) -> String {
    if !value.contains('\\') {
        return value;
    }
    let (mut plain, mut letters) = (String::new(), value.chars().peekable());
    while let Some(letter) = letters.next() {
        plain.push(
            letters.next_if(|&next| letter == '\\' && "\\\"".contains(next)).unwrap_or(letter),
        );
    }
    plain
}

/// Keeps a comment's own line breaks, in one spelling.
fn tidied(comment: &str) -> String {
    comment.trim().replace("\r\n", "\n").replace('\r', "\n")
}
