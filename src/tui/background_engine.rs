//! An engine on a thread of its own, so that the screen stays alive while it thinks.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::chess::{Game, Move};
use crate::player::{EngineFault, Player, Request};
use crate::search::{Clock, Limits, Report};
use crate::support::StopHandle;

pub enum Thought {
    Report(Report),
    Done(Result<Option<Move>, EngineFault>),
}

type Question = Box<dyn FnOnce(&mut Player) + Send>;

pub struct BackgroundEngine {
    questions: Option<Sender<Question>>,
    thread: Option<JoinHandle<()>>,
    /// Each question has its own channel, so a late answer to an old one is never heard.
    current: Option<(StopHandle, Receiver<Thought>)>,
}

impl BackgroundEngine {
    pub fn new(mut engine: Player) -> std::io::Result<Self> {
        let (questions, inbox) = mpsc::channel::<Question>();
        let thread = thread::Builder::new()
            .spawn(move || inbox.into_iter().for_each(|question| question(&mut engine)))?;
        Ok(Self { questions: Some(questions), thread: Some(thread), current: None })
    }

    pub fn think(&mut self, game: Game, limits: Limits, clocks: Option<[Clock; 2]>) {
        self.cancel();
        let ((thoughts, inbox), stop) = (mpsc::channel(), StopHandle::new());
        self.current = Some((stop.clone(), inbox));
        let question = move |engine: &mut Player| {
            if stop.is_stopped() {
                return;
            }
            let request = Request { game: &game, limits: &limits, clocks, stop: &stop };
            let best = engine
                .search(&request, |report| drop(thoughts.send(Thought::Report(report.clone()))));
            let _ = thoughts.send(Thought::Done(best));
        };
        let _ = self.questions.as_ref().map(|questions| questions.send(Box::new(question)));
    }

    pub fn is_thinking(&self) -> bool {
        self.current.is_some()
    }

    pub fn next_thought(&mut self, patience: Duration) -> Option<Thought> {
        let thought = self.current.as_ref()?.1.recv_timeout(patience).ok()?;
        self.current.take_if(|_| matches!(thought, Thought::Done(_)));
        Some(thought)
    }

    pub fn cancel(&mut self) {
        self.current.take().inspect(|(stop, _)| stop.stop());
    }
}

impl Drop for BackgroundEngine {
    /// Waits, so that another engine's process is gone before ours is.
    fn drop(&mut self) {
        self.cancel();
        self.questions = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
