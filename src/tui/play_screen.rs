//! The full-screen game.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;

use super::move_entry::{Entered, MoveEntry};
use super::session::OFFER;
use super::terminal::{Input, Screen};
use super::widgets::{self, BoardLayout};
use super::{PlaySession, TuiError};
use crate::render::Scene;

pub struct PlayScreen<'a> {
    session: &'a mut PlaySession,
    uses_letters: bool,
    entry: MoveEntry,
    message: String,
}

impl<'a> PlayScreen<'a> {
    pub fn new(session: &'a mut PlaySession, uses_letters: bool) -> Self {
        let message = match session.sheet.ending() {
            Some(_) => OFFER.to_owned(),
            None => "Type a move and Enter, or click a piece and then its square".to_owned(),
        };
        Self { session, uses_letters, entry: MoveEntry::default(), message }
    }

    fn scene(&self) -> Scene {
        let mut scene = Scene::of_game(self.session.sheet.game(), self.session.is_flipped);
        scene.arrows.extend(self.session.hint.map(Scene::ends_of));
        self.entry.mark(&mut scene);
        scene
    }

    fn read_news(&mut self) {
        let mut news = self.session.take_news();
        if !news.is_empty() {
            news.extend(self.session.sheet.ending().map(|_| OFFER.to_owned()));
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
        frame.render_widget(widgets::wrapped([self.message.clone()]), message);
        widgets::draw_prompt(frame, entry, &state, &self.entry.typed);
        frame.render_widget(format!("Commands: {}", self.session.commands()).dim(), keys);
        self.entry.layout = Some(layout);
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        match self.entry.handle(input, &self.scene(), !self.session.is_opponents_turn()) {
            Some(Entered::Text(text)) => self.session.enter(&text),
            Some(Entered::Advice(advice)) => advice.clone_into(&mut self.message),
            None => {}
        }
        self.read_news();
        if self.session.has_quit || self.session.wish.is_some() { Break(()) } else { Continue(()) }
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
    use crate::tui::terminal::{picture, press};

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
        press(&mut screen, "Nf3\n");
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
