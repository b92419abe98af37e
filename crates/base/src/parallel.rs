//! Shares work among threads.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Each thread holds a few windows of text, so this bounds memory on a large machine.
const MAX_THREADS: usize = 8;

pub fn cores() -> usize {
    std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MAX_THREADS)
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
            results.push(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}

/// What `work` gives for each of `items`, in their order.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || -> Vec<(usize, R)> {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indexes
            .map_while(|index| Some((index, work(items.get(index)?))))
            .collect()
    };
    let mut results: Vec<_> = on_each_core(items.len(), take_turns)
        .into_iter()
        .flatten()
        .collect();
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_mapped_once_and_in_order() {
        for count in [0, 1, 1000] {
            let items = Vec::from_iter(0..count);
            assert_eq!(map(&items, |item| *item), items);
        }
    }
}
