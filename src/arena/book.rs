//! The openings that a match is given.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::chess::{Game, Move, Position};
use crate::engine::openings;
use crate::formats::EpdFileError;
use crate::formats::pgn::{Dialect, Entry, Reader};
use crate::support::compression;
use crate::support::files::FileError;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Epd(#[from] EpdFileError),
    #[error(transparent)]
    Pgn(#[from] FileError),
}

/// Far smaller than a `Game`, which keeps every position.
pub struct Opening {
    pub start: Position,
    moves: Box<[Move]>,
}

impl Opening {
    pub fn game(&self) -> Game {
        let mut game = Game::from_position(self.start);
        self.moves.iter().for_each(|&mv| game.push(mv));
        game
    }
}

/// At least one opening, and any sentence that the user should hear about them.
pub fn read_book(
    path: &Path,
    dialect: Dialect,
    seed: u64,
) -> Result<(Vec<Opening>, Option<String>), BookError> {
    if !compression::holds(path, &["pgn"]) {
        let positions = openings::sample_epd_file(path, dialect.encoding, seed)?;
        let opening = |start| Opening { start, moves: Box::default() };
        return Ok((positions.into_iter().map(|epd| opening(epd.position)).collect(), None));
    }
    let mut doubt = None;
    let opening = |entry: io::Result<Entry>| {
        let entry = entry?;
        doubt = doubt.take().or(entry.doubt.map(|it| format!("game {}: {it}", entry.number)));
        let record = entry.game.map_err(io::Error::other)?;
        let game = record.main_line.game_after(&record.start, record.main_line.plies.len());
        io::Result::Ok(Opening { start: *game.start(), moves: game.moves().into() })
    };
    let read = || {
        let book = openings::sample(Reader::new(File::open(path)?, dialect)?.map(opening), seed)?;
        if book.is_empty() { Err(io::Error::other("the file holds no game")) } else { Ok(book) }
    };
    Ok((read().map_err(FileError::at(path))?, doubt))
}
