//! Spreading jobs over threads.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

/// Enough for a worker to search.
const STACK_BYTES: usize = 16 << 20;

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
) -> Option<Early> {
    let jobs = Mutex::new(jobs.enumerate());
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let (next_job, work) = (&next_job, &work);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(16 * workers.len());
        for worker in workers {
            let sender = sender.clone();
            let run = move || {
                while let Some((index, job)) = next_job() {
                    if sender.send((index, work(worker, job))).is_err() {
                        break;
                    }
                }
            };
            if let Err(error) =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run)
            {
                log::warn!("going on with one thread fewer: {error}");
            }
        }
        drop(sender);

        let (mut early_results, mut due) = (BTreeMap::new(), 0);
        for (index, output) in receiver {
            early_results.insert(index, output);
            while let Some(output) = early_results.remove(&due) {
                due += 1;
                if let ControlFlow::Break(early) = consume(output) {
                    return Some(early);
                }
            }
        }
        None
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
        assert_eq!((last, seen), (Some(20), (0..=20).collect()));
    }
}
