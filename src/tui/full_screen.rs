//! The screens of `play`, one after another.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout};
use ratatui::widgets::LineGauge;

use super::after_game::FrontEnd;
use super::play_screen::PlayScreen;
use super::terminal::{Input, Screen, Stage};
use super::{
    BackgroundEngine, Destination, GameList, PlaySession, Practice, PracticeScreen, ReplayScreen,
    TuiError,
};
use crate::formats::pgn::{Dialect, Reader};
use crate::player::PlayerSpec;
use crate::review::{self, Review};

pub struct FullScreen<'a, 'b> {
    pub stage: &'a mut Stage<'b>,
    pub uses_letters: bool,
    /// For a reviewed game to which variations are added.
    pub destination: Destination,
}

impl FrontEnd for FullScreen<'_, '_> {
    fn play(&mut self, session: &mut PlaySession) -> Result<(), TuiError> {
        self.stage.show(&mut PlayScreen::new(session, self.uses_letters))
    }

    fn wait(&mut self, progress: &dyn Fn() -> Option<f64>) -> Result<(), TuiError> {
        self.stage.show(&mut WaitScreen(progress))
    }

    fn review(&mut self, review: &Review, session: &mut PlaySession) -> Result<(), TuiError> {
        let text = io::Cursor::new(review::annotated(review).to_string());
        let mut games = GameList::new(Reader::new(text, Dialect::default())?, None);
        games.read_to_end()?;
        let engine = BackgroundEngine::for_analysis(&PlayerSpec::default())?;
        let (destination, is_flipped) = (self.destination.clone(), session.is_flipped);
        let mut screen =
            ReplayScreen::new(&mut games, destination, engine, is_flipped, self.uses_letters);
        screen.begin_at_first_error();
        let shown = self.stage.show(&mut screen);
        session.earlier_games.extend(screen.unsaved_games().cloned());
        session.say(review::accuracies(review));
        shown
    }

    fn practise(&mut self, practice: &mut Practice) -> Result<(), TuiError> {
        self.stage.show(&mut PracticeScreen::new(practice, self.uses_letters))
    }
}

struct WaitScreen<'a>(&'a dyn Fn() -> Option<f64>);

impl Screen for WaitScreen<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        let lines = Layout::vertical([Constraint::Length(1); 2]).margin(1);
        let [words, gauge] = lines.areas(frame.area());
        frame.render_widget("Looking through the game. Esc goes back.", words);
        frame.render_widget(LineGauge::default().ratio(self.0().unwrap_or(1.0).min(1.0)), gauge);
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        if matches!(input, Input::Key(KeyCode::Esc)) { Break(()) } else { Continue(()) }
    }

    fn tick(&mut self) -> Result<(), TuiError> {
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.0().is_none()
    }
}
