//! Test suites: what an EPD line expects of an engine.

use crate::chess::{Epd, Move};
use crate::search::{Report, Score};
use crate::text::quoted;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Expectation {
    best_moves: Vec<Move>,
    avoided_moves: Vec<Move>,
    /// Mate in at most this many moves; negative for being mated.
    mate: Option<i32>,
}

impl Expectation {
    /// Reads `bm`, `am` and `dm`, and `bm #N` as mate collections write it. `None` if there are none.
    pub fn of(epd: &Epd) -> Result<Option<Self>, String> {
        let mut expected = Self::default();
        for opcode in ["bm", "am", "dm"] {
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

    pub fn is_met_by(&self, report: &Report) -> bool {
        let is_among = |moves: &[Move]| report.line.first().is_some_and(|mv| moves.contains(mv));
        let is_mate_within = |most: i32| matches!(report.score, Score::Mate(moves) if (moves > 0) == (most > 0) && moves.unsigned_abs() <= most.unsigned_abs());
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
            ("am Ra7;", false),
            ("bm Ra8#;", false),
        ] {
            assert_eq!(is_met(operations), Ok(Some(expected)), "{operations}");
        }
        assert_eq!(is_met("id \"none\";"), Ok(None));
        assert!(is_met("bm Qa8;").is_err());
    }
}
