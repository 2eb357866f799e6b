//! A file that no other writer is changing, and the two ways to change it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::time::{Duration, Instant};

use same_file::Handle;

use super::Draft;
use super::identity::target;
use crate::support::notice;

/// How long another writer may keep the file.
const PATIENCE: Duration = Duration::from_secs(60);
/// Added to a file's name for its complete new content, just before that takes its place.
const DRAFT: &str = "spielmann-draft";
/// The same, while the content is being copied over the old.
const RECOVERY: &str = "spielmann-recovery";

/// A file that was changed this long after its recovery file may have been changed by another.
const LONGEST_COPY: Duration = Duration::from_secs(5);

/// Held for reading by each change under way.
static CHANGES: RwLock<()> = RwLock::new(());

/// Ends the process as soon as no file is half changed.
pub fn exit_between_changes(code: u8) -> ! {
    let _no_more_changes = CHANGES.write();
    std::process::exit(code.into())
}

/// Finds out before the work, and without changing anything, whether a file can be written.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if path.exists() {
        return Locked::open(path).map(drop);
    }
    Draft::beside(path).map(drop)
}

/// Adds to the end of an open file, and takes a partial write back. On Windows that needs a file
/// that was opened for writing, and not for appending.
pub fn append_whole(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    file.write_all(bytes).inspect_err(|_| drop(file.set_len(length)))
}

