//! Positions for a person to solve.

use std::path::Path;

use crate::analysis::AnalysisError;
use crate::analysis::suite::{Expectation, Problem};
use crate::chess::{Epd, Move};
use crate::formats::Encoding;

const MOST_PUZZLES: usize = 100_000;

#[derive(Clone)]
pub struct Puzzle {
    pub epd: Epd,
    /// Never empty.
    pub best_moves: Vec<Move>,
    pub avoided_moves: Vec<Move>,
}

/// The positions that have `bm` moves, and how many have none.
pub fn read_puzzles(
    path: &Path,
    encoding: Option<Encoding>,
) -> Result<(Vec<Puzzle>, usize), AnalysisError> {
    let refusal = |cause: &str| Err(AnalysisError::Input(format!("{}: {cause}", path.display())));
    let (mut puzzles, mut skipped) = (Vec::new(), 0);
    for problem in Problem::all(path, encoding)? {
        match Puzzle::of(problem?.epd) {
            Some(_) if puzzles.len() == MOST_PUZZLES => {
                return refusal(&format!("there are more than {MOST_PUZZLES} puzzles"));
            }
            Some(puzzle) => puzzles.push(puzzle),
            None => skipped += 1,
        }
    }
    if puzzles.is_empty() { refusal("no position has a bm move") } else { Ok((puzzles, skipped)) }
}

impl Puzzle {
    /// `None` without a best move.
    pub fn of(epd: Epd) -> Option<Self> {
        let Expectation { best_moves, avoided_moves, .. } = Expectation::of(&epd).ok()??;
        (!best_moves.is_empty()).then_some(Self { epd, best_moves, avoided_moves })
    }

    /// Its `id` and `c0`, which may give the answer away.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        ["id", "c0"].into_iter().filter_map(|it| Some(self.epd.operands(it)?.join(" ")))
    }

    /// The same for a position in any file.
    pub(super) fn key(&self) -> String {
        self.epd.position.fen_without_counters()
    }
}
