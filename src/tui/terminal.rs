//! Taking over the terminal, and giving it back whatever happens.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use ratatui::Frame;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers,
    MouseButton, MouseEventKind,
};
use ratatui::crossterm::execute;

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
}

/// Restores the terminal when dropped.
struct Takeover;

impl Drop for Takeover {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = ratatui::try_restore();
    }
}

/// Runs a screen until it is left, Ctrl-C is pressed, `stop` is stopped, or it fails.
pub fn show(screen: &mut impl Screen, stop: &StopHandle) -> Result<(), TuiError> {
    notice::hold_during(|| take_over(screen, stop))
}

fn take_over(screen: &mut impl Screen, stop: &StopHandle) -> Result<(), TuiError> {
    let _takeover = Takeover;
    let mut terminal = ratatui::try_init()?;
    execute!(io::stdout(), EnableMouseCapture)?;
    while !stop.is_stopped() {
        screen.tick()?;
        terminal.draw(|frame| screen.draw(frame))?;
        let input = match event::poll(TICK)?.then(event::read).transpose()? {
            Some(Event::Key(key)) if key.kind == KeyEventKind::Release => continue,
            Some(Event::Key(key)) if key.modifiers == KeyModifiers::CONTROL => match key.code {
                KeyCode::Char('c' | 'd') => break,
                KeyCode::Char('j') => Input::Key(KeyCode::Enter),
                KeyCode::Char('h') => Input::Key(KeyCode::Backspace),
                _ => continue,
            },
            Some(Event::Key(key)) => Input::Key(key.code),
            Some(Event::Mouse(mouse)) => match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Input::Click(mouse.column, mouse.row),
                _ => continue,
            },
            _ => continue,
        };
        if screen.handle(input).is_break() {
            break;
        }
    }
    Ok(())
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
