//! The search threads. Lazy SMP: all search the same root, and help each other through the hash
//! table and correction history. The first keeps the time and reports; all vote on the move.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use web_time::Instant;

use crate::chess::{Game, Move};
use crate::nnue::{Network, Simd};
use crate::search::{
    self, Corrections, Handicap, Limits, Report, SearchEvent, SearchResult, Searcher,
    TablebaseProbe, Task, TranspositionTable,
};
use crate::support::StopHandle;
use crate::support::memory;

/// A thread's stack, its tables, and the 64 MB of addresses that the allocator may set aside for it.
const HELPER_ROOM_BYTES: u64 = 96 << 20;

/// So many threads share one correction history. More would fight over its busiest entries.
const THREADS_PER_CORRECTIONS: usize = 8;

/// One search, owning all that its threads share.
pub struct Job {
    pub game: Game,
    pub limits: Limits,
    pub network: Arc<Network>,
    pub table: Arc<TranspositionTable>,
    pub tablebases: Option<TablebaseProbe>,
    pub handicap: Option<Handicap>,
    pub resumes: bool,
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
            handicap: self.handicap.as_ref(),
            proves_mates: self.handicap.is_none(),
            resumes: self.resumes,
            stop: &self.stop,
            nodes: &self.nodes,
            lines: self.lines,
            move_overhead: self.move_overhead,
            started: self.started,
        }
    }
}

enum Message {
    Event(SearchEvent),
    /// A thread's result, with its index and, from a helper, the report that goes with it.
    Finished(usize, SearchResult, Option<Report>),
}

/// Work for one thread. The caller knows that it is done when the order's sender is dropped.
type Order = Box<dyn FnOnce(&mut Searcher) + Send>;

#[derive(Debug, thiserror::Error)]
#[error("cannot start search thread {0}: {1}")]
pub struct ThreadError(usize, io::Error);

/// Each thread ends when its sender is dropped.
pub struct Workers {
    simd: Simd,
    /// Searches on the calling thread, in place of `threads`.
    inline: Option<Box<Searcher>>,
    threads: Vec<mpsc::Sender<Order>>,
    corrections: Vec<Arc<Corrections>>,
}

impl Workers {
    pub fn new(simd: Simd) -> Result<Self, ThreadError> {
        let mut workers = Self { simd, inline: None, threads: Vec::new(), corrections: Vec::new() };
        workers.resize(1).map(|()| workers)
    }

    pub fn on_calling_thread(simd: Simd) -> Self {
        let searcher = Searcher::new(simd, 0, Arc::new(Corrections::new()));
        Self { simd, inline: Some(searcher.into()), threads: Vec::new(), corrections: Vec::new() }
    }

    /// After an error the old threads are left as they were.
    pub fn resize(&mut self, count: usize) -> Result<(), ThreadError> {
        if self.inline.is_some() {
            let refusal = || ThreadError(2, io::Error::other("this engine starts no threads"));
            return if count == 1 { Ok(()) } else { Err(refusal()) };
        }
        let (mut threads, mut corrections) = (Vec::new(), self.corrections.clone());
        for index in self.threads.len()..count {
            let (failure, group) =
                (|cause| ThreadError(index + 1, cause), index / THREADS_PER_CORRECTIONS);
            if index > 0 {
                check_room_for_helper().map_err(failure)?;
            }
            corrections.resize_with(group + 1, || Arc::new(Corrections::new()));
            threads
                .push(spawn(self.simd, index, Arc::clone(&corrections[group])).map_err(failure)?);
        }
        self.threads.extend(threads);
        self.threads.truncate(count);
        corrections.truncate(count.div_ceil(THREADS_PER_CORRECTIONS));
        self.corrections = corrections;
        Ok(())
    }

