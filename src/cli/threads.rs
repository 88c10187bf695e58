//! Starts the worker threads.

use std::num::NonZeroUsize;

/// Idle threads look for work in one another's queues, so thousands of them would stall the machine.
const MOST_PER_CORE: usize = 4;

/// `prepare` runs first on each thread, and is told how many there are.
pub fn start(jobs: Option<NonZeroUsize>, prepare: fn(usize)) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = jobs.map_or(0, |jobs| jobs.get().min(MOST_PER_CORE * cores));
    let count = jobs.map_or(cores, usize::from);
    // Fails only where a pool exists already, as in a program that embeds this one.
    let _ = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .start_handler(move |_| prepare(count))
        .build_global();
}
