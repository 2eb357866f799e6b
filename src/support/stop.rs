//! Ending a search from another thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};

use crate::support::locked;

/// Ends a search from any thread, even before it has begun. Use a new one for each search.
///
/// ```
/// let stop = spielmann::StopHandle::new();
/// let copy = stop.clone();
/// std::thread::spawn(move || copy.stop()).join().unwrap();
/// assert!(stop.is_stopped());
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
    #[cfg(target_family = "wasm")]
    poll: Option<fn(&StopHandle)>,
}

impl StopHandle {
    /// A handle that has not been stopped.
    ///
    /// ```
    /// assert!(!spielmann::StopHandle::new().is_stopped());
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the search return its best move so far, within a millisecond or so.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let stop = StopHandle::new();
    /// let best = Engine::new()?.search(&Game::new(), &Limits::new(), &stop, |_| stop.stop());
    /// assert!(best.is_some());
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn stop(&self) {
        self.signal(&self.0.stopped, true);
    }

    /// Whether `stop` has been called on this handle or a clone of it.
    ///
    /// ```
    /// let stop = spielmann::StopHandle::new();
    /// stop.clone().stop();
    /// assert!(stop.is_stopped());
    /// ```
    pub fn is_stopped(&self) -> bool {
        #[cfg(target_family = "wasm")]
        self.0.poll.inspect(|poll| poll(self));
        self.0.stopped.load(Relaxed)
    }

    /// With no other thread to set it, the handle must ask: `poll` is called at each look.
    #[cfg(target_family = "wasm")]
    pub(crate) fn polling(poll: fn(&Self)) -> Self {
        Self(Arc::new(Signals { poll: Some(poll), ..Signals::default() }))
    }

    /// While the engine ponders, its time limits wait.
    pub(crate) fn set_pondering(&self, is_pondering: bool) {
        self.signal(&self.0.pondering, is_pondering);
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.0.pondering.load(Relaxed)
    }

    /// Sleeps until the handle is stopped or, unless `is_infinite`, no longer pondering.
    pub(crate) fn wait_for_release(&self, is_infinite: bool) {
        // WebAssembly has no other thread to end the wait, so JavaScript delays `bestmove` instead.
        if cfg!(target_family = "wasm") {
            return;
        }
        let guard = locked(&self.0.lock);
        let is_held = |(): &mut ()| !self.is_stopped() && (is_infinite || self.is_pondering());
        drop(self.0.changed.wait_while(guard, is_held));
    }

    fn signal(&self, flag: &AtomicBool, value: bool) {
        // Holding the lock keeps the change from slipping between a waiter's check and its sleep.
        let _guard = self.0.lock.lock();
        flag.store(value, Relaxed);
        self.0.changed.notify_all();
    }
}
