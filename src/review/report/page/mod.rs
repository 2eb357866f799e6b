//! The review as one web page that needs no network. Users' text reaches it only as JSON, and
//! the script puts it on the page only as text.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::figures::{Figures, Table};
use super::profile::{Example, Lesson};
use super::summary::Summary;
use crate::chess::{Color, Move, MoveKind, Piece, Position, Square};
use crate::formats::pgn::{self, BadGame, Line, Ply};
use crate::player::time_left;
use crate::render::{Scene, svg};
use crate::review::game::{Review, Source};
use crate::review::judgement::Judgement;
use crate::support::text::printable;

/// One program, in the order in which its parts need each other.
const SCRIPTS: [&str; 4] = [
    include_str!("tree.js"),
    include_str!("board.js"),
    include_str!("panels.js"),
    include_str!("page.js"),
];

#[derive(Default)]
pub struct Page {
    /// Each game as JSON text, which is far smaller than its tree.
    games: Vec<String>,
    sources: Vec<Source>,
}

impl Page {
    pub fn add(&mut self, review: &Result<Review, BadGame>, source: &Source, player: Option<&str>) {
        let mut game = match review {
            Ok(review) => game(review, player),
            Err(bad) => {
                json!({ "title": "unreadable", "details": printable(&bad.problem.to_string()) })
            }
        };
        // The folders of the author's disk are nobody's business.
        let name = source.file.as_ref().and_then(|file| Path::new(file).file_name());
        let name = name.map(|name| format!("{} ", printable(&name.to_string_lossy())));
        game["label"] = format!("{}{}", name.unwrap_or_default(), source.game).into();
        self.games.push(game.to_string());
        self.sources.push(source.clone());
    }

    pub fn html(&self, summary: &Summary) -> String {
        let data = format!(
            r#"{{"tables":{},"lessons":{},"games":[{}]}}"#,
            json!(summary.tables()),
            json!(
                summary
                    .profile()
                    .map(|it| Value::from_iter(it.work_on.iter().map(|it| self.lesson(it))))
            ),
            self.games.join(",")
        );
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            pieces = Piece::ALL.map(svg::piece_definition).concat(),
            // With no `<` left, nothing in the data can end its element.
            data = data.replace('<', "\\u003c"),
            script = SCRIPTS.concat(),
        )
    }

    fn lesson(&self, Lesson { title, advice, examples }: &Lesson) -> Value {
        let example = |it: &Example| {
            let game = self.sources.iter().position(|source| *source == it.source);
            json!({ "game": game, "ply": it.ply, "move": it.numbered_move, "note": it.note })
        };
        json!({ "title": title, "advice": advice, "examples": Value::from_iter(examples.iter().map(example)) })
    }
}

fn game(review: &Review, player: Option<&str>) -> Value {
    let record = &review.game;
    let tag = |name| record.tag(name).filter(|it| !it.starts_with('?') && !["", "-"].contains(it));
    let joined = |parts: &[Option<String>]| {
        printable(&parts.iter().flatten().cloned().collect::<Vec<_>>().join(", "))
    };
    let [event, site, date] = ["Event", "Site", "Date"].map(|name| tag(name).map(str::to_owned));
    let round = tag("Round").map(|round| format!("round {round}"));
    let names = [("White", "WhiteElo"), ("Black", "BlackElo")].map(|(side, rating)| {
        let rating = tag(rating).map(|it| format!(" ({it})")).unwrap_or_default();
        printable(&format!("{}{rating}", tag(side).unwrap_or(side)))
    });
    let mut moves = line(&record.main_line, &record.start);
    for (ply, judgement) in review.moves() {
        add_judgement(&mut moves["plies"][ply - 1], judgement);
    }
    for (index, time) in time_left(record).into_iter().enumerate() {
        time.into_iter().for_each(|time| moves["plies"][index]["clock"] = clock(time).into());
    }
    json!({
        "title": joined(&[Some(review.pairing()), Some(record.result().to_owned()), date, round]),
        "details": joined(&[event, site]),
        "opening": review.opening.map(|it| it.to_string()),
        "names": names,
        "isFlipped": review.sides_of(player) == [Color::Black],
        "players": Table::of_figures("Player", &Figures::of_players(review)),
        "board": String::from_iter(letters(&record.start)),
        "chances": review.moves().next().map(|(_, it)| it.white_chances(&it.best).round()),
        "line": moves,
    })
}

