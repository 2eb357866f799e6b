//! Reading and writing PGN, one game at a time.
//!
//! ```
//! use spielmann::pgn::Reader;
//! let mut output = String::new();
//! for record in Reader::new("1. e4 e5 *  1. d4 {solid} *".as_bytes())? {
//!     output += &record?.to_string();
//! }
//! assert!(output.contains("1. e4 e5 *") && output.contains("1. d4 { solid } *"));
//! # Ok::<(), spielmann::pgn::Error>(())
//! ```

use std::fmt;
use std::io::Read;

use crate::chess::Game;
use crate::formats::pgn::{self, BadGame, Dialect, PgnGame};

/// Why a game could not be read or changed. It prints as a sentence for the user.
///
/// ```
/// let error = spielmann::pgn::Reader::new("1. e5 *".as_bytes())?.next().unwrap().unwrap_err();
/// assert!(error.to_string().starts_with("game 1: "));
/// # Ok::<(), spielmann::pgn::Error>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// The games of a stream, in any usual encoding and, with the feature `compression`, compressed or
/// not. A bad game is an error, and the next game follows it; a failure to read is the last item.
///
/// ```
/// let reader = spielmann::pgn::Reader::new("1. e5 *\n\n1. d4 *".as_bytes())?;
/// assert_eq!(reader.map(|record| record.is_ok()).collect::<Vec<_>>(), [false, true]);
/// # Ok::<(), spielmann::pgn::Error>(())
/// ```
pub struct Reader(pgn::Reader);

impl Reader {
    /// Reads only as far as the games are asked for. The input needs no buffer.
    ///
    /// ```
    /// assert_eq!(spielmann::pgn::Reader::new(std::io::empty())?.count(), 0);
    /// # Ok::<(), spielmann::pgn::Error>(())
    /// ```
    pub fn new(input: impl Read + Send + 'static) -> Result<Self, Error> {
        pgn::Reader::new(input, Dialect::default()).map(Self).map_err(Error::new)
    }
}

impl Iterator for Reader {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map_err(Error::new).and_then(|entry| match entry.doubt {
            // A library cannot print a warning, so a doubtful game is an error.
            Some(problem) => Err(Error::new(BadGame { number: entry.number, problem })),
            None => entry.game.map(Record).map_err(Error::new),
        }))
    }
}

/// A game with its tags, comments and variations. It prints as PGN, with a blank line after it.
///
/// ```
/// let mut game = spielmann::Game::new();
/// game.play(game.position().parse_move("e4")?)?;
/// assert!(spielmann::pgn::Record::new(&game).to_string().ends_with("]\n\n1. e4 *\n\n"));
/// # Ok::<(), spielmann::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record(PgnGame);

impl Record {
    /// A game's moves, with the tags for its start position and, if it is over, its result.
    ///
    /// ```
    /// use spielmann::{Game, pgn::Record};
    /// let record = Record::new(&Game::from_position("7k/5Q2/6K1/8/8/8/8/8 b".parse()?));
    /// assert_eq!(record.tag("Result"), Some("1/2-1/2"));
    /// # Ok::<(), spielmann::FenError>(())
    /// ```
    pub fn new(game: &Game) -> Self {
        let mut record = PgnGame::undated(game);
        if let Some(outcome) = game.outcome() {
            let result = outcome.winner().map_or("1/2-1/2", |winner| winner.pick("1-0", "0-1"));
            record.set_tag("Result", result);
        }
        Self(record)
    }

    /// The main line, as far as its first null move if it has one.
    ///
    /// ```
    /// let mut reader = spielmann::pgn::Reader::new("1. e4 (1. d4) e5 *".as_bytes())?;
    /// assert_eq!(reader.next().unwrap()?.game().moves().len(), 2);
    /// # Ok::<(), spielmann::pgn::Error>(())
    /// ```
    pub fn game(&self) -> Game {
        let mut game = Game::from_position(self.0.start);
        self.0.main_line.plies.iter().map_while(|ply| ply.mv).for_each(|mv| game.push(mv));
        game
    }

    /// The value of a tag, whose name may be in any case.
    ///
    /// ```
    /// let mut reader = spielmann::pgn::Reader::new("[White \"Ada\"]\n1. e4 *".as_bytes())?;
    /// assert_eq!(reader.next().unwrap()?.tag("white"), Some("Ada"));
    /// # Ok::<(), spielmann::pgn::Error>(())
    /// ```
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.0.tag(name)
    }

    /// Sets a tag. Refused are a name or a result that PGN does not allow, and the tags that
    /// describe the start position.
    ///
    /// ```
    /// let mut record = spielmann::pgn::Record::new(&spielmann::Game::new());
    /// record.set_tag("White", "Ada")?;
    /// assert!(record.to_string().contains("[White \"Ada\"]"));
    /// assert!(record.set_tag("Result", "2-0").is_err() && record.set_tag("a]", "").is_err());
    /// # Ok::<(), spielmann::pgn::Error>(())
    /// ```
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let is = |known: &str| known.eq_ignore_ascii_case(name);
        let is_symbol = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let problem = if !is_symbol {
            "a tag's name is a letter, then letters, digits or underscores"
        } else if ["FEN", "SetUp", "Variant"].into_iter().any(is) {
            "the tags FEN, SetUp and Variant follow from the game"
        } else if is("Result") && !["1-0", "0-1", "1/2-1/2", "*"].contains(&value) {
            "a result is 1-0, 0-1, 1/2-1/2 or *"
        } else {
            self.0.set_tag(name, value);
            return Ok(());
        };
        Err(Error::new(problem))
    }

    /// Adds a comment after this many plies of the main line.
    ///
    /// ```
    /// let mut record = spielmann::pgn::Reader::new("1. e4 e5 *".as_bytes())?.next().unwrap()?;
    /// record.add_comment(1, "best by test")?;
    /// assert!(record.to_string().contains("1. e4 { best by test } 1... e5"));
    /// assert!(record.add_comment(3, "too late").is_err());
    /// # Ok::<(), spielmann::pgn::Error>(())
    /// ```
    pub fn add_comment(&mut self, plies: usize, text: &str) -> Result<(), Error> {
        let line = &mut self.0.main_line;
        let comments = match plies.checked_sub(1) {
            None => &mut line.comments,
            Some(last) if last < line.plies.len() => &mut line.plies[last].comments,
            Some(_) => return Err(Error(format!("the game has no ply {plies}"))),
        };
        comments.push(text.to_owned());
        Ok(())
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
