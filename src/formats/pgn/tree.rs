//! A game as PGN holds it: tags, moves, comments and variations.

use crate::chess::{Game, Move, Position};

/// The tags that every game has, in their order, with the value that means unknown.
pub const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

fn is_in_roster(name: &str) -> bool {
    ROSTER.iter().any(|(known, _)| known.eq_ignore_ascii_case(name))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PgnGame {
    pub tags: Vec<(String, String)>,
    pub start: Position,
    pub main_line: Line,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The comments before the first move.
    pub comments: Vec<String>,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ply {
    /// `None` is a null move.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs, such as 2 for `?`.
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
    /// What could have been played instead.
    pub variations: Vec<Line>,
}

impl PgnGame {
    /// A game played today.
    #[cfg(feature = "tools")]
    pub fn from_game(game: &Game) -> Self {
        let mut record = Self::undated(game);
        record.set_tag("Date", chrono::Local::now().format("%Y.%m.%d"));
        record
    }

    /// The moves of a game, with the tags that its start position needs.
    pub fn undated(game: &Game) -> Self {
        let mut record =
            Self { tags: Vec::new(), start: *game.start(), main_line: Line::of(game.moves()) };
        if record.start != Position::start() {
            record.set_tag("SetUp", "1");
            record.set_tag("FEN", record.start);
        }
        if record.start.needs_chess960() {
            record.set_tag("Variant", "Chess960");
        }
        record
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub fn set_tag(&mut self, name: &str, value: impl ToString) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => {
                // The standard wants the tags beyond the roster in ASCII order.
                let is_earlier =
                    |(known, _): &(String, String)| known.as_str() < name && !is_in_roster(known);
                let roster = self.tags.iter().take_while(|(known, _)| is_in_roster(known)).count();
                let after = self.tags.iter().rposition(is_earlier).map(|place| place + 1);
                let place = after.filter(|_| !is_in_roster(name)).unwrap_or(roster);
                self.tags.insert(place, (name.to_owned(), value.to_string()));
            }
        }
    }

    /// White's name, then Black's.
    pub fn players(&self) -> [&str; 2] {
        ["White", "Black"].map(|side| self.tag(side).unwrap_or("?"))
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub fn result(&self) -> &'static str {
        self.tag("Result").and_then(standard_result).unwrap_or("*")
    }

    /// The start, then the position after each ply of the main line.
    pub fn positions(&self) -> Vec<Position> {
        self.main_line.positions(&self.start)
    }
}

impl Line {
    pub fn of(moves: &[Move]) -> Self {
        Self {
            comments: Vec::new(),
            plies: moves.iter().map(|&mv| Ply { mv: Some(mv), ..Ply::default() }).collect(),
        }
    }

    /// The comments after the last move.
    pub fn last_comments(&mut self) -> &mut Vec<String> {
        self.plies.last_mut().map_or(&mut self.comments, |ply| &mut ply.comments)
    }

    /// `start`, then the position after each ply.
    pub fn positions(&self, start: &Position) -> Vec<Position> {
        let mut positions = vec![*start];
        for ply in &self.plies {
            positions.push(ply.played_in(&positions[positions.len() - 1]));
        }
        positions
    }

    /// The game after this many plies. No history reaches back past a null move.
    pub fn game_after(&self, start: &Position, plies: usize) -> Game {
        let mut game = Game::from_position(*start);
        for ply in &self.plies[..plies] {
            match ply.mv {
                Some(mv) => game.push(mv),
                None => game = Game::from_position(game.position().after_pass()),
            }
        }
        game
    }
}

impl Ply {
    pub fn played_in(&self, position: &Position) -> Position {
        self.mv.map_or_else(|| position.after_pass(), |mv| position.after(mv))
    }

    pub fn san(&self, position: &Position) -> String {
        self.mv.map_or("--".to_owned(), |mv| position.legal_san(mv))
    }

    /// What follows the name in a command to programs, such as `[%clk 0:05:00]`.
    #[cfg(feature = "tools")]
    pub fn command(&self, name: &str) -> Option<&str> {
        let opener = format!("[%{name}");
        let (_, rest) = self.comments.iter().find_map(|comment| comment.split_once(&opener))?;
        Some(rest.split_once(']')?.0.trim())
    }

    /// SAN followed by the signs of its glyphs, for people to read.
    pub fn marked_san(&self, position: &Position) -> String {
        let sign = |glyph: &u8| match GLYPH_SIGNS.iter().find(|(_, number)| number == glyph) {
            Some((sign, 1..=6)) => (*sign).to_owned(),
            Some((sign, _)) => format!(" {sign}"),
            None => format!(" ${glyph}"),
        };
        self.san(position) + &self.glyphs.iter().map(sign).collect::<String>()
    }
}

/// The signs that people type for glyphs. The first for each number is the one shown.
#[rustfmt::skip]
pub const GLYPH_SIGNS: [(&str, u8); 29] = [
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("□", 7), ("=", 10), ("∞", 13),
    ("+=", 14), ("=+", 15), ("+/-", 16), ("-/+", 17), ("+-", 18), ("-+", 19), ("N", 146),
    ("+/=", 14), ("=/+", 15), ("⩲", 14), ("⩱", 15), ("±", 16), ("∓", 17), ("+−", 18), ("−+", 19),
    ("+--", 18), ("--+", 19), ("~", 13), ("!!!", 3), ("???", 4),
];

/// The standard spelling of a result.
pub fn standard_result(text: &str) -> Option<&'static str> {
    // Most words are moves, so rule those out first.
    if text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return None;
    }
    // Pasting and typing leave marks after it.
    match text.trim_end_matches(|mark: char| !mark.is_alphanumeric() && !"*=".contains(mark)) {
        "1-0" | "1–0" | "1:0" => Some("1-0"),
        "0-1" | "0–1" | "0:1" => Some("0-1"),
        "1/2-1/2" | "1/2–1/2" | "½-½" | "½–½" | "1/2" | "0.5-0.5" | "0,5-0,5" | "½:½" | "½"
        | "=-=" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// A comment without its commands to programs, such as `[%clk 0:05:00]`, on one line.
pub fn prose(comment: &str) -> String {
    let (mut text, mut rest) = (String::new(), comment);
    while let Some((before, (_, after))) =
        rest.split_once("[%").and_then(|(before, command)| Some((before, command.split_once(']')?)))
    {
        text += before;
        rest = after;
    }
    (text + rest).split_whitespace().collect::<Vec<_>>().join(" ")
}
