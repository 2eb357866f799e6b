//! A `go`, as the reading thread and the executor's thread share it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::command::Command;
use super::executor::Executor;
use super::go::Go;
use super::output::Output;
use super::view::View;
use crate::support::{StopHandle, locked};

pub struct SearchOrder {
    pub go: Go,
    pub stop: StopHandle,
    stage: Mutex<Stage>,
    is_withdrawn: AtomicBool,
}

enum Stage {
    /// Earlier commands may still change the position, so questions about it are kept.
    Waiting(Vec<Command>),
    Begun(View),
}

impl SearchOrder {
    pub fn new(go: Go, stop: StopHandle) -> Self {
        let stage = Mutex::new(Stage::Waiting(Vec::new()));
        Self { go, stop, stage, is_withdrawn: AtomicBool::new(false) }
    }

    /// Searches, on the executor's thread.
    pub fn run(&self, executor: &mut Executor, output: &Output) {
        let (view, mut stage) = (executor.view(), locked(&self.stage));
        if let Stage::Waiting(questions) = &*stage {
            questions.iter().for_each(|question| output.enqueue(&view.answer(question)));
        }
        *stage = Stage::Begun(view);
        drop(stage);
        output.flush();
        if self.is_withdrawn.load(SeqCst) {
            return;
        }
        let best_move = executor.go(self.go.clone(), &self.stop);
        if !self.is_withdrawn.load(SeqCst) {
            output.send(&best_move);
        }
    }

    /// The answer, or `None` if it will be given when the search begins.
    pub fn ask(&self, question: Command) -> Option<String> {
        match &mut *locked(&self.stage) {
            Stage::Waiting(questions) => {
                questions.push(question);
                None
            }
            Stage::Begun(view) => Some(view.answer(&question)),
        }
    }

    pub fn has_open_questions(&self) -> bool {
        matches!(&*locked(&self.stage), Stage::Waiting(questions) if !questions.is_empty())
    }

    /// Why a `move` or `undo` would fail, so that a slip of the finger does not cost the analysis.
    pub fn refusal_of(&self, command: &Command) -> Option<String> {
        match (&*locked(&self.stage), command) {
            (Stage::Begun(view), Command::Move(_) | Command::Undo(_)) => view.after(command).err(),
            _ => None,
        }
    }

    /// Ends the search without a `bestmove`, which the one that takes its place will give.
    pub fn withdraw(&self) {
        self.is_withdrawn.store(true, SeqCst);
        self.stop.stop();
    }
}
