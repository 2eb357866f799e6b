//! The arguments of `go`.

use std::num::IntErrorKind;
use std::time::Duration;

use crate::chess::{Color, Position};
use crate::search::{Clock, Limits};
use crate::support::text::quoted;

pub const FLAGS: [&str; 3] = ["infinite", "ponder", "searchmoves"];
pub const NUMBERED: [&str; 9] =
    ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// Everything that does not depend on the position.
    limits: Limits,
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    search_moves: Vec<String>,
    is_infinite: bool,
    pub ponders: bool,
    /// What was ignored, and why.
    pub complaints: Vec<String>,
}

impl Go {
    pub fn parse(arguments: &str) -> Self {
        let is_keyword =
            |word: &str| FLAGS.iter().chain(&NUMBERED).any(|it| it.eq_ignore_ascii_case(word));
        let (mut go, mut words) = (Self::default(), arguments.split_whitespace().peekable());
        while let Some(word) = words.next() {
            let mut operand = || words.next_if(|word| !is_keyword(word));
            match word.to_ascii_lowercase().as_str() {
                "infinite" => go.is_infinite = true,
                "ponder" => go.ponders = true,
                "searchmoves" => {
                    go.search_moves.extend(std::iter::from_fn(operand).map(str::to_owned))
                }
                name if NUMBERED.contains(&name) => {
                    let text = operand().unwrap_or_default();
                    let number = clamped(text);
                    if number.is_none() {
                        go.complaints.push(format!("{name} takes a number, not {}", quoted(text)));
                    }
                    // A mistyped limit must not become an endless search, so it counts as zero.
                    go.set(name, number.unwrap_or(0));
                }
                _ => go.complaints.push(format!("go has no limit {}", quoted(word))),
            }
        }
        go.complaints.truncate(3);
        go
    }

    fn set(&mut self, name: &str, number: u64) {
        let (time, count) =
            (Duration::from_millis(number), u32::try_from(number).unwrap_or(u32::MAX));
        match name {
            "wtime" => self.times[0] = Some(time),
            "btime" => self.times[1] = Some(time),
            "winc" => self.increments[0] = time,
            "binc" => self.increments[1] = time,
            "movestogo" => self.moves_to_go = Some(count),
            "depth" => self.limits.depth = Some(count),
            "nodes" => self.limits.nodes = Some(number),
            "mate" => self.limits.mate = Some(count),
            _ => self.limits.move_time = Some(time),
        }
    }

    /// Whether only `stop` ends the search.
    pub fn waits_for_stop(&self) -> bool {
        self.is_infinite || !self.limits.is_bounded() && self.times == [None; 2]
    }

    /// Drops `searchmoves`, which mean nothing in another position.
    pub fn allow_all_moves(&mut self) {
        self.search_moves.clear();
    }

    /// The limits for the side to move. Bad `searchmoves` join the complaints.
    pub fn limits(&mut self, position: &Position) -> Limits {
        let mut limits = if self.is_infinite { Limits::new() } else { self.limits.clone() };
        limits.clock = self.clock(position.side_to_move()).filter(|_| !self.is_infinite);
        for text in &self.search_moves {
            match position.parse_move(text) {
                Ok(mv) if limits.moves.contains(&mv) => {}
                Ok(mv) => limits.moves.push(mv),
                Err(error) if self.complaints.len() < 3 => {
                    self.complaints.push(format!("searchmoves: {error}"))
                }
                Err(_) => {}
            }
        }
        limits
    }

    /// Given only the other side's clock, a search bounded by that beats an endless one.
    fn clock(&self, us: Color) -> Option<Clock> {
        let remaining = self.times[us.index()].or(self.times[(!us).index()])?;
        Some(Clock {
            remaining,
            increment: self.increments[us.index()],
            moves_to_go: self.moves_to_go,
        })
    }
}

/// Negative numbers count as zero, huge ones as the largest, and a fraction is dropped.
fn clamped(text: &str) -> Option<u64> {
    let is_fraction =
        |(_, fraction): &(&str, &str)| fraction.bytes().all(|byte| byte.is_ascii_digit());
    let whole = text.split_once('.').filter(is_fraction).map_or(text, |(whole, _)| whole);
    match whole.parse::<i64>() {
        Ok(number) => Some(number.max(0).cast_unsigned()),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Some(u64::MAX / 2),
        Err(error) => (*error.kind() == IntErrorKind::NegOverflow).then_some(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(arguments: &str) -> Limits {
        Go::parse(arguments).limits(&Position::start())
    }

    #[test]
    fn large_numbers_and_trailing_spaces_are_fine() {
        assert_eq!(limits("depth 5 "), Limits::new().depth(5));
        assert_eq!(limits("depth 300 mate 300").mate, Some(300));
        assert_eq!(limits("wtime 9 movestogo 300").clock.unwrap().moves_to_go, Some(300));
        assert_eq!(limits(&format!("depth {}", "9".repeat(40))), Limits::new().depth(u32::MAX));
    }

    #[test]
    fn limits_combine_in_any_order() {
        let second = Duration::from_secs(1);
        let expected = Limits::new().move_time(second).clock(2 * second, Duration::ZERO);
        assert_eq!(limits("movetime 1000 wtime 2000 btime 5 binc 7"), expected);
        assert!(Go::parse("ponder wtime 1 btime 1").ponders);
        assert_eq!(limits("searchmoves e4 g1f3 depth 2").moves.len(), 2);
    }

    #[test]
    fn odd_clocks_still_bound_the_search() {
        assert_eq!(limits("wtime -50").clock.unwrap().remaining, Duration::ZERO);
        assert_eq!(limits("btime 70").clock.unwrap().remaining, Duration::from_millis(70));
        let mistyped = Go::parse("depth five");
        assert!(!mistyped.waits_for_stop());
        assert_eq!(mistyped.complaints, ["depth takes a number, not 'five'"]);
    }
}
