//! Counting move sequences, the standard check of a move generator.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move, Position};
use crate::nnue::Simd;
use crate::search::StopHandle;

/// No count this deep would ever finish.
pub const MAX_DEPTH: u8 = 30;

/// Shows the count below each move, and returns their sum, or `None` if it was stopped.
pub fn by_move(
    position: &Position,
    depth: u8,
    stop: &StopHandle,
    mut show: impl FnMut(Move, u64),
) -> Option<u64> {
    let mut total = 0;
    for mv in position.legal_moves() {
        let leaves = count_until_stopped(&position.after(mv), depth - 1, stop)?;
        show(mv, leaves);
        total += leaves;
    }
    Some(total)
}

fn count_until_stopped(position: &Position, depth: u8, stop: &StopHandle) -> Option<u64> {
    if depth > 3 {
        let below = |mv| count_until_stopped(&position.after(mv), depth - 1, stop);
        return position.legal_moves().into_iter().map(below).sum();
    }
    (!stop.is_stopped()).then(|| count(Simd::fastest(), position, depth))
}

/// The last ply's moves are counted without being made.
fn count(simd: Simd, position: &Position, depth: u8) -> u64 {
    if depth == 0 {
        return 1;
    }
    simd.run(
        #[inline(always)]
        || {
            let (mut moves, mut leaves) = (ArrayVec::<Move, MAX_MOVES>::new(), 0);
            position.generate_all(&mut |mv| moves.push(mv));
            for &mv in &moves {
                let next = position.after(mv);
                leaves += if depth == 2 {
                    next.count_legal_moves() as u64
                } else {
                    count(simd, &next, depth - 1)
                };
            }
            leaves
        },
    )
}
