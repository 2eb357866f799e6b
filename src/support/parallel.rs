//! Spreading jobs over threads.

use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread::{self, Scope};

use super::{STACK_BYTES, locked};

/// How many results each worker may be ahead of the one that is due.
const LEAD: usize = 256;

#[derive(Debug, thiserror::Error)]
#[error("cannot start a thread: {0}")]
pub struct NoThread(pub io::Error);

pub fn core_count() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Runs `work` on one thread per worker, and hands the results to `consume` in the order of the
/// jobs, so that the number of workers does not show in them. Ends early if `consume` breaks.
pub fn map_in_order<Worker: Send, Job, Output: Send, Early>(
    workers: &mut [Worker],
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(&mut Worker, Job) -> Output + Sync,
    mut consume: impl FnMut(Output) -> ControlFlow<Early>,
) -> Result<Option<Early>, NoThread> {
    // A job needs a ticket, which comes back when its result is consumed. So there is always a
    // free slot for that result.
    let slots = Vec::from_iter((0..LEAD * workers.len()).map(|_| Mutex::new(None)));
    let (tickets, ticket_office) = mpsc::channel();
    slots.iter().for_each(|_| tickets.send(()).unwrap_or_default());
    let jobs = Mutex::new(ticket_office.into_iter().zip(jobs.enumerate()).fuse());
    let (next_job, slot) =
        (&|| locked(&jobs).next(), &|index: usize| locked(&slots[index % slots.len()]));
    let work = &work;
    thread::scope(move |scope| {
        let (finishing, finished) = mpsc::channel();
        for worker in workers {
            let finishing = finishing.clone();
            let run = move || {
                while let Some(((), (index, job))) = next_job() {
                    let output = work(worker, job);
                    *slot(index) = Some(output);
                    if finishing.send(()).is_err() {
                        break;
                    }
                }
            };
            spawn(scope, Box::new(run))?;
        }
        drop(finishing);

        let (mut due, take) = (0, |index| slot(index).take());
        for () in finished {
            while let Some(output) = take(due) {
                due += 1;
                if let ControlFlow::Break(early) = consume(output) {
                    return Ok(Some(early));
                }
                tickets.send(()).unwrap_or_default();
            }
        }
        Ok(None)
    })
}

/// The job is boxed so that this is compiled only once.
fn spawn<'a>(scope: &'a Scope<'a, '_>, job: Box<dyn FnOnce() + Send + 'a>) -> Result<(), NoThread> {
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn_scoped(scope, job)
        .map(drop)
        .map_err(NoThread)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_an_endless_supply_can_be_cut_off() {
        let mut seen = Vec::new();
        let slow_if_even = |(): &mut (), job: u64| {
            thread::sleep(std::time::Duration::from_millis(2 * (1 - job % 2)));
            job
        };
        let last = map_in_order(&mut [(); 3], 0.., slow_if_even, |job| {
            seen.push(job);
            if job == 20 { ControlFlow::Break(job) } else { ControlFlow::Continue(()) }
        });
        assert_eq!((last.unwrap(), seen), (Some(20), (0..=20).collect()));
    }

    #[test]
    fn results_do_not_pile_up_behind_a_slow_job() {
        use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
        let begun = AtomicUsize::new(0);
        let work = |(): &mut (), job: usize| {
            begun.fetch_add(1, Relaxed);
            while job == 0 && begun.load(Relaxed) < 2 * LEAD {
                thread::yield_now();
            }
        };
        map_in_order(&mut [(); 2], 0.., work, ControlFlow::Break).unwrap();
        assert_eq!(begun.into_inner(), 2 * LEAD);
    }
}
