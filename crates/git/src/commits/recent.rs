//! A cache of bounded weight that keeps what was used lately.

use std::hash::Hash;

use foldhash::HashMap;

/// When the newer of its two generations is full, the older is dropped.
pub struct Recent<K, V> {
    /// Each value has its weight beside it.
    newer: HashMap<K, (V, usize)>,
    older: HashMap<K, (V, usize)>,
    weight: usize,
    limit: usize,
}

impl<K: Hash + Eq, V> Recent<K, V> {
    /// It holds up to twice `limit`.
    pub fn new(limit: usize) -> Self {
        Self {
            newer: HashMap::default(),
            older: HashMap::default(),
            weight: 0,
            limit,
        }
    }

    pub fn get(&mut self, key: &K) -> Option<&V> {
        if let Some((key, (value, weight))) = self.older.remove_entry(key) {
            self.insert(key, value, weight);
        }
        self.newer.get(key).map(|(value, _)| value)
    }

    pub fn insert(&mut self, key: K, value: V, weight: usize) {
        if self.weight + weight > self.limit {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
            self.weight = 0;
        }
        self.weight += weight;
        self.newer.insert(key, (value, weight));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_used_outlasts_what_is_not() {
        let mut cache = Recent::new(2);
        for key in 0..6 {
            cache.insert(key, (), 1);
            assert!(cache.get(&0).is_some());
        }
        assert!(cache.get(&5).is_some() && cache.get(&1).is_none());
    }
}
