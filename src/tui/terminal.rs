//! Taking over the terminal, and giving it back whatever happens.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers,
    MouseButton, MouseEventKind,
};
use ratatui::crossterm::execute;
use ratatui::{DefaultTerminal, Frame};

use super::TuiError;
use crate::support::{StopHandle, notice};

/// Often enough for a clock's tenths and an engine's lines.
const TICK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub enum Input {
    Key(KeyCode),
    /// A column and a line.
    Click(u16, u16),
}

pub trait Screen {
    fn draw(&mut self, frame: &mut Frame);
    /// Breaks to leave.
    fn handle(&mut self, input: Input) -> ControlFlow<()>;
    /// Catches up with whatever goes on by itself.
    fn tick(&mut self) -> Result<(), TuiError>;
    /// Whether it has ended by itself.
    fn is_finished(&self) -> bool {
        false
    }
}

/// The whole terminal, on which screens follow each other. It is restored when this is dropped.
pub struct Stage<'a> {
    terminal: DefaultTerminal,
    stop: &'a StopHandle,
    /// Ctrl-C has been pressed, which leaves every screen.
    is_left: bool,
    _takeover: Takeover,
}

struct Takeover;

impl Drop for Takeover {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = ratatui::try_restore();
    }
}

/// A stage for one screen.
pub fn show(screen: &mut impl Screen, stop: &StopHandle) -> Result<(), TuiError> {
    Stage::with(stop, |stage| stage.show(screen))
}

impl<'a> Stage<'a> {
    pub fn with(
        stop: &'a StopHandle,
        job: impl FnOnce(&mut Self) -> Result<(), TuiError>,
    ) -> Result<(), TuiError> {
        notice::hold_during(|| {
            let _takeover = Takeover;
            let terminal = ratatui::try_init()?;
            execute!(io::stdout(), EnableMouseCapture)?;
            job(&mut Self { terminal, stop, is_left: false, _takeover })
        })
    }

    /// Runs a screen until it is left, Ctrl-C is pressed, `stop` is stopped, or it fails.
    pub fn show(&mut self, screen: &mut dyn Screen) -> Result<(), TuiError> {
        while !self.stop.is_stopped() && !self.is_left && !screen.is_finished() {
            screen.tick()?;
            self.terminal.draw(|frame| screen.draw(frame))?;
            if self.next_input()?.is_some_and(|input| screen.handle(input).is_break()) {
                break;
            }
        }
        Ok(())
    }

    fn next_input(&mut self) -> io::Result<Option<Input>> {
        Ok(match event::poll(TICK)?.then(event::read).transpose()? {
            Some(Event::Key(key)) if key.kind == KeyEventKind::Release => None,
            Some(Event::Key(key)) if key.modifiers == KeyModifiers::CONTROL => {
                self.is_left = matches!(key.code, KeyCode::Char('c' | 'd'));
                match key.code {
                    KeyCode::Char('j') => Some(Input::Key(KeyCode::Enter)),
                    KeyCode::Char('h') => Some(Input::Key(KeyCode::Backspace)),
                    _ => None,
                }
            }
            Some(Event::Key(key)) => Some(Input::Key(key.code)),
            Some(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                Some(Input::Click(mouse.column, mouse.row))
            }
            _ => None,
        })
    }
}

/// Types text, in which a newline is Enter.
#[cfg(test)]
pub fn press(screen: &mut impl Screen, keys: &str) {
    for key in keys.chars() {
        let _ = screen.handle(Input::Key(if key == '\n' {
            KeyCode::Enter
        } else {
            KeyCode::Char(key)
        }));
    }
}

/// What a screen looks like at this size, without its colours.
#[cfg(test)]
pub fn picture(screen: &mut impl Screen, columns: u16, lines: u16) -> String {
    let mut terminal =
        ratatui::Terminal::new(ratatui::backend::TestBackend::new(columns, lines)).unwrap();
    terminal.draw(|frame| screen.draw(frame)).unwrap();
    terminal.backend().to_string()
}
