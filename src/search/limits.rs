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
/// use spielmann::{Engine, Game, Limits, StopHandle};
/// let (limits, mut depth) = (Limits::new().depth(2).nodes(1_000_000), 0);
/// Engine::new()?.search(&Game::new(), &limits, &StopHandle::new(), |it| depth = it.depth);
/// assert_eq!(depth, 2);
/// # Ok::<(), spielmann::EngineError>(())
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
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let (stop, mut depth) = (StopHandle::new(), 0);
    /// Engine::new()?.search(&Game::new(), &Limits::new(), &stop, |report| {
    ///     depth = report.depth;
    ///     if depth == 8 {
    ///         stop.stop();
    ///     }
    /// });
    /// assert!(depth >= 8);
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends after the iteration of this many plies.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let (limits, mut depth) = (Limits::new().depth(6), 0);
    /// Engine::new()?.search(&Game::new(), &limits, &StopHandle::new(), |it| depth = it.depth);
    /// assert_eq!(depth, 6);
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends after this many nodes, though never before the first iteration is whole.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let (limits, mut nodes) = (Limits::new().nodes(5000), 0);
    /// Engine::new()?.search(&Game::new(), &limits, &StopHandle::new(), |it| nodes = it.nodes);
    /// assert!((5000..5100).contains(&nodes));
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends after this much time.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// use std::time::{Duration, Instant};
    /// let (limits, began) = (Limits::new().move_time(Duration::from_millis(100)), Instant::now());
    /// Engine::new()?.search(&Game::new(), &limits, &StopHandle::new(), |_| {});
    /// assert!(began.elapsed() >= Duration::from_millis(90));
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Lets the engine budget its own time from the clock of the side to move.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// use std::time::Duration;
    /// // With no time left, the first iteration gives the move.
    /// let (limits, mut depth) = (Limits::new().clock(Duration::ZERO, Duration::ZERO), 0);
    /// Engine::new()?.search(&Game::new(), &limits, &StopHandle::new(), |it| depth = it.depth);
    /// assert_eq!(depth, 1);
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    #[must_use]
    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        Self { clock: Some(Clock { remaining, increment, moves_to_go: None }), ..self }
    }

    /// Ends once either side is seen to mate within this many moves, or that has become very
    /// unlikely.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, Score, StopHandle};
    /// let game = Game::from_position("k7/8/2K5/8/8/8/8/7R w".parse()?);
    /// let lines = Engine::new()?.best_lines(&game, &Limits::new().mate(2), &StopHandle::new());
    /// assert_eq!(lines[0].score, Score::Mate(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Chooses only among these moves. Illegal ones are left out, and if none is left, every move
    /// is searched.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let game = Game::new();
    /// let h4 = game.position().parse_move("h4")?;
    /// let limits = Limits::new().depth(3).moves([h4]);
    /// assert_eq!(Engine::new()?.search(&game, &limits, &StopHandle::new(), |_| {}), Some(h4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { moves: moves.into_iter().collect(), ..self }
    }

    pub(crate) fn is_bounded(&self) -> bool {
        self.depth.or(self.mate).is_some()
            || self.nodes.or(self.soft_nodes).is_some()
            || self.move_time.is_some()
            || self.clock.is_some()
    }
}
