//! The clock times that PGN keeps in comments.

use std::time::Duration;

use super::Ply;

/// Over a hundred days. Sums of such times cannot overflow.
const LONGEST: Duration = Duration::from_secs(10_000_000);

impl Ply {
    /// The time that the mover has left, from `[%clk 1:02:03.4]`.
    pub fn clock(&self) -> Option<Duration> {
        let (_, rest) = self.comments.iter().find_map(|comment| comment.split_once("[%clk"))?;
        let mut parts = rest.split_once(']')?.0.split(':').map(|part| part.trim().parse::<f64>());
        let seconds = parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part.ok()?))?;
        Some(Duration::try_from_secs_f64(seconds).ok()?.min(LONGEST))
    }
}
