//! What a search tells its caller.

use std::fmt;
use std::time::Duration;

use super::value;
use super::wdl;
use crate::chess::{Color, Move, Position};

/// The move that a search chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchResult {
    pub best_move: Move,
    pub value: i32,
    /// Of the iteration that gave them.
    pub depth: i32,
}

/// How a score relates to the true one.
///
/// ```
/// use spielmann::{Bound, Engine, Game, Limits, StopHandle};
/// Engine::new()?.search(&Game::new(), &Limits::new().depth(4), &StopHandle::new(), |report| {
///     assert_eq!(report.bound(), Bound::Exact);
/// });
/// # Ok::<(), spielmann::EngineError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The score itself.
    Exact,
    /// The true score is at least this.
    Lower,
    /// The true score is at most this.
    Upper,
}

/// How good a position is for the side to move.
///
/// ```
/// use spielmann::Score;
/// assert_eq!(Score::Centipawns(35).to_string(), "+0.35");
/// assert_eq!(Score::Mate(-2).to_string(), "#-2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An advantage, where 100 is an even chance of winning.
    Centipawns(i32),
    /// Mate in this many moves; zero or negative when the side to move is the one mated.
    Mate(i32),
}

impl Score {
    pub(crate) fn from_value(value: i32, position: &Position) -> Self {
        let as_centipawns = || Self::Centipawns(wdl::centipawns(value, position));
        value::moves_to_mate(value).map_or_else(as_centipawns, Self::Mate)
    }

    /// Turns a score for `mover` into one for White, or back.
    pub(crate) fn for_white(self, mover: Color) -> Self {
        match (self, mover) {
            (_, Color::White) => self,
            (Self::Centipawns(centipawns), _) => Self::Centipawns(-centipawns),
            (Self::Mate(moves), _) => Self::Mate(-moves),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(0) => "0.00".to_owned(),
            Self::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// One line of play that a search has found, and what finding it took.
///
/// ```
/// use spielmann::{Engine, Game, Limits, StopHandle};
/// let mut depths = Vec::new();
/// Engine::new()?.search(&Game::new(), &Limits::new().depth(3), &StopHandle::new(), |report| {
///     depths.push(report.depth);
/// });
/// assert_eq!(depths, [1, 2, 3]);
/// # Ok::<(), spielmann::EngineError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The line's place among those asked for with `MultiPV`, from 1 for the best.
    pub rank: usize,
    /// The iteration, in plies.
    pub depth: u32,
    /// The score of the line for the side to move.
    pub score: Score,
    /// The moves of the line. It is empty only if there is no legal move.
    pub line: Vec<Move>,
    /// Positions visited so far, by all threads.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    pub(crate) bound: Bound,
    /// Wins, draws and losses in a thousand games, if the engine says.
    pub(crate) wdl: Option<[u16; 3]>,
    pub(crate) selective_depth: usize,
    pub(crate) hashfull: u32,
    pub(crate) tablebase_hits: u64,
}

/// Everything that a running search tells its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SearchEvent {
    /// A line of a finished iteration, or the last word of a search that was stopped.
    Line(Report),
    /// The best line has failed high or low, and is being searched again. Long searches only.
    Bound(Report),
    /// The root move that is now being searched, and its place from 1. Long searches only.
    CurrentMove { depth: u32, mv: Move, number: usize },
}

impl Report {
    /// The wins, draws and losses that the side to move can expect in a thousand games.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let (game, limits) = (Game::new(), Limits::new().depth(4));
    /// let lines = Engine::new()?.best_lines(&game, &limits, &StopHandle::new());
    /// assert_eq!(lines[0].wdl().iter().sum::<u16>(), 1000);
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn wdl(&self) -> [u16; 3] {
        // Only another engine's reports lack them, and the library never hands those out.
        self.wdl.unwrap_or_default()
    }

    /// A finished iteration gives exact scores. A search that is stopped just after a new move
    /// has failed high gives a lower bound.
    ///
    /// ```
    /// use spielmann::{Bound, Engine, Game, Limits, StopHandle};
    /// let (game, limits) = (Game::new(), Limits::new().depth(4));
    /// let lines = Engine::new()?.best_lines(&game, &limits, &StopHandle::new());
    /// assert_eq!(lines[0].bound(), Bound::Exact);
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn bound(&self) -> Bound {
        self.bound
    }

    /// A first line with this score, and nothing else known.
    pub(crate) fn bare(score: Score) -> Self {
        Self {
            rank: 1,
            depth: 0,
            score,
            line: Vec::new(),
            nodes: 0,
            elapsed: Duration::ZERO,
            bound: Bound::Exact,
            wdl: None,
            selective_depth: 0,
            hashfull: 0,
            tablebase_hits: 0,
        }
    }

    /// The report for a position without a legal move.
    pub(crate) fn of_finished_game(position: &Position) -> Self {
        if position.is_check() {
            Self { wdl: Some([0, 0, 1000]), ..Self::bare(Score::Mate(0)) }
        } else {
            Self { wdl: Some([0, 1000, 0]), ..Self::bare(Score::Centipawns(0)) }
        }
    }

    /// Keeps `lines` at the latest report of each rank. One without moves, or a mere bound on
    /// the same move, says less than the one before it.
    pub(crate) fn file_among(&self, lines: &mut Vec<Self>) {
        match lines.get_mut(self.rank - 1) {
            Some(old)
                if self.line.is_empty()
                    || self.bound != Bound::Exact && old.line.first() == self.line.first() => {}
            Some(old) => old.clone_from(self),
            None => lines.push(self.clone()),
        }
    }

    pub(crate) fn first_plies(&self, count: usize) -> &[Move] {
        &self.line[..count.min(self.line.len())]
    }

    pub(crate) fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

impl Bound {
    pub(super) fn of(has_raised_alpha: bool, has_reached_beta: bool) -> Self {
        match (has_raised_alpha, has_reached_beta) {
            (_, true) => Self::Lower,
            (true, false) => Self::Exact,
            (false, false) => Self::Upper,
        }
    }
}
