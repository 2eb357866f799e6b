//! Time controls, and a pair of clocks that follow one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::chess::Color;
use crate::search::Clock;

/// Written `[MOVES/]SECONDS[+INCREMENT]`, as in PGN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The base time comes again after this many moves.
    pub moves: Option<u32>,
    pub base: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            text.parse().ok().filter(|it| (0.0..=1e7).contains(it)).map(Duration::from_secs_f64)
        };
        let parse = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let base = match base.split_once(':') {
                Some((minutes, rest)) => seconds(minutes)? * 60 + seconds(rest)?,
                None => seconds(base)?,
            };
            Some(Self { moves, base, increment: seconds(increment)? }).filter(|_| !base.is_zero())
        };
        parse().ok_or("expected seconds, as in 8+0.08, 300+2, 5:00+2, or 40/60 for 40 moves")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
        write!(f, "{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clocks {
    control: TimeControl,
    /// White's and Black's.
    pub sides: [Clock; 2],
}

impl Clocks {
    pub fn new(control: TimeControl) -> Self {
        let clock = Clock {
            remaining: control.base,
            increment: control.increment,
            moves_to_go: control.moves,
        };
        Self { control, sides: [clock; 2] }
    }

    /// Charges a move's time, and tells whether the flag has fallen.
    pub fn charge(&mut self, mover: Color, spent: Duration) -> bool {
        let clock = &mut self.sides[mover.index()];
        let has_fallen = spent > clock.remaining;
        clock.remaining = clock.remaining.saturating_sub(spent) + clock.increment;
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            clock.remaining += self.control.base;
            clock.moves_to_go = self.control.moves;
        }
        has_fallen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_read_and_nonsense_is_not() {
        assert_eq!("40/1:30+0.08".parse::<TimeControl>().unwrap().to_string(), "40/90+0.08");
        for text in ["", "0", "-1", "0/5", "5+", "NaN", "1e300", "5m"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_period_adds_its_time_and_an_increment_saves_no_flag() {
        let (mut clocks, second) = (Clocks::new("2/10+1".parse().unwrap()), Duration::from_secs(1));
        assert!(
            !clocks.charge(Color::White, 4 * second) && !clocks.charge(Color::White, 4 * second)
        );
        assert_eq!(
            (clocks.sides[0].remaining, clocks.sides[0].moves_to_go),
            (14 * second, Some(2))
        );
        assert!(clocks.charge(Color::Black, 11 * second));
    }
}
