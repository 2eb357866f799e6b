//! Results on stdout, and progress on stderr.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;
use crate::text::printable;

/// Prints a line. Colour is dropped on a pipe and under `NO_COLOR`.
pub fn print(line: impl std::fmt::Display) -> io::Result<()> {
    writeln!(anstream::stdout().lock(), "{line}")
}

/// A progress bar that shows only on a terminal, with notes printed above it.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let template = "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style))
    }

    pub fn set_label(&self, label: &str) {
        self.0.set_message(printable(label));
    }

    /// Runs code that prints, with the bar out of its way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, total: u64) {
        self.0.reset();
        self.0.set_length(total);
        self.set_label(stage);
        self.0.enable_steady_tick(Duration::from_millis(500));
    }

    fn advance(&self, done: u64) {
        self.0.set_position(done);
    }

    /// Hours of work must not end because nobody reads the notes.
    fn note(&self, line: &str) {
        let _ = self.suspend(|| print(printable(line)));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
