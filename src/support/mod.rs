//! Plumbing that knows nothing of chess.

pub mod compression;
pub mod files;
#[cfg(feature = "tools")]
pub mod interrupt;
pub mod lines;
pub mod memory;
pub mod notice;
#[cfg(feature = "tools")]
pub mod parallel;
#[cfg(feature = "tools")]
pub mod progress;
pub mod random;
mod stop;
pub mod text;

pub use stop::StopHandle;