    /// Each thread clears its own histories and a part of the table. Returns when all have.
    pub fn clear(&mut self, table: &Arc<TranspositionTable>) {
        if let Some(searcher) = &mut self.inline {
            searcher.clear();
            return table.clear_part(0, 1);
        }
        let ((working, finished), parts) = (mpsc::channel::<()>(), self.threads.len());
        for (part, thread) in self.threads.iter().enumerate() {
            let (table, working) = (Arc::clone(table), working.clone());
            let _ = thread.send(Box::new(move |searcher| {
                searcher.clear();
                table.clear_part(part, parts);
                drop((table, working));
            }));
        }
        drop(working);
        let _ = finished.recv();
    }

    /// Returns once every thread has left the search.
    pub fn search(&mut self, job: Job, on_event: &mut dyn FnMut(SearchEvent)) -> Option<Move> {
        if let Some(searcher) = &mut self.inline {
            return searcher.search(job.task(), Some(on_event)).map(|result| result.best_move);
        }
        let (job, (sender, messages)) = (Arc::new(job), mpsc::channel());
        let count = if job.uses_helpers { self.threads.len() } else { 1 };
        for (index, thread) in self.threads[..count].iter().enumerate() {
            let (job, sender) = (Arc::clone(&job), sender.clone());
            let _ = thread.send(Box::new(move |searcher| match index {
                0 => lead(searcher, &job, &sender),
                _ => help(searcher, index, &job, &sender),
            }));
        }
        drop(sender);

        let mut finished = Vec::new();
        for message in messages {
            match message {
                Message::Event(event) => on_event(event),
                Message::Finished(index, result, report) => finished.push((index, result, report)),
            }
        }
        finished.sort_by_key(|&(index, ..)| index);
        let results: Vec<_> = finished.iter().map(|&(_, result, _)| result).collect();
        let (_, result, report) = finished.into_iter().nth(search::elect(&results))?;
        if let Some(report) = report {
            let (nodes, elapsed) = (job.nodes.load(Relaxed), job.started.elapsed());
            on_event(SearchEvent::Line(Report { nodes, elapsed, ..report }));
        }
        Some(result.best_move)
    }
}

/// A thread that cannot allocate its tables would abort the process, so try the memory first.
fn check_room_for_helper() -> io::Result<()> {
    let room = memory::reserve::<u8>(HELPER_ROOM_BYTES);
    room.map(|room| drop(std::hint::black_box(room))).map_err(|_| ErrorKind::OutOfMemory.into())
}

/// Returns once the thread has its tables.
fn spawn(
    simd: Simd,
    index: usize,
    corrections: Arc<Corrections>,
) -> io::Result<mpsc::Sender<Order>> {
    let (sender, orders) = mpsc::channel::<Order>();
    let (preparing, prepared) = mpsc::channel::<()>();
    thread::Builder::new().name("search".to_owned()).stack_size(Searcher::STACK_BYTES).spawn(
        move || {
            let mut searcher = Searcher::new(simd, index, corrections);
            drop(preparing);
            orders.into_iter().for_each(|order| order(&mut searcher));
        },
    )?;
    let _ = prepared.recv();
    Ok(sender)
}

fn lead(searcher: &mut Searcher, job: &Job, caller: &mpsc::Sender<Message>) {
    let mut pass_on = |event| drop(caller.send(Message::Event(event)));
    if let Some(result) = searcher.search(job.task(), Some(&mut pass_on)) {
        let _ = caller.send(Message::Finished(0, result, None));
    }
    job.helpers_stop.stop();
}

fn help(searcher: &mut Searcher, index: usize, job: &Job, caller: &mpsc::Sender<Message>) {
    let limits =
        Limits { moves: job.limits.moves.clone(), nodes: job.limits.nodes, ..Limits::new() };
    let task = Task { limits: &limits, stop: &job.helpers_stop, proves_mates: false, ..job.task() };
    // Whoever asks for a depth, a mate or several lines is owed the first thread's answer.
    if job.lines > 1 || job.limits.depth.or(job.limits.mate).is_some() {
        searcher.search(task, None);
        return;
    }
    let mut last_report = None;
    let mut keep_line = |event| {
        if let SearchEvent::Line(report) = event {
            last_report = Some(report);
        }
    };
    if let Some(result) = searcher.search(task, Some(&mut keep_line)) {
        let _ = caller.send(Message::Finished(index, result, last_report));
    }
}
