//! The clock times that PGN keeps in comments.

use std::time::Duration;

use super::Ply;

/// Over a hundred days. Sums of such times cannot overflow.
const LONGEST: Duration = Duration::from_secs(10_000_000);

impl Ply {
    /// The time in a command such as `[%clk 1:02:03.4]`, and how many numbers it is written with.
    pub fn time(&self, command: &str) -> Option<(Duration, usize)> {
        let parts = self.command(command)?.split(':').map(|part| part.trim().parse::<f64>());
        let seconds = parts.clone().try_fold(0.0, |sum, part| Some(60.0 * sum + part.ok()?))?;
        Some((Duration::try_from_secs_f64(seconds).ok()?.min(LONGEST), parts.count()))
    }
}
