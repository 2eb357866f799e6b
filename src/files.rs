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
        self.file.as_file_mut().write_all(bytes).map_err(FileError::at(&self.destination))
    }

    pub fn commit(self) -> Result<(), FileError> {
        let Self { file, destination } = self;
        let synced = file.as_file().sync_all();
        synced
            .and_then(|()| Ok(file.persist(&destination).map(drop)?))
            .map_err(FileError::at(&destination))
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
