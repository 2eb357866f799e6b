//! Guessing how much work a move leaves to prove a mate, in positions still to be looked at.

use crate::chess::{Move, Position};
use crate::search::ordering::history::PieceTo;

/// The replies to expect when the attacker is in check, and cannot pass to count them.
const USUAL_REPLIES: usize = 12;

/// What the mates found so far suggest about the attacker's moves.
pub struct Guide {
    /// By ply: the last two moves that forced mate.
    killers: Vec<[Option<Move>; 2]>,
    /// How often each move has forced a mate that took more than itself.
    successes: Vec<u32>,
}

impl Guide {
    pub fn new(max_plies: usize) -> Self {
        Self { killers: vec![[None; 2]; max_plies], successes: vec![0; PieceTo::COUNT] }
    }

    pub fn learn(&mut self, position: &Position, ply: usize, mv: Move, is_mate_itself: bool) {
        let [last, _] = self.killers[ply];
        if last != Some(mv) {
            self.killers[ply] = [Some(mv), last];
        }
        self.successes[PieceTo::new(position, mv).index()] += u32::from(!is_mate_itself);
    }

    /// `replies` is what the move is thought to leave the defender; the rest is how likely it looks.
    pub fn attack(&self, position: &Position, ply: usize, mv: Move, replies: f32) -> f32 {
        let when = |condition: bool, factor: f32| if condition { factor } else { 1.0 };
        let successes = self.successes[PieceTo::new(position, mv).index()];
        let promise = (1.0 + 0.2 * (successes + 1).ilog2() as f32)
            * when(self.killers[ply].contains(&Some(mv)), 3.0)
            * when(position.is_noisy(mv), 1.3)
            * when(mv.to().distance(position.king(!position.side_to_move())) <= 2, 1.2);
        by_distance(ply) * replies / promise
    }
}

/// The replies that matter after a move that is no check. Most ignore its threat, and lose at once.
pub fn replies_without_check(position: &Position) -> f32 {
    let replies =
        if position.is_check() { USUAL_REPLIES } else { position.after_pass().count_legal_moves() };
    4.0 + 0.4 * replies as f32
}

/// Captures and checks are the hard defences to answer.
pub fn defence(position: &Position, ply: usize, mv: Move) -> f32 {
    let taken = position.victim(mv).map_or(0, |victim| victim.role().pawns());
    by_distance(ply)
        * if position.is_check() { 1.0 } else { 0.3 }
        * if position.after(mv).is_check() { 2.0 } else { 1.0 }
        * (1.0 + 0.3 * taken as f32)
}

/// Keeps endless checking from looking cheap, and favours short mates.
fn by_distance(ply: usize) -> f32 {
    1.0 + 0.3 * ply as f32
}
