//! How long to think about a move.

use std::time::Duration;

use crate::search::{Clock, Limits, tunables};

/// Without an increment, lag is set aside for this many more moves.
const LAG_HORIZON: u32 = 80;
/// A control further off than this is treated as this far off.
const FURTHEST_CONTROL: u32 = 30;
/// With an increment, a move's share of the clock grows until this move.
const LAST_GROWING_MOVE: u32 = 40;

#[derive(Clone, Copy, Debug)]
pub struct TimeBudget {
    /// No new iteration begins after this, scaled by `Confidence`.
    soft: Option<Duration>,
    /// The search is cut off here.
    hard: Option<Duration>,
}

/// What the finished iterations say about the best move.
pub struct Confidence {
    /// The part of all nodes that went into it.
    pub node_share: f64,
    /// For how many iterations it has been the best.
    pub stability: usize,
    /// How often the best move has changed lately, within iterations too.
    pub changes: f64,
    /// How far its value has fallen lately.
    pub value_drop: i32,
    /// How far it is below the value of the move before.
    pub drop_since_last_move: i32,
}

impl TimeBudget {
    /// `overhead` is what each move loses between the engine and the clock.
    pub fn new(limits: &Limits, overhead: Duration, move_number: u32) -> Self {
        let from_clock = limits.clock.map(|clock| allot(clock, overhead, move_number));
        // A short move time is mostly kept, since nobody loses by overstepping it.
        let fixed = limits.move_time.map(|time| time - overhead.min(time / 10));
        let hard = [from_clock.map(|(_, hard)| hard), fixed].into_iter().flatten().min();
        Self { soft: from_clock.map(|(soft, _)| soft), hard }
    }

    pub fn is_exhausted(&self, elapsed: impl FnOnce() -> Duration) -> bool {
        self.hard.is_some_and(|hard| elapsed() >= hard)
    }

    /// Whether another iteration is not worth its time.
    pub fn is_enough(&self, elapsed: Duration, confidence: &Confidence) -> bool {
        self.soft
            .is_some_and(|soft| elapsed.as_secs_f64() >= soft.as_secs_f64() * confidence.scale())
    }
}

impl Confidence {
    fn scale(&self) -> f64 {
        let (base, slope) = (tunables::time_node_share_base(), tunables::time_node_share_slope());
        let by_nodes = (f64::from(base) - f64::from(slope) * self.node_share) / 100.0;
        let by_stability = [1.45, 1.2, 1.08, 1.0, 0.96, 0.92, 0.88][self.stability.min(6)];
        let by_value = (1.0 + f64::from(self.value_drop) / f64::from(tunables::time_value_drop()))
            .clamp(0.85, 1.5);
        let by_last_move = (1.0
            + f64::from(self.drop_since_last_move) / f64::from(tunables::time_last_move_drop()))
        .clamp(0.9, 1.3);
        let by_changes =
            1.0 + (self.changes.min(4.0) - 0.3) * f64::from(tunables::time_changes()) / 100.0;
        by_nodes * by_stability * by_changes * by_value * by_last_move
    }
}

/// The soft and the hard limit for one move.
fn allot(clock: Clock, overhead: Duration, move_number: u32) -> (Duration, Duration) {
    // Years of clock are as good as more, and keep the arithmetic from overflowing.
    let at_most_years = |time: Duration| time.min(Duration::from_secs(1 << 28));
    let usable = at_most_years(clock.remaining).saturating_sub(overhead);
    let gain = at_most_years(clock.increment).saturating_sub(overhead);
    let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0);

    let horizon = moves_to_go.map_or(LAG_HORIZON, |moves| moves.min(LAG_HORIZON) - 1);
    let lag_reserve = overhead.saturating_sub(clock.increment) * horizon;
    let pool = usable.saturating_sub(lag_reserve).max(usable / 8);
    // The soft limit's share of the clock, and the hard limit's in soft limits and of the clock.
    let (share, stretch, most) = match moves_to_go {
        Some(moves @ ..=2) => (0.9 / f64::from(moves), 4, 0.7),
        Some(moves) => (0.9 / f64::from(moves.min(FURTHEST_CONTROL)), 5, 0.5),
        None if gain.is_zero() => (0.028, 6, 0.2),
        None => {
            let (first, last) = (tunables::time_first_share(), tunables::time_last_share());
            let part = f64::from(move_number.min(LAST_GROWING_MOVE)) / f64::from(LAST_GROWING_MOVE);
            ((f64::from(first) + f64::from(last - first) * part) / 1000.0, 20, 0.7)
        }
    };
    let soft = pool.mul_f64(share) + gain.mul_f64(0.6);
    let hard = (soft * stretch).min(usable.mul_f64(most));
    (soft.min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(20);
    const LAG: Duration = Duration::from_millis(10);

    /// What is left after so many moves, if each takes `spend` of its two limits and lags too.
    fn left_after(
        moves: u32,
        mut clock: Clock,
        spend: impl Fn(Duration, Duration) -> Duration,
    ) -> Option<Duration> {
        for _ in 0..moves {
            let (soft, hard) = allot(clock, OVERHEAD, 1);
            clock.remaining =
                clock.remaining.checked_sub(spend(soft, hard) + LAG)? + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        }
        Some(clock.remaining)
    }

    fn clock(milliseconds: u64, moves_to_go: Option<u32>) -> Clock {
        Clock {
            remaining: Duration::from_millis(milliseconds),
            increment: Duration::ZERO,
            moves_to_go,
        }
    }

    #[test]
    fn two_seconds_without_increment_last_a_long_game() {
        assert!(left_after(120, clock(2000, None), |soft, hard| (2 * soft).min(hard)).is_some());
    }

    #[test]
    fn a_period_is_mostly_used_and_never_overrun() {
        assert!(
            left_after(40, clock(10_000, Some(40)), |soft, _| soft).unwrap()
                < Duration::from_secs(1)
        );
        assert!(left_after(40, clock(10_000, Some(40)), |_, hard| hard).is_some());
    }

    #[test]
    fn the_last_move_before_a_control_leaves_time_to_spare() {
        assert!(allot(clock(30, Some(1)), OVERHEAD, 1).1 <= Duration::from_millis(10));
    }

    #[test]
    fn an_increment_is_not_spent_before_it_is_earned_and_huge_clocks_do_not_overflow() {
        assert_eq!(
            allot(Clock { increment: Duration::from_secs(2), ..clock(1, None) }, OVERHEAD, 1).1,
            Duration::ZERO
        );
        let endless = Clock {
            remaining: Duration::MAX,
            increment: Duration::MAX,
            moves_to_go: Some(u32::MAX),
        };
        assert!(allot(endless, OVERHEAD, 1).0 > Duration::from_secs(3600));
    }
}
