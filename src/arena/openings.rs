//! The openings of a match: from a book, or generated.

use std::fs::File;
use std::io;
use std::path::Path;

use rand::seq::SliceRandom;

use crate::chess::{Game, Move, Position};
use crate::engine::InlineEngine;
use crate::engine::openings::{self, Balance};
use crate::formats::EpdFileError;
use crate::formats::pgn::{Dialect, Entry, Reader};
use crate::support::compression;
use crate::support::files::FileError;
use crate::support::random::random_stream;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Epd(#[from] EpdFileError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Far smaller than a `Game`, which keeps every position.
pub struct Opening {
    pub start: Position,
    pub moves: Box<[Move]>,
}

pub struct Openings {
    /// In the order of play, which begins again after the last. Without a book, an opening is a
    /// few random plies that leave the game even.
    pub(super) book: Vec<Opening>,
    pub(super) generates_chess960: bool,
    pub(super) seed: u64,
}

impl Openings {
    pub fn generated(is_chess960: bool, seed: u64) -> Self {
        Self { book: Vec::new(), generates_chess960: is_chess960, seed }
    }

    /// `judge` tells which generated openings are even.
    pub fn for_round(&self, round: u64, judge: &mut InlineEngine) -> Game {
        if let Some(index) = round.checked_rem(self.book.len() as u64) {
            let Opening { start, moves } = &self.book[index as usize];
            let mut game = Game::from_position(*start);
            moves.iter().for_each(|&mv| game.push(mv));
            return game;
        }
        let mut random = random_stream(self.seed, round);
        let start = match self.generates_chess960 {
            true => openings::random_chess960(&mut random),
            false => Position::start(),
        };
        judge.new_game();
        openings::random_opening(&start, &mut random, judge, Balance::FOR_MATCHES)
    }

    /// A Chess960 start, if there will be any.
    pub(super) fn chess960_start(&self) -> Option<Position> {
        let listed = self.book.iter().map(|opening| opening.start).find(Position::needs_chess960);
        listed.or_else(|| self.generates_chess960.then(|| Position::chess960(0)))
    }
}

/// A file of EPD lines or of games, and how to read it.
pub struct Book<'a> {
    pub path: &'a Path,
    pub dialect: Dialect,
    /// Games are cut to this length. The default is `Book::USUAL_PLIES`, with a warning.
    pub plies: Option<usize>,
}

impl Book<'_> {
    /// Books of openings are seldom deeper, and whole games nearly always are.
    pub const USUAL_PLIES: usize = 24;

    /// At least one opening, in a shuffled order.
    pub fn read(&self, seed: u64, warn: impl Fn(String)) -> Result<Openings, BookError> {
        let warn = |message| warn(format!("{}: {message}", self.path.display()));
        let (mut book, finished) = if compression::holds(self.path, &["pgn"]) {
            self.read_games(seed, warn).map_err(FileError::at(self.path))?
        } else {
            self.read_positions(seed)?
        };
        if finished > 0 {
            warn(format!("skipped openings in which the game is already over: {finished}"));
        }
        if book.is_empty() {
            let cause = io::Error::other("the file holds no game that can be played on");
            return Err(FileError::at(self.path)(cause).into());
        }
        book.shuffle(&mut random_stream(seed, 0));
        Ok(Openings { book, generates_chess960: false, seed })
    }

    /// The playable openings, and the number of the others.
    fn read_positions(&self, seed: u64) -> Result<(Vec<Opening>, usize), EpdFileError> {
        let positions = openings::sample_epd_file(self.path, self.dialect.encoding, seed)?;
        let count = positions.len();
        let book: Vec<Opening> = positions
            .into_iter()
            .filter(|epd| Game::from_position(epd.position).outcome().is_none())
            .map(|epd| Opening { start: epd.position, moves: Box::default() })
            .collect();
        let finished = count - book.len();
        Ok((book, finished))
    }

    fn read_games(&self, seed: u64, warn: impl Fn(String)) -> io::Result<(Vec<Opening>, usize)> {
        let limit = self.plies.unwrap_or(Self::USUAL_PLIES);
        let (mut doubt, mut cut, mut finished) = (None, 0, 0);
        let mut opening = |entry: io::Result<Entry>| {
            let entry = entry?;
            doubt = doubt.take().or(entry.doubt.map(|it| format!("game {}: {it}", entry.number)));
            let record = entry.game.map_err(io::Error::other)?;
            let plies = record.main_line.plies.len();
            let game = record.main_line.game_after(&record.start, plies.min(limit));
            let is_over = game.outcome().is_some();
            cut += usize::from(plies > limit);
            finished += usize::from(is_over);
            io::Result::Ok(
                (!is_over).then(|| Opening { start: *game.start(), moves: game.moves().into() }),
            )
        };
        let entries = Reader::new(File::open(self.path)?, self.dialect)?;
        let book = openings::sample(entries.filter_map(|entry| opening(entry).transpose()), seed)?;
        doubt.into_iter().for_each(&warn);
        if cut > 0 && self.plies.is_none() {
            warn(format!("games cut to {limit} plies: {cut}; --opening-plies sets the length"));
        }
        Ok((book, finished))
    }
}
