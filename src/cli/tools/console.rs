//! Results on stdout, and progress on stderr.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::chess::Game;
use crate::render::Scene;
use crate::render::text::{self, Grid};
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::support::text::{is_unprintable, printable};

/// Prints a line. Colour is dropped on a pipe and under `NO_COLOR`.
/// A full pipe does not hold up a command that has been interrupted.
pub fn print(line: impl std::fmt::Display) -> io::Result<()> {
    let line = line.to_string();
    let write = move || writeln!(anstream::stdout().lock(), "{line}");
    match interrupt::watcher() {
        Some(stop) => interrupt::unless_stopped(stop, write),
        None => write(),
    }
}

/// A warning that every copy of an engine would give again.
pub fn warn_once(message: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().is_ok_and(|mut given| given.insert(message.to_owned())) {
        crate::cli::warn(message);
    }
}

/// One line of JSON. The control characters that JSON lets through are escaped too.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string(value).expect("our values have only strings as keys");
    if !text.contains(is_unprintable) {
        return text;
    }
    text.chars()
        .map(|it| if is_unprintable(it) { format!("\\u{:04x}", it as u32) } else { it.into() })
        .collect()
}

/// A board with its caption: coloured on a terminal, and otherwise in letters.
pub fn board(game: &Game, scene: &Scene, wants_letters: bool) -> String {
    let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let grid = Grid { is_large: true, uses_letters: false };
    let mut text =
        if has_colour && !wants_letters { grid.painted(scene) } else { text::letters(scene) };
    text += &format!("\n\n{}", Scene::caption(game));
    if let ([.., before, _], [.., last]) = (game.positions(), game.moves()) {
        text += &format!(" (last move: {})", before.san_line(&[*last]));
    }
    for (from, to) in &scene.arrows {
        text += &format!("\nArrow: {from} to {to}");
    }
    format!("{text}\nFEN: {}", game.position())
}

/// A progress bar that shows only on a terminal, with notes printed above it.
pub struct Bar(ProgressBar);

impl Bar {
    const TEMPLATE: &str = "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left";

    pub fn new() -> Self {
        Self(ProgressBar::no_length().with_style(Self::style(Self::TEMPLATE)))
    }

    fn style(template: &str) -> ProgressStyle {
        ProgressStyle::with_template(template).expect("the template is valid")
    }

    pub fn set_label(&self, label: &str) {
        self.0.set_message(printable(label));
    }

    /// Shows lines above the bar. They must be printable.
    pub fn set_heading(&self, lines: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_style(Self::style(&format!("{{prefix}}\n{}", Self::TEMPLATE)));
            self.0.set_prefix(lines());
        }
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

/// Lines that are drawn again in place while they change, and wiped at the end.
pub struct Live(ProgressBar);

impl Live {
    pub fn new(is_shown: bool) -> Self {
        let target =
            if is_shown { ProgressDrawTarget::stdout() } else { ProgressDrawTarget::hidden() };
        let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
        Self(
            ProgressBar::with_draw_target(None, target)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn show(&self, text: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_message(text());
        }
    }
}
