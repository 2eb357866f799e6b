//! Puzzles on the full screen.

use std::ops::ControlFlow::{self, Break, Continue};

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;

use super::move_entry::{Entered, MoveEntry};
use super::practice::COMMANDS;
use super::terminal::{Input, Screen};
use super::widgets::{self, BoardLayout};
use super::{Practice, TuiError};
use crate::formats::pgn::{Line, PgnGame};
use crate::player::EngineFault;

const ADVICE: &str = "Find the best move. Type it and Enter, or click a piece and then its square.";

pub struct PracticeScreen<'a> {
    practice: &'a mut Practice,
    uses_letters: bool,
    entry: MoveEntry,
    messages: Vec<String>,
    fault: Option<EngineFault>,
}

impl<'a> PracticeScreen<'a> {
    pub fn new(practice: &'a mut Practice, uses_letters: bool) -> Self {
        Self {
            practice,
            uses_letters,
            entry: MoveEntry::default(),
            messages: Vec::new(),
            fault: None,
        }
    }
}

impl Screen for PracticeScreen<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        let (layout, mut scene) =
            (BoardLayout::new(frame.area(), 3, self.uses_letters), self.practice.scene());
        self.entry.mark(&mut scene);
        let tags = ["White", "Black"].map(|side| (side.to_owned(), side.to_owned())).to_vec();
        let record = PgnGame { tags, start: scene.position, main_line: Line::default() };
        layout.draw_board(frame, &scene, &record, None);

        let text =
            if self.messages.is_empty() { ADVICE.to_owned() } else { self.messages.join("\n\n") };
        let title = self.practice.title();
        let panel = widgets::wrapped(text.lines().map(str::to_owned));
        frame.render_widget(panel.block(widgets::titled(&title)), layout.panel);

        let [score, entry, keys] =
            Layout::vertical([Constraint::Length(1); 3]).areas(layout.footer);
        let state = if self.practice.is_answered() {
            "Enter goes on".to_owned()
        } else {
            self.practice.caption()
        };
        frame.render_widget(self.practice.score(), score);
        widgets::draw_prompt(frame, entry, &state, &self.entry.typed);
        frame.render_widget(format!("Commands: {COMMANDS}").dim(), keys);
        self.entry.layout = Some(layout);
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        let was_answered = self.practice.is_answered();
        match self.entry.handle(input, &self.practice.scene(), !was_answered) {
            Some(Entered::Text(text)) => {
                self.fault = self.practice.enter(&text).err();
                let news = self.practice.take_news();
                if !news.is_empty() || was_answered != self.practice.is_answered() {
                    self.messages = news;
                }
            }
            Some(Entered::Advice(advice)) => self.messages = vec![advice.to_owned()],
            None => {}
        }
        if self.practice.is_over { Break(()) } else { Continue(()) }
    }

    fn tick(&mut self) -> Result<(), TuiError> {
        self.fault.take().map_or(Ok(()), |fault| Err(fault.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::PlayerSpec;
    use crate::practice::{Record, read_puzzles};
    use crate::review::Judge;
    use crate::search::Limits;
    use crate::tui::terminal::{picture, press};

    #[test]
    fn the_answer_is_hidden_until_a_move_is_made() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let line = "r3k3/8/8/8/8/8/5PPP/6K1 b - - bm Ra1#; c0 \"Ra1 mates\x1b[2J\";\n";
        std::fs::write(&file, line.repeat(2)).unwrap();
        let puzzles = (1..).zip(read_puzzles(file.path(), None).unwrap().0).collect();
        let judge = Judge::start(&PlayerSpec::frozen(), &Limits::new().nodes(1000)).unwrap();
        let mut practice = Practice::new(puzzles, judge, Record::open(None).unwrap(), false);
        let mut screen = PracticeScreen::new(&mut practice, true);
        let question = picture(&mut screen, 80, 24);
        assert!(!question.contains("Ra1"));
        insta::assert_snapshot!("question", question);
        press(&mut screen, "Ra1\n");
        insta::assert_snapshot!("answer", picture(&mut screen, 60, 14));
        press(&mut screen, "\n");
        assert!(!picture(&mut screen, 80, 24).contains("Ra1"));
        press(&mut screen, "skip\n\n");
        assert!(practice.is_over);
        assert_eq!(practice.summary(), "Solved 1 of 2. Missed: 2");
    }
}
