//! Spielmann itself or another program, behind one face, for the tools that take `--engine`.

use std::path::PathBuf;

use super::{Client, Fault, Request};
use crate::chess::{Game, Move};
use crate::engine::Engine;
use crate::search::{Limits, Report, StopHandle};

/// Which engine to start, and how to set it up.
#[derive(Clone, Debug, Default)]
pub struct EngineChoice {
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

pub enum AnyEngine {
    Own(Box<Engine>),
    Other(Client),
}

impl EngineChoice {
    pub fn start(&self) -> Result<AnyEngine, EngineFault> {
        let not_started = |engine: String| |fault| EngineFault { engine, fault };
        let mut engine = match &self.program {
            Some(program) => AnyEngine::Other(
                Client::start(program).map_err(not_started(program.display().to_string()))?,
            ),
            None => {
                let engine =
                    Engine::new().map_err(|cause| Fault::Start(std::io::Error::other(cause)));
                AnyEngine::Own(Box::new(engine.map_err(not_started("Spielmann".to_owned()))?))
            }
        };
        self.options.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        Ok(engine)
    }
}

impl AnyEngine {
    pub fn name(&self) -> &str {
        match self {
            Self::Own(_) => super::reply::NAME,
            Self::Other(client) => client.name(),
        }
    }

    pub fn has_option(&self, name: &str) -> bool {
        match self {
            Self::Own(_) => true,
            Self::Other(client) => client.has_option(name),
        }
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineFault> {
        let result = match self {
            Self::Own(engine) => {
                engine.set_option(name, value).map_err(|cause| Fault::BadOption(cause.to_string()))
            }
            Self::Other(client) => client.set_option(name, value),
        };
        result.map_err(|fault| self.blame(fault))
    }

    pub fn new_game(&mut self) -> Result<(), EngineFault> {
        match self {
            Self::Own(engine) => engine.new_game(),
            Self::Other(client) => client.new_game().map_err(|fault| self.blame(fault))?,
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
            Self::Own(engine) => {
                let clock = request.clocks.map(|clocks| clocks[position.side_to_move().index()]);
                let limits = Limits { clock, ..request.limits.clone() };
                Ok(engine.search(request.game, &limits, request.stop, on_report))
            }
            Self::Other(_) if position.count_legal_moves() == 0 => {
                on_report(&Report::of_finished_game(position));
                Ok(None)
            }
            Self::Other(client) => match client.search(request, on_report) {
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
