//! Looking for forced mates between iterations.
//!
//! Alpha-beta prunes the sacrifices that most mates need. Where a mate looks possible, a small
//! part of the nodes goes to a proof-number search, which cares for nothing but the king.

mod effort;
mod proof;

use self::proof::Proof;
use super::Bound;
use super::searcher::Search;
use super::value::{self, MATE};
use crate::chess::{Move, Position, attacks};

/// A search smaller than this has no nodes to spare.
const FIRST_NODES: u64 = 4000;
/// The prover gets a quarter of the nodes until it has had these, and a thirty-second beyond.
const EAGER_NODES: u64 = 20_000;
/// From this value on the game is won anyway, and only a mate is left to find.
const WON: i32 = 1200;
const LONGEST_PLIES: usize = 23;
/// Where every quiet move must be tried, long lines would take all the nodes.
const LONGEST_QUIET_PLIES: usize = 11;

#[derive(Default)]
pub struct Prover {
    /// The attempt at a mate shorter than any known.
    attempt: Option<Proof>,
    nodes: u64,
    /// The shortest mate proved, against the longest defence.
    line: Vec<Move>,
}

impl Search<'_> {
    /// Goes on where the last call stopped, for as many nodes as have been earned since.
    pub(super) fn seek_mate(&mut self, prover: &mut Prover) {
        let (began, allowance) = (self.nodes, self.nodes_for_mates());
        let stop_at = began + allowance.saturating_sub(prover.nodes);
        while self.nodes < stop_at
            && let Some(plies) = self.plies_to_beat(prover)
        {
            prover.attempt.take_if(|attempt| attempt.max_plies() > plies);
            let attempt = prover.attempt.get_or_insert_with(|| Proof::new(plies));
            let Some(line) = attempt.advance(self, stop_at) else { break };
            prover.line = line;
        }
        prover.nodes += self.nodes - began;
    }

    /// Makes the proved mate the best line, unless alpha-beta has one as short.
    pub(super) fn prefer_proved_mate(&mut self, prover: &Prover) {
        let [first, continuation @ ..] = prover.line.as_slice() else { return };
        let value = value::mate_in(prover.line.len());
        self.root_moves.current = 0;
        if self.root_moves.best().value < value
            && let Some(root_move) = self.root_moves.open(*first)
        {
            (root_move.value, root_move.bound) = (value, Bound::Exact);
            root_move.depth = self.root_depth;
            root_move.selective_depth = prover.line.len();
            continuation.clone_into(&mut root_move.continuation);
            self.root_moves.promote(*first);
        }
    }

    fn nodes_for_mates(&self) -> u64 {
        let value = self.root_moves.moves[0].value;
        if !self.task.proves_mates || self.nodes < FIRST_NODES || value::is_loss(value) {
            0
        } else if self.task.limits.mate.is_some() {
            self.nodes / 2
        } else if is_enemy_paralysed(self.task.game.position()) {
            self.nodes / 4
        } else if value >= WON || is_enemy_king_cornered(self.task.game.position()) {
            // A king is cornered in one position of five, too often to spend much of a clock on.
            let is_eager = value >= WON || self.task.limits.clock.is_none();
            (self.nodes / 4).min(u64::from(is_eager) * EAGER_NODES + self.nodes / 32)
        } else {
            0
        }
    }

    /// The most plies of a mate that is shorter than any known. `None` if there can be no such mate.
    fn plies_to_beat(&self, prover: &Prover) -> Option<usize> {
        let asked = self.task.limits.mate.map(|moves| (moves as usize).saturating_mul(2) | 1);
        let searched = self.root_moves.moves[0].value;
        let searched = value::is_mate(searched).then(|| (MATE - searched) as usize);
        let proved = Some(prover.line.len()).filter(|&plies| plies > 0);
        let known = [asked, searched, proved].into_iter().flatten();
        let is_quiet = asked.is_none() && is_enemy_paralysed(self.task.game.position());
        known
            .fold(if is_quiet { LONGEST_QUIET_PLIES } else { LONGEST_PLIES } + 2, usize::min)
            .checked_sub(2)
    }
}

/// Whether more of the squares round the waiting king are attacked than are free.
fn is_enemy_king_cornered(position: &Position) -> bool {
    let us = position.side_to_move();
    let (mut attacked, mut free) = (0, 0);
    for square in attacks::king(position.king(!us)) {
        if (position.attackers(square, position.occupied()) & position.side(us)).any() {
            attacked += 1;
        } else if !position.side(!us).contains(square) {
            free += 1;
        }
    }
    attacked > free.max(1)
}

/// Whether the waiting side can move neither its king nor a piece. Then it can only watch a slow
/// mate come, and alpha-beta reduces every one of the quiet moves that such a mate needs.
fn is_enemy_paralysed(position: &Position) -> bool {
    if position.is_check() {
        return false;
    }
    let theirs = position.after_pass();
    let king = theirs.king(theirs.side_to_move());
    !theirs.has_free_piece() && theirs.legal_moves().iter().all(|mv| mv.from() != king)
}
