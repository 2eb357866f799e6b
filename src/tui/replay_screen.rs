//! Stepping through saved games, with an engine's opinion on request.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;

use super::TuiError;
use super::background_engine::{BackgroundEngine, Thought};
use super::cursor::Cursor;
use super::game_list::{self, GameList};
use super::terminal::{Input, Screen};
use super::widgets::{self, BoardLayout};
use crate::formats::pgn;
use crate::render::Scene;
use crate::search::{Limits, Report};

const KEYS: &str = "←→ step  ↓↑ variation  PgDn/PgUp notes  a analyse  f flip  Esc list  q quit";
/// What fits in 80 columns.
const ANALYSIS_PLIES: usize = 9;
const PAGE: usize = 20;

pub struct ReplayScreen<'a> {
    games: &'a mut GameList,
    chosen: usize,
    /// End was pressed, and the rest of the file is still being read.
    seeks_end: bool,
    /// `None` while the list is shown.
    cursor: Option<Cursor>,
    is_flipped: bool,
    uses_letters: bool,
    notes_scroll: u16,
    engine: BackgroundEngine,
    is_analysing: bool,
    analysis: Vec<Report>,
}

impl<'a> ReplayScreen<'a> {
    /// A single game is opened at once.
    pub fn new(
        games: &'a mut GameList,
        engine: BackgroundEngine,
        is_flipped: bool,
        uses_letters: bool,
    ) -> Self {
        let cursor = games.open(0).filter(|_| games.len() == 1).map(Cursor::new);
        Self {
            games,
            chosen: 0,
            seeks_end: false,
            cursor,
            is_flipped,
            uses_letters,
            notes_scroll: 0,
            engine,
            is_analysing: false,
            analysis: Vec::new(),
        }
    }

    fn choose(&mut self, key: KeyCode) -> ControlFlow<()> {
        self.seeks_end = key == KeyCode::End;
        match key {
            KeyCode::Esc => return Break(()),
            KeyCode::Enter | KeyCode::Right => {
                self.cursor = self.games.open(self.chosen).map(Cursor::new)
            }
            KeyCode::Up => self.chosen = self.chosen.saturating_sub(1),
            KeyCode::Down => self.chosen += 1,
            KeyCode::PageUp => self.chosen = self.chosen.saturating_sub(PAGE),
            KeyCode::PageDown => self.chosen += PAGE,
            KeyCode::Home => self.chosen = 0,
            KeyCode::End => self.chosen = usize::MAX,
            _ => {}
        }
        self.chosen = self.chosen.min(self.games.len().saturating_sub(1));
        Continue(())
    }

    /// Tells whether the position, or the wish to analyse it, may have changed.
    fn step(&mut self, key: KeyCode) -> bool {
        let Some(cursor) = &mut self.cursor else { return false };
        match key {
            KeyCode::Right | KeyCode::Char(' ') => cursor.forward(1),
            KeyCode::Left => cursor.back(),
            KeyCode::Home => cursor.rewind(),
            KeyCode::End => cursor.forward(usize::MAX),
            KeyCode::Down => cursor.next_alternative(),
            KeyCode::Up => cursor.leave_variation(),
            KeyCode::Char('a') => self.is_analysing ^= true,
            KeyCode::Esc => self.cursor = None,
            _ => {
                self.is_flipped ^= key == KeyCode::Char('f');
                let lines =
                    3 * (i16::from(key == KeyCode::PageDown) - i16::from(key == KeyCode::PageUp));
                self.notes_scroll = self.notes_scroll.saturating_add_signed(lines).min(10_000);
                return false;
            }
        }
        true
    }

    fn start_afresh(&mut self) {
        (self.analysis, self.notes_scroll) = (Vec::new(), 0);
        self.engine.cancel();
        if let Some(cursor) = self.cursor.as_ref().filter(|_| self.is_analysing) {
            self.engine.think(cursor.game(), Limits::new(), None);
        }
    }

