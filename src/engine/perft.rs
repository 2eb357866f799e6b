//! Counting move sequences, the standard check of a move generator.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move, Position};
use crate::nnue::Simd;
use crate::support::StopHandle;

/// Bounds the recursion. Only a position of forced moves can be counted anywhere near this deep.
pub const MAX_DEPTH: u8 = 240;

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
                let mut next = *position;
                next.make(mv);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks a line of `FEN ;D1 n ;D2 n`, and returns how many counts that was.
    fn check(line: &str, most_nodes: u64) -> usize {
        let (fen, counts) = line.split_once(';').unwrap();
        let (position, mut checked) = (fen.parse().unwrap(), 0);
        for count in counts.split(';') {
            let (depth, nodes) = count.trim().trim_start_matches('D').split_once(' ').unwrap();
            let nodes: u64 = nodes.parse().unwrap();
            if nodes <= most_nodes {
                assert_eq!(
                    by_move(&position, depth.parse().unwrap(), &StopHandle::new(), |_, _| {}),
                    Some(nodes),
                    "{line}"
                );
                checked += 1;
            }
        }
        checked
    }

    #[test]
    fn well_known_counts_agree() {
        assert_eq!(
            check(&format!("{} ;D1 20 ;D2 400 ;D5 4865609", Position::start()), u64::MAX),
            3
        );
        assert_eq!(check("4k3/8/8/8/8/8/8/rRK5 w B - 0 1 ;D1 5", u64::MAX), 1);
    }

    #[test]
    fn chess960_counts_agree_with_shakmaty() {
        for start in (0..Position::CHESS960_COUNT).step_by(7).map(Position::chess960) {
            // With only kings and rooks on the back ranks, castling comes at once.
            let fen = start.to_string().replace(['n', 'b', 'q', 'N', 'B', 'Q'], "1");
            let (board, _) = fen.split_once(' ').unwrap();
            let fen = format!("{board} w KQkq - 0 1");
            let count = shakmaty::perft(&crate::chess::tests::oracle(&fen.parse().unwrap()), 3);
            assert_eq!(check(&format!("{fen} ;D3 {count}"), u64::MAX), 1);
        }
    }

    /// `SPIELMANN_PERFT_NODES` raises the size of the largest count that is checked.
    #[test]
    #[ignore = "needs SPIELMANN_TEST_DATA"]
    fn the_public_counts_agree() {
        let most_nodes =
            std::env::var("SPIELMANN_PERFT_NODES").map_or(2_000_000, |text| text.parse().unwrap());
        for file in ["perft/standard.epd", "perft/chess960.epd"] {
            let text = std::fs::read_to_string(crate::test_data(file)).unwrap();
            assert!(text.lines().map(|line| check(line, most_nodes)).sum::<usize>() > 400);
        }
    }
}
