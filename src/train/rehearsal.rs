//! Rehearsal: a trained network stands in for the games that it learned from, which are gone.
//!
//! It labels positions that cost almost nothing. Each stretch leaves a very quick game at some
//! ply and goes on with random moves, much as the lines of a search do.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rand::RngExt;

use super::Blend;
use super::replay::Replay;
use super::selfplay::training_game;
use super::stretch::{STRETCH_PLIES, Stretch};
use super::targets::expected_result;
use crate::chess::{MAX_MOVES, Move, Position};
use crate::engine::Engine;
use crate::nnue::{Accumulators, Architecture, Network, Simd, Tensor};
use crate::search::see;
use crate::support::memory::OutOfMemory;
use crate::support::random::Random;

/// A trained network counts for so many positions for each of its piece weights.
const WORTH_PER_WEIGHT: u64 = 20;
/// More would only slow the learning down, since few games give small steps anyway.
const MOST_PER_POSITION: u64 = 3;
const SOFT_NODES: u64 = 20;
/// A new game is played for every so many stretches.
const STRETCHES_PER_GAME: usize = 200;
const MOST_GAMES: usize = 200_000;
/// How often a move that loses material is drawn again.
const REDRAWS: usize = 3;

/// How many positions a trained network counts for.
pub fn worth(teacher: Architecture) -> u64 {
    WORTH_PER_WEIGHT * teacher.len(Tensor::PieceWeights) as u64
}

/// How many positions are rehearsed beside these new ones.
pub fn beside(positions: u64, worth: u64) -> u64 {
    worth.min(MOST_PER_POSITION * positions)
}

pub struct Rehearsal {
    pub teacher: Arc<Network>,
    player: Engine,
    accumulators: Accumulators,
    games: Replay,
    until_next_game: usize,
}

impl Rehearsal {
    pub fn new(teacher: Arc<Network>) -> Result<Self, OutOfMemory> {
        let player = Engine::for_self_play(Arc::clone(&teacher))?;
        let accumulators = Accumulators::new(Simd::fastest());
        Ok(Self { teacher, player, accumulators, games: Replay::default(), until_next_game: 0 })
    }

    /// Adds stretches that have never been seen before, with about so many positions.
    pub fn extend(&mut self, stretches: &mut Vec<Stretch>, positions: u64, random: &mut Random) {
        for _ in 0..positions.div_ceil(STRETCH_PLIES as u64 - 1) {
            if self.until_next_game == 0 {
                self.games
                    .add(&training_game(&mut self.player, random, SOFT_NODES), Blend::DEFAULT);
                self.games.keep_newest(u64::MAX, MOST_GAMES);
                // The first games come sooner, so that even a short fit has many.
                self.until_next_game = STRETCHES_PER_GAME.min(10 + self.games.game_count() / 8);
            }
            self.until_next_game -= 1;
            stretches.extend(self.games.draw(random).map(|played| self.branch(&played, random)));
        }
    }

    fn branch(&mut self, played: &Stretch, random: &mut Random) -> Stretch {
        let (mut position, mut plies) = (played.start, ArrayVec::new());
        let mut followed = played.plies.iter().take(random.random_range(0..STRETCH_PLIES));
        self.accumulators.reset(&self.teacher, &position, STRETCH_PLIES);
        while !plies.is_full()
            && let Some(mv) =
                followed.next().map(|it| it.0).or_else(|| plausible_move(&position, random))
        {
            let target = (!position.is_check())
                .then(|| expected_result(self.accumulators.evaluate(&self.teacher, &position)));
            plies.push((mv, target));
            position.make(mv);
            self.accumulators.push();
        }
        Stretch { start: played.start, plies }
    }
}

/// Mostly a capture if one wins material, and otherwise a random move that loses none.
fn plausible_move(position: &Position, random: &mut Random) -> Option<Move> {
    let mut moves = ArrayVec::<Move, MAX_MOVES>::new();
    position.generate_noisy(&mut |mv| moves.push(mv));
    let winning = moves.iter().find(|&&mv| see::is_at_least(position, mv, 50));
    if let Some(&mv) = winning.filter(|_| random.random_bool(0.8)) {
        return Some(mv);
    }
    position.generate_quiet(position.threats(), &mut |mv| moves.push(mv));
    let mut draw = || moves.get(random.random_range(0..moves.len().max(1))).copied();
    let safe = (0..REDRAWS).filter_map(|_| draw()).find(|&mv| see::is_at_least(position, mv, 0));
    safe.or_else(draw)
}
