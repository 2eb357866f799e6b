//! Outputs that take a while to write, during which their file may change.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Draft, FileError, Locked, check_writable};

/// Gives a file this content, whole or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || {
        check_writable(path)?;
        let mut draft = Draft::beside(path)?;
        draft.append(bytes)?;
        draft.link(path).or_else(|_| Locked::open(path)?.replace(&mut draft))
    };
    write().map_err(FileError::at(path))
}

/// A file's length and time of change, or `None` if it holds nothing to lose.
type Version = Option<(u64, Option<SystemTime>)>;

fn version(file: Metadata) -> Version {
    (file.len() > 0).then(|| (file.len(), file.modified().ok()))
}

/// The next content of a file, which replaces only the content that was there at the start.
pub struct Replacement {
    path: PathBuf,
    draft: Draft,
    replaces: Version,
}

impl Replacement {
    pub fn new(path: &Path) -> Result<Self, FileError> {
        let draft = check_writable(path).and_then(|()| Draft::beside(path));
        let replaces = fs::metadata(path).ok().and_then(version);
        Ok(Self { path: path.to_owned(), draft: draft.map_err(FileError::at(path))?, replaces })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.draft.append(bytes).map_err(FileError::at(&self.path))
    }

    pub fn commit_with(mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.append(bytes).and_then(|()| self.commit())
    }

    pub fn commit(mut self) -> Result<(), FileError> {
        self.replace_if_unchanged().map_err(FileError::at(&self.path))
    }

    /// Commits the work of a run that was cut short, unless that would replace something. Then
    /// the work gets a name of its own, which is returned.
    pub fn commit_unfinished(mut self) -> Result<Option<PathBuf>, FileError> {
        if self.replaces.is_none() {
            return self.commit().map(|()| None);
        }
        self.draft.set_aside(&self.path, "unfinished").map(Some).map_err(FileError::at(&self.path))
    }

    fn replace_if_unchanged(&mut self) -> io::Result<()> {
        if self.draft.link(&self.path).is_ok() {
            return Ok(());
        }
        let file = Locked::open(&self.path)?;
        if version(file.metadata()?) == self.replaces {
            return file.replace(&mut self.draft);
        }
        Err(io::Error::other(format!(
            "another program has changed the file, so it is left alone; the output is in {}",
            self.draft.set_aside(&self.path, "new")?.display()
        )))
    }
}

/// A file that is written in whole parts. A new one keeps them even if the process is killed;
/// an old one is replaced only at the end.
pub enum IncrementalFile {
    /// Nothing is in it yet, so another command may still take the name.
    Unclaimed(PathBuf),
    New(PathBuf),
    Replacing(Replacement),
}

impl IncrementalFile {
    pub fn new(path: &Path) -> Result<Self, FileError> {
        let replacement = Replacement::new(path)?;
        Ok(if path.exists() {
            Self::Replacing(replacement)
        } else {
            Self::Unclaimed(path.to_owned())
        })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        match self {
            Self::Unclaimed(_) if bytes.is_empty() => Ok(()),
            Self::Unclaimed(path) => {
                Self::claim(path, bytes)?;
                *self = Self::New(std::mem::take(path));
                Ok(())
            }
            Self::New(path) => Locked::open(path)
                .and_then(|mut file| file.append(bytes))
                .map_err(FileError::at(path)),
            Self::Replacing(replacement) => replacement.append(bytes),
        }
    }

    fn claim(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let claim = || match Locked::open(path)? {
            mut file if file.length()? == 0 => file.append(bytes),
            _ => Err(io::Error::other("another program has made this file meanwhile")),
        };
        claim().map_err(FileError::at(path))
    }

    /// Returns the name that unfinished work was kept under, if that is not the file's own.
    pub fn close(self, is_finished: bool) -> Result<Option<PathBuf>, FileError> {
        match self {
            // An output with nothing in it must still be there.
            Self::Unclaimed(path) if !path.exists() => {
                Replacement::new(&path)?.commit().map(|()| None)
            }
            Self::Unclaimed(path) => Self::claim(&path, b"").map(|()| None),
            Self::New(_) => Ok(None),
            Self::Replacing(replacement) if is_finished => replacement.commit().map(|()| None),
            Self::Replacing(replacement) => replacement.commit_unfinished(),
        }
    }
}
