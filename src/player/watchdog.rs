//! Deciding when another engine has hung.

use std::time::{Duration, Instant};

use super::process::Process;
use super::{Fault, Request, Timeouts};
use crate::support::StopHandle;

/// How long an engine may overrun its time, or ignore `stop`.
pub const OVERRUN: Duration = Duration::from_secs(3);
/// A search limited by depth or nodes has no deadline, so a silent engine is asked this often
/// whether it is still alive.
const HEARTBEAT: Duration = Duration::from_secs(30);

/// Watches one search, and passes on a request to stop it.
pub struct Watchdog {
    timeouts: Timeouts,
    started: Instant,
    allowed: Option<Duration>,
    stop_sent: Option<Instant>,
    pub last_heard: Instant,
    last_asked: Instant,
}

impl Watchdog {
    pub fn new(request: &Request, timeouts: Timeouts, started: Instant) -> Self {
        let on_clock = request.movers_clock().map(|clock| clock.remaining);
        let allowed = on_clock.into_iter().chain(request.limits.move_time).min();
        let allowed = allowed.map(|it| it.saturating_add(timeouts.margin.unwrap_or_default()));
        Self {
            timeouts,
            started,
            allowed,
            stop_sent: None,
            last_heard: started,
            last_asked: started,
        }
    }

    pub fn check(&mut self, process: &Process, stop: &StopHandle) -> Result<(), Fault> {
        if stop.is_stopped() && self.stop_sent.is_none() {
            process.send("stop");
            self.stop_sent = Some(Instant::now());
        }
        if self.last_heard.max(self.last_asked).elapsed() > HEARTBEAT {
            process.send("isready");
            self.last_asked = Instant::now();
        }
        let (spent, silence) = (self.started.elapsed(), self.last_heard.elapsed());
        match (self.allowed, self.timeouts.untimed_move) {
            _ if self.stop_sent.is_some_and(|it| it.elapsed() > OVERRUN) => Err(Fault::Interrupted),
            (Some(allowed), _) if spent > allowed.saturating_add(OVERRUN) => Err(Fault::Hang),
            (None, Some(limit)) if spent > limit => Err(Fault::NoMove(limit)),
            (None, _) if silence > HEARTBEAT + self.timeouts.ready => Err(Fault::Hang),
            _ => Ok(()),
        }
    }
}
