//! The search threads. Lazy SMP: all search the same root, and help each other through the hash
//! table and correction history. The first keeps the time and reports; all vote on the move.

use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread;

use crate::nnue::Simd;
use crate::search::{
    self, Corrections, Limits, Report, SearchEvent, SearchResult, Searcher, Task,
    TranspositionTable,
};
use crate::support::{STACK_BYTES, StopHandle, memory};

/// A thread's stack, its tables, and the 64 MB of addresses that the allocator may set aside for it.
const HELPER_ROOM_BYTES: u64 = 96 << 20;

/// So many threads share one correction history. More would fight over its busiest entries.
const THREADS_PER_CORRECTIONS: usize = 8;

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
    pub inline: Option<Box<Searcher>>,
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
    pub fn clear(&mut self, tt: &Arc<TranspositionTable>) {
        if let Some(searcher) = &mut self.inline {
            searcher.clear();
            return tt.clear_part(0, 1);
        }
        let ((working, finished), parts) = (mpsc::channel::<()>(), self.threads.len());
        for (part, thread) in self.threads.iter().enumerate() {
            let (tt, working) = (Arc::clone(tt), working.clone());
            let _ = thread.send(Box::new(move |searcher| {
                searcher.clear();
                tt.clear_part(part, parts);
                drop((tt, working));
            }));
        }
        drop(working);
        let _ = finished.recv();
    }

    /// Returns once every thread has left the search.
    pub fn search(
        &mut self,
        task: Task,
        uses_helpers: bool,
        on_event: &mut dyn FnMut(SearchEvent),
    ) -> Option<SearchResult> {
        if let Some(searcher) = &mut self.inline {
            return searcher.search(&task, Some(on_event));
        }
        let (task, helpers_stop) = (Arc::new(task), StopHandle::new());
        let (sender, messages) = mpsc::channel();
        let count = if uses_helpers { self.threads.len() } else { 1 };
        for (index, thread) in self.threads[..count].iter().enumerate() {
            let (task, stop, sender) = (Arc::clone(&task), helpers_stop.clone(), sender.clone());
            let _ = thread.send(Box::new(move |searcher| match index {
                0 => {
                    lead(searcher, &task, &sender);
                    stop.stop();
                }
                _ => help(searcher, index, Task { stop, ..Task::clone(&task) }, &sender),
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
            let (nodes, elapsed) = (task.nodes.load(Relaxed), task.started.elapsed());
            on_event(SearchEvent::Line(Report { nodes, elapsed, ..report }));
        }
        Some(result)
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
    thread::Builder::new().name("search".to_owned()).stack_size(STACK_BYTES).spawn(move || {
        let mut searcher = Searcher::new(simd, index, corrections);
        drop(preparing);
        orders.into_iter().for_each(|order| order(&mut searcher));
    })?;
    let _ = prepared.recv();
    Ok(sender)
}

fn lead(searcher: &mut Searcher, task: &Task, caller: &mpsc::Sender<Message>) {
    let mut pass_on = |event| drop(caller.send(Message::Event(event)));
    if let Some(result) = searcher.search(task, Some(&mut pass_on)) {
        let _ = caller.send(Message::Finished(0, result, None));
    }
}

fn help(searcher: &mut Searcher, index: usize, task: Task, caller: &mpsc::Sender<Message>) {
    let Limits { moves, nodes, depth, mate, .. } = task.limits;
    let task =
        &Task { limits: Limits { moves, nodes, ..Limits::new() }, proves_mates: false, ..task };
    // Helpers ignore a depth, a mate limit and MultiPV, so with those they have no vote.
    if task.multi_pv > 1 || depth.or(mate).is_some() {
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