/// Tries until the file is free.
pub(super) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<Option<T>>) -> io::Result<T> {
    let mut started = None;
    loop {
        if let Some(done) = attempt()? {
            return Ok(done);
        } else if started.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            return Err(io::Error::other("another program keeps the file locked"));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub(super) fn recovery_path(path: &Path) -> PathBuf {
    target(path).with_added_extension(RECOVERY)
}

/// Opens or makes a file of our own that a long run adds to, and locks it until it is closed.
pub fn open_for_sole_writer(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        return Err(io::Error::other("another process is writing to it"));
    }
    Ok(file)
}

/// The lock ends when this is dropped, or with the process.
pub struct Locked {
    file: File,
    path: PathBuf,
    /// We made the file, so it goes again if it stays empty.
    is_provisional: bool,
}

impl Locked {
    /// Waits for other writers, and makes the file if there is none.
    pub fn open(path: &Path) -> io::Result<Self> {
        let path = target(path);
        let locked = patiently(|| Self::try_open(&path))?;
        locked.tidy_after_crash().map(|()| locked)
    }

    fn try_open(path: &Path) -> io::Result<Option<Self>> {
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if !old.is_file() => return Err(io::Error::other("not a regular file")),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only"));
            }
            _ => {}
        }
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some network file systems have no locks, and are written without.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(None);
        }
        // The writer before us may have put another file in its place.
        let is_current =
            Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?);
        Ok(is_current.then(|| Self { file, path: path.to_owned(), is_provisional: old.is_none() }))
    }

    fn tidy_after_crash(&self) -> io::Result<()> {
        let _ = fs::remove_file(self.path.with_added_extension(DRAFT));
        let recovery = recovery_path(&self.path);
        let Ok(mut copy) = File::open(&recovery) else { return Ok(()) };
        let _change = CHANGES.read();
        let mut notice =
            format!("{}: a save was cut short, and is now finished", self.path.display());
        // Another program may have written to the file since.
        let delay = self.metadata()?.modified()?.duration_since(copy.metadata()?.modified()?);
        if delay.is_ok_and(|delay| delay > LONGEST_COPY) {
            let mut draft = Draft::beside(&self.path)?;
            io::copy(&mut self.reader(0)?, draft.file())?;
            let name = draft.set_aside(&self.path, "damaged")?;
            notice += &format!("; the file had changed since, and is kept as {}", name.display());
        }
        self.file.set_len(io::copy(&mut copy, &mut self.reader(0)?)?)?;
        self.file.sync_all().and_then(|()| fs::remove_file(recovery))?;
        notice::tell(notice);
        Ok(())
    }

    pub fn metadata(&self) -> io::Result<fs::Metadata> {
        self.file.metadata()
    }

    pub fn length(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    /// Reads from `start`. Only the latest reader may be used.
    pub fn reader(&self, start: u64) -> io::Result<&File> {
        (&self.file).seek(SeekFrom::Start(start))?;
        Ok(&self.file)
    }

    /// As much of the range as there is.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader(range.start)?.take(range.end - range.start).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.replace_end(self.length()?, bytes, b" ")
    }

    /// Replaces all from `start` on, which must be little, with one write that is taken back if
    /// it fails. Until the file has been cut to its new length, `blank` covers the old end.
    pub fn replace_end(&mut self, start: u64, bytes: &[u8], blank: &[u8]) -> io::Result<()> {
        let old = self.read(start..u64::MAX)?;
        let kept = old.iter().zip(bytes).take_while(|(old, new)| old == new).count();
        let blanks = blank.iter().cycle().take(old.len().saturating_sub(bytes.len()));
        let covered: Vec<u8> = bytes.iter().chain(blanks).copied().collect();
        let write = |content: &[u8], length: usize| {
            let written = self.reader(start + kept as u64)?.write_all(&content[kept..]);
            written.and_then(|()| self.file.set_len(start + length as u64))
        };
        let _change = CHANGES.read();
        write(&covered, bytes.len()).inspect_err(|_| drop(write(&old, old.len())))?;
        self.file.sync_data()
    }

    /// Replaces ranges, which must be in order, and keeps every other byte.
    pub fn splice(self, edits: &[(Range<u64>, Vec<u8>)]) -> io::Result<()> {
        let (mut draft, mut done) = (Draft::beside(&self.path)?, 0);
        for (range, bytes) in edits {
            io::copy(&mut self.reader(done)?.take(range.start - done), draft.file())?;
            draft.append(bytes)?;
            done = range.end;
        }
        io::copy(&mut self.reader(done)?, draft.file())?;
        self.replace(&mut draft)
    }

    /// Renaming changes the content in one step, but would part the file from its other names or
    /// its owner. Then the content is copied over, with a whole copy beside it meanwhile.
    pub(super) fn replace(mut self, draft: &mut Draft) -> io::Result<()> {
        let _change = CHANGES.read();
        let [named, recovery] = [DRAFT, RECOVERY].map(|it| self.path.with_added_extension(it));
        let can_rename = make_alike(&draft.save_as(&named)?, &self.metadata()?);
        fs::rename(&named, if can_rename { &self.path } else { &recovery })
            .inspect_err(|_| drop(fs::remove_file(&named)))?;
        self.is_provisional = false;
        if can_rename { Ok(()) } else { self.copy_from(draft, &recovery) }
    }

    fn copy_from(&self, draft: &mut Draft, recovery: &Path) -> io::Result<()> {
        // A full disk must show before anything is overwritten.
        let old_length = self.length()?;
        let growth = draft.file().metadata()?.len().saturating_sub(old_length);
        if let Err(cause) =
            io::copy(&mut io::repeat(b' ').take(growth), &mut self.reader(old_length)?)
        {
            self.file.set_len(old_length).and_then(|()| fs::remove_file(recovery))?;
            return Err(cause);
        }
        let mut copy_over = || {
            self.file.set_len(draft.copy_to(&mut self.reader(0)?)?)?;
            self.file.sync_all()
        };
        copy_over().map_err(|cause| unfinished_save(cause, recovery))?;
        fs::remove_file(recovery)
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        if self.is_provisional && self.length().is_ok_and(|length| length == 0) {
            let _ = fs::remove_file(&self.path);
        }
        // Windows may be slow to release the locks of a closed file.
        let _ = self.file.unlock();
    }
}

/// Gives `new` the old file's owner and mode, and tells whether it can then stand in for it.
#[cfg(unix)]
fn make_alike(new: &File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let has_owner = fchown(new, Some(old.uid()), Some(old.gid())).is_ok();
    new.set_permissions(old.permissions()).is_ok() && has_owner && old.nlink() == 1
}

/// Windows replaces no open file, and a new one would lose the access rights.
#[cfg(not(unix))]
fn make_alike(_: &File, _: &fs::Metadata) -> bool {
    false
}

pub(super) fn unfinished_save(cause: io::Error, recovery: &Path) -> io::Error {
    io::Error::other(format!(
        "{cause}; a save is unfinished, and all of the content is in {}",
        recovery.display()
    ))
}
