//! Time controls, and a pair of clocks that follow one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::chess::Color;
use crate::search::Clock;

const MOST_PERIODS: usize = 4;

/// Written `[MOVES/]SECONDS[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Period {
    /// `None` is the rest of the game.
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

impl Period {
    /// The base may be `MINUTES:SECONDS` too.
    fn parse(text: &str) -> Option<Self> {
        let seconds = |text: &str| {
            text.parse().ok().filter(|it| (0.0..=1e7).contains(it)).map(Duration::from_secs_f64)
        };
        let (moves, rest) = match text.split_once('/') {
            Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
            None => (None, text),
        };
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let base = match base.split_once(':') {
            Some((minutes, rest)) => seconds(minutes)? * 60 + seconds(rest)?,
            None => seconds(base)?,
        };
        let increment = seconds(increment)?;
        (!(base + increment).is_zero()).then_some(Self { moves, base, increment })
    }
}

/// Periods parted by colons, as in PGN. The last comes again as often as it is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    periods: [Period; MOST_PERIODS],
    count: usize,
}

impl TimeControl {
    /// In a TimeControl tag a colon parts periods, wherever that makes sense.
    pub fn from_tag(text: &str) -> Option<Self> {
        Self::of_periods(text).or_else(|| Self::new(&[Period::parse(text)?]))
    }

    fn of_periods(text: &str) -> Option<Self> {
        Self::new(&text.split(':').map(Period::parse).collect::<Option<Vec<_>>>()?)
    }

    fn new(given: &[Period]) -> Option<Self> {
        let (&last, earlier) = given.split_last()?;
        let mut periods = [last; MOST_PERIODS];
        periods.get_mut(..given.len())?.copy_from_slice(given);
        earlier.iter().all(|it| it.moves.is_some()).then_some(Self { periods, count: given.len() })
    }

    fn period(&self, index: usize) -> Period {
        self.periods[index.min(self.count - 1)]
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    /// As people type it: a colon before less than 60 parts minutes from seconds.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let after_colon = text.split_once(':').and_then(|(_, rest)| rest.split('+').next());
        let has_minutes = after_colon.is_some_and(|it| it.parse().is_ok_and(|it: f64| it < 60.0));
        let in_minutes =
            Period::parse(text).filter(|_| has_minutes).and_then(|it| Self::new(&[it]));
        in_minutes
            .or_else(|| Self::from_tag(text))
            .ok_or("expected seconds, as in 8+0.08, 300+2, 5:00+2, or 40/60 for 40 moves")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, period) in self.periods[..self.count].iter().enumerate() {
            f.write_str(if index > 0 { ":" } else { "" })?;
            period.moves.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
            write!(f, "{}", period.base.as_secs_f64())?;
            if !period.increment.is_zero() {
                write!(f, "+{}", period.increment.as_secs_f64())?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clocks {
    control: TimeControl,
    /// White's and Black's.
    pub sides: [Clock; 2],
    /// How many periods each side has completed.
    periods_done: [usize; 2],
}

impl Clocks {
    pub fn new(control: TimeControl) -> Self {
        let Period { moves, base, increment } = control.period(0);
        // With an increment alone, the first move has one too.
        let clock = Clock {
            remaining: if base.is_zero() { increment } else { base },
            increment,
            moves_to_go: moves,
        };
        Self { control, sides: [clock; 2], periods_done: [0; 2] }
    }

    /// Charges a move's time, and tells whether the flag has fallen.
    pub fn charge(&mut self, mover: Color, spent: Duration) -> bool {
        let clock = &mut self.sides[mover.index()];
        let has_fallen = spent > clock.remaining;
        clock.remaining = clock.remaining.saturating_sub(spent) + clock.increment;
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            self.periods_done[mover.index()] += 1;
            let Period { moves, base, increment } =
                self.control.period(self.periods_done[mover.index()]);
            *clock = Clock { remaining: clock.remaining + base, increment, moves_to_go: moves };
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
    fn periods_follow_each_other_and_are_written_as_they_were_read() {
        for text in ["300", "40/7200:3600", "40/5400+30:1800+30", "40/7200:20/3600:900+30"] {
            assert_eq!(TimeControl::from_tag(text).unwrap().to_string(), text);
            assert_eq!(text.parse().ok(), TimeControl::from_tag(text));
        }
        let mut clocks = Clocks::new(TimeControl::from_tag("1/100:2/20+1:5").unwrap());
        let after_move = |_| {
            clocks.charge(Color::White, Duration::ZERO);
            (clocks.sides[0].remaining.as_secs(), clocks.sides[0].moves_to_go)
        };
        assert_eq!(
            [(); 4].map(after_move),
            [(120, Some(2)), (121, Some(1)), (127, None), (127, None)]
        );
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
