//! A least-recently-used cache with a budget in bytes.

use std::hash::Hash;

use lru::LruCache;

#[derive(Debug)]
pub struct Budgeted<Key: Hash + Eq, Value> {
    entries: LruCache<Key, (Value, usize)>,
    budget: usize,
    used: usize,
}

impl<Key: Hash + Eq, Value> Budgeted<Key, Value> {
    pub fn new(budget: usize) -> Self {
        Self { entries: LruCache::unbounded(), budget, used: 0 }
    }

    pub fn used(&self) -> usize {
        self.used
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        self.used + bytes <= self.budget
    }

    /// Counts as a use.
    pub fn get(&mut self, key: &Key) -> Option<&Value> {
        self.entries.get(key).map(|(value, _)| value)
    }

    pub fn peek(&self, key: &Key) -> Option<&Value> {
        self.entries.peek(key).map(|(value, _)| value)
    }

    /// May pass the budget, until [`Self::trim`].
    pub fn put(&mut self, key: Key, value: Value, bytes: usize) {
        self.used += bytes;
        self.used -= self.entries.put(key, (value, bytes)).map_or(0, |(_, replaced)| replaced);
    }

    /// Drops the least recently used until the budget holds. The latest always stays.
    pub fn trim(&mut self) {
        while self.used > self.budget && self.entries.len() > 1 {
            self.used -= self.entries.pop_lru().map_or(0, |(_, (_, bytes))| bytes);
        }
    }
}
