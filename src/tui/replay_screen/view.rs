//! The text beside and below the board in `replay`.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::chess::Game;
use crate::formats::pgn;
use crate::render::Scene;
use crate::search::Report;
use crate::tui::cursor::Cursor;
use crate::tui::widgets;

const ADVICE: &str =
    "Type or click a move to try it. Enter plays the engine's, and Del deletes one.";
/// What fits in 80 columns.
const ANALYSIS_PLIES: usize = 9;

/// The moves of the present line, and the notes on the last.
pub fn draw_panel(frame: &mut Frame, area: Rect, cursor: &Cursor, notes_scroll: u16) {
    let [moves, notes_area] = Layout::vertical([Constraint::Fill(1); 2]).areas(area);
    let (line, start) = cursor.line();
    let title = if cursor.depth() == 0 {
        format!("Moves, {}", cursor.record.result())
    } else {
        format!("Variation, level {}", cursor.depth())
    };
    frame.render_widget(
        widgets::move_list(line, &start, cursor.played, moves.height)
            .block(widgets::titled(&title)),
        moves,
    );
    frame.render_widget(
        widgets::wrapped(notes(cursor)).scroll((notes_scroll, 0)).block(widgets::titled("Notes")),
        notes_area,
    );
}

/// The engine's lines, with scores for White. Without any, whose move it is.
pub fn analysis(game: &Game, lines: &[Report]) -> Paragraph<'static> {
    let position = game.position();
    let rows = lines.iter().filter(|report| !report.line.is_empty()).map(|report| {
        let score = report.score.for_white(position.side_to_move());
        let moves = position.san_line(report.first_plies(ANALYSIS_PLIES));
        Line::from(format!("{score:>7} /{:<2}  {moves}", report.depth))
    });
    let mut rows: Vec<Line> = rows.collect();
    if rows.is_empty() {
        rows = vec![Scene::caption(game).into(), ADVICE.dim().into()];
    }
    Paragraph::new(rows)
}

/// The tags at the start, and then each move's alternatives and comments.
fn notes(cursor: &Cursor) -> Vec<String> {
    let (line, start) = cursor.line();
    let mut notes = Vec::new();
    let is_at_start = cursor.played == usize::from(cursor.depth() > 0);
    notes.extend(line.comments.iter().filter(|_| is_at_start).map(|comment| pgn::prose(comment)));
    match cursor.last_ply() {
        None => {
            notes.extend(cursor.record.tags.iter().map(|(name, value)| format!("{name}: {value}")))
        }
        Some(ply) => {
            let before = line.positions(&start)[cursor.played - 1];
            let firsts = ply.variations.iter().filter_map(|variation| variation.plies.first());
            notes.extend(firsts.map(|first| {
                format!("↓ {} {}", before.move_number_text(), first.marked_san(&before))
            }));
            notes.extend(ply.comments.iter().map(|comment| pgn::prose(comment)));
        }
    }
    notes.retain(|note| !note.is_empty());
    notes
}
