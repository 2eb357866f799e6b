//! Reading a user's file while other commands may be changing it.

use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::Path;

use super::locked::{self, Locked};

/// Each read waits for the writer that holds the lock. On Windows it would fail instead.
pub struct SharedFile(File);

impl SharedFile {
    /// A file that a killed command left half rewritten is restored first.
    pub fn open(path: &Path) -> io::Result<Self> {
        let recovery = locked::recovery_path(path);
        if recovery.exists() {
            Locked::open(path).map_err(|cause| locked::unfinished_save(cause, &recovery))?;
        }
        File::open(path).map(Self)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Some network file systems have no locks, and are read without.
        let is_free = || !matches!(self.0.try_lock_shared(), Err(TryLockError::WouldBlock));
        locked::patiently(|| Ok(is_free().then_some(())))?;
        let count = self.0.read(buffer);
        let _ = self.0.unlock();
        count
    }
}
