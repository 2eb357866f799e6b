//! Carries out commands, one after another. It knows nothing of threads or of where lines go.

use std::sync::Arc;

use vampirc_uci::UciMessage;

use super::command::Command;
use super::go::Go;
use super::output::Output;
use super::table::{self, Table};
use super::view::View;
use super::{extras, position, reply};
use crate::chess::{CastlingStyle, Game, Move};
use crate::engine::Engine;
use crate::search::SearchEvent;
use crate::support::StopHandle;
use crate::support::lines::LongLine;

pub struct Executor {
    engine: Engine,
    output: Arc<Output>,
    /// The error is why the last `position` was rejected.
    game: Result<Game, String>,
    /// A person is typing, and has not sent `uci`.
    is_by_hand: bool,
}

impl Executor {
    pub fn new(engine: Engine, output: Arc<Output>, is_by_hand: bool) -> Self {
        Self { engine, output, game: Ok(Game::new()), is_by_hand }
    }

    /// A copy of what `d` and `eval` need.
    pub fn view(&self) -> View {
        View { game: self.game().cloned(), network: Arc::clone(self.engine.network()) }
    }

    /// Returns when the command is done, which for `go infinite` and `go ponder` takes `stop`.
    pub fn execute(&mut self, command: Command, stop: &StopHandle) {
        if let Err(cause) = self.carry_out(command, stop) {
            self.output.complain(cause);
        }
        self.pass_on_notices();
        stop.stop();
    }

    fn carry_out(&mut self, command: Command, stop: &StopHandle) -> Result<(), String> {
        let output = &*Arc::clone(&self.output);
        let shows_position = self.is_by_hand && command.changes_position();
        match command {
            Command::Uci => {
                self.is_by_hand = false;
                reply::identity().iter().for_each(|message| output.message(message));
            }
            Command::IsReady => output.message(&UciMessage::ReadyOk),
            Command::Display
            | Command::Evaluate
            | Command::Help
            | Command::Unknown(_)
            | Command::Refused(_) => output.send(&self.view().answer(&command)),
            Command::SetOption { name, value } => {
                self.engine.set_option(&name, value).map_err(|cause| cause.to_string())?;
            }
            Command::NewGame => self.engine.new_game(),
            Command::Position(arguments) => self.set_position(&arguments)?,
            Command::Move(_) | Command::Undo(_) => self.game = Ok(self.view().after(&command)?),
            Command::Go(go) => output.send(&self.go(*go, stop)),
            Command::Perft(depth) => {
                extras::perft(output, self.game()?.position(), depth, self.style(), stop)
            }
            Command::Flip => self.game = Ok(Game::from_position(self.game()?.position().flipped())),
            Command::Bench(arguments) => output.send(&extras::bench(&arguments, stop)?),
            Command::GenerateFens(arguments) => {
                extras::generate_fens(output, self.engine.network(), &arguments, stop)?
            }
            Command::Overlong { is_position } => {
                if is_position {
                    self.game = Err(LongLine::MESSAGE.to_owned());
                }
                return Err(LongLine::MESSAGE.to_owned());
            }
            Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
        if shows_position {
            output.send(&table::caption(self.game()?));
        }
        Ok(())
    }

    fn game(&self) -> Result<&Game, String> {
        self.game.as_ref().map_err(|cause| format!("the last position was rejected: {cause}"))
    }

    fn style(&self) -> CastlingStyle {
        CastlingStyle::for_chess960(self.engine.settings().chess960)
    }

    fn set_position(&mut self, arguments: &str) -> Result<(), String> {
        self.game = position::parse(arguments, self.engine.settings().chess960)
            .map_err(|cause| cause.to_string())
            .map(|(game, repairs)| {
                repairs.iter().for_each(|repair| self.output.tell(repair));
                game
            });
        self.game.as_ref().map(drop).map_err(String::clone)
    }

    /// Searches, and returns the `bestmove` line.
    pub fn go(&mut self, mut go: Go, stop: &StopHandle) -> String {
        let (best, ponder) = match self.game().cloned() {
            Ok(game) => self.search(&game, &mut go, stop),
            Err(cause) => {
                self.output.complain(cause);
                (None, None)
            }
        };
        self.pass_on_notices();
        stop.wait_for_release(go.waits_for_stop());
        // Before the answer, so that an `isready` sent in reply waits its turn.
        stop.stop();
        reply::best_move(best, ponder, self.style())
    }

    /// The best move, and the reply to ponder on.
    fn search(
        &mut self,
        game: &Game,
        go: &mut Go,
        stop: &StopHandle,
    ) -> (Option<Move>, Option<Move>) {
        let limits = go.limits(game.position());
        go.complaints.iter().for_each(|complaint| self.output.complain(complaint));
        let (settings, mut best_line) = (self.engine.settings().clone(), Vec::new());
        let columns = self.output.columns();
        let mut table = self.is_by_hand.then(|| Table::new(game.position(), &settings, columns));
        table.iter().for_each(|table| self.output.send(&table.heading()));
        let best = self.engine.search_with_events(game, &limits, stop, |event| {
            let text = match &mut table {
                Some(table) => table.rows(&event),
                None => Some(reply::progress(&event, &settings)),
            };
            text.iter().for_each(|text| self.output.send(text));
            if let SearchEvent::Line(report) = event
                && report.rank == 1
            {
                best_line = report.line;
            }
        });
        let ponder =
            best_line.get(..2).filter(|pair| !game.playable_part(pair).1).map(|pair| pair[1]);
        (best, ponder)
    }

    fn pass_on_notices(&mut self) {
        self.engine.take_notices().iter().for_each(|notice| self.output.tell(notice));
    }
}
