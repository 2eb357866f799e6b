//! Adding games to a file that may already hold others.

use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::PgnGame;
use crate::files::{self, FileError};
use crate::formats::decoding::Wide;

pub struct Appender {
    path: PathBuf,
    file: File,
    wide: Option<Wide>,
    /// The old text may lack its last line end.
    needs_gap: bool,
}

impl Appender {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let open = || -> io::Result<Self> {
            let (file, mut head) =
                (OpenOptions::new().read(true).append(true).create(true).open(path)?, Vec::new());
            if !file.metadata()?.is_file() {
                return Err(io::Error::other("not a regular file"));
            }
            (&file).take(1024).read_to_end(&mut head)?;
            Ok(Self {
                path: path.to_owned(),
                file,
                wide: Wide::of_text(&head)?,
                needs_gap: !head.is_empty(),
            })
        };
        open().map_err(FileError::at(path))
    }

    /// Writes the whole game or nothing, in the file's own encoding.
    pub fn add(&mut self, game: &PgnGame) -> Result<(), FileError> {
        let gap = if std::mem::take(&mut self.needs_gap) { "\n\n" } else { "" };
        let bytes = Wide::encode(self.wide, &format!("{gap}{game}"));
        files::append_whole(&mut self.file, &bytes).map_err(FileError::at(&self.path))
    }
}
