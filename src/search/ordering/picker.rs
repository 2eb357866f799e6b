//! Hands out a node's moves, likeliest first, generating each kind only when it is reached.

use arrayvec::ArrayVec;

use super::scored_moves::ScoredMoves;
use super::scoring;
use super::see;
use crate::chess::{MAX_MOVES, Move, Position};
use crate::search::searcher::Search;
use crate::search::tree::node::Node;
use crate::search::tunables;

/// The picker's storage, kept apart from it so that it is never copied.
pub struct PickerBuffer {
    moves: ScoredMoves,
    /// The noisy moves that lose material, which come last.
    bad_noisy: ArrayVec<Move, MAX_MOVES>,
}

impl PickerBuffer {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: ScoredMoves::new(), bad_noisy: ArrayVec::new() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Stage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct MovePicker<'a> {
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    /// If set, a noisy move must win this much, and the others are never handed out.
    required_gain: Option<i32>,
    buffer: &'a mut PickerBuffer,
    bad_given: usize,
    /// Of the last quiet move handed out; 0 for the hash move and the killer.
    pub policy: i16,
}

impl<'a> MovePicker<'a> {
    /// Every legal move. The hash move must be legal; the killer need not be.
    #[inline(always)]
    pub fn all(
        buffer: &'a mut PickerBuffer,
        hash_move: Option<Move>,
        killer: Option<Move>,
    ) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer: killer.filter(|_| killer != hash_move),
            wants_quiet: true,
            required_gain: None,
            buffer,
            bad_given: 0,
            policy: 0,
        }
    }

    /// Only the noisy moves whose exchange wins at least `gain`.
    #[inline(always)]
    pub fn gains(
        buffer: &'a mut PickerBuffer,
        position: &Position,
        hash_move: Option<Move>,
        gain: i32,
    ) -> Self {
        let qualifies = |&mv: &Move| position.is_noisy(mv) && see::is_at_least(position, mv, gain);
        Self {
            wants_quiet: false,
            required_gain: Some(gain),
            ..Self::all(buffer, hash_move.filter(qualifies), None)
        }
    }

    pub fn skip_quiet_moves(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the last move handed out is already known not to lose material.
    pub fn is_giving_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    pub fn is_giving_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    pub fn has_quiet_moves_to_generate(&self) -> bool {
        self.wants_quiet && self.stage < Stage::Quiet
    }

    /// Each stage falls through to the next when it has nothing to give.
    #[inline(always)]
    pub fn next(&mut self, search: &mut Search, node: &Node) -> Option<Move> {
        let position = node.position;
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some() {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            scoring::score_noisy_moves(search, position, &mut self.buffer.moves);
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(search, position) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = self.next_quiet(search, node)
        {
            return Some(mv);
        }
        self.stage = Stage::BadNoisy;
        self.bad_given += 1;
        self.buffer.bad_noisy.get(self.bad_given - 1).copied()
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, search: &Search, position: &Position) -> Option<Move> {
        loop {
            let (mv, _) = self.buffer.moves.take_best()?;
            // A capture with a good history may lose a little and still be tried early.
            let by_history = || {
                tunables::good_noisy_margin()
                    - search.histories.noisy(position, mv) / tunables::good_noisy_history()
            };
            if Some(mv) == self.hash_move {
                continue;
            } else if see::is_at_least(position, mv, self.required_gain.unwrap_or_else(by_history))
            {
                return Some(mv);
            } else if self.required_gain.is_none() {
                self.buffer.bad_noisy.push(mv);
            }
        }
    }

    #[inline(always)]
    fn next_quiet(&mut self, search: &mut Search, node: &Node) -> Option<Move> {
        let position = node.position;
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            if self.killer.is_some_and(|mv| !position.is_noisy(mv) && position.is_legal(mv)) {
                return self.killer;
            }
        }
        if self.stage == Stage::GenerateQuiet {
            scoring::score_quiet_moves(search, node, &mut self.buffer.moves);
            self.stage = Stage::Quiet;
        }
        loop {
            let (mv, policy) = self.buffer.moves.take_best()?;
            if Some(mv) != self.hash_move && Some(mv) != self.killer {
                self.policy = policy;
                return Some(mv);
            }
        }
    }
}
