//! Shares work among threads.

/// Each thread holds a few windows of text, so this bounds memory on a large machine.
const MAX_THREADS: usize = 8;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

/// Runs `work` on a thread for each core, but on no more threads than there are `jobs`.
pub fn on_each_core<T: Send>(jobs: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let threads = cores().min(jobs);
    std::thread::scope(|scope| {
        // A thread that cannot be started only leaves more for the others.
        let helpers: Vec<_> = (1..threads)
            .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, &work).ok())
            .collect();
        let mut results = vec![work()];
        for helper in helpers {
            results.push(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}
