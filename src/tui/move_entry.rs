//! Entering a move on a full screen, by typing it or by clicking two squares.

use ratatui::crossterm::event::KeyCode;

use super::terminal::Input;
use super::widgets::BoardLayout;
use crate::chess::{Bitboard, Position, Role, Square};
use crate::render::Scene;

const LONGEST_ENTRY: usize = 24;
const PROMOTION_ADVICE: &str = "Enter makes a queen; for another piece change the q to r, b or n";

#[derive(Default)]
pub struct MoveEntry {
    pub typed: String,
    picked_up: Option<Square>,
    /// As last drawn, to tell what a click is on.
    pub layout: Option<BoardLayout>,
}

pub enum Entered {
    /// A move or a command.
    Text(String),
    /// What to tell the user about a move that is not yet whole.
    Advice(&'static str),
}

impl MoveEntry {
    pub fn is_empty(&self) -> bool {
        self.typed.is_empty() && self.picked_up.is_none()
    }

    pub fn clear(&mut self) {
        (self.typed, self.picked_up) = (String::new(), None);
    }

    /// Unless `may_move`, a click picks nothing up.
    pub fn handle(&mut self, input: Input, scene: &Scene, may_move: bool) -> Option<Entered> {
        match input {
            Input::Key(KeyCode::Char(letter))
                if !letter.is_control() && self.typed.len() < LONGEST_ENTRY =>
            {
                self.typed.push(letter)
            }
            Input::Key(KeyCode::Backspace) => drop(self.typed.pop()),
            Input::Key(KeyCode::Esc) => self.clear(),
            Input::Key(KeyCode::Enter) => {
                self.picked_up = None;
                return Some(Entered::Text(std::mem::take(&mut self.typed)));
            }
            Input::Key(_) => {}
            Input::Click(column, line) => {
                let square = self.layout?.square_under(scene, column, line)?;
                return self.click(square, &scene.position, may_move);
            }
        }
        None
    }

    fn click(&mut self, to: Square, position: &Position, may_move: bool) -> Option<Entered> {
        let is_own = position.side(position.side_to_move()).contains(to) && may_move;
        match self.picked_up.take() {
            Some(from) if from == to => {}
            Some(from) if position.move_between(from, to, Some(Role::Queen)).is_some() => {
                self.typed = format!("{from}{to}q");
                return Some(Entered::Advice(PROMOTION_ADVICE));
            }
            Some(from) if !is_own || position.move_between(from, to, None).is_some() => {
                self.typed.clear();
                return Some(Entered::Text(format!("{from}{to}")));
            }
            _ => self.picked_up = is_own.then_some(to),
        }
        None
    }

    /// Shows a piece that has been picked up, and where it may go, in place of any arrows.
    pub fn mark(&self, scene: &mut Scene) {
        let Some(from) = self.picked_up else { return };
        let moves = scene.position.legal_moves().into_iter().filter(|mv| mv.from() == from);
        scene.arrows.clear();
        scene.selection = moves.fold(Bitboard::of(from), |all, mv| {
            // In Chess960 the king's target may be a plain step, so there the rook is clicked.
            all | if scene.position.needs_chess960() { mv.to() } else { Scene::ends_of(mv).1 }
        });
    }
}
