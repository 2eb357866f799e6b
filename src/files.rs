//! Writing files so that a crash or a full disk never leaves half of one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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

/// A file under construction beside its destination, which it replaces in one step or not at all.
pub struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self, FileError> {
        Self::create(path).map_err(FileError::at(path))
    }

    fn create(path: &Path) -> io::Result<Self> {
        // A link stays a link: its target is what gets replaced.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = destination.parent().filter(|parent| !parent.as_os_str().is_empty());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        // Only the kind is kept, as the full error would name the temporary file.
        let file = builder.prefix(".spielmann-").tempfile_in(folder.unwrap_or(Path::new(".")));
        let file = file.map_err(|error| io::Error::from(error.kind()))?;
        match fs::metadata(&destination) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("not a regular file")),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only"));
            }
            Ok(old) => file.as_file().set_permissions(old.permissions())?,
            Err(_) => {}
        }
        Ok(Self { file, destination })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        append_whole(self.file.as_file_mut(), bytes).map_err(FileError::at(&self.destination))
    }

    pub fn commit(self) -> Result<(), FileError> {
        let Self { file, destination } = self;
        let synced = file.as_file().sync_all();
        synced
            .and_then(|()| Ok(file.persist(&destination).map(drop)?))
            .map_err(FileError::at(&destination))
    }
}

/// A file that is written in whole parts. A new one keeps them even if the process is killed;
/// an old one is replaced only at the end.
pub enum Growing {
    New(PathBuf),
    Replacing(Draft),
}

impl Growing {
    pub fn new(path: &Path) -> Result<Self, FileError> {
        Ok(if path.exists() {
            Self::Replacing(Draft::new(path)?)
        } else {
            Self::New(path.to_owned())
        })
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        match self {
            Self::New(path) => {
                let file = fs::OpenOptions::new().append(true).create(true).open(&path);
                let added = file.and_then(|mut file| append_whole(&mut file, bytes));
                // An empty file would only stand in the way of the next try.
                if added.is_err() && fs::metadata(&path).is_ok_and(|file| file.len() == 0) {
                    let _ = fs::remove_file(&path);
                }
                added.map_err(FileError::at(path))
            }
            Self::Replacing(draft) => draft.append(bytes),
        }
    }

    pub fn finish(self) -> Result<(), FileError> {
        if let Self::Replacing(draft) = self { draft.commit() } else { Ok(()) }
    }
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let mut draft = Draft::new(path)?;
    draft.append(bytes)?;
    draft.commit()
}

/// Adds to the end of an open file, and takes a partial write back.
pub fn append_whole(file: &mut fs::File, bytes: &[u8]) -> io::Result<()> {
    let length = io::Seek::seek(file, io::SeekFrom::End(0))?;
    file.write_all(bytes).inspect_err(|_| drop(file.set_len(length)))
}

/// Whether two names lead to one file, or would once it exists.
pub fn is_same(first: &Path, second: &Path) -> bool {
    let resolved = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    resolved(first) == resolved(second)
}
