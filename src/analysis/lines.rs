//! An engine's lines in a position, as a table or as JSON. Scores and chances are for White.

use serde::Serialize;

use crate::chess::{CastlingStyle, Position};
use crate::search::{Report, Score};

const SHOWN_PLIES: usize = 9;

pub fn table(position: &Position, lines: &[Report]) -> String {
    let rows: Vec<String> = lines.iter().map(|report| row(position, report)).collect();
    format!("  Score  Depth  White  Draw Black  Line\n{}", rows.join("\n"))
}

pub fn row(position: &Position, report: &Report) -> String {
    let percent = |permille: u16| format!("{:>5.0}%", f64::from(permille) / 10.0);
    let chances = wdl_for_white(position, report).map(|it| it.map(percent).concat());
    let score = report.score.for_white(position.side_to_move());
    let moves = position.san_line(report.first_plies(SHOWN_PLIES));
    format!("{score:>7} {:>6} {:>18}  {moves}", report.depth, chances.unwrap_or_default())
}

/// `{"cp": 35}` or `{"mate": -2}`, for White.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreJson {
    Cp(i32),
    Mate(i32),
}

impl From<Score> for ScoreJson {
    fn from(score: Score) -> Self {
        match score {
            Score::Centipawns(centipawns) => Self::Cp(centipawns),
            Score::Mate(moves) => Self::Mate(moves),
        }
    }
}

#[derive(Serialize)]
pub struct LineJson {
    score: ScoreJson,
    wdl: Option<[u16; 3]>,
    depth: u32,
    nodes: u64,
    san: Vec<String>,
    uci: Vec<String>,
}

impl LineJson {
    pub fn new(position: &Position, report: &Report) -> Self {
        let style = CastlingStyle::for_chess960(position.needs_chess960());
        Self {
            score: report.score.for_white(position.side_to_move()).into(),
            wdl: wdl_for_white(position, report),
            depth: report.depth,
            nodes: report.nodes,
            san: position.san_moves(&report.line),
            uci: report.line.iter().map(|mv| mv.coordinates(style)).collect(),
        }
    }

    pub fn all(position: &Position, lines: &[Report]) -> Vec<Self> {
        lines.iter().map(|report| Self::new(position, report)).collect()
    }
}

fn wdl_for_white(position: &Position, report: &Report) -> Option<[u16; 3]> {
    let [wins, draws, losses] = report.wdl?;
    Some(position.side_to_move().pick([wins, draws, losses], [losses, draws, wins]))
}
