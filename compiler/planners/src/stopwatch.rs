//! Time spent in each stage, and a way to stop between stages. No plan ever reads it.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// Adds up seconds by stage, over all threads.
#[derive(Debug, Default)]
pub struct Stopwatch(Mutex<Readings>);

#[derive(Debug, Default)]
struct Readings {
    seconds: BTreeMap<&'static str, f64>,
    stage: &'static str,
    is_cancelled: bool,
}

impl Stopwatch {
    fn readings(&self) -> MutexGuard<'_, Readings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the work and counts its time towards the stage.
    pub fn time<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        if self.is_cancelled() {
            std::panic::resume_unwind(Box::new("cancelled"));
        }
        self.readings().stage = stage;
        let start = Instant::now();
        let result = work();
        *self.readings().seconds.entry(stage).or_default() += start.elapsed().as_secs_f64();
        result
    }

    /// The seconds so far.
    pub fn seconds(&self) -> BTreeMap<&'static str, f64> {
        self.readings().seconds.clone()
    }

    /// The stage that began last.
    pub fn stage(&self) -> &'static str {
        self.readings().stage
    }

    /// Makes the next stage unwind in place of running. Whoever cancels must catch that.
    pub fn cancel(&self) {
        self.readings().is_cancelled = true;
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.readings().is_cancelled
    }
}
