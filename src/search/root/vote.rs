//! Choosing among the results of several threads.

use crate::search::{SearchResult, value};

/// Even the thread with the lowest value has this much of a say, for each ply of its depth.
const LEAST_WEIGHT: i32 = 14;

/// The index of the result to play. Each thread votes for its move, with more weight the deeper it
/// got and the higher its value. In a tie the earlier thread wins.
pub fn elect(results: &[SearchResult]) -> usize {
    let lowest = results.iter().map(|result| result.value).min().unwrap_or_default();
    let weight =
        |result: &SearchResult| i64::from((result.value - lowest + LEAST_WEIGHT) * result.depth);
    let merit = |result: &SearchResult| {
        let votes: i64 =
            results.iter().filter(|it| it.best_move == result.best_move).map(weight).sum();
        // A proof needs no majority: take the shortest win, and the longest loss only if all lose.
        (if value::is_decisive(result.value) { result.value } else { 0 }, votes)
    };
    (0..results.len()).rev().max_by_key(|&index| merit(&results[index])).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    fn winner(results: &[(&str, i32, i32)]) -> usize {
        let result = |&(text, value, depth): &(&str, i32, i32)| SearchResult {
            best_move: Position::start().parse_move(text).unwrap(),
            value,
            depth,
        };
        elect(&results.iter().map(result).collect::<Vec<_>>())
    }

    #[test]
    fn depth_value_and_numbers_count_and_the_first_thread_wins_a_tie() {
        assert_eq!(winner(&[("e4", 20, 10), ("d4", 20, 10)]), 0);
        assert_eq!(winner(&[("e4", 20, 10), ("d4", 20, 11)]), 1);
        assert_eq!(winner(&[("e4", 20, 11), ("d4", 40, 10)]), 1);
        assert_eq!(winner(&[("e4", 25, 10), ("d4", 20, 10), ("d4", 20, 10)]), 1);
    }

    #[test]
    fn the_shortest_mate_beats_any_majority() {
        let mate = value::mate_in;
        assert_eq!(winner(&[("e4", mate(9), 30), ("e4", mate(9), 30), ("d4", mate(7), 5)]), 2);
    }
}
