//! Analysing positions: an engine's best lines, and test suites.

mod analyser;
pub mod lines;
pub mod suite;
mod tablebase;

pub use analyser::{Analyser, Update, root_moves};

#[derive(Debug, thiserror::Error)]
pub enum AnalysisError {
    #[error(transparent)]
    Engine(#[from] crate::player::EngineFault),
    #[error(transparent)]
    Epd(#[from] crate::formats::EpdFileError),
    #[error(transparent)]
    File(#[from] crate::support::files::FileError),
    #[error(transparent)]
    Output(#[from] std::io::Error),
    /// A sentence about what the user gave.
    #[error("{0}")]
    Input(String),
}
