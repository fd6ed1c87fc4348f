//! Single plans that are not published, and what lies behind one that is.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use seasonc_planners::genesis::{self, Order};
use seasonc_runtime::atlas::Body;
use seasonc_runtime::season::{Manifest, Plan, PlanEntry};
use seasonc_runtime::strate::StratePlan;

use super::job::Failure;
use super::strate::Strates;
use super::{BodyInput, DraftedBody, Inputs, Terrain, Workbench};
use crate::diagnostics::Diagnostic;
use crate::ingest::vocabulary::column;

/// A plan if one could be made, and all that its planner found.
pub type Draft<T> = (Option<T>, Vec<seasonc_planners::Finding>);

/// What a body's plan was made from and does not hold.
pub struct Origin {
    pub rain: Vec<f32>,
    /// Each biome's naming group and surface.
    pub biome_groups: BTreeMap<String, [String; 2]>,
    pub rolled: Option<(Order, genesis::Terrain)>,
}

impl Origin {
    pub fn terrain(&self) -> Result<&(Order, genesis::Terrain)> {
        self.rolled.as_ref().context("only terrain from a recipe has it")
    }
}

/// Plans on any thread, while a [`Workbench`] keeps its database on one.
#[derive(Clone, Copy)]
pub struct Drafter<'a> {
    inputs: &'a Inputs,
    cache: &'a super::cache::Cache,
    stopwatch: &'a seasonc_planners::Stopwatch,
}

impl Drafter<'_> {
    /// Plans a body even if it fails a hard request, and without its people if they cannot be placed.
    pub fn body(self, body: &BodyInput) -> Result<Draft<DraftedBody>> {
        let mut findings = Vec::new();
        for body in [body, &body.unsettled()] {
            match self.inputs.bodies.draft(body, self.cache, self.stopwatch) {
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
    pub fn drafter<'a>(&'a self, inputs: &'a Inputs) -> Drafter<'a> {
        Drafter { inputs, cache: &self.cache, stopwatch: &self.stopwatch }
    }

    /// The strate at a depth as it would be with that recipe and that `seed` fixed.
    pub fn strate_with_seed(&self, depth: u32, recipe: &str, seed: u64) -> Draft<StratePlan> {
        let planned =
            Strates::with_seed(&self.checked, self.season(), depth, recipe, seed, &self.cache)
                .and_then(|input| seasonc_planners::strate::plan(&input, &self.stopwatch));
        planned.map_or_else(|found| (None, found), |planned| (Some(planned.plan), planned.findings))
    }

    /// What a published body was made from. It fails if the content would now give another plan.
    pub fn origin(&self, inputs: &Inputs, manifest: &Manifest, body_id: &str) -> Result<Origin> {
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
            self.drafter(inputs).body(body)?.0.filter(is_published).ok_or_else(stale)?;

        let heights = seasonc_runtime::atlas::Atlas::new(planned.plan)?.heights()?;
        let [ids, groups, surfaces] = ["biome", "group", "surface"]
            .map(|name| column(&self.checked.rules.tables, "biomes", name));
        let groups = groups?.into_iter().zip(surfaces?).map(<[String; 2]>::from);
        Ok(Origin {
            rain: inputs.bodies.rain(body, &heights, rolled.as_ref()),
            biome_groups: ids?.into_iter().zip(groups).collect(),
            rolled: match (&body.terrain, rolled) {
                (Terrain::Recipe(order), Some(terrain)) => Some((Order::clone(order), terrain)),
                _ => None,
            },
        })
    }
}
