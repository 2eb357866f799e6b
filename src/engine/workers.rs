//! The search threads. Lazy SMP: all search the same root, and help each other only through the
//! hash table. The first keeps the time and chooses the move.

use std::io::{self, ErrorKind};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::chess::{Game, Move};
use crate::nnue::{Network, Simd};
use crate::search::{
    EvalNoise, Limits, Report, Searcher, StopHandle, TablebaseProbe, Task, TranspositionTable,
    memory,
};

/// A thread's stack, its tables, and the 64 MB of addresses that the allocator may set aside for it.
const HELPER_ROOM_BYTES: u64 = 96 << 20;

/// One search, owning all that its threads share.
pub struct Job {
    pub game: Game,
    pub limits: Limits,
    pub network: Arc<Network>,
    pub table: Arc<TranspositionTable>,
    pub tablebases: Option<TablebaseProbe>,
    pub noise: Option<EvalNoise>,
    pub uses_helpers: bool,
    pub stop: StopHandle,
    pub helpers_stop: StopHandle,
    pub nodes: AtomicU64,
    pub lines: usize,
    pub move_overhead: Duration,
    pub started: Instant,
}

impl Job {
    fn task(&self) -> Task<'_> {
        Task {
            game: &self.game,
            limits: &self.limits,
            network: &self.network,
            table: &self.table,
            tablebases: self.tablebases.as_ref(),
            noise: self.noise,
            proves_mates: self.noise.is_none(),
            stop: &self.stop,
            nodes: &self.nodes,
            lines: self.lines,
            move_overhead: self.move_overhead,
            started: self.started,
        }
    }
}

enum Event {
    Report(Report),
    Chosen(Move),
}

/// Work for one thread. The caller knows that it is done when the order's sender is dropped.
type Order = Box<dyn FnOnce(&mut Searcher) + Send>;

#[derive(Debug, thiserror::Error)]
#[error("cannot start search thread {0}: {1}")]
pub struct ThreadError(usize, io::Error);

/// Each thread ends when its sender is dropped.
pub struct Workers {
    simd: Simd,
    threads: Vec<mpsc::Sender<Order>>,
}

impl Workers {
    pub fn new(simd: Simd) -> Result<Self, ThreadError> {
        let mut workers = Self { simd, threads: Vec::new() };
        workers.resize(1).map(|()| workers)
    }

    /// After an error the old threads are left as they were.
    pub fn resize(&mut self, count: usize) -> Result<(), ThreadError> {
        let start = |index: usize| {
            let room = if index == 0 { Ok(()) } else { check_room_for_helper() };
            room.and_then(|()| spawn(self.simd)).map_err(|cause| ThreadError(index + 1, cause))
        };
        let new = (self.threads.len()..count).map(start).collect::<Result<Vec<_>, _>>()?;
        self.threads.extend(new);
        self.threads.truncate(count);
        Ok(())
    }

    pub fn clear(&self) {
        for thread in &self.threads {
            let _ = thread.send(Box::new(Searcher::clear));
        }
    }

    /// Returns once every thread has left the search.
    pub fn search(&self, job: Job, on_report: &mut dyn FnMut(&Report)) -> Option<Move> {
        let (job, (sender, events)) = (Arc::new(job), mpsc::channel());
        let count = if job.uses_helpers { self.threads.len() } else { 1 };
        for (index, thread) in self.threads[..count].iter().enumerate() {
            let (job, sender) = (Arc::clone(&job), sender.clone());
            let role = if index == 0 { lead } else { help };
            let _ = thread.send(Box::new(move |searcher| role(searcher, &job, &sender)));
        }
        drop(sender);

        let mut best = None;
        for event in events {
            match event {
                Event::Report(report) => on_report(&report),
                Event::Chosen(mv) => best = Some(mv),
            }
        }
        best
    }
}

/// A thread that cannot allocate its tables would abort the process, so try the memory first.
fn check_room_for_helper() -> io::Result<()> {
    let room = memory::reserve::<u8>(HELPER_ROOM_BYTES);
    room.map(|room| drop(std::hint::black_box(room))).map_err(|_| ErrorKind::OutOfMemory.into())
}

/// Returns once the thread has its tables.
fn spawn(simd: Simd) -> io::Result<mpsc::Sender<Order>> {
    let (sender, orders) = mpsc::channel::<Order>();
    let (preparing, prepared) = mpsc::channel::<()>();
    thread::Builder::new().name("search".to_owned()).stack_size(Searcher::STACK_BYTES).spawn(
        move || {
            let mut searcher = Searcher::new(simd);
            drop(preparing);
            orders.into_iter().for_each(|order| order(&mut searcher));
        },
    )?;
    let _ = prepared.recv();
    Ok(sender)
}

fn lead(searcher: &mut Searcher, job: &Job, events: &mpsc::Sender<Event>) {
    let mut report = |report| drop(events.send(Event::Report(report)));
    if let Some(result) = searcher.search(job.task(), Some(&mut report)) {
        let _ = events.send(Event::Chosen(result.best_move));
    }
    job.helpers_stop.stop();
}

fn help(searcher: &mut Searcher, job: &Job, _: &mpsc::Sender<Event>) {
    let limits =
        Limits { moves: job.limits.moves.clone(), nodes: job.limits.nodes, ..Limits::new() };
    let task = Task { limits: &limits, stop: &job.helpers_stop, proves_mates: false, ..job.task() };
    searcher.search(task, None);
}
