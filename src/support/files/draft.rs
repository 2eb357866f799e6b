//! New content under construction. It has no name, so no crash can leave it behind.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::identity::{folder_of, target};

pub struct Draft(File);

impl Draft {
    /// On the disk that `destination` is on.
    pub fn beside(destination: &Path) -> io::Result<Self> {
        // Only the kind is kept, as the full error would name a temporary file.
        let file = tempfile::tempfile_in(folder_of(&target(destination)));
        Ok(Self(file.map_err(|error| io::Error::from(error.kind()))?))
    }

    /// Adds all of the bytes, or none.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        super::append_whole(&mut self.0, bytes)
    }

    pub(super) fn file(&mut self) -> &mut File {
        &mut self.0
    }

    /// Makes it a file of this name, which must be free, and returns it once it is on the disk.
    pub(super) fn save_as(&mut self, path: &Path) -> io::Result<File> {
        if self.link(path).is_ok() {
            return self.0.try_clone();
        }
        let mut copy = File::create_new(path)?;
        let copied = self.copy_to(&mut copy).and_then(|_| copy.sync_all());
        copied.inspect_err(|_| drop(fs::remove_file(path))).map(|()| copy)
    }

    /// Saves `games.pgn` as `games.LABEL-1.pgn`, or with the next number that is free.
    pub(super) fn set_aside(&mut self, path: &Path, label: &str) -> io::Result<PathBuf> {
        let extension = path.extension().unwrap_or_default();
        let mut number = 0;
        loop {
            number += 1;
            let name = path.with_extension(format!("{label}-{number}"));
            let name = name.with_added_extension(extension);
            match self.save_as(&name) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                saved => return saved.map(|_| name),
            }
        }
    }

    /// Returns the number of bytes.
    pub(super) fn copy_to(&mut self, output: &mut impl Write) -> io::Result<u64> {
        self.0.rewind()?;
        io::copy(&mut self.0, output)
    }

    /// Takes a free name in one step, which only Linux can do for an open file.
    #[cfg(target_os = "linux")]
    pub(super) fn link(&self, path: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        self.0.sync_all()?;
        let open_file = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.0));
        Ok(linkat(CWD, open_file, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn link(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
