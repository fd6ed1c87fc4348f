//! Verifying a plan file without trusting how it was made.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;
use seasonc_planners::strate;
use seasonc_runtime::Season;
use seasonc_runtime::city::CityRules;
use seasonc_runtime::season::{Manifest, World};
use seasonc_runtime::strate::StratePlan;

use crate::build::Progress;
use crate::diagnostics::Diagnostic;

/// What verifying found.
pub struct Verdict {
    /// Missing if the file does not open.
    pub manifest: Option<Manifest>,
    pub faults: Vec<Diagnostic>,
}

/// Checks the file as a whole, then every plan against its hash and its invariants.
pub fn verify(path: &Path, expected_hash: Option<&str>, progress: &dyn Progress) -> Verdict {
    let fault = |error: &dyn std::fmt::Display| {
        let name = path.file_name().unwrap_or_default().display();
        Diagnostic::new("bad-plans", format!("{name}: {error}")).hint("fetch or build it again")
    };
    let (season, rules) = match open_whole(path, expected_hash) {
        Ok(opened) => opened,
        Err(error) => return Verdict { manifest: None, faults: vec![fault(&error)] },
    };
    let manifest = season.manifest();
    progress.begin(manifest.plans.len());
    let check = |plan_id: &String| {
        let error = check_plan(&season, &rules, plan_id).err();
        progress.advance(plan_id);
        let problem = error.map(|error| fault(&format_args!("in `{plan_id}`, {error}")))?;
        Some(Diagnostic { thing: Some(plan_id.clone()), ..problem })
    };
    let faults = Vec::from_iter(manifest.plans.keys()).into_par_iter().filter_map(check).collect();
    Verdict { manifest: Some(manifest.clone()), faults }
}

fn open_whole(path: &Path, expected_hash: Option<&str>) -> Result<(Season, CityRules)> {
    let season = Season::open(path, expected_hash)?;
    season.verify_container()?;
    let rules = CityRules::new(&season.world()?.rule_tables())?;
    Ok((season, rules))
}

fn check_plan(season: &Season, rules: &CityRules, plan_id: &str) -> Result<()> {
    match plan_id.split_once('/') {
        Some(("body", body_id)) => check_body(season, rules, body_id),
        Some(("strate", _)) => check_strate(season, plan_id),
        _ if plan_id == World::ID => check_world(season),
        _ => bail!("no planner makes such a plan"),
    }
}

fn check_world(season: &Season) -> Result<()> {
    let world = season.world()?;
    let planned =
        season.manifest().plans.keys().filter_map(|plan_id| plan_id.strip_prefix("body/"));
    if !planned.eq(world.bodies.iter().map(|body| &body.body_id)) {
        bail!("its bodies are not those that have plans");
    }
    let gate_ends = world.gates.iter().flat_map(|gate| [&gate.system_id, &gate.to_system_id]);
    for system_id in world.bodies.iter().map(|body| &body.system_id).chain(gate_ends) {
        if world.systems.binary_search_by_key(&system_id, |system| &system.system_id).is_err() {
            bail!("there is no system `{system_id}`");
        }
    }
    Ok(())
}

fn check_strate(season: &Season, plan_id: &str) -> Result<()> {
    let plan: StratePlan = season.load(plan_id)?;
    let depth = plan.strate.depth;
    if plan_id != StratePlan::id(depth) {
        bail!("it has another's depth");
    }
    if season.manifest().player != Some(plan.field.player.0) {
        bail!("its route is for another player than the season's");
    }
    if depth > 0 && !strate::joins(&season.load(&StratePlan::id(depth - 1))?, &plan) {
        bail!("its entrance is not the exit of the strate above");
    }
    if plan.strate.passage.is_some() != (depth + 1 < season.strates().count()) {
        bail!("the descent does not end where its passages do");
    }
    Ok(strate::check(&plan)?)
}

fn check_body(season: &Season, rules: &CityRules, body_id: &str) -> Result<()> {
    let atlas = season.atlas(body_id)?;
    seasonc_planners::atlas::check(&atlas)?;
    Ok(atlas.plan().settlements.iter().try_for_each(|settlement| rules.admit(settlement))?)
}
