//! Stepping through saved games, and trying variations under an engine's analysis.

mod view;

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;

use super::TuiError;
use super::background_engine::{BackgroundEngine, EngineEvent};
use super::game_list::{self, GameList};
use super::move_entry::{Entered, MoveEntry};
use super::study::{Destination, Study};
use super::terminal::{Input, Screen};
use super::widgets::{self, BoardLayout};
use crate::chess::Move;
use crate::formats::pgn::{self, PgnGame};
use crate::render::Scene;
use crate::search::{Limits, Report};
use crate::support::text::printable;

const KEYS: &str = "←→ step  ↓↑ variation  Tab error  a analyse  f flip  s save  Esc list  q quit";
/// What a move, or its number, may begin with. `a`, `f` and `q` are keys of their own.
const MOVE_STARTS: &str = "bcdeghKQRBNPOkrno0123456789";
const PAGE: usize = 20;

pub struct ReplayScreen<'a> {
    games: &'a mut GameList,
    chosen: usize,
    /// End was pressed, and the rest of the file is still being read.
    seeks_end: bool,
    /// `None` while the list is shown.
    study: Option<Study>,
    /// The games that were changed and then closed, by their place in the list.
    changed: BTreeMap<usize, Study>,
    destination: Destination,
    entry: MoveEntry,
    /// `a` or `f` has just been obeyed, but may turn out to begin a pawn's move.
    last_toggle: Option<char>,
    /// Shown in place of the keys, until the next one is pressed.
    message: String,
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
        destination: Destination,
        engine: BackgroundEngine,
        is_flipped: bool,
        uses_letters: bool,
    ) -> Self {
        let study = games.open(0).filter(|_| games.len() == 1);
        Self {
            games,
            chosen: 0,
            seeks_end: false,
            study,
            changed: BTreeMap::new(),
            destination,
            entry: MoveEntry::default(),
            last_toggle: None,
            message: String::new(),
            is_flipped,
            uses_letters,
            notes_scroll: 0,
            engine,
            is_analysing: false,
            analysis: Vec::new(),
        }
    }

    pub fn begin_at_first_error(&mut self) {
        self.step(KeyCode::Tab);
    }

    pub fn unsaved_games(&self) -> impl Iterator<Item = &PgnGame> {
        let studies = self.changed.values().chain(&self.study);
        studies.filter(|study| study.is_unsaved()).map(|study| &study.cursor.record)
    }

    fn choose(&mut self, key: KeyCode) -> ControlFlow<()> {
        self.seeks_end = key == KeyCode::End;
        match key {
            KeyCode::Esc | KeyCode::Char('q') => return Break(()),
            KeyCode::Enter | KeyCode::Right => {
                self.study =
                    self.changed.remove(&self.chosen).or_else(|| self.games.open(self.chosen));
                self.restart_analysis();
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

    fn handle_in_game(&mut self, input: Input, scene: &Scene) -> ControlFlow<()> {
        match (input, self.last_toggle.take()) {
            (Input::Key(KeyCode::Char('1'..='8' | 'x')), Some(file)) => {
                self.toggle(file);
                self.entry.typed.push(file);
            }
            (Input::Key(key), _) if !self.is_for_entry(key) => return self.obey(key),
            _ => {}
        }
        match self.entry.handle(input, scene, true) {
            Some(Entered::Text(text)) => match pgn::without_number(text.trim()).trim_start() {
                "" if !self.is_analysing => self.toggle('a'),
                "" => self.best_move().into_iter().for_each(|mv| self.play(mv)),
                text => match scene.position.parse_move(text) {
                    Ok(mv) => self.play(mv),
                    Err(error) => self.message = error.to_string(),
                },
            },
            Some(Entered::Advice(advice)) => advice.clone_into(&mut self.message),
            None => {}
        }
        Continue(())
    }

    fn is_for_entry(&self, key: KeyCode) -> bool {
        match key {
            KeyCode::Char(letter) => !self.entry.typed.is_empty() || MOVE_STARTS.contains(letter),
            KeyCode::Esc => !self.entry.is_empty(),
            _ => matches!(key, KeyCode::Enter | KeyCode::Backspace),
        }
    }

    fn obey(&mut self, key: KeyCode) -> ControlFlow<()> {
        match key {
            KeyCode::Char('q') => return Break(()),
            KeyCode::Char(letter @ ('a' | 'f')) => {
                self.toggle(letter);
                self.last_toggle = Some(letter);
            }
            KeyCode::Char('s') => self.save(),
            KeyCode::PageDown => self.notes_scroll = (self.notes_scroll + 3).min(10_000),
            KeyCode::PageUp => self.notes_scroll = self.notes_scroll.saturating_sub(3),
            _ => self.step(key),
        }
        Continue(())
    }

    fn toggle(&mut self, key: char) {
        if key == 'f' {
            self.is_flipped ^= true;
        } else {
            self.is_analysing ^= true;
            self.restart_analysis();
        }
    }

    fn step(&mut self, key: KeyCode) {
        let Some(Study { cursor, .. }) = &mut self.study else { return };
        match key {
            KeyCode::Right | KeyCode::Char(' ') => cursor.forward(1),
            KeyCode::Left => cursor.back(),
            KeyCode::Home => cursor.rewind(),
            KeyCode::End => cursor.forward(usize::MAX),
            KeyCode::Down => cursor.next_alternative(),
            KeyCode::Up => cursor.leave_variation(),
            KeyCode::Tab | KeyCode::BackTab => {
                self.message.extend(cursor.go_to_error(key == KeyCode::Tab).err())
            }
            KeyCode::Delete => self.message.extend(cursor.delete().err()),
            KeyCode::Esc => {
                let closed = self.study.take().filter(Study::is_changed);
                self.changed.extend(closed.map(|study| (self.chosen, study)));
            }
            _ => return,
        }
        self.entry.clear();
        self.restart_analysis();
    }

    fn play(&mut self, mv: Move) {
        self.message.extend(self.study.as_mut().and_then(|study| study.cursor.play(mv).err()));
        self.is_analysing = true;
        self.restart_analysis();
    }

    fn save(&mut self) {
        let Some(study) = &mut self.study else { return };
        let is_in_place = study.is_unsaved() && matches!(self.destination, Destination::Source(..));
        let read = if is_in_place { self.games.read_to_end() } else { Ok(()) };
        let saved =
            read.and_then(|()| study.save(&self.destination).map_err(std::io::Error::other));
        self.message = saved.unwrap_or_else(|cause| format!("Not saved: {cause}"));
    }

    fn restart_analysis(&mut self) {
        (self.analysis, self.notes_scroll) = (Vec::new(), 0);
        self.engine.cancel();
        if let Some(study) = self.study.as_ref().filter(|_| self.is_analysing) {
            self.engine.think(study.cursor.game(), Limits::new(), None);
        }
    }

    fn best_move(&self) -> Option<Move> {
        self.analysis.first()?.line.first().copied()
    }

    /// `None` while the list is shown.
    fn scene(&self) -> Option<Scene> {
        let mut scene = Scene::of_game(&self.study.as_ref()?.cursor.game(), self.is_flipped);
        scene.arrows.extend(self.best_move().map(Scene::ends_of));
        self.entry.mark(&mut scene);
        Some(scene)
    }
}

impl Screen for ReplayScreen<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        let Some((Study { cursor, .. }, scene)) = self.study.as_ref().zip(self.scene()) else {
            return game_list::draw(frame, self.games, self.chosen);
        };
        let layout = BoardLayout::new(frame.area(), 4, self.uses_letters);
        layout.draw_board(frame, &scene, &cursor.record, None);
        view::draw_panel(frame, layout.panel, cursor, self.notes_scroll);
        let [analysis, last_line] =
            Layout::vertical([3, 1].map(Constraint::Length)).areas(layout.footer);
        frame.render_widget(view::analysis(&cursor.game(), &self.analysis), analysis);
        match (printable(&self.message).as_str(), self.entry.typed.as_str()) {
            ("", "") => frame.render_widget(KEYS.dim(), last_line),
            ("", typed) => widgets::draw_prompt(frame, last_line, "Move", typed),
            (message, "") => frame.render_widget(message.bold(), last_line),
            (message, typed) => widgets::draw_prompt(frame, last_line, message, typed),
        }
        self.entry.layout = Some(layout);
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        self.message.clear();
        match (self.scene(), input) {
            (Some(scene), _) => self.handle_in_game(input, &scene),
            (None, Input::Key(key)) => self.choose(key),
            (None, Input::Click(..)) => Continue(()),
        }
    }

    fn tick(&mut self) -> Result<(), TuiError> {
        if self.seeks_end {
            self.games.read_past(usize::MAX)?;
            self.chosen = self.games.len().saturating_sub(1);
        }
        self.games.read_past(self.chosen)?;
        while let Some(event) = self.engine.next_event(Duration::ZERO) {
            match event {
                EngineEvent::Report(report) => report.file_among(&mut self.analysis),
                EngineEvent::Done(result) => drop(result?),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
