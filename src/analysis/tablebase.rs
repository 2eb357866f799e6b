//! What Syzygy tables say of a move: its result, and its distance to zeroing (DTZ).

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fmt;

use crate::chess::{Color, Game, Move, Verdict};
use crate::formats::{Dtz, SyzygyFiles};

/// Opened beside the engine's own, so that any engine's lines can be looked up.
pub struct Tablebases {
    files: SyzygyFiles,
    obeys_fifty_moves: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TablebaseResult {
    pub verdict: Verdict,
    /// Plies to the next capture, pawn move or mate, counting the move itself. It is positive if
    /// White would win but for the fifty-move rule, negative if Black would, and otherwise zero.
    pub dtz: i32,
}

impl Tablebases {
    pub fn open(folders: &str, obeys_fifty_moves: bool) -> Self {
        // The engine is given the same folders, and reports what is wrong with them.
        Self { files: SyzygyFiles::open(OsStr::new(folders)).0, obeys_fifty_moves }
    }

    /// `None` if the move does not lead into the tables.
    pub fn after(&self, game: &Game, mv: Move) -> Option<TablebaseResult> {
        let (mover, next) = (game.position().side_to_move(), game.position().after(mv));
        let dtz = self.files.distance_to_zeroing(&next)?;
        if next.is_checkmate() {
            return Some(TablebaseResult { verdict: Verdict::Win(mover), dtz: mover.pick(1, -1) });
        }
        let ends_game =
            game.playable_part(&[mv]).1 && (self.obeys_fifty_moves || !next.is_fifty_move_draw());
        let Dtz { plies, is_rounded } = if ends_game { Dtz::default() } else { dtz };
        let (winner, clock) =
            (if plies < 0 { mover } else { !mover }, i32::from(next.halfmove_clock()));
        let is_in_time = plies.abs() + clock + i32::from(is_rounded && clock > 0) <= 100;
        let is_won = plies != 0 && (is_in_time || !self.obeys_fifty_moves);
        let distance =
            if clock == 0 { plies.abs().min(1) } else { plies.abs() + plies.abs().min(1) };
        Some(TablebaseResult {
            verdict: if is_won { Verdict::Win(winner) } else { Verdict::Draw },
            dtz: winner.pick(distance, -distance),
        })
    }
}

impl TablebaseResult {
    /// Sorts the mover's best first: quick wins, draws, and then slow losses.
    pub fn order(self, mover: Color) -> impl Ord {
        let result = match self.verdict {
            Verdict::Win(winner) if winner == mover => 1,
            Verdict::Win(_) => -1,
            Verdict::Draw => 0,
        };
        let dtz = mover.pick(self.dtz, -self.dtz);
        (Reverse((result, dtz.signum())), dtz)
    }
}

impl fmt::Display for TablebaseResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plies = self.dtz.abs();
        f.pad(&match self.verdict {
            Verdict::Win(winner) => format!("{winner} wins, DTZ {plies}"),
            Verdict::Draw if plies == 0 => "Draw".to_owned(),
            Verdict::Draw => format!("50-move draw, DTZ {plies}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_wins_come_first_and_quick_losses_last() {
        let (white, black) = (Verdict::Win(Color::White), Verdict::Win(Color::Black));
        let draw = Verdict::Draw;
        let best_first = [
            (black, -1),
            (black, -9),
            (draw, -103),
            (draw, 0),
            (draw, 103),
            (white, 30),
            (white, 2),
        ]
        .map(|(verdict, dtz)| TablebaseResult { verdict, dtz });
        assert!(best_first.is_sorted_by(|a, b| a.order(Color::Black) < b.order(Color::Black)));
    }
}
