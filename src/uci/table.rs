//! A search as a table, for a person at the keyboard.

use std::time::Duration;

use web_time::Instant;

use crate::chess::{Color, Game, Position};
use crate::engine::options::Settings;
use crate::search::{Bound, Report, SearchEvent};

/// After this much silence, the move that is being searched is named.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// In thousandths. From here on, most new entries push out old ones.
const FULL_HASH: u32 = 950;
const CAPTION_PLIES: usize = 6;

pub struct Table {
    position: Position,
    columns: usize,
    has_tablebases: bool,
    has_told_of_full_hash: bool,
    last_row: Instant,
}

impl Table {
    pub fn new(position: &Position, settings: &Settings, columns: usize) -> Self {
        Self {
            position: *position,
            columns,
            has_tablebases: !settings.syzygy_path.is_empty(),
            has_told_of_full_hash: false,
            last_row: Instant::now(),
        }
    }

    pub fn heading(&self) -> String {
        self.figures(["depth", "for White", "time", "nodes", "nps", "hash", "tbhits"]) + "line"
    }

    pub fn rows(&mut self, event: &SearchEvent) -> Option<String> {
        let text = match event {
            SearchEvent::Line(report) | SearchEvent::Bound(report) => {
                self.row(report) + self.warning(report)
            }
            SearchEvent::CurrentMove { .. } if self.last_row.elapsed() < LONGEST_SILENCE => {
                return None;
            }
            SearchEvent::CurrentMove { depth, mv, number } => {
                let (mv, count) =
                    (self.position.san_line(&[*mv]), self.position.count_legal_moves());
                format!("{depth:>5}  searching {mv}, move {number} of {count}")
            }
        };
        self.last_row = Instant::now();
        Some(text)
    }

    fn row(&self, report: &Report) -> String {
        let mover = self.position.side_to_move();
        let sign = match (report.bound, mover) {
            (Bound::Exact, _) => "",
            (Bound::Lower, Color::White) | (Bound::Upper, Color::Black) => ">",
            _ => "<",
        };
        let score = format!("{sign}{}", report.score.for_white(mover));
        // The other lines of a set have the same figures.
        let figures = if report.rank > 1 {
            self.figures(["", &score, "", "", "", "", ""])
        } else {
            self.figures([
                &report.depth.to_string(),
                &score,
                &duration(report.elapsed),
                &rounded(report.nodes),
                &rounded(report.nodes_per_second()),
                &format!("{}%", report.hashfull / 10),
                &rounded(report.tablebase_hits),
            ])
        };
        let lines =
            (1..=report.line.len()).map(|plies| self.position.san_line(&report.line[..plies]));
        let fits = |(index, line): &(usize, String)| {
            *index == 0 || figures.len() + line.len() < self.columns
        };
        let line = lines.enumerate().take_while(fits).last().unwrap_or_default().1;
        figures + &line
    }

    fn figures(&self, [depth, score, time, nodes, speed, hash, hits]: [&str; 7]) -> String {
        let hits = if self.has_tablebases { format!(" {hits:>6}") } else { String::new() };
        format!("{depth:>5} {score:>10} {time:>7} {nodes:>6} {speed:>6} {hash:>4}{hits}  ")
    }

    fn warning(&mut self, report: &Report) -> &'static str {
        let is_news = report.hashfull >= FULL_HASH && !self.has_told_of_full_hash;
        self.has_told_of_full_hash |= is_news;
        if is_news {
            "\nThe hash table is full. A larger Hash would help a long search."
        } else {
            ""
        }
    }
}

/// The last few moves, and whose turn it is.
pub fn caption(game: &Game) -> String {
    let state = match game.outcome() {
        Some(outcome) => outcome.to_string(),
        None => format!("{} to move", game.position().side_to_move()),
    };
    let first = game.moves().len().saturating_sub(CAPTION_PLIES);
    match &game.moves()[first..] {
        [] => state,
        moves => format!("After {}: {state}", game.positions()[first].san_line(moves)),
    }
}

fn duration(time: Duration) -> String {
    match time.as_secs() {
        0..60 => format!("{:.2}s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

fn rounded(count: u64) -> String {
    match count {
        0..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        1_000_000..999_950_000 => format!("{:.1}M", count as f64 / 1e6),
        _ => format!("{:.1}G", count as f64 / 1e9),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Score;

    #[test]
    fn the_table_is_for_white_and_fits_the_terminal() {
        let game = Game::parse("startpos", "e4");
        let line =
            Game::parse("startpos", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6").moves()[1..].to_vec();
        let report = Report {
            depth: 24,
            line,
            nodes: 81_250_000,
            elapsed: Duration::from_secs(65),
            hashfull: 970,
            tablebase_hits: 12_345,
            ..Report::bare(Score::Centipawns(-31))
        };
        let settings = Settings { syzygy_path: "tables".into(), ..Settings::default() };
        let mut table = Table::new(game.position(), &settings, 80);
        let current = SearchEvent::CurrentMove { depth: 25, mv: report.line[0], number: 2 };
        assert_eq!(table.rows(&current), None);
        table.last_row -= LONGEST_SILENCE;
        let events = [
            current,
            SearchEvent::Bound(Report { bound: Bound::Lower, ..report.clone() }),
            SearchEvent::Line(report.clone()),
            SearchEvent::Line(Report { rank: 2, score: Score::Mate(-9), ..report }),
        ];
        let mut rows = vec![caption(&game), table.heading()];
        rows.extend(events.iter().filter_map(|event| table.rows(event)));
        insta::assert_snapshot!(rows.join("\n"));
    }
}
