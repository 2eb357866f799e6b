//! The games of a file, to choose from.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use serde::Serialize;
use tempfile::SpooledTempFile;

use super::study::Study;
use super::widgets;
use crate::formats::Encoding;
use crate::formats::pgn::{Dialect, Entry, PieceLetters, Reader};
use crate::support::text::printable;

/// How many games are read beyond the chosen one.
const READ_AHEAD: usize = 5000;
/// How long reading may keep the screen waiting.
const READING_TIME: Duration = Duration::from_millis(200);
/// More text than this goes to a temporary file.
const MEMORY_BYTES: usize = 4 << 20;
const MOST_WARNINGS: usize = 1000;

/// Reads a file only as far as the user looks, so that even a huge one opens at once.
pub struct GameList {
    /// `None` once all have been read.
    entries: Option<Box<dyn Iterator<Item = io::Result<Entry>>>>,
    pieces: Option<PieceLetters>,
    /// For each game its row, a line end and its text.
    store: SpooledTempFile,
    /// Where each game begins in the store, and where the last ends.
    offsets: Vec<u64>,
    /// How many games of the file come before the first of the list.
    skipped: usize,
    has_good_game: bool,
    pub has_bad_game: bool,
    /// For when the screen has been left.
    pub warnings: Vec<String>,
}

impl GameList {
    pub fn new(
        entries: impl Iterator<Item = io::Result<Entry>> + 'static,
        pieces: Option<PieceLetters>,
    ) -> Self {
        Self {
            entries: Some(Box::new(entries)),
            pieces,
            store: tempfile::spooled_tempfile(MEMORY_BYTES),
            offsets: vec![0],
            skipped: 0,
            has_good_game: false,
            has_bad_game: false,
            warnings: Vec::new(),
        }
    }

    /// Of the games read so far.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_complete(&self) -> bool {
        self.entries.is_none()
    }

    /// Whether there is one, or may yet be.
    pub fn has_readable_game(&self) -> bool {
        self.has_good_game || !self.is_complete()
    }

    /// Reads on for a moment, unless enough games beyond this one are known.
    pub fn read_past(&mut self, index: usize) -> io::Result<()> {
        let began = Instant::now();
        while let Some(entries) = &mut self.entries {
            let count = self.offsets.len() - 1;
            if count > index.saturating_add(READ_AHEAD)
                || count > 1 && began.elapsed() > READING_TIME
            {
                break;
            }
            match entries.next() {
                Some(Ok(entry)) => self.add(&entry)?,
                Some(Err(cause)) => return Err(cause),
                None => self.entries = None,
            }
        }
        Ok(())
    }

    /// Lets go of the file, so that it can be changed.
    pub fn read_to_end(&mut self) -> io::Result<()> {
        while !self.is_complete() {
            self.read_past(usize::MAX)?;
        }
        Ok(())
    }

    fn add(&mut self, entry: &Entry) -> io::Result<()> {
        self.skipped = entry.number.saturating_sub(self.offsets.len());
        let start = self.store.seek(SeekFrom::End(0))?;
        let text = format!("{}\n{}", describe(entry), entry.source);
        self.store.write_all(text.as_bytes())?;
        self.offsets.push(start + text.len() as u64);
        self.has_good_game |= entry.game.is_ok();
        self.has_bad_game |= entry.game.is_err();
        let problem = entry.game.as_ref().err().map(|bad| &bad.problem).or(entry.doubt.as_ref());
        if let Some(problem) = problem.filter(|_| self.warnings.len() < MOST_WARNINGS) {
            self.warnings.push(format!("game {}: {problem}", entry.number));
        }
        Ok(())
    }

    /// A game's row and its text.
    fn stored(&mut self, index: usize) -> Option<(String, String)> {
        let (&start, &end) = (self.offsets.get(index)?, self.offsets.get(index + 1)?);
        self.store.seek(SeekFrom::Start(start)).ok()?;
        let both = io::read_to_string((&mut self.store).take(end - start)).ok()?;
        both.split_once('\n').map(|(row, text)| (row.to_owned(), text.to_owned()))
    }

    /// `None` for a game that cannot be read.
    pub fn open(&mut self, index: usize) -> Option<Study> {
        let dialect = Dialect { encoding: Some(Encoding::UTF_8), pieces: self.pieces };
        let entry =
            Reader::new(io::Cursor::new(self.stored(index)?.1), dialect).ok()?.next()?.ok()?;
        Some(Study::new(entry.game.ok()?, self.skipped + index + 1))
    }
}

/// One row of a list of games.
pub fn describe(entry: &Entry) -> String {
    let row = match &entry.game {
        Ok(game) => {
            let ([white, black], moves) = (game.players(), game.main_line.plies.len().div_ceil(2));
            let date = game.tag("Date").filter(|date| !date.starts_with('?')).unwrap_or_default();
            format!(
                "{white:<19.19} {black:<19.19} {:<7} {moves:>3} moves  {date:.10}",
                game.result()
            )
        }
        Err(bad) => format!("cannot be read: {}", bad.problem),
    };
    format!("{:>5}  {}", entry.number, printable(row.trim_end()))
}

/// One row of a list of games, for JSON.
#[derive(Serialize)]
#[serde(untagged)]
pub enum ListRow<'a> {
    Game {
        game: usize,
        white: &'a str,
        black: &'a str,
        result: &'a str,
        plies: usize,
        final_fen: String,
    },
    Error {
        game: usize,
        error: String,
    },
}

impl<'a> ListRow<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        let record = match &entry.game {
            Ok(record) => record,
            Err(bad) => return Self::Error { game: entry.number, error: bad.problem.to_string() },
        };
        let ([white, black], plies) = (record.players(), &record.main_line.plies);
        let last = plies.iter().fold(record.start, |position, ply| ply.played_in(&position));
        let (result, final_fen) = (record.result(), last.to_string());
        Self::Game { game: entry.number, white, black, result, plies: plies.len(), final_fen }
    }
}

pub fn draw(frame: &mut Frame, games: &mut GameList, chosen: usize) {
    let [list, keys] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    let height = usize::from(list.height.saturating_sub(2));
    let first = chosen.saturating_sub(height / 2).min(games.len().saturating_sub(height));
    let rows = (first..games.len()).take(height).map(|index| {
        let row = Line::from(games.stored(index).unwrap_or_default().0);
        if index == chosen { row.reversed() } else { row }
    });
    let rows: Vec<Line> = rows.collect();
    let more = if games.is_complete() { "" } else { " or more" };
    let title = format!("Game {} of {}{more}", chosen + 1, games.len());
    frame.render_widget(Paragraph::new(rows).block(widgets::titled(&title)), list);
    frame.render_widget("Up, Down, PgUp, PgDn: choose   Enter: open   q: quit".dim(), keys);
}
