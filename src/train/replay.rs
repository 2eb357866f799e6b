//! Games kept in memory, from which stretches are drawn at random.

use std::collections::VecDeque;

use rand::RngExt;

use super::Blend;
use super::data::GameRecord;
use super::stretch::{STRETCH_PLIES, Stretch};
use crate::chess::{Move, Position};
use crate::support::random::Random;

/// A target is kept in two bytes, with zero for none.
const TARGET_ONE: f32 = u16::MAX as f32;

struct KeptGame {
    start: Position,
    plies: Box<[(Move, u16)]>,
    /// Where its draws end among those of all games ever added.
    end: u64,
}

impl KeptGame {
    /// A stretch may overlap either end of the game, so that every ply is drawn equally often.
    fn draws(&self) -> u64 {
        (self.plies.len() + STRETCH_PLIES - 1) as u64
    }

    fn positions(&self) -> u64 {
        self.plies.iter().filter(|&&(_, target)| target > 0).count() as u64
    }

    fn stretch(&self, first: usize, end: usize) -> Stretch {
        let mut start = self.start;
        self.plies[..first].iter().for_each(|&(mv, _)| start.make(mv));
        let long = |target: u16| (target > 0).then(|| f32::from(target) / TARGET_ONE);
        let plies = self.plies[first..end].iter().map(|&(mv, target)| (mv, long(target)));
        Stretch { start, plies: plies.collect() }
    }
}

#[derive(Default)]
pub struct Replay {
    games: VecDeque<KeptGame>,
    /// Those that are learned from.
    pub positions: u64,
}

impl Replay {
    /// Returns how many of its positions are learned from.
    pub fn add(&mut self, game: &GameRecord, blend: Blend) -> u64 {
        let short = |target: f32| ((target * TARGET_ONE).round() as u16).max(1);
        let targets = blend.targets(game, &game.positions());
        let plies =
            game.moves.iter().zip(targets).map(|(it, target)| (it.0, target.map_or(0, short)));
        let end = self.games.back().map_or(0, |last| last.end);
        let mut kept = KeptGame { start: game.start, plies: plies.collect(), end };
        kept.end += kept.draws();
        let positions = kept.positions();
        self.positions += positions;
        self.games.push_back(kept);
        positions
    }

    pub fn game_count(&self) -> usize {
        self.games.len()
    }

    /// Forgets the oldest games until the rest have no more than these positions, or one is left.
    pub fn keep_newest(&mut self, positions: u64, games: usize) {
        while (self.positions > positions || self.games.len() > games) && self.games.len() > 1 {
            self.positions -= self.games.pop_front().map_or(0, |oldest| oldest.positions());
        }
    }

    /// `None` if there is no game.
    pub fn draw(&self, random: &mut Random) -> Option<Stretch> {
        let (oldest, newest) = self.games.front().zip(self.games.back())?;
        let drawn = random.random_range(oldest.end - oldest.draws()..newest.end);
        let game = &self.games[self.games.partition_point(|game| game.end <= drawn)];
        let end = (game.end - drawn) as usize;
        Some(game.stretch(end.saturating_sub(STRETCH_PLIES), end.min(game.plies.len())))
    }

    /// Every position once.
    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        self.games.iter().flat_map(|game| {
            let (length, firsts) = (game.plies.len(), (0..game.plies.len()).step_by(STRETCH_PLIES));
            firsts.map(move |first| game.stretch(first, length.min(first + STRETCH_PLIES)))
        })
    }
}
