//! The openings of a match: from a book, or generated.

use std::io;
use std::path::Path;

use rand::seq::SliceRandom;

use crate::chess::{Epd, Game, Move, Position};
use crate::engine::Engine;
use crate::engine::openings::{self, Balance, MOST_OPENINGS};
use crate::formats::pgn::{Dialect, Entry, Reader};
use crate::formats::{EpdFileError, EpdReader};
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
    pub(super) order: Order,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Order {
    /// As in the file, and not shuffled.
    pub is_sequential: bool,
    /// So many openings are left for the end.
    pub skipped: usize,
}

impl Order {
    /// The openings in this order, or as many of them as are kept in memory.
    fn arrange<T, E>(
        self,
        book: impl Iterator<Item = Result<T, E>>,
        seed: u64,
    ) -> Result<Vec<T>, E> {
        let mut kept = Vec::new();
        if self.is_sequential {
            let mut for_the_end = Vec::new();
            for (index, opening) in book.enumerate().take(self.skipped + MOST_OPENINGS) {
                let part = if index < self.skipped { &mut for_the_end } else { &mut kept };
                part.extend((part.len() < MOST_OPENINGS).then_some(opening?));
            }
            if kept.is_empty() {
                return Ok(kept);
            }
            kept.extend(for_the_end.into_iter().take(MOST_OPENINGS - kept.len()));
        } else {
            kept = openings::sample(book, seed)?;
            kept.shuffle(&mut random_stream(seed, 0));
            if self.skipped < kept.len() { kept.rotate_left(self.skipped) } else { kept.clear() }
        }
        Ok(kept)
    }
}

impl Openings {
    pub fn generated(is_chess960: bool, seed: u64) -> Self {
        Self { book: Vec::new(), generates_chess960: is_chess960, seed, order: Order::default() }
    }

    /// `judge` tells which generated openings are even.
    pub fn for_round(&self, round: u64, judge: &mut Engine) -> Game {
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
    pub order: Order,
}

impl Book<'_> {
    /// Books of openings are seldom deeper, and whole games nearly always are.
    pub const USUAL_PLIES: usize = 24;

    /// At least one opening, in the order of play.
    pub fn read(&self, seed: u64, warn: impl Fn(String)) -> Result<Openings, BookError> {
        let warn = |message| warn(format!("{}: {message}", self.path.display()));
        let (book, finished) = if compression::holds(self.path, &["pgn"]) {
            self.read_games(seed, warn).map_err(FileError::at(self.path))?
        } else {
            self.read_positions(seed)?
        };
        if finished > 0 {
            warn(format!("skipped openings in which the game is already over: {finished}"));
        }
        if book.is_empty() {
            let cause = io::Error::other(match self.order.skipped {
                0 => "the file holds no game that can be played on".to_owned(),
                skipped => format!("the book has no opening {} to start with", skipped + 1),
            });
            return Err(FileError::at(self.path)(cause).into());
        }
        Ok(Openings { book, generates_chess960: false, seed, order: self.order })
    }

    /// The playable openings, and the number of the others.
    fn read_positions(&self, seed: u64) -> Result<(Vec<Opening>, usize), EpdFileError> {
        let mut finished = 0;
        let mut opening = |epd: Epd| {
            let is_over = Game::from_position(epd.position).outcome().is_some();
            finished += usize::from(is_over);
            (!is_over).then(|| Opening { start: epd.position, moves: Box::default() })
        };
        let positions = EpdReader::open(self.path, self.dialect.encoding)?;
        let book = self
            .order
            .arrange(positions.filter_map(|epd| epd.map(&mut opening).transpose()), seed)?;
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
        let entries = Reader::open(self.path, self.dialect)?.telling(self.path);
        let book =
            self.order.arrange(entries.filter_map(|entry| opening(entry).transpose()), seed)?;
        doubt.into_iter().for_each(&warn);
        if cut > 0 && self.plies.is_none() {
            warn(format!("games cut to {limit} plies: {cut}; --opening-plies sets the length"));
        }
        Ok((book, finished))
    }
}
