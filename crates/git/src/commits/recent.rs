//! A cache of bounded weight that keeps what was added lately.

use std::collections::HashMap;
use std::hash::Hash;

/// When the newer of its two generations is full, the older is dropped.
pub struct Recent<K, V> {
    newer: HashMap<K, V>,
    older: HashMap<K, V>,
    weight: usize,
    limit: usize,
}

impl<K: Hash + Eq, V> Recent<K, V> {
    /// It holds up to twice `limit`.
    pub fn new(limit: usize) -> Self {
        Self {
            newer: HashMap::new(),
            older: HashMap::new(),
            weight: 0,
            limit,
        }
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.newer.get(key).or_else(|| self.older.get(key))
    }

    pub fn insert(&mut self, key: K, value: V, weight: usize) {
        if self.weight + weight > self.limit {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
            self.weight = 0;
        }
        self.weight += weight;
        self.newer.insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_two_generations_are_kept() {
        let mut cache = Recent::new(2);
        (0..5).for_each(|key| cache.insert(key, (), 1));
        assert_eq!(
            (0..5)
                .filter(|key| cache.get(key).is_some())
                .collect::<Vec<_>>(),
            [2, 3, 4]
        );
    }
}
