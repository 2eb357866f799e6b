//! Driving an engine: Spielmann inside this process, or any UCI program through `client`.

mod client;
mod info;
mod process;
mod time_control;

use std::path::PathBuf;

pub use self::client::{Client, Fault, Request};
#[cfg(any(test, fuzzing))]
pub use self::info::{parse_info, parse_option};
pub use self::time_control::{Clocks, TimeControl};
use crate::chess::{Game, Move};
use crate::engine::Engine;
use crate::search::{Limits, Report};
use crate::support::StopHandle;
use crate::support::parallel::NoThread;

/// Which engine to start, and how to set it up.
#[derive(Clone, Debug, Default)]
pub struct PlayerSpec {
    /// `None` is Spielmann, inside this process.
    pub program: Option<PathBuf>,
    pub options: Vec<(String, String)>,
}

#[derive(Debug, thiserror::Error)]
#[error("{engine} {fault}")]
pub struct EngineFault {
    pub engine: String,
    pub fault: Fault,
}

impl From<NoThread> for EngineFault {
    fn from(NoThread(cause): NoThread) -> Self {
        Self { engine: "a thread".to_owned(), fault: Fault::Start(cause) }
    }
}

pub enum Player {
    BuiltIn(Box<Engine>),
    External(Client),
}

impl PlayerSpec {
    pub fn start(&self) -> Result<Player, EngineFault> {
        let not_started = |engine: String| |fault| EngineFault { engine, fault };
        let mut engine = match &self.program {
            Some(program) => Player::External(
                Client::start(program).map_err(not_started(program.display().to_string()))?,
            ),
            None => {
                let engine =
                    Engine::new().map_err(|cause| Fault::Start(std::io::Error::other(cause)));
                Player::BuiltIn(Box::new(engine.map_err(not_started("Spielmann".to_owned()))?))
            }
        };
        self.options.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        Ok(engine)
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
        let result = match self {
            Self::BuiltIn(engine) => {
                engine.set_option(name, value).map_err(|cause| Fault::BadOption(cause.to_string()))
            }
            Self::External(client) => client.set_option(name, value),
        };
        result.map_err(|fault| self.blame(fault))
    }

    pub fn new_game(&mut self) -> Result<(), EngineFault> {
        match self {
            Self::BuiltIn(engine) => engine.new_game(),
            Self::External(client) => client.new_game().map_err(|fault| self.blame(fault))?,
        }
        Ok(())
    }

    /// The best move, or `None` if none is legal.
    pub fn search(
        &mut self,
        request: &Request,
        mut on_report: impl FnMut(&Report),
    ) -> Result<Option<Move>, EngineFault> {
        let position = request.game.position();
        match self {
            Self::BuiltIn(engine) => {
                let clock = request.clocks.map(|clocks| clocks[position.side_to_move().index()]);
                let limits = Limits { clock, ..request.limits.clone() };
                Ok(engine.search(request.game, &limits, request.stop, on_report))
            }
            Self::External(_) if position.count_legal_moves() == 0 => {
                on_report(&Report::of_finished_game(position));
                Ok(None)
            }
            Self::External(client) => match client.search(request, on_report) {
                Ok(answer) => Ok(Some(answer.best_move)),
                Err(fault) => Err(self.blame(fault)),
            },
        }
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

    fn blame(&self, fault: Fault) -> EngineFault {
        EngineFault { engine: self.name().to_owned(), fault }
    }
}
