//! An engine on a thread of its own, so that the screen stays alive while it thinks.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::TuiError;
use crate::chess::{Game, Move};
use crate::player::{EngineFault, Player, PlayerSpec, Request};
use crate::search::{Clock, Limits, Report};
use crate::support::StopHandle;

const ANALYSIS_LINES: &str = "3";

pub enum EngineEvent {
    Report(Report),
    Done(Result<Option<Move>, EngineFault>),
}

type Job = Box<dyn FnOnce(&mut Player) + Send>;

pub struct BackgroundEngine {
    jobs: Option<Sender<Job>>,
    thread: Option<JoinHandle<()>>,
    /// Each job has its own channel, so a late answer to an old one is never heard.
    current: Option<(StopHandle, Receiver<EngineEvent>)>,
}

impl BackgroundEngine {
    pub fn new(mut engine: Player) -> std::io::Result<Self> {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let thread = thread::Builder::new()
            .spawn(move || inbox.into_iter().for_each(|job| job(&mut engine)))?;
        Ok(Self { jobs: Some(jobs), thread: Some(thread), current: None })
    }

    /// With several lines, if the engine can.
    pub fn for_analysis(spec: &PlayerSpec) -> Result<Self, TuiError> {
        let mut engine = spec.start()?;
        if engine.has_option("MultiPV") {
            engine.set_option("MultiPV", ANALYSIS_LINES)?;
        }
        Ok(Self::new(engine)?)
    }

    pub fn think(&mut self, game: Game, limits: Limits, clocks: Option<[Clock; 2]>) {
        self.cancel();
        let ((events, inbox), stop) = (mpsc::channel(), StopHandle::new());
        self.current = Some((stop.clone(), inbox));
        let job = move |engine: &mut Player| {
            if stop.is_stopped() {
                return;
            }
            let request = Request { game: &game, limits: &limits, clocks, stop: &stop };
            let best = engine
                .search(&request, |report| drop(events.send(EngineEvent::Report(report.clone()))));
            let _ = events.send(EngineEvent::Done(best));
        };
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(Box::new(job)));
    }

    /// A fault shows at the next search.
    pub fn new_game(&mut self) {
        let job = |engine: &mut Player| drop(engine.new_game());
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(Box::new(job)));
    }

    pub fn is_thinking(&self) -> bool {
        self.current.is_some()
    }

    pub fn next_event(&mut self, timeout: Duration) -> Option<EngineEvent> {
        let event = self.current.as_ref()?.1.recv_timeout(timeout).ok()?;
        self.current.take_if(|_| matches!(event, EngineEvent::Done(_)));
        Some(event)
    }

    pub fn cancel(&mut self) {
        self.current.take().inspect(|(stop, _)| stop.stop());
    }
}

impl Drop for BackgroundEngine {
    /// Waits, so that another engine's process is gone before ours is.
    fn drop(&mut self) {
        self.cancel();
        self.jobs = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