fn add_judgement(step: &mut Value, it: &Judgement) {
    step["chances"] = it.white_chances(&it.played).round().into();
    step["score"] = it.score_after().map_or("mate".to_owned(), |score| score.to_string()).into();
    if it.mark.is_some() {
        (step["mark"], step["verdict"]) = (json!(it.mark), json!(it.verdict()));
    }
    if it.is_error() {
        for (title, start, moves) in it.lines() {
            step[title.to_lowercase()] = line(&Line::of(moves), &start);
        }
        step["loss"] = it.loss().round().into();
    }
    if let Some(good_moves) = &it.good_moves {
        let attempt = |mv: Move| {
            let mut step = self::step(&Ply { mv: Some(mv), ..Ply::default() }, &it.position);
            step["isGood"] = good_moves.contains(&mv).into();
            if mv.is(MoveKind::Castle) {
                step["rook"] = mv.to().index().into();
            }
            step
        };
        step["tries"] = it.position.legal_moves().into_iter().map(attempt).collect();
    }
}

/// The game's own lines and the review's alike.
fn line(line: &Line, start: &Position) -> Value {
    let plies =
        line.plies.iter().zip(line.positions(start)).map(|(ply, position)| step(ply, &position));
    json!({ "comment": comment(&line.comments), "plies": plies.collect::<Value>() })
}

fn step(ply: &Ply, position: &Position) -> Value {
    let (san, after) = (ply.san(position), ply.played_in(position));
    let changes =
        letters(position).zip(letters(&after)).enumerate().filter(|(_, (old, new))| old != new);
    let variations: Vec<Value> = ply.variations.iter().map(|it| line(it, position)).collect();
    let mut step = json!({
        "number": position.move_number_text(),
        "san": san,
        "glyphs": ply.marked_san(position).strip_prefix(&san).filter(|it| !it.is_empty()),
        "squares": ply.mv.map(Scene::ends_of).map(|(from, to)| [from.index(), to.index()]),
        "changes": changes.map(|(square, (_, new))| json!([square, new])).collect::<Value>(),
        "comment": comment(&ply.comments),
        "arrows": drawings(ply, "cal"),
        "rings": drawings(ply, "csl"),
        "variations": (!variations.is_empty()).then_some(variations),
    });
    if let Some(keys) = step.as_object_mut() {
        keys.retain(|_, value| !value.is_null());
    }
    step
}

/// Of `[%cal Ge2e4]` or `[%csl Rd5]`: each one's letter for its colour, and its squares.
fn drawings(ply: &Ply, command: &str) -> Option<Value> {
    let drawing = |text: &str| {
        let (colour, squares) = text.trim().as_bytes().split_first()?;
        let square = |name: &[u8]| Some(Square::from_name(str::from_utf8(name).ok()?)?.index());
        let squares = squares.chunks(2).map(square).collect::<Option<Vec<_>>>()?;
        let count = if command == "cal" { 2 } else { 1 };
        (squares.len() == count)
            .then(|| json!({ "colour": char::from(*colour), "squares": squares }))
    };
    Some(ply.command(command)?.split(',').filter_map(drawing).collect())
}

/// A letter or a dot for each square, from a1 to h8.
fn letters(position: &Position) -> impl Iterator<Item = char> {
    position.board().iter().map(|piece| piece.map_or('.', Piece::letter))
}

fn comment(comments: &[String]) -> Option<String> {
    Some(printable(&pgn::prose(&comments.join(" ")))).filter(|text| !text.is_empty())
}

fn clock(time: Duration) -> String {
    match (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
