//! A review as JSON. The keys are a promise to users; see docs/review.md.

use serde::Serialize;

use super::figures::{Figures, tenths};
use super::profile::Profile;
use super::summary::Summary;
use crate::analysis::lines::ScoreJson;
use crate::formats::pgn::BadGame;
use crate::review::chances::Mark;
use crate::review::game::{Review, Source};
use crate::review::judgement::Judgement;
use crate::review::opening::Opening;
use crate::review::reasons::{Motif, Reason};
use crate::search::Score;

#[derive(Serialize)]
pub struct GameJson {
    #[serde(flatten)]
    source: Source,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body {
    Reviewed(Box<ReviewJson>),
    Unreadable { error: String },
}

#[derive(Serialize)]
struct ReviewJson {
    white: Figures,
    black: Figures,
    result: &'static str,
    opening: Option<Opening>,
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
    motif: Option<Motif>,
    better_line: Option<Vec<String>>,
    refutation: Option<Vec<String>>,
}

#[derive(Serialize)]
pub struct SummaryJson {
    players: Vec<Figures>,
    profile: Option<Profile>,
}

impl GameJson {
    pub fn new(review: &Result<Review, BadGame>, source: &Source) -> Self {
        let body = match review {
            Ok(review) => {
                let [white, black] = Figures::of_players(review);
                let moves = review.moves().map(|(ply, it)| MoveJson::new(it, ply)).collect();
                let (result, opening) = (review.game.result(), review.opening);
                Body::Reviewed(Box::new(ReviewJson { white, black, result, opening, moves }))
            }
            Err(bad) => Body::Unreadable { error: bad.problem.to_string() },
        };
        Self { source: source.clone(), body }
    }
}

impl MoveJson {
    fn new(it: &Judgement, ply: usize) -> Self {
        let (after, refutation) = it.refutation();
        Self {
            ply,
            san: it.position.legal_san(it.played.moves[0]),
            score: it.score_after().unwrap_or(Score::Mate(0)).into(),
            chances: tenths(it.white_chances(&it.played)),
            loss: tenths(it.loss()),
            best: it.best_san(),
            mark: it.mark,
            reason: it.reason.as_ref().map(Reason::to_string),
            motif: it.reason.as_ref().map(Reason::motif),
            better_line: it.is_error().then(|| it.position.san_moves(&it.best.moves)),
            refutation: it.is_error().then(|| after.san_moves(refutation)),
        }
    }
}

impl SummaryJson {
    pub fn new(summary: &Summary) -> Self {
        Self { players: summary.figures(), profile: summary.profile() }
    }
}
