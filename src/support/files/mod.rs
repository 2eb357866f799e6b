//! The one way to change a user's file.
//!
//! Every change is made through a `Locked` file, so writers take turns. A change at the end is
//! written in place. Any other is first written whole as a `Draft`, which has no name until it is
//! complete. `Replacement` and `IncrementalFile` build on those two.

mod draft;
mod identity;
mod locked;
mod reading;
mod replacement;

use std::io;
use std::path::{Path, PathBuf};

use draft::Draft;
pub use identity::{is_same, is_standard_input};
pub use locked::{
    Locked, append_whole, check_writable, exit_between_changes, open_for_sole_writer,
};
pub use reading::SharedFile;
pub use replacement::{IncrementalFile, Replacement, write_atomically};

/// A failure of the system, with the file that it concerns.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    path: PathBuf,
    cause: io::Error,
}

impl FileError {
    /// For use with `map_err`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self { path: path.to_owned(), cause }
    }
}

#[cfg(test)]
mod tests;
