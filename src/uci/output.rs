//! Where the engine's lines go, from any thread, and the log of both directions.

use std::ffi::{OsStr, OsString};
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use vampirc_uci::{Serializable, UciMessage};

use super::reply;
use crate::engine::options::unless_unset;
use crate::support::locked;
use crate::support::text::printable;

const USUAL_COLUMNS: usize = 80;

type Sink = Box<dyn FnMut(&str) + Send>;

pub struct Output {
    sink: Mutex<Sink>,
    /// How wide a person's table may be.
    columns: AtomicUsize,
    /// Lines in the order in which they are due. It is never locked during a write.
    queue: Mutex<String>,
    log: Mutex<Option<(OsString, File)>>,
}

impl Output {
    /// `sink` is given whole lines, each with its newline.
    pub fn new(sink: impl FnMut(&str) + Send + 'static) -> Self {
        Self {
            sink: Mutex::new(Box::new(sink)),
            columns: AtomicUsize::new(USUAL_COLUMNS),
            queue: Mutex::default(),
            log: Mutex::default(),
        }
    }

    pub fn columns(&self) -> usize {
        self.columns.load(Relaxed)
    }

    pub fn set_columns(&self, columns: usize) {
        self.columns.store(columns, Relaxed);
    }

    /// Writes one or more lines, and waits if the pipe is full.
    pub fn send(&self, text: &str) {
        self.enqueue(text);
        self.flush();
    }

    /// Leaves lines for the next `flush`, and so never waits.
    pub fn enqueue(&self, text: &str) {
        let mut queue = locked(&self.queue);
        record(&mut locked(&self.log), "<<", text);
        queue.extend([text, "\n"]);
    }

    pub fn flush(&self) {
        let mut sink = locked(&self.sink);
        let lines = std::mem::take(&mut *locked(&self.queue));
        if !lines.is_empty() {
            sink(&lines);
        }
    }

    pub fn message(&self, message: &UciMessage) {
        self.send(&message.serialize());
    }

    pub fn tell(&self, text: impl std::fmt::Display) {
        self.send(&reply::notice(text));
    }

    pub fn complain(&self, cause: impl std::fmt::Display) {
        self.send(&reply::error(cause));
    }

    pub fn record_input(&self, line: &[u8]) {
        record(&mut locked(&self.log), ">>", &String::from_utf8_lossy(line));
    }

    /// Adds to the file, so that naming an old one loses nothing.
    pub fn log_to(&self, path: &OsStr) -> Result<(), String> {
        let Some(path) = unless_unset(path) else {
            *locked(&self.log) = None;
            return Ok(());
        };
        if locked(&self.log).as_ref().is_none_or(|(old, _)| old != path) {
            let opened = OpenOptions::new().append(true).create(true).open(path);
            let file = opened.map_err(|cause| format!("{}: {cause}", path.display()))?;
            *locked(&self.log) = Some((path.to_owned(), file));
        }
        Ok(())
    }
}

/// A full disk must not cost a game, so a failure to log is ignored.
fn record(log: &mut Option<(OsString, File)>, direction: &str, text: &str) {
    for line in text.lines() {
        log::debug!("{direction} {}", printable(line));
        if let Some((_, file)) = log {
            let _ = file.write_all(format!("{direction} {}\n", printable(line)).as_bytes());
        }
    }
}
