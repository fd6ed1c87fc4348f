//! One plan's work: taken from the cache, or planned and put there.

use blake3::Hash;
use seasonc_planners::{Finding, Planned, Stopwatch};
use seasonc_runtime::season::{Plan, PlanEntry, Rows};
use serde::{Deserialize, Serialize};

use super::cache::Cache;

/// Why a job made no plan.
#[derive(Debug)]
pub enum Failure {
    /// The content cannot be planned.
    Content(Vec<Finding>),
    /// The machine failed, and nothing else will fare better.
    System(anyhow::Error),
}

impl From<Vec<Finding>> for Failure {
    fn from(findings: Vec<Finding>) -> Self {
        Self::Content(findings)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::System(error)
    }
}

/// All that a planner gave, but for the rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub entry: PlanEntry,
    /// JSON: the choices that a lock keeps.
    pub decisions: String,
    /// JSON: runner-ups and reasons.
    pub report: String,
    pub findings: Vec<Finding>,
}

/// What running a job gave.
#[derive(Debug)]
pub struct Done {
    pub summary: Summary,
    /// Only when they were wanted.
    pub rows: Option<Rows>,
    pub from_cache: bool,
}

type Planner<'a> = dyn Fn(&str, &Stopwatch) -> Result<(Summary, Rows), Failure> + Send + Sync + 'a;

/// A plan that a season needs.
pub struct Job<'a> {
    pub plan_id: String,
    /// About the number of cells to work through. Large jobs start first.
    pub size: u64,
    key: Hash,
    planner: Box<Planner<'a>>,
}

impl<'a> Job<'a> {
    /// The key must cover everything that the planner reads.
    pub fn new<P: Plan, Decisions: Serialize, Report: Serialize>(
        plan_id: String,
        size: u64,
        key: Hash,
        plan: impl Fn(&Stopwatch) -> Result<Planned<P, Decisions, Report>, Failure> + Send + Sync + 'a,
    ) -> Self {
        let planner = Box::new(move |plan_id: &str, stopwatch: &Stopwatch| {
            let Planned { plan, decisions, report, findings } = plan(stopwatch)?;
            stopwatch.time("encode", || {
                let rows = plan.to_rows();
                let decisions = serde_json::to_string(&decisions).map_err(anyhow::Error::from)?;
                let report = serde_json::to_string(&report).map_err(anyhow::Error::from)?;
                let entry = PlanEntry::of(plan_id, &rows);
                Ok((Summary { entry, decisions, report, findings }, rows))
            })
        });
        Self { plan_id, size, key, planner }
    }

    /// Reading rows is most of the cost of a hit, so `wants_rows` is asked first.
    pub fn run(
        &self,
        cache: &Cache,
        stopwatch: &Stopwatch,
        wants_rows: impl Fn(&PlanEntry) -> bool,
    ) -> Result<Done, Failure> {
        if let Some(done) = stopwatch.time("cache", || self.cached(cache, &wants_rows)) {
            return Ok(done);
        }
        let (summary, rows) = (self.planner)(&self.plan_id, stopwatch)?;
        let parts = [&rows.canonical[..], &rows.compressed];
        stopwatch.time("cache", || cache.store(self.key, &summary, &parts))?;
        let rows = wants_rows(&summary.entry).then_some(rows);
        Ok(Done { summary, rows, from_cache: false })
    }

    fn cached(&self, cache: &Cache, wants_rows: impl Fn(&PlanEntry) -> bool) -> Option<Done> {
        let summary: Summary = cache.head(self.key)?;
        if !wants_rows(&summary.entry) {
            return Some(Done { summary, rows: None, from_cache: true });
        }
        let (summary, mut canonical) = cache.entry::<Summary>(self.key)?;
        let compressed = canonical.get(summary.entry.size as usize..)?.to_vec();
        canonical.truncate(summary.entry.size as usize);
        Some(Done { summary, rows: Some(Rows { canonical, compressed }), from_cache: true })
    }
}
