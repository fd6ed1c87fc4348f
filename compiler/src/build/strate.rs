//! The jobs that plan strates.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use seasonc_planners::strate::{self, Candidate, Composer, Draft, Measures, Refusal, StrateInput};
use seasonc_runtime::strate::StratePlan;

use super::cache::{self, Cache};
use super::job::{Failure, Job};
use super::{Inputs, Workbench};
use crate::diagnostics::Diagnostic;
use crate::ingest::Checked;
use crate::project::SeasonFile;
use crate::review::lock::Lock;

/// A strate takes about as long to plan as a body of so many cells.
const JOB_SIZE: u64 = 1 << 19;

/// A season's descent, composed.
pub struct Strates {
    /// From the top down.
    pub all: Vec<StrateInput>,
}

impl Strates {
    /// Gives nothing when the season has no strates, or they cannot be composed.
    pub fn read(
        checked: &Checked,
        season: &SeasonFile,
        lock: &Lock,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (descent, seed) = (season.settings.strates.as_ref()?, season.settings.seed);
        let mut approved = BTreeMap::new();
        for depth in 0..descent.count {
            match lock.strate(&StratePlan::id(depth), seed) {
                Ok(rolled) => approved.extend(rolled.map(|rolled| (depth, rolled))),
                Err(fault) => faults.push(*fault),
            }
        }
        let composer =
            Composer { descent, seed, recipes: &checked.strate_recipes, lock: &approved };
        let composed = composer.compose(&|draft| survey(draft, cache));
        let report =
            |found: Vec<_>| faults.extend(found.into_iter().map(|one| checked.diagnose(one)));
        composed.map(|all| Self { all }).map_err(report).ok()
    }

    /// The strate at a depth as it would be with that recipe and seed fixed, and nothing approved.
    pub fn with_seed(
        checked: &Checked,
        season: &SeasonFile,
        depth: u32,
        recipe: &str,
        seed: u64,
        cache: &Cache,
    ) -> Result<StrateInput, Vec<seasonc_planners::Finding>> {
        let mut descent = season.settings.strates.clone().ok_or_else(Vec::new)?;
        let authored = descent.fixed.iter().position(|fixed| fixed.depth == depth);
        let authored = authored.map(|at| descent.fixed.remove(at)).unwrap_or_default();
        descent.fixed.push(strate::Fixed {
            depth,
            recipe: Some(recipe.to_owned()),
            seed: Some(seed),
            ..authored
        });
        let (recipes, lock) = (&checked.strate_recipes, &BTreeMap::new());
        let composer = Composer { descent: &descent, seed: season.settings.seed, recipes, lock };
        Ok(composer.compose(&|draft| survey(draft, cache))?.swap_remove(depth as usize))
    }

    pub fn jobs(&self) -> Vec<Job<'_>> {
        self.all.iter().map(job).collect()
    }
}

impl Workbench {
    /// The candidates of every strate that can be planned, from the top down.
    pub fn candidates(&mut self, inputs: &Inputs) -> Result<Vec<Candidate>> {
        let jobs = inputs.strates.as_ref().map(Strates::jobs).unwrap_or_default();
        let (cache, stopwatch, mut candidates) = (&self.cache, &self.stopwatch, Vec::new());
        let results: Vec<_> =
            jobs.par_iter().map(|job| job.run(cache, stopwatch, |_| false)).collect();
        for result in results {
            match result {
                Ok(done) => {
                    candidates.extend(serde_json::from_str::<Vec<Candidate>>(&done.summary.report)?)
                }
                Err(Failure::Content(findings)) => self.report(findings),
                Err(Failure::System(error)) => return Err(error),
            }
        }
        Ok(candidates)
    }
}

fn job(input: &StrateInput) -> Job<'_> {
    let (id, key) = (StratePlan::id(input.depth), cache::key("strate", input));
    Job::new(id, JOB_SIZE, key, move |stopwatch| Ok(strate::plan(input, stopwatch)?))
}

fn survey(draft: &Draft, cache: &Cache) -> Result<Measures, Refusal> {
    let key = cache::key("survey", draft);
    cache.head(key).unwrap_or_else(|| {
        let measured = draft.survey();
        // A cache that cannot be written is reported by the first plan that goes into it.
        let _ = cache.store(key, &measured, &[]);
        measured
    })
}
