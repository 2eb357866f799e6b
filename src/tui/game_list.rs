//! The games of a file, to choose from.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::widgets;
use crate::formats::pgn::{Entry, PgnGame, Reader};
use crate::text::printable;

/// A game kept as its text, which is far smaller than its tree.
pub struct Listed {
    description: String,
    source: Vec<u8>,
}

impl Listed {
    pub fn new(entry: Entry) -> Self {
        Self { description: describe(&entry), source: entry.source }
    }

    /// `None` for a game that cannot be read.
    pub fn open(&self) -> Option<PgnGame> {
        Reader::new(self.source.as_slice()).ok()?.next()?.ok()?.game.ok()
    }
}

/// One row of a list of games.
pub fn describe(entry: &Entry) -> String {
    let row = match &entry.game {
        Ok(game) => {
            let ([white, black], moves) = (game.players(), game.main_line.plies.len().div_ceil(2));
            let date = game.tag("Date").filter(|date| !date.starts_with('?')).unwrap_or_default();
            format!(
                "{white:<19.19} {black:<19.19} {:<7} {moves:>3} moves  {date:.10}",
                game.result()
            )
        }
        Err(bad) => format!("cannot be read: {}", bad.problem),
    };
    format!("{:>5}  {}", entry.number, printable(row.trim_end()))
}

pub fn draw(frame: &mut Frame, games: &[Listed], chosen: usize) {
    let [list, keys] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    let height = usize::from(list.height.saturating_sub(2));
    let first = chosen.saturating_sub(height / 2).min(games.len().saturating_sub(height));
    let rows = games.iter().enumerate().skip(first).take(height).map(|(index, game)| {
        let row = Line::from(game.description.as_str());
        if index == chosen { row.reversed() } else { row }
    });
    let title = format!("Game {} of {}", chosen + 1, games.len());
    frame.render_widget(
        Paragraph::new(rows.collect::<Vec<_>>()).block(widgets::titled(&title)),
        list,
    );
    frame.render_widget("Up, Down, PgUp, PgDn: choose   Enter: open   q: quit".dim(), keys);
}
