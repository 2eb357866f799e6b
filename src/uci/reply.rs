//! The engine's lines: its identity and options, and search reports for a GUI.

use std::fmt::Display;

use vampirc_uci::{Serializable, UciInfoAttribute, UciMessage, UciOptionConfig};

use crate::chess::{CastlingStyle, Move};
use crate::engine::options::{Field, HAS_FILES, Settings};
use crate::search::{Bound, Report, Score, SearchEvent};
use crate::support::text::printable;

pub const NAME: &str = concat!("Spielmann ", env!("CARGO_PKG_VERSION"));
pub const LOG_OPTION: &str = "Debug Log File";

/// The answer to `uci`.
pub fn identity() -> Vec<UciMessage> {
    let mut messages =
        vec![UciMessage::id_name(NAME), UciMessage::id_author("the Spielmann developers")];
    let text = |name: &str| UciOptionConfig::String {
        name: name.to_owned(),
        default: Some("<empty>".to_owned()),
    };
    let spin = |name: &str, default: i64, min: i64, max: i64| UciOptionConfig::Spin {
        name: name.to_owned(),
        default: Some(default),
        min: Some(min),
        max: Some(max),
    };
    for (name, field) in Settings::default().fields() {
        messages.push(UciMessage::Option(match field {
            Field::Button(_) => UciOptionConfig::Button { name: name.to_owned() },
            Field::Check(is_on) => {
                UciOptionConfig::Check { name: name.to_owned(), default: Some(*is_on) }
            }
            Field::Spin(count, range) => {
                spin(name, *count as i64, *range.start() as i64, *range.end() as i64)
            }
            Field::SignedSpin(count, range) => spin(name, *count, *range.start(), *range.end()),
            Field::Text(_) | Field::Path(_) => text(name),
        }));
    }
    messages.extend(HAS_FILES.then(|| UciMessage::Option(text(LOG_OPTION))));
    #[cfg(feature = "tune")]
    for it in &crate::search::tunables::ALL {
        messages.push(UciMessage::Option(spin(
            it.name,
            it.default.into(),
            it.min.into(),
            it.max.into(),
        )));
    }
    messages.push(UciMessage::UciOk);
    messages
}

/// An `info string`.
pub fn notice(text: impl Display) -> String {
    UciMessage::Info(vec![UciInfoAttribute::String(printable(&text.to_string()))]).serialize()
}

pub fn error(cause: impl Display) -> String {
    notice(format!("ERROR {cause}"))
}

pub fn progress(event: &SearchEvent, settings: &Settings) -> String {
    match event {
        SearchEvent::Line(report) | SearchEvent::Bound(report) => {
            info(report, settings).serialize()
        }
        SearchEvent::CurrentMove { depth, mv, number } => {
            let mv = mv.coordinates(CastlingStyle::for_chess960(settings.chess960));
            format!("info depth {depth} currmove {mv} currmovenumber {number}")
        }
    }
}

/// Every field goes through `Any`: the library's own are too narrow, or misprint.
fn info(report: &Report, settings: &Settings) -> UciMessage {
    let score = match report.score {
        Score::Centipawns(centipawns) => format!("cp {centipawns}"),
        Score::Mate(moves) => format!("mate {moves}"),
    };
    let bound = match report.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let wdl = report.wdl.filter(|_| settings.shows_wdl);
    let style = CastlingStyle::for_chess960(settings.chess960);
    let if_searched = |text: String| (!report.line.is_empty()).then_some(text);
    let fields = [
        ("depth", Some(report.depth.to_string())),
        ("seldepth", if_searched(report.selective_depth.to_string())),
        ("multipv", if_searched(report.rank.to_string())),
        ("score", Some(score + bound)),
        ("wdl", wdl.map(|[wins, draws, losses]| format!("{wins} {draws} {losses}"))),
        ("nodes", if_searched(report.nodes.to_string())),
        ("nps", if_searched(report.nodes_per_second().to_string())),
        ("hashfull", if_searched(report.hashfull.to_string())),
        ("tbhits", if_searched(report.tablebase_hits.to_string())),
        ("time", if_searched(report.elapsed.as_millis().to_string())),
        ("pv", if_searched(coordinates(&report.line, style))),
    ];
    let present = |(name, value): (&str, Option<String>)| {
        Some(UciInfoAttribute::Any(name.to_owned(), value?))
    };
    UciMessage::Info(fields.into_iter().filter_map(present).collect())
}

pub fn coordinates(moves: &[Move], style: CastlingStyle) -> String {
    moves.iter().map(|mv| mv.coordinates(style)).collect::<Vec<_>>().join(" ")
}

pub fn best_move(best: Option<Move>, ponder: Option<Move>, style: CastlingStyle) -> String {
    let best = best.map_or("(none)".to_owned(), |mv| mv.coordinates(style));
    let ponder = ponder.map(|mv| format!(" ponder {}", mv.coordinates(style))).unwrap_or_default();
    format!("bestmove {best}{ponder}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    #[test]
    fn the_current_move_is_spelt_as_the_gui_asked() {
        let position: Position = "4k3/8/8/8/8/8/8/4K2R w K".parse().unwrap();
        let mv = position.parse_move("O-O").unwrap();
        let event = SearchEvent::CurrentMove { depth: 20, mv, number: 3 };
        let settings = Settings { chess960: true, ..Settings::default() };
        assert_eq!(progress(&event, &settings), "info depth 20 currmove e1h1 currmovenumber 3");
    }

    #[test]
    fn an_info_line_has_its_fields_in_order_and_a_long_mate_whole() {
        let line = vec![Position::start().parse_move("e4").unwrap()];
        let report = Report {
            line,
            bound: Bound::Lower,
            wdl: Some([1000, 0, 0]),
            ..Report::bare(Score::Mate(130))
        };
        assert_eq!(
            info(&report, &Settings { shows_wdl: true, ..Settings::default() }).serialize(),
            "info depth 0 seldepth 0 multipv 1 score mate 130 lowerbound wdl 1000 0 0 \
             nodes 0 nps 0 hashfull 0 tbhits 0 time 0 pv e2e4"
        );
    }
}
