//! Learning a network from the engine's own games: self-play, fitting, and the loop round them.

mod checkpoint;
mod data;
mod fit;
mod gate;
mod gradient;
mod model;
mod optimizer;
mod run;
mod samples;
mod selfplay;
mod win_model;

use std::path::{Path, PathBuf};

pub use fit::Fit;
pub use model::Model;
pub use run::Run;
pub use samples::Blend;
#[cfg(any(test, fuzzing))]
pub use samples::Samples;
pub use selfplay::SelfPlay;
pub use win_model::fit_win_model;

use crate::files::FileError;
use crate::nnue::{Network, NetworkError, ShapeError};
use crate::search::OutOfMemory;

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error("{path}: {1}", path = .0.display())]
    Network(PathBuf, NetworkError),
    /// A file is readable, but not what it should be.
    #[error("{path}: {1}", path = .0.display())]
    Content(PathBuf, String),
    #[error("the data holds no position to learn from")]
    NoPositions,
    #[error("a network can be widened and given more buckets, but not made smaller")]
    Narrowing,
}

pub fn load_network(path: &Path) -> Result<Network, TrainError> {
    let file = std::fs::File::open(path).map_err(FileError::at(path))?;
    Network::read(file).map_err(|cause| TrainError::Network(path.to_owned(), cause))
}

#[cfg(test)]
mod tests;
