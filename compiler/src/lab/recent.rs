//! The last few things that were costly to make.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::lock;

pub(super) struct Recent<T> {
    /// The last used first.
    kept: Mutex<VecDeque<(String, Arc<T>)>>,
    room: usize,
}

impl<T> Recent<T> {
    pub fn new(room: usize) -> Self {
        Self { kept: Mutex::default(), room }
    }

    /// Others wait while it is made, since they usually want the same thing.
    pub fn get(&self, key: String, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut kept = lock(&self.kept);
        let found = kept.iter().position(|(known, _)| *known == key).and_then(|at| kept.remove(at));
        let value = found.map_or_else(|| make().map(Arc::new), |(_, value)| Ok(value))?;
        kept.push_front((key, value.clone()));
        kept.truncate(self.room);
        Ok(value)
    }
}
