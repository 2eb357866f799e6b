//! Reading another engine's `info` lines.

use std::time::Duration;

use crate::chess::Position;
use crate::search::{Bound, Report, Score};

/// Scores beyond this are cut to it, so that no arithmetic on them overflows.
const LARGEST_SCORE: i64 = 1_000_000;

/// An `info` line with a score.
pub struct Info {
    /// Its line is cut before the first illegal move.
    pub report: Report,
    pub has_illegal_move: bool,
}

pub fn parse_info(line: &str, position: &Position) -> Option<Info> {
    let mut words = line.split_whitespace().take_while(|&word| word != "string").peekable();
    words.next().filter(|&word| word == "info")?;
    let (mut report, mut score, mut has_illegal_move) =
        (Report::bare(Score::Centipawns(0)), None, false);
    while let Some(word) = words.next() {
        let mut number = || words.next_if(|word| word.parse::<i64>().is_ok())?.parse::<i64>().ok();
        let mut count = || number().map(|number| number.max(0).cast_unsigned());
        let in_range = |number: i64| number.clamp(-LARGEST_SCORE, LARGEST_SCORE) as i32;
        match word {
            "depth" => report.depth = count()?.min(u32::MAX.into()) as u32,
            "multipv" => report.rank = count()?.clamp(1, 1000) as usize,
            "nodes" => report.nodes = count()?,
            "time" => report.elapsed = Duration::from_millis(count()?),
            "wdl" => {
                report.wdl = Some([count()?, count()?, count()?].map(|it| it.min(1000) as u16))
            }
            "cp" => score = Some(Score::Centipawns(in_range(number()?))),
            "mate" => score = Some(Score::Mate(in_range(number()?))),
            "lowerbound" => report.bound = Bound::Lower,
            "upperbound" => report.bound = Bound::Upper,
            "pv" => {
                let mut position = *position;
                report.line.clear();
                while let Some(text) =
                    words.next_if(|word| word.contains(|it: char| it.is_ascii_digit()))
                {
                    let mv = position.parse_move(text).ok().filter(|_| !has_illegal_move);
                    has_illegal_move |= mv.is_none();
                    position = mv.map_or(position, |mv| position.after(mv));
                    report.line.extend(mv);
                }
            }
            _ => {}
        }
    }
    report.score = score?;
    Some(Info { report, has_illegal_move })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_survives_wdl_and_later_fields() {
        let line = "info depth 9 score cp -12 upperbound wdl 1 990 9 pv e2e4 e7e5 nodes 77";
        let Info { report, has_illegal_move } = parse_info(line, &Position::start()).unwrap();
        assert_eq!(
            (report.score, report.bound, report.wdl),
            (Score::Centipawns(-12), Bound::Upper, Some([1, 990, 9]))
        );
        assert_eq!(
            (report.depth, report.line.len(), report.nodes, has_illegal_move),
            (9, 2, 77, false)
        );
    }

    #[test]
    fn an_illegal_move_ends_the_line_and_text_is_no_score() {
        let info = parse_info("info score mate 300 pv e2e4 e2e4 e7e5", &Position::start()).unwrap();
        assert_eq!(
            (info.report.score, info.report.line.len(), info.has_illegal_move),
            (Score::Mate(300), 1, true)
        );
        assert!(parse_info("info string score cp 5", &Position::start()).is_none());
    }
}
