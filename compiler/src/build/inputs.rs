//! Everything that a season's planners read.

use anyhow::Result;
use rayon::prelude::*;
use seasonc_runtime::season::World;

use super::body::{Bodies, BodyInput};
use super::cache::Cache;
use super::job::Job;
use super::strate::Strates;
use super::world;
use crate::diagnostics::Diagnostic;
use crate::ingest::Checked;
use crate::project::SeasonFile;
use crate::review::lock::Lock;
use crate::text::suggest;

pub struct Inputs {
    pub world: World,
    pub bodies: Bodies,
    pub strates: Option<Strates>,
}

impl Inputs {
    /// Gives nothing when the rules cannot be used. Every fault found is added to `faults`.
    pub(super) fn read(
        checked: &Checked,
        season: &SeasonFile,
        lock: &Lock,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Option<Self>> {
        let world = world::read(checked.store.connection(), &checked.rules.tables)?;
        let strates = Strates::read(checked, season, lock, cache, faults);
        let bodies = Bodies::read(checked, season.settings.world_seed, lock, faults)?;
        Ok(bodies.map(|bodies| Self { world, bodies, strates }))
    }

    /// The body whose plan has that id.
    pub fn body(&self, plan_id: &str) -> Option<&BodyInput> {
        let body_id = plan_id.strip_prefix("body/")?;
        let bodies = &self.bodies.all;
        Some(&bodies[bodies.binary_search_by_key(&body_id, |body| &body.atlas.body_id).ok()?])
    }

    pub(super) fn jobs<'a>(&'a self, cache: &'a Cache) -> Vec<Job<'a>> {
        let mut jobs: Vec<Job> =
            self.bodies.all.par_iter().map(|body| self.bodies.job(body, cache)).collect();
        jobs.extend(self.strates.iter().flat_map(Strates::jobs));
        jobs.push(world::job(&self.world));
        jobs
    }

    pub(super) fn job<'a>(&'a self, plan_id: &str, cache: &'a Cache) -> Result<Job<'a>> {
        let mut jobs = self.jobs(cache);
        let Some(index) = jobs.iter().position(|job| job.plan_id == plan_id) else {
            let hint = suggest(plan_id, jobs.iter().map(|job| job.plan_id.as_str()));
            return Err(Diagnostic::new("unknown-id", format!("the season has no `{plan_id}`"))
                .hint(hint)
                .into());
        };
        Ok(jobs.swap_remove(index))
    }
}
