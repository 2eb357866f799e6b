//! Reads commands, and passes them to the executor's thread. Only what must not wait behind a
//! search is done here: `stop`, `ponderhit`, `isready` and `quit`. This thread never writes, so a
//! full pipe cannot keep it from reading them.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::command::Command;
use super::executor::Executor;
use super::output::{LOG_OPTION, Output};
use super::reply;
use crate::engine::Engine;
use crate::support::StopHandle;
use crate::support::lines::{LongLine, bounded_lines};

/// Scripts pipe `go perft 5` and `quit` in one go, so a count gets this long to finish.
const GRACE: Duration = Duration::from_millis(600);
const EXECUTOR_STACK_BYTES: usize = 16 << 20;
const WRITER_STACK_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    BoundedSearch,
    EndlessSearch,
    /// `go perft` or `genfens`.
    Count,
    /// It takes seconds, and is useless in part.
    Bench,
}

struct Server {
    output: Arc<Output>,
    orders: mpsc::Sender<(Command, StopHandle)>,
    /// Wakes the thread that writes our own replies.
    flush: mpsc::Sender<()>,
    /// Closes when that thread and the executor have ended.
    ended: mpsc::Receiver<()>,
    /// Work that is running or waiting. The executor stops each handle when its work is done.
    pending: Vec<(Work, StopHandle)>,
}

/// Speaks UCI until `quit` or the end of the input.
pub fn serve_standard_input() -> io::Result<()> {
    let is_by_hand = io::stdin().is_terminal() && io::stdout().is_terminal();
    let mut server = Server::start(is_by_hand)?;
    if is_by_hand {
        server
            .output
            .send(&format!("{}, a UCI chess engine. Type help for its commands.", reply::NAME));
    }
    let has_quit = bounded_lines(io::stdin().lock()).any(|line| server.accept(line).is_break());
    server.finish(has_quit);
    Ok(())
}

/// Takes each argument as a line, and lets every bounded search finish.
pub fn serve_arguments(lines: &[OsString]) -> io::Result<()> {
    let mut server = Server::start(false)?;
    let _ = lines.iter().try_for_each(|line| server.accept(Ok(line.as_encoded_bytes().to_vec())));
    server.finish(false);
    Ok(())
}

impl Server {
    fn start(is_by_hand: bool) -> io::Result<Self> {
        let output = Arc::new(Output::default());
        let mut executor = Executor::new(
            Engine::new().map_err(io::Error::other)?,
            Arc::clone(&output),
            is_by_hand,
        );
        let ((orders, inbox), (alive, ended)) = (mpsc::channel(), mpsc::channel());
        let (flush, wakings) = mpsc::channel();
        let (writer, writer_alive) = (Arc::clone(&output), alive.clone());
        thread::Builder::new().stack_size(WRITER_STACK_BYTES).spawn(move || {
            wakings.into_iter().for_each(|()| writer.flush());
            drop(writer_alive);
        })?;
        thread::Builder::new().stack_size(EXECUTOR_STACK_BYTES).spawn(move || {
            inbox.into_iter().for_each(|(command, stop)| executor.execute(command, &stop));
            drop(alive);
        })?;
        Ok(Self { output, orders, flush, ended, pending: Vec::new() })
    }

    /// Breaks at `quit`.
    fn accept(&mut self, line: Result<Vec<u8>, LongLine>) -> ControlFlow<()> {
        self.pending.retain(|(_, stop)| !stop.is_stopped());
        let command = match line {
            Ok(line) => {
                self.output.record_input(&line);
                Command::parse(&line)
            }
            Err(LongLine { head }) => Command::Overlong {
                is_position: matches!(Command::parse(&head), Command::Position(_)),
            },
        };
        let is_searching = self
            .pending
            .iter()
            .any(|(work, _)| matches!(work, Work::BoundedSearch | Work::EndlessSearch));
        match command {
            Command::Quit => return Break(()),
            Command::Stop => self.stop(|_, _| true),
            Command::PonderHit => {
                self.pending.iter().for_each(|(_, stop)| stop.set_pondering(false))
            }
            Command::IsReady if is_searching => {
                self.output.enqueue("readyok");
                let _ = self.flush.send(());
            }
            // The log must not miss the lines that are read ahead of the executor.
            Command::SetOption { name, value } if name.eq_ignore_ascii_case(LOG_OPTION) => {
                if let Err(cause) = self.output.log_to(&value) {
                    self.pass_on(Command::Refused(cause));
                }
            }
            command => self.pass_on(command),
        }
        Continue(())
    }

    fn pass_on(&mut self, command: Command) {
        let stop = StopHandle::new();
        let work = match &command {
            Command::Go(go) => {
                stop.set_pondering(go.ponders);
                Some(if go.waits_for_stop() { Work::EndlessSearch } else { Work::BoundedSearch })
            }
            Command::Perft(_) | Command::GenerateFens(_) => Some(Work::Count),
            Command::Bench(_) => Some(Work::Bench),
            _ => None,
        };
        if let Some(work) = work {
            // New work would otherwise wait for ever.
            self.stop(is_endless);
            self.pending.push((work, stop.clone()));
        }
        let _ = self.orders.send((command, stop));
    }

    fn stop(&self, which: impl Fn(Work, &StopHandle) -> bool) {
        self.pending
            .iter()
            .filter(|(work, stop)| which(*work, stop))
            .for_each(|(_, stop)| stop.stop());
    }

    fn finish(self, has_quit: bool) {
        self.stop(|work, stop| is_endless(work, stop) || has_quit && work == Work::BoundedSearch);
        let Self { orders, flush, ended, pending, .. } = self;
        drop((orders, flush));
        let has_bench =
            pending.iter().any(|(work, stop)| *work == Work::Bench && !stop.is_stopped());
        if has_quit && !has_bench {
            let _ = ended.recv_timeout(GRACE);
        } else {
            let _ = ended.recv();
        }
    }
}

fn is_endless(work: Work, stop: &StopHandle) -> bool {
    work == Work::EndlessSearch || stop.is_pondering()
}
