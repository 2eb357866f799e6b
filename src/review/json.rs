//! A review as JSON. The keys are a promise to users; see docs/review.md.

use serde::Serialize;

use super::Review;
use super::chances::{self, Mark};
use super::examiner::Judgement;
use super::summary::Figures;
use crate::analysis::lines::ScoreJson;
use crate::chess::Color;
use crate::search::Score;

#[derive(Serialize)]
pub struct GameJson {
    game: usize,
    white: Figures,
    black: Figures,
    result: &'static str,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    ply: usize,
    san: String,
    score: ScoreJson,
    chances: f64,
    loss: f64,
    best: String,
    mark: Option<Mark>,
    reason: Option<String>,
    better_line: Option<Vec<String>>,
    refutation: Option<Vec<String>>,
}

impl GameJson {
    pub fn new(review: &Review) -> Self {
        let judged = review
            .judgements
            .iter()
            .zip(1..)
            .filter_map(|(it, ply)| Some(MoveJson::new(it.as_ref()?, ply)));
        let [white, black] = Color::ALL.map(|color| review.figures(color));
        Self {
            game: review.number,
            white,
            black,
            result: review.game.result(),
            moves: judged.collect(),
        }
    }
}

impl MoveJson {
    fn new(it: &Judgement, ply: usize) -> Self {
        let (position, tenths) = (&it.position, |number: f64| (10.0 * number).round() / 10.0);
        let for_mover = chances::of(it.played.score);
        Self {
            ply,
            san: position.legal_san(it.played.line[0]),
            score: it.score_after().unwrap_or(Score::Mate(0)).into(),
            chances: tenths(position.side_to_move().pick(for_mover, 100.0 - for_mover)),
            loss: tenths(it.loss()),
            best: position.legal_san(it.best.line[0]),
            mark: it.mark,
            reason: it.reason.as_ref().map(ToString::to_string),
            better_line: it.is_error().then(|| position.san_moves(&it.best.line)),
            refutation: it.is_error().then(|| position.san_moves(&it.played.line[..]).split_off(1)),
        }
    }
}
