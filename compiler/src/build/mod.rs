//! Building a season: check the content, plan what the cache lacks, and publish what changed.

mod body;
mod cache;
mod draft;
mod inputs;
mod job;
mod strate;
mod workers;
mod world;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use seasonc_planners::Stopwatch;
use seasonc_runtime::season::{Evaluator, FORMAT, Manifest, Plan};

pub use self::body::{BodyInput, DraftedBody, Terrain};
use self::cache::Cache;
pub use self::draft::{Draft, Origin};
pub use self::inputs::Inputs;
pub use self::job::Summary;
use self::job::{Failure, Job};
pub use self::workers::{Progress, Shard};
use crate::diagnostics::Diagnostic;
use crate::ingest::{self, Access, Census, Checked};
use crate::project::{Project, SeasonFile};
use crate::publish::Publisher;
use crate::review::lock::Lock;

/// Where finished work is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CacheChoice {
    /// In the project's working folder, which is pruned.
    #[default]
    Own,
    /// In a folder that other projects and machines may share.
    Shared(PathBuf),
    /// Nowhere.
    None,
}

/// How to build.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub cache: CacheChoice,
    /// Plan only this share, and publish nothing.
    pub shard: Option<Shard>,
    /// Publish only the approved hash.
    pub locked: bool,
}

/// The plans of a season.
#[derive(Clone, Debug)]
pub struct Built {
    pub manifest: Manifest,
    pub summaries: BTreeMap<String, Summary>,
    /// The plans that were not taken from the cache.
    pub planned: Vec<String>,
}

/// What came of a build.
#[derive(Debug)]
pub struct Outcome {
    pub census: Census,
    pub diagnostics: Vec<Diagnostic>,
    /// Missing when a diagnostic is an error.
    pub built: Option<Built>,
    /// By stage, summed over threads.
    pub seconds: BTreeMap<&'static str, f64>,
}

/// A checked project, from which any of a season's plans can be had.
pub struct Workbench {
    /// Its diagnostics grow with what the lock and the planners find.
    pub checked: Checked,
    cache: Cache,
    stopwatch: Stopwatch,
}

