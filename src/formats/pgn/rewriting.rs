//! A game's new bytes, made from its old ones. Only the move text is written anew: tags and comments
//! that have not changed keep their bytes, so even a wrong guess at the encoding harms none.

use std::io;
use std::ops::Range;

use super::lexer::{Lexer, Token};
use super::moves::{read_game, tidied};
use super::splitter::Splitter;
use super::writer::{self, Movetext};
use super::{PgnGame, PieceLetters};
use crate::formats::Encoding;
use crate::formats::decoding::Decoder;
use crate::support::compression::Unpacked;

/// How the games of a file are written.
#[derive(Clone, Copy)]
pub struct Style {
    pub encoding: Encoding,
    /// Whether lines in UTF-8 may stand among those of the encoding.
    pub is_guess: bool,
    pub line_end: &'static str,
    pub pieces: PieceLetters,
}

impl Style {
    /// A line with a letter that the encoding lacks is written in UTF-8, which loses nothing.
    pub fn encoded(&self, text: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for line in text.split_inclusive('\n').map(|line| line.replace('\n', self.line_end)) {
            let in_utf8 = || self.is_guess.then(|| line.clone().into_bytes());
            let lacking =
                || io::Error::other(format!("{} lacks a letter of the game", self.encoding));
            bytes.extend(self.encoding.encode(&line).or_else(in_utf8).ok_or_else(lacking)?);
        }
        Ok(bytes)
    }

    fn decoder(&self, bytes: &[u8]) -> io::Result<Decoder> {
        let input = Unpacked::plain(io::Cursor::new(bytes.to_vec()));
        let decoder = Decoder::new(input, (!self.is_guess).then_some(self.encoding))?;
        Ok(decoder.with_guess(self.encoding))
    }
}

/// A part of the new game.
enum Part {
    /// A range of the old game's text.
    Old(Range<usize>),
    New(String),
}

pub fn rewritten(old_bytes: &[u8], game: &PgnGame, style: Style) -> io::Result<Vec<u8>> {
    let mut splitter = Splitter::new(Lexer::new(style.decoder(old_bytes)?));
    splitter.next_game(true);
    let old = OldGame { text: &splitter.lexer.text, tokens: &splitter.tokens };
    let old_game =
        read_game(old.text, old.tokens, Some(style.pieces)).0.map_err(io::Error::other)?;
    let mut parts = old.tags(&old_game, game);
    parts.extend(old.escaped_lines().flat_map(|line| [Part::Old(line), Part::New("\n".into())]));
    parts.extend(old.movetext(game, style));

    let ends = parts.iter().flat_map(|part| match part {
        Part::Old(range) => vec![range.start, range.end],
        Part::New(_) => Vec::new(),
    });
    let mut places = Vec::from_iter(ends);
    places.sort_unstable();
    let offsets = style.decoder(old_bytes)?.byte_offsets(&places)?;
    let offset = |place| offsets[places.partition_point(|&it| it < place)].0 as usize;
    let mut bytes = Vec::new();
    for part in parts {
        match part {
            Part::Old(range) => bytes.extend(&old_bytes[offset(range.start)..offset(range.end)]),
            Part::New(text) => bytes.extend(style.encoded(&text)?),
        }
    }
    Ok(bytes)
}

struct OldGame<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl OldGame<'_> {
    fn tag_values(&self) -> impl Iterator<Item = &Range<usize>> {
        self.tokens
            .iter()
            .filter_map(|it| if let Token::Tag { value, .. } = it { Some(value) } else { None })
    }

    /// Where the last tag ends.
    fn tags_end(&self) -> usize {
        let end = |value: &Range<usize>| Some(value.end + self.text[value.end..].find(']')? + 1);
        self.tag_values().last().and_then(end).unwrap_or(0)
    }

    /// The comments after the tags, with their braces or semicolon, and what each says.
    fn comments(&self) -> impl Iterator<Item = (Range<usize>, String)> {
        let tags_end = self.tags_end();
        self.tokens.iter().filter_map(move |token| {
            let Token::Comment(inside) = token else { return None };
            let end = inside.end + usize::from(self.text[..inside.start].ends_with('{'));
            (inside.start > tags_end)
                .then(|| (inside.start - 1..end, tidied(&self.text[inside.clone()])))
        })
    }

    /// The lines after the tags that begin with `%`, and are for some other program.
    fn escaped_lines(&self) -> impl Iterator<Item = Range<usize>> {
        let (comments, tags_end) = (Vec::from_iter(self.comments()), self.tags_end());
        self.text.match_indices('%').filter_map(move |(start, _)| {
            let is_escape = start > tags_end
                && self.text[..start].ends_with(['\r', '\n'])
                && !comments.iter().any(|(range, _)| range.contains(&start));
            let length =
                || self.text[start..].find(['\r', '\n']).unwrap_or(self.text.len() - start);
            is_escape.then(|| start..start + length())
        })
    }

    /// The old tags with any new values, then the new tags, then an empty line.
    fn tags(&self, old: &PgnGame, new: &PgnGame) -> Vec<Part> {
        let (mut parts, mut done, mut added) = (Vec::new(), 0, Vec::from_iter(&new.tags));
        for (range, (name, old_value)) in self.tag_values().zip(&old.tags) {
            let Some(place) = added.iter().position(|(it, _)| it == name) else { continue };
            let (_, value) = added.remove(place);
            if value != old_value {
                let quote = if self.text[..range.start].ends_with('"') { "" } else { "\"" };
                let value = format!("{quote}{}{quote}", writer::escaped(value));
                parts.extend([Part::Old(done..range.start), Part::New(value)]);
                done = range.end;
            }
        }
        parts.push(Part::Old(done..self.tags_end()));
        // A game that had no Result tag does not get one.
        added.retain(|tag| !old.tags.contains(tag));
        let lines = added.iter().map(|(name, value)| writer::tag(name, value));
        let has_tags = self.tags_end() > 0;
        let mut text = String::from(if has_tags { "\n" } else { "" }) + &String::from_iter(lines);
        text += if text.is_empty() { "" } else { "\n" };
        parts.push(Part::New(text));
        parts
    }

    fn movetext(&self, game: &PgnGame, style: Style) -> Vec<Part> {
        let mut movetext = Movetext::new(style.pieces);
        movetext.has_mixed_lines = style.is_guess && style.encoding != Encoding::UTF_8;
        for (range, says) in self.comments() {
            movetext
                .originals
                .entry(says)
                .or_default()
                .push_back((&self.text[range.clone()], range));
        }
        // Comments between the tags have already been copied with them.
        let comments = self.tokens.iter().filter(|it| matches!(it, Token::Comment(_))).count();
        let mut line = game.main_line.clone();
        line.comments.drain(..line.comments.len().min(comments - self.comments().count()));
        movetext.game(&line, game);

        let (mut parts, mut done) = (Vec::new(), 0);
        for (place, old) in movetext.copies {
            parts.push(Part::New(movetext.text[done..place].to_owned()));
            done = place + old.len();
            parts.push(Part::Old(old));
        }
        parts.push(Part::New(movetext.text[done..].to_owned()));
        parts
    }
}
