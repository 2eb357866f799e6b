//! Driving an engine: Spielmann inside this process, or any UCI program through `client`.

mod client;
mod fault;
mod info;
mod option_spec;
mod process;
mod recorded_clocks;
mod request;
mod spec;
mod time_control;
mod watchdog;

use std::io;
use std::path::Path;
use std::time::Instant;

use self::client::Client;
pub use self::fault::{EngineFault, Fault};
pub use self::recorded_clocks::time_left;
pub use self::request::{Answer, Request};
pub use self::spec::{PlayerSpec, Timeouts};
pub use self::time_control::{Clocks, TimeControl};
#[cfg(any(test, fuzzing))]
pub use self::{info::parse_info, option_spec::parse_option};
use crate::chess::{Game, Move, Position};
use crate::engine::Engine;
use crate::search::{Limits, Report};
use crate::support::StopHandle;

pub enum Player {
    BuiltIn(Box<Engine>),
    External(Box<Client>),
}

impl PlayerSpec {
    pub fn start(&self) -> Result<Player, EngineFault> {
        let started = match &self.program {
            Some(program) => {
                Client::start(&self.command(program), self).map(Box::new).map(Player::External)
            }
            None => Engine::new()
                .map(|engine| Player::BuiltIn(Box::new(engine)))
                .map_err(|cause| Fault::Start(io::Error::other(cause))),
        };
        let engine = self.program.as_deref().unwrap_or(Path::new("Spielmann")).display();
        let mut player =
            started.map_err(|fault| EngineFault { engine: engine.to_string(), fault })?;
        for (name, value) in &self.options {
            for remark in player.set_option_with_remarks(name, value)? {
                self.on_remark
                    .inspect(|tell| tell(&format!("{}, on {name}: {remark}", player.name())));
            }
        }
        Ok(player)
    }
}

impl Player {
    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(_) => crate::uci::NAME,
            Self::External(client) => client.name(),
        }
    }

    pub fn has_option(&self, name: &str) -> bool {
        match self {
            Self::BuiltIn(_) => true,
            Self::External(client) => client.has_option(name),
        }
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineFault> {
        self.set_option_with_remarks(name, value).map(drop)
    }

    /// As `set_option`, and returns what the engine said about it.
    pub fn set_option_with_remarks(
        &mut self,
        name: &str,
        value: &str,
    ) -> Result<Vec<String>, EngineFault> {
        let result = match self {
            Self::BuiltIn(engine) => engine
                .set_option(name, value)
                .map(|()| engine.take_notices())
                .map_err(|cause| Fault::BadOption(cause.to_string())),
            Self::External(client) => client.set_option(name, value),
        };
        result.map_err(|fault| self.blame(fault))
    }

    pub fn new_game(&mut self) -> Result<(), EngineFault> {
        if let Self::BuiltIn(engine) = self {
            engine.new_game();
        }
        self.if_external(Client::new_game)
    }

    /// Finds out before a game whether the engine can play from `start`.
    pub fn prepare_for(&mut self, start: &Position) -> Result<(), EngineFault> {
        self.if_external(|client| client.prepare_for(start))
    }

    /// The best move, or `None` if none is legal.
    pub fn search(
        &mut self,
        request: &Request,
        mut on_report: impl FnMut(&Report),
    ) -> Result<Option<Move>, EngineFault> {
        let position = request.game.position();
        if position.count_legal_moves() == 0 {
            on_report(&Report::of_finished_game(position));
            return Ok(None);
        }
        if request.is_infinite() {
            self.if_external(Client::prepare_for_analysis)?;
        }
        Ok(Some(self.answer(request, on_report)?.best_move))
    }

    /// As `search`, with all that a referee needs to know. The game must have a legal move.
    pub fn answer(
        &mut self,
        request: &Request,
        on_report: impl FnMut(&Report),
    ) -> Result<Answer, EngineFault> {
        let answer = match self {
            Self::BuiltIn(engine) => {
                let limits = Limits { clock: request.movers_clock(), ..request.limits.clone() };
                let started = Instant::now();
                let best = engine.search(request.game, &limits, request.stop, on_report);
                let elapsed = started.elapsed();
                best.map(|best_move| Answer {
                    best_move,
                    expected_reply: None,
                    elapsed,
                    illegal_lines: 0,
                })
                .ok_or_else(|| Fault::IllegalMove("(none)".to_owned()))
            }
            Self::External(client) => client.search(request, on_report),
        };
        answer.map_err(|fault| self.blame(fault))
    }

    /// Thinks on the opponent's time, in a game that ends with an `Answer::expected_reply`.
    pub fn ponder(&mut self, request: &Request) {
        if let Self::External(client) = self {
            client.ponder(request);
        }
    }

    pub fn stop_pondering(&mut self) -> Result<(), EngineFault> {
        self.if_external(Client::stop_pondering)
    }

    /// Searches, and returns the final lines, best first. `on_update` sees them as they grow.
    /// After `stop` they are the best so far.
    pub fn best_lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopHandle,
        mut on_update: impl FnMut(&[Report]),
    ) -> Result<Vec<Report>, EngineFault> {
        match self {
            Self::BuiltIn(_) => self.set_option("UCI_AnalyseMode", "true")?,
            Self::External(_) => self.if_external(Client::prepare_for_analysis)?,
        }
        let mut lines: Vec<Report> = Vec::new();
        let request = Request { game, limits, clocks: None, stop };
        let best = self.search(&request, |report| {
            report.file_among(&mut lines);
            on_update(&lines);
        });
        let best = match best {
            Err(EngineFault { fault: Fault::Interrupted, .. }) if !lines.is_empty() => None,
            best => best?,
        };
        let first = lines.first_mut().ok_or_else(|| self.blame(Fault::NoScore))?;
        if first.line.is_empty() {
            first.line.extend(best);
        }
        Ok(lines)
    }

    /// As `best_lines`, for work that has no use for a search that was cut short.
    pub fn finished_lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopHandle,
    ) -> Result<Vec<Report>, EngineFault> {
        let lines = self.best_lines(game, limits, stop, |_| {});
        if stop.is_stopped() { Err(self.blame(Fault::Interrupted)) } else { lines }
    }

    /// Takes a step that the built-in engine has no need of.
    fn if_external(
        &mut self,
        step: impl FnOnce(&mut Client) -> Result<(), Fault>,
    ) -> Result<(), EngineFault> {
        let Self::External(client) = self else { return Ok(()) };
        step(client).map_err(|fault| self.blame(fault))
    }

    fn blame(&self, fault: Fault) -> EngineFault {
        EngineFault { engine: self.name().to_owned(), fault }
    }
}
