//! From one game's tokens to its tree, checking every move against the rules.

use super::PieceLetters;
use super::lexer::Token;
use super::tree::{GLYPH_SIGNS, Line, PgnGame, Ply, standard_result};
use super::words::without_number;
use crate::chess::{FenError, MoveError, Position};
use crate::formats::Encoding;
use crate::support::text::quoted;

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
    #[error("{0}; if the piece letters are {language}, add --pieces {code}", language = .1.language, code = .1.code)]
    OtherLetters(Box<Problem>, PieceLetters),
    #[error("P is read as a pawn; add --pieces nl if it is a Dutch knight, or else --pieces en")]
    PawnOrKnight,
    #[error("move {0} {1}")]
    Structure(String, &'static str),
    #[error("some bytes are not {0}; name the encoding with --encoding")]
    Undecodable(Encoding),
    #[error("the text has zero bytes; if it is UTF-16, add --encoding utf-16le or utf-16be")]
    ZeroBytes,
    #[error("variations are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("the game has more than {MAX_PLIES} plies")]
    TooLong,
}

/// The game, and any doubt about it. Unless the user has named the piece letters, they are
/// English, and the messages tell when others would fit.
pub fn read_game(
    text: &str,
    tokens: &[Token],
    pieces: Option<PieceLetters>,
) -> (Result<PgnGame, Problem>, Option<Problem>) {
    let read = |pieces| build(text, tokens, pieces);
    match (pieces, read(pieces.unwrap_or(PieceLetters::ENGLISH))) {
        (None, Ok((game, true))) => {
            (Ok(game), read(PieceLetters::DUTCH).is_ok().then_some(Problem::PawnOrKnight))
        }
        (None, Err(Problem::Move(number, cause))) => {
            let is_fitting = |it: &PieceLetters| match &cause {
                MoveError::Unreadable(word) | MoveError::Illegal(word, _) => it.fits(word),
                _ => false,
            };
            let mut languages = PieceLetters::ALL[1..].iter().copied();
            let reading = languages.clone().find(|&pieces| read(pieces).is_ok());
            let likely = reading.or_else(|| languages.find(is_fitting));
            let problem = Problem::Move(number, cause);
            match likely {
                Some(pieces) => (Err(Problem::OtherLetters(Box::new(problem), pieces)), None),
                None => (Err(problem), None),
            }
        }
        (_, built) => (built.map(|(game, _)| game), None),
    }
}

/// Also tells whether a move began with `P`.
fn build(text: &str, tokens: &[Token], pieces: PieceLetters) -> Result<(PgnGame, bool), Problem> {
    let mut game =
        PgnGame { tags: Vec::new(), start: Position::start(), main_line: Line::default() };
    for token in tokens {
        match token {
            Token::Tag { name, value } => {
                let (name, value) = (&text[name.clone()], &text[value.clone()]);
                let result =
                    name.eq_ignore_ascii_case("Result").then(|| standard_result(value.trim()));
                game.tags.push((name.to_owned(), unescaped(result.flatten().unwrap_or(value))));
            }
            Token::BrokenTag(line) => {
                return Err(Problem::BrokenTag(text[line.clone()].to_owned()));
            }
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

    let mut builder = Builder {
        text,
        tokens: tokens.iter(),
        pieces,
        plies: 0,
        result: None,
        has_pawn_letter: false,
    };
    game.main_line = builder.line(game.start, 0)?;
    // The tag wins a disagreement, unless it says nothing.
    if let Some(result) = builder.result.filter(|&result| result != "*" && game.result() == "*") {
        game.set_tag("Result", result);
    }
    Ok((game, builder.has_pawn_letter))
}

struct Builder<'a> {
    text: &'a str,
    tokens: std::slice::Iter<'a, Token>,
    pieces: PieceLetters,
    has_pawn_letter: bool,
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
                    if let Some(result) = standard_result(word) {
                        self.result = self.result.or((depth == 0).then_some(result));
                    } else if let Some(ply) = self.word(word, &position, line.plies.last_mut())? {
                        (before, position) = (position, ply.played_in(&position));
                        line.plies.push(ply);
                    }
                }
                Token::Comment(comment) => {
                    line.last_comments().push(tidied(&self.text[comment.clone()]));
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
                Token::Tag { .. } | Token::BrokenTag(_) | Token::DoubleForfeit => {}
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
        if ["", "e.p.", "e.p", "ep"].contains(&word.trim_end_matches(['+', '#'])) {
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
                self.has_pawn_letter |= text.starts_with('P');
                let text = &*self.pieces.read(text);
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

fn unescaped(value: &str) -> String {
    if !value.contains('\\') {
        return value.to_owned();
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
pub fn tidied(comment: &str) -> String {
    comment.trim().replace("\r\n", "\n").replace('\r', "\n")
}
