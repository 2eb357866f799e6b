//! Test suites: what an EPD line expects of an engine.

use std::fmt;
use std::path::Path;

use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::lines::LineJson;
use crate::chess::{Epd, Game, Move};
use crate::formats::{EpdFileError, EpdReader};
use crate::player::{EngineFault, Player};
use crate::search::{Limits, Report, Score};
use crate::support::StopHandle;
use crate::support::text::{printable, quoted};

const OPCODES: [&str; 3] = ["bm", "am", "dm"];

/// One position of a suite.
pub struct Problem {
    /// From 1.
    number: usize,
    epd: Epd,
    expected: Option<Expectation>,
}

impl Problem {
    /// The problems of a file, as a stream. Operations that make no sense are an error.
    pub fn all(
        path: &Path,
        encoding: Option<&'static Encoding>,
    ) -> Result<impl Iterator<Item = Result<Self, String>>, String> {
        let problem = move |(epd, number): (Result<Epd, EpdFileError>, usize)| {
            let epd = epd.map_err(|cause| cause.to_string())?;
            let expected = Expectation::of(&epd)
                .map_err(|cause| format!("{}: position {number}: {cause}", path.display()))?;
            Ok(Self { number, epd, expected })
        };
        Ok(EpdReader::open(path, encoding)
            .map_err(|cause| cause.to_string())?
            .zip(1..)
            .map(problem))
    }

    pub fn attempt(
        self,
        engine: &mut Player,
        limits: &Limits,
        stop: &StopHandle,
    ) -> Result<Attempt, EngineFault> {
        engine.new_game()?;
        let lines = engine.finished_lines(&Game::from_position(self.epd.position), limits, stop)?;
        Ok(Attempt { problem: self, lines })
    }

    fn operands(&self, opcode: &str) -> Option<String> {
        self.epd.operands(opcode).map(|words| words.join(" "))
    }
}

/// What an engine made of a problem. It prints as one row.
pub struct Attempt {
    problem: Problem,
    lines: Vec<Report>,
}

impl Attempt {
    pub fn number(&self) -> usize {
        self.problem.number
    }

    /// `None` if nothing was expected.
    pub fn is_solved(&self) -> Option<bool> {
        Some(self.problem.expected.as_ref()?.is_met_by(&self.lines[0]))
    }

    pub fn as_json(&self) -> Value {
        let position = &self.problem.epd.position;
        json!({
            "position": self.number(),
            "id": self.problem.operands("id"),
            "fen": position.to_string(),
            "lines": LineJson::all(position, &self.lines),
            "solved": self.is_solved(),
        })
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = printable(&self.problem.operands("id").unwrap_or_default());
        let verdict =
            self.is_solved().map_or("", |is_solved| if is_solved { "solved" } else { "MISSED" });
        write!(f, "{:>4} {id:<16} {verdict:<6}", self.number())?;
        let position = &self.problem.epd.position;
        for report in &self.lines {
            let score = report.score.for_white(position.side_to_move());
            write!(f, " {score:>7}  {}", position.san_line(report.first_plies(3)))?;
        }
        for opcode in OPCODES.into_iter().filter(|_| self.is_solved() == Some(false)) {
            self.problem
                .operands(opcode)
                .iter()
                .try_for_each(|it| write!(f, " ({opcode} {it})"))?;
        }
        Ok(())
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Expectation {
    best_moves: Vec<Move>,
    avoided_moves: Vec<Move>,
    /// Mate in at most this many moves; negative for being mated.
    mate: Option<i32>,
}

impl Expectation {
    /// `bm #N` is how mate collections write `dm N`. `None` if the line expects nothing.
    fn of(epd: &Epd) -> Result<Option<Self>, String> {
        let mut expected = Self::default();
        for opcode in OPCODES {
            for text in epd
                .operands(opcode)
                .unwrap_or_default()
                .iter()
                .map(|text| text.trim_end_matches(','))
            {
                let parse_move =
                    || epd.position.parse_move(text).map_err(|cause| format!("{opcode}: {cause}"));
                if opcode == "dm" || text.starts_with('#') {
                    let moves = text.trim_start_matches('#').parse();
                    expected.mate = Some(moves.map_err(|_| {
                        format!("{opcode}: {} is not a number of moves", quoted(text))
                    })?);
                } else if opcode == "bm" {
                    expected.best_moves.push(parse_move()?);
                } else {
                    expected.avoided_moves.push(parse_move()?);
                }
            }
        }
        Ok(Some(expected).filter(|expected| *expected != Self::default()))
    }

    fn is_met_by(&self, report: &Report) -> bool {
        let is_among = |moves: &[Move]| report.line.first().is_some_and(|mv| moves.contains(mv));
        let is_mate_within = |most: i32| match report.score {
            Score::Mate(moves) if most > 0 => (1..=most).contains(&moves),
            Score::Mate(moves) => (most..=0).contains(&moves),
            Score::Centipawns(_) => false,
        };
        (self.best_moves.is_empty() || is_among(&self.best_moves))
            && !is_among(&self.avoided_moves)
            && self.mate.is_none_or(is_mate_within)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_must_hold() {
        let is_met = |operations: &str| {
            let epd: Epd = format!("6k1/5ppp/8/8/8/8/8/R3K3 w - - {operations}").parse().unwrap();
            let report = Report {
                line: vec![epd.position.parse_move("Ra7").unwrap()],
                ..Report::bare(Score::Mate(2))
            };
            Expectation::of(&epd)
                .map(|expected| expected.map(|expected| expected.is_met_by(&report)))
        };
        for (operations, expected) in [
            ("bm Ra8 Ra7; dm 2;", true),
            ("bm #3;", true),
            ("dm 1;", false),
            ("BM Ra8;", false),
            ("am Ra7;", false),
            ("bm Ra8#;", false),
        ] {
            assert_eq!(is_met(operations), Ok(Some(expected)), "{operations}");
        }
        assert_eq!(is_met("id \"none\";"), Ok(None));
        assert!(is_met("bm Qa8;").is_err());
    }
}
