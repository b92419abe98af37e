//! Shares work among threads.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Each thread holds a few windows of text, so this bounds memory on a large machine.
const MAX_THREADS: usize = 8;

pub fn cores() -> usize {
    std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MAX_THREADS)
}

/// One thread's way to take the next item that no thread has taken, with its index.
pub struct Turns<'a, 'n, T> {
    items: &'a [T],
    next: &'n AtomicUsize,
}

impl<'a, T> Iterator for Turns<'a, '_, T> {
    type Item = (usize, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.next.fetch_add(1, Ordering::Relaxed);
        Some((index, self.items.get(index)?))
    }
}

/// Runs `work` on a thread for each core, but on no more threads than there are `items`, and on at least one.
pub fn share<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(Turns<'a, '_, T>) -> R + Sync,
) -> Vec<R> {
    let (threads, next) = (cores().min(items.len()), AtomicUsize::new(0));
    let work = || work(Turns { items, next: &next });
    std::thread::scope(|scope| {
        // A thread that cannot be started only leaves more for the others.
        let helpers: Vec<_> = (1..threads)
            .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok())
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
    let parts = share(items, |turns| {
        Vec::from_iter(turns.map(|(index, item)| (index, work(item))))
    });
    let mut results = Vec::from_iter(parts.into_iter().flatten());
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
