//! Random openings, for self-play, matches and `genfens`.

use std::path::Path;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Engine;
use crate::chess::{Epd, Game, Position};
use crate::formats::{Encoding, EpdFileError, EpdReader};
use crate::support::random::{Random, random_stream};

/// Of a larger book, a sample of this many openings is kept.
pub const MOST_OPENINGS: usize = 100_000;

/// All of a book's openings or, so that memory does not grow with it, a fair sample of them
/// (reservoir sampling).
pub fn sample<T, E>(book: impl Iterator<Item = Result<T, E>>, seed: u64) -> Result<Vec<T>, E> {
    let (mut kept, mut random) = (Vec::new(), random_stream(seed, u64::MAX));
    for (index, opening) in book.enumerate() {
        let opening = opening?;
        if index < MOST_OPENINGS {
            kept.push(opening);
        } else if let Some(old) = kept.get_mut(random.random_range(0..=index)) {
            *old = opening;
        }
    }
    Ok(kept)
}

/// A `sample` of an EPD file's positions, without their operations. It is never empty.
pub fn sample_epd_file(
    path: &Path,
    encoding: Option<Encoding>,
    seed: u64,
) -> Result<Vec<Epd>, EpdFileError> {
    let bare = |epd: Epd| Epd::new(epd.position);
    sample(EpdReader::open(path, encoding)?.map(|epd| epd.map(bare)), seed)
}

pub fn random_chess960(random: &mut Random) -> Position {
    Position::chess960(random.random_range(0..Position::CHESS960_COUNT))
}

/// How even an opening must be.
#[derive(Clone, Copy)]
pub struct Balance {
    pub soft_nodes: u64,
    pub max_value: i32,
}

impl Balance {
    /// Even enough that the better player, not the opening, decides a pair of games.
    pub const FOR_MATCHES: Self = Self { soft_nodes: 2000, max_value: 150 };
    /// Lopsided starts teach material, but decided ones teach nothing.
    pub const FOR_TRAINING: Self = Self { soft_nodes: 400, max_value: 900 };
}

/// Eight or nine random plies from `start` that leave a playable game, as `judge` sees it.
pub fn random_opening(
    start: &Position,
    random: &mut Random,
    judge: &mut Engine,
    balance: Balance,
) -> Game {
    // A lopsided start may have no even opening, so the limit widens with each attempt.
    for attempt in 0..1000 {
        let mut game = Game::from_position(*start);
        for _ in 0..random.random_range(8..=9) {
            let Some(&mv) = game.position().legal_moves().choose(random) else { break };
            game.push(mv);
        }
        let is_even = |value: i32| value.abs() <= balance.max_value + attempt * attempt / 4;
        if game.outcome().is_none()
            && judge.search_briefly(&game, balance.soft_nodes).is_some_and(|it| is_even(it.value))
        {
            return game;
        }
    }
    Game::from_position(*start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_bounded_and_comes_from_the_whole_book() {
        let of = |count| sample((0..count).map(Ok::<_, ()>), 1).unwrap();
        assert_eq!(of(3), [0, 1, 2]);
        let kept = of(4 * MOST_OPENINGS);
        let from_last_quarter = kept.iter().filter(|&&it| it >= 3 * MOST_OPENINGS).count();
        assert_eq!(kept.len(), MOST_OPENINGS);
        assert!(from_last_quarter.abs_diff(MOST_OPENINGS / 4) < MOST_OPENINGS / 100);
    }
}
