//! Passes commands to the executor's thread. Only what must not wait behind a search is done here:
//! `stop`, `ponderhit`, `isready`, `quit`, and questions about the position. The calling thread
//! never writes, so a full pipe cannot keep it from reading them.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::command::Command;
use super::executor::Executor;
use super::output::Output;
use super::reply::{self, LOG_OPTION};
use super::search_order::SearchOrder;
use crate::chess::Position;
use crate::engine::Engine;
use crate::support::lines::LongLine;
use crate::support::{STACK_BYTES, StopHandle, locked};

/// Scripts pipe `go perft 5` and `quit` in one go, so a count gets this long to finish.
const GRACE: Duration = Duration::from_millis(600);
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

enum Order {
    Search(Arc<SearchOrder>),
    Other(Command, StopHandle),
}

pub struct Server {
    output: Arc<Output>,
    is_on_terminal: bool,
    orders: mpsc::Sender<Order>,
    /// Wakes the thread that writes our own replies.
    flush: mpsc::Sender<()>,
    /// Closes when that thread and the executor have ended.
    ended: mpsc::Receiver<()>,
    /// Work that is running or waiting. The executor stops each handle when its work is done.
    pending: Vec<(Work, StopHandle)>,
    /// The last search, unless other work or another position waits behind it.
    search: Option<Arc<SearchOrder>>,
    /// The executor's position, for completing moves. It is kept up only on a terminal.
    pub position: Arc<Mutex<Option<Position>>>,
}

impl Server {
    pub fn start(output: Arc<Output>, is_on_terminal: bool) -> io::Result<Self> {
        let engine = Engine::new().map_err(io::Error::other)?;
        let mut executor = Executor::new(engine, Arc::clone(&output), is_on_terminal);
        let ((orders, inbox), (alive, ended)) = (mpsc::channel(), mpsc::channel());
        let (flush, wakings) = mpsc::channel();
        let (writer, writer_alive) = (Arc::clone(&output), alive.clone());
        thread::Builder::new().stack_size(WRITER_STACK_BYTES).spawn(move || {
            wakings.into_iter().for_each(|()| writer.flush());
            drop(writer_alive);
        })?;
        let position = Arc::new(Mutex::new(Some(Position::start())));
        let (shared_position, replies) = (Arc::clone(&position), Arc::clone(&output));
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            for order in inbox {
                match order {
                    Order::Search(search) => search.run(&mut executor, &replies),
                    Order::Other(command, stop) => executor.execute(command, &stop),
                }
                if is_on_terminal {
                    *locked(&shared_position) =
                        executor.view().game.ok().map(|game| *game.position());
                }
            }
            drop(alive);
        })?;
        let (pending, search) = (Vec::new(), None);
        Ok(Self { output, is_on_terminal, orders, flush, ended, pending, search, position })
    }

    pub fn is_busy(&self) -> bool {
        self.pending.iter().any(|(_, stop)| !stop.is_stopped())
    }

    /// Breaks at `quit`.
    pub fn accept(&mut self, line: Result<Vec<u8>, LongLine>) -> ControlFlow<()> {
        self.pending.retain(|(_, stop)| !stop.is_stopped());
        if let Ok(line) = &line {
            self.output.record_input(line);
        }
        let command = Command::of_line(line);
        let command = if self.is_on_terminal { command.at_terminal() } else { command };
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
            Command::IsReady if is_searching => match &self.search {
                Some(search) if search.has_open_questions() => self.ask(search, command),
                _ => self.reply("readyok"),
            },
            // The log must not miss the lines that are read ahead of the executor.
            Command::SetOption { name, value } if name.eq_ignore_ascii_case(LOG_OPTION) => {
                if let Err(cause) = self.output.log_to(&value) {
                    self.pass_on(Command::Refused(cause));
                }
            }
            command => match self.search.clone().filter(|search| !search.stop.is_stopped()) {
                Some(search) => self.accept_during(&search, command),
                None => self.pass_on(command),
            },
        }
        Continue(())
    }

    fn accept_during(&mut self, search: &SearchOrder, command: Command) {
        let is_analysis = self.is_on_terminal && search.go.waits_for_stop() && !search.go.ponders;
        match command {
            // A script's answers keep their order wherever the search will end by itself.
            Command::Display | Command::Evaluate
                if self.is_on_terminal || search.go.waits_for_stop() || search.go.ponders =>
            {
                self.ask(search, command);
            }
            Command::Help | Command::Unknown(_) | Command::Refused(_) if self.is_on_terminal => {
                self.ask(search, command);
            }
            Command::SetOption { .. } | Command::NewGame | Command::Uci if is_analysis => {
                self.carry_on(search, command);
            }
            _ if is_analysis && command.changes_position() => match search.refusal_of(&command) {
                Some(cause) => self.reply(&reply::error(cause)),
                None => self.carry_on(search, command),
            },
            _ => self.pass_on(command),
        }
    }

    /// Breaks off the analysis for a command, and takes it up again afterwards.
    fn carry_on(&mut self, search: &SearchOrder, command: Command) {
        let mut go = search.go.clone();
        if command.changes_position() {
            go.allow_all_moves();
        }
        search.withdraw();
        self.pass_on(command);
        self.pass_on(Command::Go(Box::new(go)));
    }

    fn ask(&self, search: &SearchOrder, question: Command) {
        if let Some(answer) = search.ask(question) {
            self.reply(&answer);
        }
    }

    fn reply(&self, text: &str) {
        self.output.enqueue(text);
        let _ = self.flush.send(());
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
        if work.is_some() || command.changes_position() {
            self.search = None;
        }
        let order = match command {
            Command::Go(go) => {
                Order::Search(Arc::clone(self.search.insert(SearchOrder::new(*go, stop).into())))
            }
            command => Order::Other(command, stop),
        };
        let _ = self.orders.send(order);
    }

    fn stop(&self, which: impl Fn(Work, &StopHandle) -> bool) {
        self.pending
            .iter()
            .filter(|(work, stop)| which(*work, stop))
            .for_each(|(_, stop)| stop.stop());
    }

    pub fn finish(self, has_quit: bool) {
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
