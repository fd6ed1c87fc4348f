//! Single plans that are not published, and what lies behind one that is.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use seasonc_planners::Stopwatch;
use seasonc_planners::genesis::{self, Order};
use seasonc_runtime::atlas::Body;
use seasonc_runtime::season::{Manifest, Plan, PlanEntry};
use seasonc_runtime::strate::StratePlan;

use super::cache::Cache;
use super::job::Failure;
use super::strate::Strates;
use super::{BodyInput, DraftedBody, Inputs, Options, Terrain, Workbench};
use crate::diagnostics::Diagnostic;
use crate::ingest::vocabulary::column;
use crate::project::Project;

/// A plan if one could be made, and all that its planner found.
pub type Draft<T> = (Option<T>, Vec<seasonc_planners::Finding>);

/// What a body's plan was made from and does not hold.
pub struct Origin {
    pub rain: Vec<f32>,
    /// Each biome's naming group and surface.
    pub biome_groups: BTreeMap<String, [String; 2]>,
    pub rolled: Option<(Order, genesis::Terrain)>,
}

impl Inputs {
    /// Plans a body even if it fails a hard request, and without its people if they cannot be placed.
    /// No cache is read or filled.
    pub fn draft(&self, body: &BodyInput, stopwatch: &Stopwatch) -> Result<Draft<DraftedBody>> {
        let (mut findings, cache) = (Vec::new(), Cache::open(None)?);
        for body in [body, &body.unsettled()] {
            match self.bodies.draft(body, &cache, stopwatch) {
                Ok(drafted) => {
                    findings.extend(drafted.planned.findings.iter().cloned());
                    return Ok((Some(drafted), findings));
                }
                Err(Failure::Content(found)) => findings.extend(found),
                Err(Failure::System(error)) => return Err(error),
            }
        }
        Ok((None, findings))
    }
}

impl Workbench {
    /// The inputs of the bodies alone, which spares composing the descent. It fails on any error.
    pub fn inputs_of_bodies(&mut self, project: &Project) -> Result<Inputs> {
        self.checked.season.iter_mut().for_each(|season| season.settings.strates = None);
        let inputs = self.locked_inputs(project)?.map(|(_, inputs)| inputs);
        let error = self.checked.diagnostics.iter().find(|found| found.is_error());
        inputs.ok_or_else(|| {
            error
                .cloned()
                .unwrap_or_else(|| Diagnostic::new("failed", "the content has errors"))
                .into()
        })
    }

    /// The strate at a depth as it would be with that recipe and that `seed` fixed.
    pub fn strate_with_seed(&self, depth: u32, recipe: &str, seed: u64) -> Draft<StratePlan> {
        let planned =
            Strates::with_seed(&self.checked, self.season(), depth, recipe, seed, &self.cache)
                .and_then(|input| seasonc_planners::strate::plan(&input, &self.stopwatch));
        planned.map_or_else(|found| (None, found), |planned| (Some(planned.plan), planned.findings))
    }
}

impl Origin {
    pub fn terrain(&self) -> Result<&(Order, genesis::Terrain)> {
        self.rolled.as_ref().context("only terrain from a recipe has it")
    }

    /// What a published body was made from. It fails if the content would now give another plan.
    pub fn of(project: &Project, season: &str, manifest: &Manifest, body_id: &str) -> Result<Self> {
        let mut bench = Workbench::open(project, season, &Options::default())?;
        let inputs = bench.inputs_of_bodies(project)?;
        let plan_id = Body::plan_id(body_id);
        let stale = || {
            Diagnostic::new("not-built", format!("`{plan_id}` has changed since it was built"))
                .hint(format!("run `seasonc build {}`", manifest.season))
        };
        let body = inputs.body(&plan_id).ok_or_else(stale)?;
        let is_published = |drafted: &DraftedBody| {
            manifest.plans.get(&plan_id)
                == Some(&PlanEntry::of(&plan_id, &drafted.planned.plan.to_rows()))
        };
        let DraftedBody { planned, rolled } =
            inputs.draft(body, &bench.stopwatch)?.0.filter(is_published).ok_or_else(stale)?;

        let heights = seasonc_runtime::atlas::Atlas::new(planned.plan)?.heights()?;
        let [ids, groups, surfaces] = ["biome", "group", "surface"]
            .map(|name| column(&bench.checked.rules.tables, "biomes", name));
        let groups = groups?.into_iter().zip(surfaces?).map(<[String; 2]>::from);
        Ok(Self {
            rain: inputs.bodies.rain(body, &heights, rolled.as_ref()),
            biome_groups: ids?.into_iter().zip(groups).collect(),
            rolled: match (&body.terrain, rolled) {
                (Terrain::Recipe(order), Some(terrain)) => Some((Order::clone(order), terrain)),
                _ => None,
            },
        })
    }
}
