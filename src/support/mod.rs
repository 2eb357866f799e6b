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

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use stop::StopHandle;

/// The stack of any thread that may search, which is enough for the longest line.
pub const STACK_BYTES: usize = 16 << 20;

/// A panic ends the whole command anyway, so a lock that it has poisoned is no further error.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