/// Builds and publishes a season. Whatever fails, the last good one stays in place.
pub fn build(
    project: &Project,
    season: &str,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Outcome> {
    let (mut bench, publisher) = Workbench::to_publish(project, season, options)?;
    let mut built = None;
    if let Some((lock, inputs)) = bench.locked_inputs(project)? {
        built = bench.plan_all(&inputs, options.shard, publisher.as_ref(), progress)?;
        if let Some(manifest) =
            built.as_ref().map(|built| &built.manifest).filter(|_| options.locked)
        {
            bench.checked.diagnostics.extend(crate::review::approve::gate(&lock, manifest)?);
        }
    }
    let built = built.filter(|_| !bench.checked.has_errors());
    if let Some((built, publisher)) = built.as_ref().zip(publisher) {
        bench.stopwatch.time("publish", || publisher.commit(&built.manifest))?;
    }
    bench.finish(built, options)
}

impl Workbench {
    /// Ingests and checks the project for a season.
    pub fn open(project: &Project, season: &str, options: &Options) -> Result<Self> {
        let stopwatch = Stopwatch::default();
        let access = if options.shard.is_some() { Access::Private } else { Access::Shared };
        let checked = stopwatch.time("ingest", || ingest::check(project, Some(season), access))?;
        let cache = Cache::open(match &options.cache {
            CacheChoice::Own => Some(project.work_folder().join("cache")),
            CacheChoice::Shared(folder) => Some(folder.clone()),
            CacheChoice::None => None,
        })?;
        Ok(Self { checked, cache, stopwatch })
    }

    /// Like [`Self::open`], and meanwhile looks at what was last published. A shard has no publisher.
    pub fn to_publish(
        project: &Project,
        season: &str,
        options: &Options,
    ) -> Result<(Self, Option<Publisher>)> {
        let season = &project.season(season)?;
        let claim =
            options.shard.is_none().then(|| Publisher::claim(project, season)).transpose()?;
        std::thread::scope(|scope| {
            let publisher = scope.spawn(|| claim.map(Publisher::begin));
            Ok((
                Self::open(project, season, options)?,
                publisher.join().expect("reading a file does not panic"),
            ))
        })
    }

    /// The season's file. Only a project that has errors lacks it.
    pub fn season(&self) -> &SeasonFile {
        self.checked.season.as_ref().expect("a season without errors has a file")
    }

    /// The season's lock and the planners' inputs under it, unless something has an error.
    pub fn locked_inputs(&mut self, project: &Project) -> Result<Option<(Lock, Inputs)>> {
        let Some(season) = &self.checked.season else { return Ok(None) };
        match Lock::read(project, season) {
            Ok(lock) => Ok(self.inputs(&lock)?.map(|inputs| (lock, inputs))),
            Err(error) => {
                self.checked.diagnostics.push(Diagnostic::from_error(error));
                Ok(None)
            }
        }
    }

    /// The planners' inputs under a lock, unless something has an error.
    pub fn inputs(&mut self, lock: &Lock) -> Result<Option<Inputs>> {
        if self.checked.has_errors() {
            return Ok(None);
        }
        let mut faults = Vec::new();
        let inputs = self.stopwatch.time("inputs", || {
            Inputs::read(&self.checked, self.season(), lock, &self.cache, &mut faults)
        })?;
        let season = self.season().name.clone();
        self.checked.diagnostics.extend(faults.into_iter().map(|fault| fault.in_season(&season)));
        Ok(inputs.filter(|_| !self.checked.has_errors()))
    }

    /// Plans everything, or takes it from the cache, and hands the publisher what it lacks.
    pub fn plan_all(
        &mut self,
        inputs: &Inputs,
        shard: Option<Shard>,
        publisher: Option<&Publisher>,
        progress: &dyn Progress,
    ) -> Result<Option<Built>> {
        let jobs = workers::in_order(inputs.jobs(&self.cache), shard);
        let results = workers::run(&jobs, &self.cache, &self.stopwatch, publisher, progress)?;

        let (mut summaries, mut planned, mut findings) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (job, result) in jobs.iter().zip(results) {
            match result {
                Ok(done) => {
                    findings.extend(done.summary.findings.iter().cloned());
                    planned.extend((!done.from_cache).then(|| job.plan_id.clone()));
                    summaries.insert(job.plan_id.clone(), done.summary);
                }
                Err(found) => findings.extend(found),
            }
        }
        let is_whole = summaries.len() == jobs.len();
        drop(jobs);
        planned.sort();
        self.report(findings);
        let manifest = self.manifest(&summaries);
        Ok((is_whole && !self.checked.has_errors()).then_some(Built {
            manifest,
            summaries,
            planned,
        }))
    }

    /// One plan, with its summary. What the planner finds is added to the diagnostics.
    pub fn plan_one<P: Plan>(
        &mut self,
        inputs: &Inputs,
        plan_id: &str,
    ) -> Result<Option<(P, Summary)>> {
        let job: Job = inputs.job(plan_id, &self.cache)?;
        let result = job.run(&self.cache, &self.stopwatch, |_| true);
        drop(job);
        match result {
            Ok(done) => {
                self.report(done.summary.findings.clone());
                Ok(Some((P::from_rows(&done.rows.unwrap_or_default())?, done.summary)))
            }
            Err(Failure::Content(findings)) => {
                self.report(findings);
                Ok(None)
            }
            Err(Failure::System(error)) => Err(error),
        }
    }

    /// Ends a build, and lets other runs have the project.
    pub fn finish(self, built: Option<Built>, options: &Options) -> Result<Outcome> {
        if built.is_some() && options.cache == CacheChoice::Own {
            self.stopwatch.time("cache", || self.cache.prune())?;
        }
        let Checked { census, mut diagnostics, .. } = self.checked;
        diagnostics.sort();
        diagnostics.dedup();
        Ok(Outcome { census, diagnostics, built, seconds: self.stopwatch.seconds() })
    }

    /// Adds what a planner found to the diagnostics.
    pub fn report(&mut self, findings: Vec<seasonc_planners::Finding>) {
        let placed: Vec<_> =
            findings.into_iter().map(|finding| self.checked.diagnose(finding)).collect();
        self.checked.diagnostics.extend(placed);
    }

    fn manifest(&self, summaries: &BTreeMap<String, Summary>) -> Manifest {
        let SeasonFile { name, settings, .. } = self.season();
        let mut manifest = Manifest {
            format: FORMAT,
            evaluator: Evaluator::CURRENT,
            season: name.clone(),
            title: settings.title.clone(),
            world_seed: settings.world_seed.to_string(),
            seed: settings.seed.to_string(),
            player: settings.strates.as_ref().map(|descent| descent.player.size()),
            plans: summaries
                .iter()
                .map(|(id, summary)| (id.clone(), summary.entry.clone()))
                .collect(),
            hash: String::new(),
        };
        manifest.hash = manifest.computed_hash();
        manifest
    }
}
