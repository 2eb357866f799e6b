//! What bounds a search.

use std::time::Duration;

use crate::chess::Move;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// When a search ends. The first limit reached ends it; with none it runs until it is stopped.
///
/// ```
/// use std::time::Duration;
/// let limits = spielmann::Limits::new().depth(20).move_time(Duration::from_secs(1));
/// assert_ne!(limits, spielmann::Limits::new());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// No new iteration begins past this count.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    /// Ends when either side is seen to mate within this many moves.
    pub(crate) mate: Option<u32>,
    /// The root moves to choose from; empty means all.
    pub(crate) moves: Vec<Move>,
}

impl Limits {
    /// No limit at all.
    ///
    /// ```
    /// assert_eq!(spielmann::Limits::new(), spielmann::Limits::default());
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends after the iteration of this many plies.
    ///
    /// ```
    /// let limits = spielmann::Limits::new().depth(12);
    /// ```
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends after this many nodes, though never before the first iteration is whole.
    ///
    /// ```
    /// let limits = spielmann::Limits::new().nodes(100_000);
    /// ```
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends after this much time.
    ///
    /// ```
    /// let limits = spielmann::Limits::new().move_time(std::time::Duration::from_millis(250));
    /// ```
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Lets the engine budget its own time from the clock of the side to move.
    ///
    /// ```
    /// use std::time::Duration;
    /// let (remaining, increment) = (Duration::from_secs(180), Duration::from_secs(2));
    /// let limits = spielmann::Limits::new().clock(remaining, increment);
    /// ```
    #[must_use]
    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        Self { clock: Some(Clock { remaining, increment, moves_to_go: None }), ..self }
    }

    pub(crate) fn is_bounded(&self) -> bool {
        self.depth.or(self.mate).is_some()
            || self.nodes.or(self.soft_nodes).is_some()
            || self.move_time.is_some()
            || self.clock.is_some()
    }
}