    fn draw_game(&self, frame: &mut Frame, cursor: &Cursor) {
        let (layout, game) = (BoardLayout::new(frame.area(), 4, self.uses_letters), cursor.game());
        let mut scene = Scene::of_game(&game, self.is_flipped);
        scene.arrows.extend(
            self.analysis.first().and_then(|best| best.line.first().copied()).map(Scene::ends_of),
        );
        layout.draw_board(frame, &scene, &cursor.record, None);

        let [moves, notes_area] = Layout::vertical([Constraint::Fill(1); 2]).areas(layout.panel);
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
            widgets::wrapped(notes(cursor))
                .scroll((self.notes_scroll, 0))
                .block(widgets::titled("Notes")),
            notes_area,
        );

        let [analysis, keys] =
            Layout::vertical([3, 1].map(Constraint::Length)).areas(layout.footer);
        let rows = self.analysis.iter().filter(|report| !report.line.is_empty()).map(|report| {
            let score = report.score.for_white(game.position().side_to_move());
            format!(
                "{score:>7} /{:<2}  {}",
                report.depth,
                game.position().san_line(report.first_plies(ANALYSIS_PLIES))
            )
        });
        let rows: Vec<String> = rows.collect();
        let text = if rows.is_empty() { Scene::caption(&game) } else { rows.join("\n") };
        frame.render_widget(ratatui::widgets::Paragraph::new(text), analysis);
        frame.render_widget(KEYS.dim(), keys);
    }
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

impl Screen for ReplayScreen<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        match &self.cursor {
            Some(cursor) => self.draw_game(frame, cursor),
            None => game_list::draw(frame, self.games, self.chosen),
        }
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        match input {
            Input::Key(KeyCode::Char('q')) => return Break(()),
            Input::Key(key) if self.cursor.is_none() => {
                self.choose(key)?;
                self.start_afresh();
            }
            Input::Key(key) if self.step(key) => self.start_afresh(),
            _ => {}
        }
        Continue(())
    }

    fn tick(&mut self) -> Result<(), TuiError> {
        if self.seeks_end {
            self.games.read_past(usize::MAX)?;
            self.chosen = self.games.len().saturating_sub(1);
        }
        self.games.read_past(self.chosen)?;
        while let Some(thought) = self.engine.next_thought(Duration::ZERO) {
            match thought {
                Thought::Report(report) => report.file_among(&mut self.analysis),
                Thought::Done(result) => drop(result?),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::PlayerSpec;
    use crate::tui::terminal::picture;

    #[test]
    fn an_endless_file_is_listed_at_once() {
        let endless = std::iter::repeat_with(|| pgn::Reader::of_bytes("1. e4 *")).flatten();
        let mut games = GameList::new(endless, None);
        games.read_past(0).unwrap();
        let engine = BackgroundEngine::new(PlayerSpec::default().start().unwrap()).unwrap();
        let mut screen = ReplayScreen::new(&mut games, engine, false, true);
        assert!(picture(&mut screen, 80, 6).contains(" or more"));
        let _ = screen.handle(Input::Key(KeyCode::Enter));
        assert!(picture(&mut screen, 80, 24).contains("1. e4"));
    }

    #[test]
    fn the_list_and_a_game_show_their_text_without_control_characters() {
        let text = "[White \"Ann\x1b[2J\"] [Black \"Bo\"] 1. e4 e5?! {Solid.\x07 [%clk 0:01:00]} (1... c5) 2. Nf3 1-0\n1. e5 *";
        let mut games = GameList::new(pgn::Reader::of_bytes(text), None);
        games.read_past(0).unwrap();
        let engine = BackgroundEngine::new(PlayerSpec::default().start().unwrap()).unwrap();
        let mut screen = ReplayScreen::new(&mut games, engine, false, true);
        insta::assert_snapshot!("list", picture(&mut screen, 80, 6));
        for key in [KeyCode::Enter, KeyCode::Right, KeyCode::Right] {
            let _ = screen.handle(Input::Key(key));
        }
        insta::assert_snapshot!("game", picture(&mut screen, 80, 24));
    }
}
