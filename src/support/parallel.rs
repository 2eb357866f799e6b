//! Spreading jobs over threads.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use super::STACK_BYTES;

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
    // A job needs a ticket, which comes back when its result is consumed.
    let (tickets, ticket_office) = mpsc::channel();
    (0..LEAD * workers.len()).for_each(|_| tickets.send(()).unwrap_or_default());
    let jobs = Mutex::new(ticket_office.into_iter().zip(jobs.enumerate()).fuse());
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let (next_job, work) = (&next_job, &work);
    thread::scope(move |scope| {
        let (sender, receiver) = mpsc::channel();
        for worker in workers {
            let sender = sender.clone();
            let run = move || {
                while let Some(((), (index, job))) = next_job() {
                    if sender.send((index, work(worker, job))).is_err() {
                        break;
                    }
                }
            };
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, run).map_err(NoThread)?;
        }
        drop(sender);

        let (mut early_results, mut due) = (BTreeMap::new(), 0);
        for (index, output) in receiver {
            early_results.insert(index, output);
            while let Some(output) = early_results.remove(&due) {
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
