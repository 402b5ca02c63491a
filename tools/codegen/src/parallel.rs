//! Shares independent jobs among the host's cores.

use crate::sort::Sort;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{num::NonZero, panic, thread};

/// As much as a main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

/// The result of `work` for each job, in the jobs' order, which is also the order that they start in.
pub fn map<J: Sync, R: Send>(jobs: &[J], work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let take = || {
            let at = next.fetch_add(1, Ordering::Relaxed);
            Some((at, work(jobs.get(at)?)))
        };
        Vec::from_iter(std::iter::from_fn(take))
    };
    let workers = match jobs.len() {
        0 | 1 => 1,
        count => count.min(thread::available_parallelism().map_or(1, NonZero::get)),
    };
    let mut results = thread::scope(|scope| {
        // If no thread can be had, this one does all the work.
        let spawn = |_| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, worker).ok()
        };
        let others = Vec::from_iter((1..workers).filter_map(spawn));
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        }
        results
    });
    results.order_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}
