//! Writing a game in PGN's export form.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::ops::Range;

use super::PieceLetters;
use super::tree::{Line, PgnGame, ROSTER};
use crate::chess::{Color, Position};
use crate::support::text::printable;

const WIDTH: usize = 79;

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(PieceLetters::ENGLISH))
    }
}

impl PgnGame {
    /// Ends with the blank line that parts it from the next game.
    pub fn text(&self, pieces: PieceLetters) -> String {
        let mut all =
            Self { tags: self.tags.clone(), start: self.start, main_line: Line::default() };
        if self.start != Position::start() && self.tag("SetUp").is_none() {
            all.set_tag("SetUp", "1");
        }
        let (mut others, mut tags) = (all.tags, String::new());
        for (name, unknown) in ROSTER {
            let place = others.iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
            tags += &tag(name, &place.map_or(unknown.to_owned(), |place| others.remove(place).1));
        }
        tags.extend(others.iter().map(|(name, value)| tag(name, value)));

        let mut movetext = Movetext::new(pieces);
        movetext.game(&self.main_line, self);
        format!("{tags}\n{}\n\n", movetext.text)
    }
}

pub(super) fn tag(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]\n", escaped(value))
}

pub(super) fn escaped(value: &str) -> String {
    printable(value).replace('\\', "\\\\").replace('"', "\\\"")
}

pub(super) struct Movetext<'a> {
    pub text: String,
    /// By what they say, the comments to copy as they were written, with their places there.
    pub originals: HashMap<String, VecDeque<(&'a str, Range<usize>)>>,
    /// Where each copy begins in `text`, and its original's place.
    pub copies: Vec<(usize, Range<usize>)>,
    /// Whether lines may differ in encoding. A comment beyond ASCII then shares none with another.
    pub has_mixed_lines: bool,
    /// Where the last line of `text` begins.
    line_start: usize,
    pieces: PieceLetters,
}

impl Movetext<'_> {
    pub fn new(pieces: PieceLetters) -> Self {
        let (text, originals, copies) = Default::default();
        Self { text, originals, copies, has_mixed_lines: false, line_start: 0, pieces }
    }

    pub fn game(&mut self, main_line: &Line, game: &PgnGame) {
        self.line(main_line, game.start);
        self.word(game.result());
    }

    fn line(&mut self, line: &Line, mut position: Position) {
        line.comments.iter().for_each(|comment| self.comment(comment));
        let mut needs_number = true;
        for ply in &line.plies {
            let is_numbered = needs_number || position.side_to_move() == Color::White;
            let number =
                if is_numbered { position.move_number_text() + " " } else { String::new() };
            self.word(&(number + &self.pieces.write(&ply.san(&position))));
            ply.glyphs.iter().for_each(|glyph| self.word(&format!("${glyph}")));
            ply.comments.iter().for_each(|comment| self.comment(comment));
            for variation in &ply.variations {
                self.word("(");
                self.line(variation, position);
                self.word(")");
            }
            needs_number = !ply.comments.is_empty() || !ply.variations.is_empty();
            position = ply.played_in(&position);
        }
    }

    fn comment(&mut self, comment: &str) {
        if self.has_mixed_lines && !comment.is_ascii() && !self.text[self.line_start..].is_ascii() {
            self.new_line();
        }
        let Some((original, place)) = self.originals.get_mut(comment).and_then(VecDeque::pop_front)
        else {
            return self.new_comment(comment);
        };
        self.word(original);
        self.copies.push((self.text.len() - original.len(), place));
        self.line_start = self.text.rfind(['\r', '\n']).map_or(0, |end| end + 1);
        if original.starts_with(';') {
            self.new_line();
        }
    }

    /// A comment keeps its own line breaks, and gets more only where a line would be too long.
    /// What would end it early, or pass for an escape or a new game, is changed.
    fn new_comment(&mut self, comment: &str) {
        let lines: Vec<String> = comment.split('\n').map(printable).collect();
        let safe = lines
            .join("\n")
            .replace('}', ")")
            .replace("\n%", "\n %")
            .replace("\n[Event", "\n [Event");
        for (index, line) in format!("{{ {safe} }}").split('\n').enumerate() {
            if index > 0 {
                self.new_line();
            }
            if line.len() <= WIDTH {
                self.word(line);
            } else {
                unbreakable_parts(line).for_each(|part| self.word(part));
            }
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    fn word(&mut self, word: &str) {
        let column = self.text.len() - self.line_start;
        if column > 0 && column + 1 + word.len() > WIDTH {
            self.new_line();
        } else if column > 0 {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }
}

/// Cuts a comment's line at its spaces, but not within a short command such as `[%clk 0:05:00]`,
/// beside a brace or another space, or before what must not begin a line.
fn unbreakable_parts(line: &str) -> impl Iterator<Item = &str> {
    let (mut start, mut command_end) = (0, 0);
    let cuts = line.match_indices([' ', '[']).filter_map(move |(place, found)| {
        let (before, after) = (&line[..place], &line[place + 1..]);
        if found == "[" {
            let length = after.bytes().take(WIDTH / 2).position(|byte| byte == b']');
            command_end =
                length.filter(|_| after.starts_with('%')).map_or(command_end, |it| place + it);
            return None;
        }
        let is_glued = place < command_end
            || ["", "{"].contains(&before)
            || before.ends_with(' ')
            || after.is_empty()
            || ["}", "%", "[Event"].iter().any(|start| after.starts_with(start));
        (!is_glued).then_some(place)
    });
    cuts.chain([line.len()]).map(move |end| &line[std::mem::replace(&mut start, end + 1)..end])
}
