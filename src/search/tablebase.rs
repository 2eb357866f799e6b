//! Endgame tables as a search uses them, and their ranking of the root's moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::value::{DRAW, TABLEBASE_WIN};
use crate::chess::{Game, Move, Position};
use crate::formats::{Dtz, SyzygyFiles, Wdl};

/// Wins that leave the fifty-move clock below this are ranked alike, and the search chooses among
/// them: the shortest way to a capture is often an absurd way to win.
const COMFORTABLE_CLOCK: i32 = 60;
const DECISIVE_RANK: i32 = 4000;
const SPOILT_RANK: i32 = 2000;
/// A win scores less for each ply to the next capture or pawn move, but must stay a proven one.
const LONGEST_SHOWN_DISTANCE: i32 = 200;

/// The tables, as one search uses them.
pub struct TablebaseProbe {
    pub files: Arc<SyzygyFiles>,
    pub max_pieces: usize,
    /// Positions with just `max_pieces` are probed only with this much depth left.
    pub min_depth: i32,
    pub obeys_fifty_moves: bool,
    pub hits: AtomicU64,
}

/// What the tables say of a root move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TablebaseRank {
    /// Only the moves of the highest rank may be played.
    pub rank: i32,
    pub value: Option<i32>,
}

impl TablebaseProbe {
    /// One rank for each move, if the tables know them all, and whether they count distances.
    pub(super) fn rank_moves(
        &self,
        game: &Game,
        moves: &[Move],
    ) -> Option<(Vec<TablebaseRank>, bool)> {
        if !self.covers(game.position()) {
            return None;
        }
        let by = |rule: fn(&Self, &Game, Move) -> Option<TablebaseRank>| {
            moves.iter().map(|&mv| rule(self, game, mv)).collect::<Option<Vec<_>>>()
        };
        let by_distance = by(Self::rank_by_dtz).map(|ranks| (ranks, true));
        let ranks = by_distance.or_else(|| Some((by(Self::rank_by_wdl)?, false)))?;
        self.hits.fetch_add(moves.len() as u64, Relaxed);
        Some(ranks)
    }

    pub(super) fn covers(&self, position: &Position) -> bool {
        position.occupied().len() <= self.max_pieces && position.castling_rooks().is_empty()
    }

    fn rank_by_dtz(&self, game: &Game, mv: Move) -> Option<TablebaseRank> {
        let next = game.position().after(mv);
        if next.is_checkmate() {
            return Some(TablebaseRank { rank: DECISIVE_RANK, value: Some(TABLEBASE_WIN) });
        }
        let is_drawn = game.playable_part(&[mv]).1;
        let is_drawn = is_drawn && (self.obeys_fifty_moves || !next.is_fifty_move_draw());
        let dtz = if is_drawn { Dtz::default() } else { self.files.distance_to_zeroing(&next)? };
        // Where the clock will stand at the next capture, pawn move or mate.
        let clock = i32::from(next.halfmove_clock().min(500));
        // From a clock of zero the tables never round across the limit.
        let final_clock = dtz.plies.abs() + clock + i32::from(dtz.is_rounded && clock > 0);
        let is_decisive = final_clock <= 100 || !self.obeys_fifty_moves;
        // After a repetition the search has shown that it makes no progress unaided.
        let floor = if game.has_repeated() { 0 } else { COMFORTABLE_CLOCK };
        let urgency = if clock == 0 && is_decisive { floor } else { final_clock.max(floor) };
        let distance = if clock == 0 { 0 } else { dtz.plies.abs().min(LONGEST_SHOWN_DISTANCE) };
        let (rank, value) = if is_decisive {
            (DECISIVE_RANK, TABLEBASE_WIN - 1 - distance)
        } else {
            (SPOILT_RANK, DRAW)
        };
        let sign = -dtz.plies.signum();
        Some(TablebaseRank { rank: sign * (rank - 1 - urgency), value: Some(sign * value) })
    }

    fn rank_by_wdl(&self, game: &Game, mv: Move) -> Option<TablebaseRank> {
        let next = game.position().after(mv);
        let is_drawn = game.playable_part(&[mv]).1 && !next.is_checkmate();
        let result = if is_drawn { Wdl::Draw } else { -self.files.result(&next)? };
        Some(TablebaseRank { rank: result as i32, value: Some(self.value(result, 1)) })
    }

    pub(super) fn value(&self, result: Wdl, ply: usize) -> i32 {
        let is_spoilt =
            matches!(result, Wdl::CursedWin | Wdl::BlessedLoss) && self.obeys_fifty_moves;
        if is_spoilt { DRAW } else { result.signum() * (TABLEBASE_WIN - ply as i32) }
    }
}
