//! The planner of a body's atlas.
//!
//! The land is surveyed once, from the terrain alone. `decide` then places settlements and names
//! things, keeping what a lock holds, and `derive` makes the rows from those decisions.

pub mod climate;
pub mod drainage;

mod biomes;
mod body;
pub(crate) mod cells;
mod check;
mod decisions;
mod derive;
mod features;
mod geography;
mod ground;
mod input;
mod landmasses;
mod names;
mod peaks;
mod provinces;
mod regions;
mod roads;
mod rules;
mod sets;
mod settle;
mod territory;
#[cfg(test)]
mod tests;
mod water;

pub use check::{Violation, check};
pub use decisions::{Choice, Decisions, Generated, Report, Seat, Spot};
pub use input::{City, Flat, Input, Override, Pin, Rasters, Surface, Terranes};
pub use rules::Rules;
use seasonc_runtime::atlas::AtlasPlan;
pub use water::drainage_of;

use self::body::Brief;
use self::geography::Geography;
use self::names::Namer;
use crate::{Finding, Planned, Severity, Stopwatch};

/// Plans a body, keeping the decisions of `input.lock`. A failure gives every finding, of which at
/// least one is an error.
pub fn plan(
    input: &Input,
    rasters: Rasters,
    rules: &Rules,
    stopwatch: &Stopwatch,
) -> Result<Planned<AtlasPlan, Decisions, Report>, Vec<Finding>> {
    let brief = Brief::new(input, rasters, rules)?;
    let geography = brief.body.grid().map(|grid| Geography::survey(&brief, grid, stopwatch));

    let mut findings = Vec::new();
    let (decisions, report) =
        stopwatch.time("settlements", || decide(&brief, geography.as_ref(), &mut findings));
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        return Err(findings);
    }
    let plan = derive::derive(&brief, geography, &decisions, stopwatch);
    Ok(Planned { plan, decisions, report, findings })
}

fn decide(
    brief: &Brief,
    geography: Option<&Geography>,
    findings: &mut Vec<Finding>,
) -> (Decisions, Report) {
    let mut namer = Namer::new(brief, findings);
    let land = geography.filter(|geography| geography.has_ground());
    let (settlements, report) = settle::settle(brief, land, &mut namer, findings);
    let names = geography.map(|geography| namer.features(geography)).unwrap_or_default();
    (Decisions { seed: brief.input.seed, settlements, names }, report)
}
