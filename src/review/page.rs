//! The review as one web page that needs no network. Users' text reaches it only as JSON, and
//! the script puts it on the page only as text.

use serde_json::{Value, json};

use super::examiner::Judgement;
use super::{Review, Summary, chances};
use crate::chess::{Color, Move, Piece, Position, Square};
use crate::formats::pgn::{self, BadGame, Ply};
use crate::render::{Scene, svg};
use crate::support::text::printable;

#[derive(Default)]
pub struct Page {
    /// Each game as JSON text, which is far smaller than its tree.
    games: Vec<String>,
}

impl Page {
    pub fn add(&mut self, review: &Result<Review, BadGame>) {
        let game = review
            .as_ref()
            .map_or_else(|bad| json!({ "title": printable(&bad.to_string()) }), game);
        self.games.push(game.to_string());
    }

    pub fn html(&self, summary: &Summary) -> String {
        let data = format!(
            "{{\"players\":{},\"games\":[{}]}}",
            json!(summary.figures()),
            self.games.join(",")
        );
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            pieces = Piece::ALL.map(svg::piece_definition).concat(),
            // With no `<` left, nothing in the data can end its element.
            data = data.replace('<', "\\u003c"),
            script = include_str!("page.js"),
        )
    }
}

fn game(review: &Review) -> Value {
    let (record, positions) = (&review.game, review.game.positions());
    let [white, black] = record.players();
    let details = ["Event", "Site", "Date"]
        .into_iter()
        .filter_map(|name| record.tag(name))
        .filter(|it| !it.starts_with('?'));
    let plies = record.main_line.plies.iter().zip(&positions).zip(&review.judgements);
    let plies = plies.map(|((it, position), judgement)| ply(it, position, judgement.as_ref()));
    json!({
        "title": printable(&format!("{}. {white} - {black}, {}", review.number, record.result())),
        "details": printable(&details.collect::<Vec<_>>().join(", ")),
        "players": Color::ALL.map(|color| review.figures(color)),
        "start": { "board": board(&record.start), "comment": comment(&record.main_line.comments) },
        "plies": plies.collect::<Vec<_>>(),
    })
}

fn ply(ply: &Ply, position: &Position, judgement: Option<&Judgement>) -> Value {
    let mut value = step(position, ply.mv);
    value["comment"] = comment(&ply.comments).into();
    let Some(it) = judgement else { return value };
    let for_mover = chances::of(it.played.score);
    value["chances"] = position.side_to_move().pick(for_mover, 100.0 - for_mover).round().into();
    value["score"] = it.score_after().map_or("mate".to_owned(), |score| score.to_string()).into();
    if it.mark.is_some() {
        (value["mark"], value["note"]) = (json!(it.mark), json!(it.note()));
    }
    if it.is_error() {
        value["better"] = line(position, &it.best.line);
        value["refutation"] = line(position, &it.played.line);
    }
    value
}

fn line(start: &Position, moves: &[Move]) -> Value {
    moves
        .iter()
        .zip(pgn::Line::of(moves).positions(start))
        .map(|(&mv, position)| step(&position, Some(mv)))
        .collect()
}

fn step(position: &Position, mv: Option<Move>) -> Value {
    let ply = Ply { mv, ..Ply::default() };
    json!({
        "number": position.move_number_text(),
        "san": ply.san(position),
        "squares": mv.map(Scene::ends_of).map(|(from, to)| [from.index(), to.index()]),
        "board": board(&ply.played_in(position)),
    })
}

/// A letter or a dot for each square, from a1 to h8.
fn board(position: &Position) -> String {
    (0..64)
        .map(|index| position.piece_at(Square::from_index(index)).map_or('.', Piece::letter))
        .collect()
}

fn comment(comments: &[String]) -> String {
    printable(&pgn::prose(&comments.join(" ")))
}
