//! Learning a network from the engine's own games: self-play, fitting, and the loop round them.

mod data;
mod endings;
mod fit;
mod floats;
mod games;
mod gate;
mod model;
mod policy;
mod rehearsal;
mod replay;
mod run;
mod selfplay;
mod stretch;
mod targets;
mod win_model;

use std::path::{Path, PathBuf};

pub use fit::Fit;
#[cfg(any(test, fuzzing))]
pub use fit::source::Source;
pub use model::Model;
pub use policy::PolicyTraining;
pub use run::Run;
pub use selfplay::SelfPlay;
pub use targets::Blend;
pub use win_model::fit_win_model;

use crate::nnue::{ArchitectureError, Network, NetworkError};
use crate::support::files::FileError;
use crate::support::memory::OutOfMemory;
use crate::support::text::printable;

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    NoThread(#[from] crate::support::parallel::NoThread),
    #[error(transparent)]
    Architecture(#[from] ArchitectureError),
    #[error("{path}: {1}", path = printable(&.0.to_string_lossy()))]
    Network(PathBuf, NetworkError),
    /// A file is readable, but not what it should be.
    #[error("{path}: {1}", path = printable(&.0.to_string_lossy()))]
    Content(PathBuf, String),
    #[error("the data holds no position to learn from")]
    NoPositions,
    #[error(
        "a network can be widened and given more buckets or inputs, but made smaller only by --hold"
    )]
    Narrowing,
}

pub fn load_network(path: &Path) -> Result<Network, TrainError> {
    let file = std::fs::File::open(path).map_err(FileError::at(path))?;
    Network::read(file).map_err(|cause| TrainError::Network(path.to_owned(), cause))
}

#[cfg(test)]
pub mod tests;
