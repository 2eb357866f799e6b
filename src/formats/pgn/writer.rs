//! Writing a game in PGN's export form.

use std::fmt;

use super::tree::{Line, PgnGame, ROSTER};
use crate::chess::{Color, Position};
use crate::text::printable;

const WIDTH: usize = 79;

impl fmt::Display for PgnGame {
    /// Ends with the blank line that parts it from the next game.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut others: Vec<_> = self.tags.iter().collect();
        for (name, unknown) in ROSTER {
            let place = others.iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
            write_tag(f, name, place.map_or(unknown, |place| &others.remove(place).1))?;
        }
        if self.start != Position::start() && self.tag("SetUp").is_none() {
            write_tag(f, "SetUp", "1")?;
        }
        others.iter().try_for_each(|(name, value)| write_tag(f, name, value))?;

        let mut movetext = Movetext::default();
        movetext.line(&self.main_line, self.start);
        movetext.word(self.result());
        write!(f, "\n{}\n\n", movetext.text)
    }
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    writeln!(f, "[{name} \"{}\"]", printable(value).replace('\\', "\\\\").replace('"', "\\\""))
}

#[derive(Default)]
struct Movetext {
    text: String,
    /// Where the last line of `text` begins.
    line_start: usize,
}

impl Movetext {
    fn line(&mut self, line: &Line, mut position: Position) {
        line.comments.iter().for_each(|comment| self.comment(comment));
        let mut needs_number = true;
        for ply in &line.plies {
            let is_numbered = needs_number || position.side_to_move() == Color::White;
            let number =
                if is_numbered { position.move_number_text() + " " } else { String::new() };
            self.word(&(number + &ply.san(&position)));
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

    /// A comment is never rewrapped, so that it reads back as it was. Only what would end it
    /// early, or pass for an escape or a new game, is changed.
    fn comment(&mut self, comment: &str) {
        let lines: Vec<String> = comment.split('\n').map(printable).collect();
        let safe = lines
            .join("\n")
            .replace('}', ")")
            .replace("\n%", "\n %")
            .replace("\n[Event", "\n [Event");
        self.word(&format!("{{ {safe} }}"));
    }

    fn word(&mut self, word: &str) {
        let (column, first_line) =
            (self.text.len() - self.line_start, word.find('\n').unwrap_or(word.len()));
        if column > 0 && column + 1 + first_line > WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if column > 0 {
            self.text.push(' ');
        }
        self.line_start = word.rfind('\n').map_or(self.line_start, |end| self.text.len() + end + 1);
        self.text.push_str(word);
    }
}
