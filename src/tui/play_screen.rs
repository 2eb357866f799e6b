//! The full-screen game.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::session::COMMANDS;
use super::terminal::{Input, Screen};
use super::widgets::{self, BoardLayout};
use super::{PlaySession, TuiError};
use crate::chess::{Bitboard, Role, Square};
use crate::render::Scene;

const LONGEST_ENTRY: usize = 24;

pub struct PlayScreen<'a> {
    session: &'a mut PlaySession,
    uses_letters: bool,
    typed: String,
    message: String,
    picked_up: Option<Square>,
    /// As last drawn, to tell what a click is on.
    layout: Option<BoardLayout>,
}

impl<'a> PlayScreen<'a> {
    pub fn new(session: &'a mut PlaySession, uses_letters: bool) -> Self {
        let message = "Type a move and Enter, or click a piece and then its square".to_owned();
        Self { session, uses_letters, typed: String::new(), message, picked_up: None, layout: None }
    }

    fn scene(&self) -> Scene {
        let mut scene = Scene::of_game(self.session.sheet.game(), self.session.is_flipped);
        scene
            .arrows
            .extend(self.session.hint.filter(|_| self.picked_up.is_none()).map(Scene::ends_of));
        let moves =
            scene.position.legal_moves().into_iter().filter(|mv| Some(mv.from()) == self.picked_up);
        let picked_up = self.picked_up.map_or(Bitboard::EMPTY, Bitboard::of);
        scene.selection = moves.fold(picked_up, |all, mv| {
            // In Chess960 the king's target may be a plain step, so there the rook is clicked.
            all | if scene.position.needs_chess960() { mv.to() } else { Scene::ends_of(mv).1 }
        });
        scene
    }

    fn click(&mut self, to: Square) {
        let position = *self.session.sheet.game().position();
        let is_own = position.side(position.side_to_move()).contains(to)
            && !self.session.is_opponents_turn();
        match self.picked_up.take() {
            Some(from) if from == to => {}
            Some(from) if position.move_between(from, to, Some(Role::Queen)).is_some() => {
                self.typed = format!("{from}{to}q");
                "Enter makes a queen; for another piece change the q to r, b or n"
                    .clone_into(&mut self.message);
            }
            Some(from) if !is_own || position.move_between(from, to, None).is_some() => {
                self.session.enter(&format!("{from}{to}"));
            }
            _ => self.picked_up = Some(to).filter(|_| is_own),
        }
    }

    fn read_news(&mut self) {
        let news = self.session.take_news();
        if !news.is_empty() {
            self.message = news.join(". ");
        }
    }
}

impl Screen for PlayScreen<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        let (layout, sheet) =
            (BoardLayout::new(frame.area(), 4, self.uses_letters), &self.session.sheet);
        let clocks = sheet.clocks().map(|clocks| clocks.sides.map(|clock| clock.remaining));
        layout.draw_board(frame, &self.scene(), &sheet.record, clocks);
        let line = &sheet.record.main_line;
        let moves =
            widgets::move_list(line, &sheet.record.start, line.plies.len(), layout.panel.height);
        frame.render_widget(moves.block(widgets::titled("Moves")), layout.panel);

        let [message, entry, keys] =
            Layout::vertical([2, 1, 1].map(Constraint::Length)).areas(layout.footer);
        let state = match sheet.ending() {
            Some(ending) => ending.to_owned(),
            None if self.session.is_opponents_turn() => format!("{} is thinking", sheet.mover()),
            None => Scene::caption(sheet.game()),
        };
        let prompt = Line::from_iter([format!("{state}: ").bold(), self.typed.clone().into()]);
        frame.set_cursor_position((entry.x + prompt.width() as u16, entry.y));
        frame.render_widget(widgets::wrapped([self.message.clone()]), message);
        frame.render_widget(prompt, entry);
        frame.render_widget(format!("Commands: {COMMANDS}").dim(), keys);
        self.layout = Some(layout);
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        match input {
            Input::Key(KeyCode::Char(letter))
                if !letter.is_control() && self.typed.len() < LONGEST_ENTRY =>
            {
                self.typed.push(letter)
            }
            Input::Key(KeyCode::Backspace) => drop(self.typed.pop()),
            Input::Key(KeyCode::Esc) => (self.typed, self.picked_up) = (String::new(), None),
            Input::Key(KeyCode::Enter) => {
                self.picked_up = None;
                self.session.enter(&std::mem::take(&mut self.typed));
            }
            Input::Key(_) => {}
            Input::Click(column, line) => {
                let square =
                    self.layout.and_then(|layout| layout.square_under(&self.scene(), column, line));
                square.into_iter().for_each(|square| self.click(square));
            }
        }
        self.read_news();
        if self.session.has_quit { Break(()) } else { Continue(()) }
    }

    fn tick(&mut self) -> Result<(), TuiError> {
        self.session.advance(Duration::ZERO)?;
        self.read_news();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::formats::pgn::PgnGame;
    use crate::tui::Scoresheet;
    use crate::tui::terminal::picture;

    fn session(moves: &str) -> PlaySession {
        PlaySession::new(
            Scoresheet::new(PgnGame::from_game(&Game::parse("startpos", moves))),
            None,
            None,
        )
    }

    #[test]
    fn an_illegal_move_is_explained_at_any_size() {
        let mut session = session("e4 d5 exd5 Qxd5 Nc3 Qe5");
        let mut screen = PlayScreen::new(&mut session, false);
        for key in "Nf3".chars().map(KeyCode::Char).chain([KeyCode::Enter]) {
            let _ = screen.handle(Input::Key(key));
        }
        insta::assert_snapshot!("large", picture(&mut screen, 80, 24));
        insta::assert_snapshot!("small", picture(&mut screen, 56, 16));
        for (columns, lines) in [(1, 1), (30, 3), (5, 40), (300, 100)] {
            assert_eq!(picture(&mut screen, columns, lines).lines().count(), usize::from(lines));
        }
    }

    #[test]
    fn two_clicks_make_a_move() {
        let mut session = session("");
        let mut screen = PlayScreen::new(&mut session, false);
        picture(&mut screen, 80, 24);
        for (column, line) in [(20, 14), (25, 14), (25, 10)] {
            let _ = screen.handle(Input::Click(column, line));
        }
        assert_eq!(screen.message, "White plays 1. e4");
    }
}
