//! Hands out a node's moves, likeliest first, generating each kind only when it is reached.

use arrayvec::ArrayVec;

use super::exchange;
use super::ordering;
use super::ranking::Ranking;
use super::searcher::Search;
use crate::chess::{MAX_MOVES, Move, Position};

/// The picker's storage, kept apart from it so that it is never copied.
pub struct Waiting {
    ranking: Ranking,
    /// The noisy moves that lose material, which come last.
    bad_noisy: ArrayVec<Move, MAX_MOVES>,
}

impl Waiting {
    #[inline(always)]
    pub fn new() -> Self {
        Self { ranking: Ranking::new(), bad_noisy: ArrayVec::new() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct Picker<'a> {
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    /// If set, a noisy move must win this much, and the others are never handed out.
    required_gain: Option<i32>,
    waiting: &'a mut Waiting,
    bad_given: usize,
}

impl<'a> Picker<'a> {
    /// Every legal move. The hash move must be legal; the killer need not be.
    #[inline(always)]
    pub fn all(waiting: &'a mut Waiting, hash_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer: killer.filter(|_| killer != hash_move),
            wants_quiet: true,
            required_gain: None,
            waiting,
            bad_given: 0,
        }
    }

    /// Only the noisy moves whose exchange wins at least `gain`.
    #[inline(always)]
    pub fn gains(
        waiting: &'a mut Waiting,
        position: &Position,
        hash_move: Option<Move>,
        gain: i32,
    ) -> Self {
        let qualifies =
            |&mv: &Move| position.is_noisy(mv) && exchange::is_at_least(position, mv, gain);
        Self {
            wants_quiet: false,
            required_gain: Some(gain),
            ..Self::all(waiting, hash_move.filter(qualifies), None)
        }
    }

    pub fn skip_quiet_moves(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the last move handed out is already known not to lose material.
    pub fn is_giving_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    /// Each stage falls through to the next when it has nothing to give.
    #[inline(always)]
    pub fn next(&mut self, search: &Search, position: &Position, ply: usize) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some() {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            ordering::rank_noisy_moves(search, position, &mut self.waiting.ranking);
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(search, position) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = self.next_quiet(search, position, ply)
        {
            return Some(mv);
        }
        self.stage = Stage::BadNoisy;
        self.bad_given += 1;
        self.waiting.bad_noisy.get(self.bad_given - 1).copied()
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, search: &Search, position: &Position) -> Option<Move> {
        loop {
            let mv = self.waiting.ranking.take_best()?;
            // A capture with a good history may lose a little and still be tried early.
            let by_history = || -search.histories.noisy(position, mv) / 48 - 20;
            if Some(mv) == self.hash_move {
                continue;
            } else if exchange::is_at_least(
                position,
                mv,
                self.required_gain.unwrap_or_else(by_history),
            ) {
                return Some(mv);
            } else if self.required_gain.is_none() {
                self.waiting.bad_noisy.push(mv);
            }
        }
    }

    #[inline(always)]
    fn next_quiet(&mut self, search: &Search, position: &Position, ply: usize) -> Option<Move> {
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            if self.killer.is_some_and(|mv| !position.is_noisy(mv) && position.is_legal(mv)) {
                return self.killer;
            }
        }
        if self.stage == Stage::GenerateQuiet {
            ordering::rank_quiet_moves(search, position, ply, &mut self.waiting.ranking);
            self.stage = Stage::Quiet;
        }
        loop {
            let mv = Some(self.waiting.ranking.take_best()?);
            if mv != self.hash_move && mv != self.killer {
                return mv;
            }
        }
    }
}
