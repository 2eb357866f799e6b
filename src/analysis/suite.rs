//! Test suites: what an EPD line expects of an engine.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::{fmt, io};

use serde::Serialize;

use super::lines::{Line, LineJson};
use super::{Analyser, AnalysisError};
use crate::chess::{Epd, Move};
use crate::formats::{Encoding, EpdFileError, EpdReader};
use crate::player::EngineFault;
use crate::search::{Limits, Report, Score};
use crate::support::text::{printable, quoted};
use crate::support::{StopHandle, parallel};

const OPCODES: [&str; 3] = ["bm", "am", "dm"];

/// Of the positions that expect something.
#[derive(Default, Serialize)]
pub struct Tally {
    pub solved: usize,
    pub total: usize,
}

impl Tally {
    pub fn add(&mut self, attempt: &Attempt) {
        self.solved += usize::from(attempt.is_solved() == Some(true));
        self.total += usize::from(attempt.is_solved().is_some());
    }
}

/// Shares the problems among the analysers, and hands on the attempts in the file's order.
pub fn run(
    problems: impl Iterator<Item = Result<Problem, AnalysisError>> + Send,
    analysers: &mut [Analyser],
    limits: &Limits,
    stop: &StopHandle,
    mut on_attempt: impl FnMut(&Attempt) -> io::Result<()>,
) -> Result<(), AnalysisError> {
    let attempt = |analyser: &mut Analyser, problem: Result<Problem, AnalysisError>| {
        let problem = problem?;
        let lines = analyser.solve(problem.epd.position, limits, stop)?;
        Ok::<_, AnalysisError>(Attempt { problem, lines })
    };
    let ending = parallel::map_in_order(analysers, problems, attempt, |attempt| {
        let shown = attempt.and_then(|attempt| Ok(on_attempt(&attempt)?));
        if shown.is_err() || stop.is_stopped() { Break(shown) } else { Continue(()) }
    });
    ending.map_err(EngineFault::from)?.unwrap_or(Ok(()))
}

/// One position of a suite.
pub struct Problem {
    /// From 1.
    number: usize,
    pub epd: Epd,
    expected: Option<Expectation>,
}

impl Problem {
    /// The problems of a file, as a stream. Operations that make no sense are an error.
    pub fn all(
        path: &Path,
        encoding: Option<Encoding>,
    ) -> Result<impl Iterator<Item = Result<Self, AnalysisError>>, AnalysisError> {
        let problem = move |(epd, number): (Result<Epd, EpdFileError>, usize)| {
            let epd = epd?;
            let expected = Expectation::of(&epd).map_err(|cause| {
                AnalysisError::Input(format!("{}: position {number}: {cause}", path.display()))
            })?;
            Ok(Self { number, epd, expected })
        };
        Ok(EpdReader::open(path, encoding)?.zip(1..).map(problem))
    }

    /// Finds a bad line before the work. `None` if the file cannot be read twice.
    pub fn count(path: &Path, encoding: Option<Encoding>) -> Result<Option<usize>, AnalysisError> {
        let count = || Self::all(path, encoding)?.try_fold(0, |count, it| it.map(|_| count + 1));
        path.is_file().then(count).transpose()
    }

    fn operands(&self, opcode: &str) -> Option<String> {
        self.epd.operands(opcode).map(|words| words.join(" "))
    }
}

/// What an engine made of a problem. It prints as one row.
pub struct Attempt {
    problem: Problem,
    lines: Vec<Line>,
}

#[derive(Serialize)]
pub struct AttemptJson {
    position: usize,
    id: Option<String>,
    fen: String,
    lines: Vec<LineJson>,
    solved: Option<bool>,
}

impl Attempt {
    pub fn number(&self) -> usize {
        self.problem.number
    }

    /// `None` if nothing was expected.
    pub fn is_solved(&self) -> Option<bool> {
        Some(self.problem.expected.as_ref()?.is_met_by(&self.lines[0].report))
    }

    pub fn as_json(&self) -> AttemptJson {
        let position = &self.problem.epd.position;
        AttemptJson {
            position: self.number(),
            id: self.problem.operands("id"),
            fen: position.to_string(),
            lines: LineJson::all(position, &self.lines),
            solved: self.is_solved(),
        }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = printable(&self.problem.operands("id").unwrap_or_default());
        let verdict =
            self.is_solved().map_or("", |is_solved| if is_solved { "solved" } else { "MISSED" });
        write!(f, "{:>4} {id:<16} {verdict:<6}", self.number())?;
        let position = &self.problem.epd.position;
        for Line { report, .. } in &self.lines {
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
pub struct Expectation {
    pub best_moves: Vec<Move>,
    pub avoided_moves: Vec<Move>,
    /// Mate in at most this many moves; negative for being mated.
    mate: Option<i32>,
}

impl Expectation {
    /// `bm #N` is how mate collections write `dm N`. `None` if the line expects nothing.
    pub fn of(epd: &Epd) -> Result<Option<Self>, String> {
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
