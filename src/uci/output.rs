//! Standard output, shared by the threads of the server, and the log of both directions.

use std::ffi::{OsStr, OsString};
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use vampirc_uci::{Serializable, UciInfoAttribute, UciMessage};

use crate::engine::options::unless_unset;
use crate::text::printable;

pub const LOG_OPTION: &str = "Debug Log File";

#[derive(Default)]
pub struct Output {
    log: Mutex<Option<(OsString, File)>>,
}

impl Output {
    /// Writes one or more lines. Once nobody listens there is nothing left to do, so a closed
    /// pipe ends the process.
    pub fn send(&self, text: &str) {
        let mut log = self.log();
        record(&mut log, "<<", text);
        if io::stdout().lock().write_all(format!("{text}\n").as_bytes()).is_err() {
            std::process::exit(0);
        }
    }

    pub fn message(&self, message: &UciMessage) {
        self.send(&message.serialize());
    }

    /// An `info string`.
    pub fn tell(&self, text: impl ToString) {
        self.message(&UciMessage::Info(vec![UciInfoAttribute::String(printable(
            &text.to_string(),
        ))]));
    }

    pub fn complain(&self, cause: impl std::fmt::Display) {
        self.tell(format!("ERROR {cause}"));
    }

    pub fn record_input(&self, line: &[u8]) {
        record(&mut self.log(), ">>", &String::from_utf8_lossy(line));
    }

    /// Adds to the file, so that naming an old one loses nothing.
    pub fn log_to(&self, path: &OsStr) {
        let Some(path) = unless_unset(path) else { return *self.log() = None };
        if self.log().as_ref().is_some_and(|(old, _)| old == path) {
            return;
        }
        match OpenOptions::new().append(true).create(true).open(path) {
            Ok(file) => *self.log() = Some((path.to_owned(), file)),
            Err(cause) => self.complain(format!("{}: {cause}", path.display())),
        }
    }

    fn log(&self) -> MutexGuard<'_, Option<(OsString, File)>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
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
