//! Time spent in each stage. No plan ever reads it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

/// Adds up seconds by stage, over all threads.
#[derive(Debug, Default)]
pub struct Stopwatch(Mutex<BTreeMap<&'static str, f64>>);

impl Stopwatch {
    /// Runs the work and counts its time towards the stage.
    pub fn time<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        let seconds = start.elapsed().as_secs_f64();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(stage).or_default() += seconds;
        result
    }

    /// The seconds so far.
    pub fn seconds(&self) -> BTreeMap<&'static str, f64> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
