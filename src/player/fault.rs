//! What can go wrong with an engine.

use crate::support::parallel::NoThread;
use crate::support::text::quoted;

/// It prints as the rest of a sentence that begins with the engine's name.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be started: {0}")]
    Start(std::io::Error),
    #[error("crashed or exited")]
    Crash,
    #[error("stopped answering")]
    Hang,
    #[error("was not ready within {} s", .0.as_secs_f64())]
    NotReady(std::time::Duration),
    #[error("made no move within {} s", .0.as_secs_f64())]
    NoMove(std::time::Duration),
    #[error("played the illegal move {}", quoted(.0))]
    IllegalMove(String),
    #[error("has no option {}", quoted(.0))]
    UnknownOption(String),
    #[error("refused an option: {0}")]
    BadOption(String),
    #[error("gave no score")]
    NoScore,
    #[error("does not play Chess960")]
    NoChess960,
    #[error("was interrupted")]
    Interrupted,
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
