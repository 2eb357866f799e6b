//! An engine's lines in a position, as a table or as JSON. Scores and chances are for White.

use serde::Serialize;

use super::tablebase::TablebaseResult;
use crate::chess::{CastlingStyle, Position};
use crate::search::{Report, Score};

const SHOWN_PLIES: usize = 9;

#[derive(Clone, Debug)]
pub struct Line {
    pub report: Report,
    /// What the tables say of its first move.
    pub tablebase: Option<TablebaseResult>,
}

pub fn table(position: &Position, lines: &[Line]) -> String {
    format!("{}\n{}", heading(lines), rows(position, lines))
}

/// The tables' results take the place of the chances.
fn heading(lines: &[Line]) -> String {
    let is_in_tables = lines.iter().all(|line| line.tablebase.is_some());
    let middle = if is_in_tables { "Tables" } else { "White  Draw Black" };
    format!("  Score  Depth {middle:>18}  Line")
}

pub fn rows(position: &Position, lines: &[Line]) -> String {
    lines.iter().map(|line| row(position, line)).collect::<Vec<_>>().join("\n")
}

pub fn row(position: &Position, Line { report, tablebase }: &Line) -> String {
    let percent = |permille: u16| format!("{:>5.0}%", f64::from(permille) / 10.0);
    let chances = wdl_for_white(position, report).map(|it| it.map(percent).concat());
    let middle = tablebase.map(|result| result.to_string()).or(chances).unwrap_or_default();
    let score = report.score.for_white(position.side_to_move());
    let moves = position.san_line(report.first_plies(SHOWN_PLIES));
    format!("{score:>7} {:>6} {middle:>18}  {moves}", report.depth)
}

#[derive(Serialize)]
pub struct PositionJson {
    fen: String,
    lines: Vec<LineJson>,
    threat: Option<LineJson>,
}

impl PositionJson {
    /// A threat comes with the position after the pass.
    pub fn new(position: &Position, lines: &[Line], threat: Option<&(Position, Line)>) -> Self {
        Self {
            fen: position.to_string(),
            lines: LineJson::all(position, lines),
            threat: threat.map(|(passed, line)| LineJson::new(passed, line)),
        }
    }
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
    result: Option<&'static str>,
    dtz: Option<i32>,
}

impl LineJson {
    fn new(position: &Position, Line { report, tablebase }: &Line) -> Self {
        let style = CastlingStyle::for_chess960(position.needs_chess960());
        Self {
            score: report.score.for_white(position.side_to_move()).into(),
            wdl: wdl_for_white(position, report),
            depth: report.depth,
            nodes: report.nodes,
            san: position.san_moves(&report.line),
            uci: report.line.iter().map(|mv| mv.coordinates(style)).collect(),
            result: tablebase.map(|result| result.verdict.result()),
            dtz: tablebase.map(|result| result.dtz),
        }
    }

    pub fn all(position: &Position, lines: &[Line]) -> Vec<Self> {
        lines.iter().map(|line| Self::new(position, line)).collect()
    }
}

fn wdl_for_white(position: &Position, report: &Report) -> Option<[u16; 3]> {
    let [wins, draws, losses] = report.wdl?;
    Some(position.side_to_move().pick([wins, draws, losses], [losses, draws, wins]))
}
