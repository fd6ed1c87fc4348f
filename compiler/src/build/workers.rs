//! Running jobs on every thread. Each thread holds one plan at a time, which bounds the memory.

use std::cmp::Reverse;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use seasonc_planners::{Finding, Stopwatch};

use super::cache::Cache;
use super::job::{Done, Failure, Job};
use crate::publish::Publisher;

/// Someone who watches a build.
pub trait Progress: Sync {
    /// So many plans are needed.
    fn begin(&self, _plans: usize) {}
    /// One of them is ready, or has failed.
    fn advance(&self, _plan_id: &str) {}
}

/// Nobody.
impl Progress for () {}

/// One of several equal shares of a season's plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N, with I from 1 to N")
    }
}

/// The largest jobs first, so that the threads end together. Shards take turns at them.
pub fn in_order(mut jobs: Vec<Job>, shard: Option<Shard>) -> Vec<Job> {
    jobs.sort_by_key(|job| Reverse(job.size));
    let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
    jobs.into_iter().skip(index - 1).step_by(count).collect()
}

/// The result of each job, in their order. Faults of the content stop no other job.
pub fn run(
    jobs: &[Job],
    cache: &Cache,
    stopwatch: &Stopwatch,
    publisher: Option<&Publisher>,
    progress: &dyn Progress,
) -> Result<Vec<Result<Done, Vec<Finding>>>> {
    let run_one = |job: &Job| -> Result<Done, Failure> {
        let is_lacking =
            |entry: &_| publisher.is_some_and(|publisher| publisher.lacks(&job.plan_id, entry));
        let mut done = job.run(cache, stopwatch, is_lacking)?;
        if let Some((publisher, rows)) = publisher.zip(done.rows.take()) {
            stopwatch.time("publish", || publisher.replace(&job.plan_id, &rows))?;
        }
        Ok(done)
    };

    progress.begin(jobs.len());
    let next = AtomicUsize::new(0);
    let by_thread = rayon::broadcast(|_| {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { return Ok(results) };
            results.push(match run_one(job) {
                Ok(done) => (index, Ok(done)),
                Err(Failure::Content(findings)) => (index, Err(findings)),
                Err(Failure::System(error)) => {
                    next.store(jobs.len(), Ordering::Relaxed);
                    return Err(error);
                }
            });
            progress.advance(&job.plan_id);
        }
    });
    let mut results: Vec<_> =
        by_thread.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
