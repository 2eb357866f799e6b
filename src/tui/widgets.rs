//! The parts that the screens share.

use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{self, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};

use crate::chess::{Color, Position, Role, Square};
use crate::formats::pgn;
use crate::render::Scene;
use crate::render::text::{Grid, Run};
use crate::support::text::printable;

/// The least that is worth drawing beside the board.
const PANEL_COLUMNS: u16 = 26;

/// Where things go: the board between its players, a panel beside it, and lines below both.
#[derive(Clone, Copy)]
pub struct BoardLayout {
    grid: Grid,
    board: Rect,
    /// Above and below the board.
    players: [Rect; 2],
    pub panel: Rect,
    pub footer: Rect,
}

impl BoardLayout {
    pub fn new(area: Rect, footer_lines: u16, uses_letters: bool) -> Self {
        let (columns, lines) = Grid { is_large: true, uses_letters }.size();
        let is_large =
            area.width >= columns + PANEL_COLUMNS && area.height >= lines + 2 + footer_lines;
        let grid = Grid { is_large, uses_letters };
        let (columns, lines) = grid.size();
        let [top, footer] =
            Layout::vertical([Constraint::Max(lines + 2), Constraint::Length(footer_lines)])
                .areas(area);
        let [left, panel] = Layout::horizontal([Constraint::Length(columns), Constraint::Max(60)])
            .spacing(2)
            .areas(top);
        let [above, board, below] =
            Layout::vertical([Constraint::Max(1), Constraint::Min(lines), Constraint::Max(1)])
                .areas(left);
        Self { grid, board, players: [above, below], panel, footer }
    }

    /// `clocks` are White's and Black's.
    pub fn draw_board(
        &self,
        frame: &mut Frame,
        scene: &Scene,
        record: &pgn::PgnGame,
        clocks: Option<[Duration; 2]>,
    ) {
        // Without colours, letters are the only way to tell the sides apart.
        let lines: Vec<Line> =
            if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
                self.colourless(scene)
            } else {
                self.grid
                    .lines(scene)
                    .into_iter()
                    .map(|runs| runs.into_iter().map(span).collect())
                    .collect()
            };
        frame.render_widget(Paragraph::new(lines), self.board);
        let top = if scene.is_flipped { Color::White } else { Color::Black };
        for (color, area) in [top, !top].into_iter().zip(self.players) {
            let turn = if scene.position.side_to_move() == color { " > " } else { "   " };
            let name = printable(record.players()[color.index()]);
            let clock = clocks
                .map(|clocks| format!(" {}", clock_text(clocks[color.index()])))
                .unwrap_or_default();
            let taken = format!("  {}", captured(&record.start, &scene.position, color));
            frame.render_widget(Line::from_iter([turn.into(), name.bold(), taken.into()]), area);
            frame.render_widget(Line::from(clock.bold()).right_aligned(), area);
        }
    }

    fn colourless(&self, scene: &Scene) -> Vec<Line<'static>> {
        let bare = |run: Run| match run.text.trim() {
            "" if run.paper.is_some() => format!("{:^1$}", '.', run.text.len()),
            _ => run.text.replace(['▄', '▀'], " "),
        };
        let lines = Grid { uses_letters: true, ..self.grid }.lines(scene);
        lines.into_iter().map(|runs| runs.into_iter().map(bare).collect()).collect()
    }

    pub fn square_under(&self, scene: &Scene, column: u16, line: u16) -> Option<Square> {
        self.grid.square_under(
            scene,
            column.checked_sub(self.board.x)?,
            line.checked_sub(self.board.y)?,
        )
    }
}

fn span(run: Run) -> Span<'static> {
    let color = |index: Option<u8>| index.map_or(style::Color::Reset, style::Color::Indexed);
    Span::styled(run.text, Style::new().fg(color(run.ink)).bg(color(run.paper)))
}

/// The letters of the pieces that `captor` has taken, and its lead in pawns.
fn captured(start: &Position, position: &Position, captor: Color) -> String {
    let count = |position: &Position, role| position.of(!captor, role).len();
    let promoted: usize =
        Role::ALL.map(|role| count(position, role).saturating_sub(count(start, role))).iter().sum();
    let mut text = String::new();
    for role in Role::ALL.into_iter().rev() {
        let gone = count(start, role)
            .saturating_sub(count(position, role) + usize::from(role == Role::Pawn) * promoted);
        text.extend(std::iter::repeat_n(role.letter(), gone));
    }
    let lead = position.material(captor) - position.material(!captor);
    let text = if text.is_empty() { text } else { format!("took {text}") };
    if lead > 0 { format!("{text} +{lead}") } else { text }
}

pub fn clock_text(time: Duration) -> String {
    match time.as_secs() {
        0..20 => format!("0:{:04.1}", time.as_secs_f64()),
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

/// A line to type on, with the terminal's cursor at its end.
pub fn draw_prompt(frame: &mut Frame, area: Rect, state: &str, typed: &str) {
    let prompt = Line::from_iter([format!("{state}: ").bold(), typed.into()]);
    frame.set_cursor_position((area.x + prompt.width() as u16, area.y));
    frame.render_widget(prompt, area);
}

pub fn titled(title: &str) -> Block<'_> {
    Block::bordered().title(format!(" {title} ")).padding(Padding::horizontal(1))
}

pub fn wrapped<'a>(lines: impl IntoIterator<Item = String>) -> Paragraph<'a> {
    Paragraph::new(lines.into_iter().map(|line| Line::from(printable(&line))).collect::<Vec<_>>())
        .wrap(Wrap { trim: false })
}

/// A line's moves in two columns, scrolled to the last of the `played`, which is marked.
/// A star says that a move has a comment or a variation of its own.
pub fn move_list(
    line: &pgn::Line,
    start: &Position,
    played: usize,
    height: u16,
) -> Paragraph<'static> {
    let (mut rows, mut current_row): (Vec<Line>, usize) = (Vec::new(), 0);
    for ((ply, position), number) in line.plies.iter().zip(line.positions(start)).zip(1..) {
        if position.side_to_move() == Color::White || rows.is_empty() {
            let gap = position.side_to_move().pick("", "...       ");
            rows.push(format!("{:>3}. {gap}", position.fullmove_number()).into());
        }
        let has_more =
            !ply.variations.is_empty() || ply.comments.iter().any(|it| !pgn::prose(it).is_empty());
        let text = format!("{:<9} ", ply.marked_san(&position) + if has_more { "*" } else { "" });
        let last = rows.len() - 1;
        rows[last].push_span(if number == played { text.reversed() } else { text.into() });
        current_row = if number == played { last } else { current_row };
    }
    let height = usize::from(height.saturating_sub(2));
    let first = current_row.saturating_sub(height / 2).min(rows.len().saturating_sub(height));
    Paragraph::new(rows.split_off(first))
}
