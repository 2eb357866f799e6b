//! Games and puzzles line by line, for scripts and screen readers.

use std::io::{self, Write};
use std::time::Duration;

use super::after_game::FrontEnd;
use super::session::{COMMANDS, OFFER};
use super::widgets::clock_text;
use super::{PlaySession, Practice, TuiError, practice};
use crate::formats::decode;
use crate::render::{Scene, text};
use crate::review::{self, Review};
use crate::support::lines::{LongLine, bounded_lines};
use crate::support::text::printable;

const PAUSE: Duration = Duration::from_millis(50);

pub struct Plain {
    lines: Box<dyn Iterator<Item = Result<Vec<u8>, LongLine>>>,
    output: io::Stdout,
    /// A script is not kept waiting once its game is over.
    is_for_person: bool,
}

impl Plain {
    pub fn new(is_for_person: bool) -> Self {
        let lines = Box::new(bounded_lines(io::stdin().lock()));
        Self { lines, output: io::stdout(), is_for_person }
    }

    fn tell(&mut self, news: Vec<String>) -> io::Result<()> {
        news.iter().try_for_each(|sentence| writeln!(self.output, "{}", printable(sentence)))
    }

    /// `None` at the end of the input. A line that is too long is reported, and counts as blank.
    fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        writeln!(self.output, "{prompt}")?;
        match self.lines.next() {
            None => Ok(None),
            Some(Ok(line)) => {
                Ok(Some(decode(&line).trim_start_matches('\u{feff}').trim().to_owned()))
            }
            Some(Err(_)) => {
                writeln!(self.output, "{}", LongLine::MESSAGE).map(|()| Some(String::new()))
            }
        }
    }

    /// Comes before the first game.
    pub fn introduce(&mut self, session: &PlaySession) -> io::Result<()> {
        let [white, black] = session.sheet.record.players().map(printable);
        writeln!(self.output, "White: {white}. Black: {black}.")?;
        writeln!(
            self.output,
            "Type a move, or one of: board, moves, {COMMANDS}\n{}",
            board(session)
        )
    }
}

impl FrontEnd for Plain {
    /// The board is drawn only when it is asked for.
    fn play(&mut self, session: &mut PlaySession) -> Result<(), TuiError> {
        loop {
            self.tell(session.take_news())?;
            let is_over = session.sheet.ending().is_some();
            if session.has_quit || session.wish.is_some() || is_over && !self.is_for_person {
                return Ok(());
            }
            if session.is_opponents_turn() {
                session.advance(PAUSE)?;
                continue;
            }
            let prompt = if is_over { format!("{OFFER}, or quit") } else { prompt(session) };
            let Some(line) = self.ask(&prompt)? else { return Ok(()) };
            let game = session.sheet.game();
            match line.as_str() {
                "board" => writeln!(self.output, "{}", board(session))?,
                "moves" => writeln!(self.output, "{}", game.start().san_line(game.moves()))?,
                "flip" => {
                    session.enter("flip");
                    writeln!(self.output, "{}", board(session))?;
                }
                text => session.enter(text),
            }
        }
    }

    fn wait(&mut self, progress: &dyn Fn() -> Option<f64>) -> Result<(), TuiError> {
        writeln!(self.output, "Looking through the game")?;
        while progress().is_some() {
            std::thread::sleep(PAUSE);
        }
        Ok(())
    }

    fn review(&mut self, review: &Review, _: &mut PlaySession) -> Result<(), TuiError> {
        let errors = review::error_list(review, None).unwrap_or_default();
        Ok(writeln!(self.output, "{errors}{}", review::accuracies(review))?)
    }

    /// Until the puzzles or the input end.
    fn practise(&mut self, practice: &mut Practice) -> Result<(), TuiError> {
        writeln!(self.output, "Type the best move, or one of: board, {}", practice::COMMANDS)?;
        let mut shows_board = true;
        while !practice.is_over {
            if shows_board {
                let (title, scene) = (practice.title(), practice.scene());
                writeln!(
                    self.output,
                    "\n{title}\n{}\nFEN: {}",
                    text::letters(&scene),
                    scene.position
                )?;
            }
            let Some(line) = self.ask(&practice.caption())? else { break };
            if line != "board" {
                practice.enter(&line)?;
            }
            self.tell(practice.take_news())?;
            shows_board = practice.is_answered() || ["board", "flip"].contains(&line.as_str());
            if practice.is_answered() {
                practice.next_puzzle();
                self.tell(Vec::from_iter((!practice.is_over).then(|| practice.score())))?;
            }
        }
        Ok(())
    }
}

fn board(session: &PlaySession) -> String {
    let game = session.sheet.game();
    format!(
        "{}\nFEN: {}",
        text::letters(&Scene::of_game(game, session.is_flipped)),
        game.position()
    )
}

fn prompt(session: &PlaySession) -> String {
    let clocks = session.sheet.clocks().map(|clocks| {
        let [white, black] = clocks.sides.map(|clock| clock_text(clock.remaining));
        format!(" (White {white}, Black {black})")
    });
    format!("{}{}", Scene::caption(session.sheet.game()), clocks.unwrap_or_default())
}
