//! What the season's file says of a strate, and what was rolled for it.

use std::collections::BTreeMap;

use anyhow::Result;
use seasonc_planners::strate::{Fate, Rolled};
use seasonc_runtime::strate::{RoutePoint, StratePlan};
use serde_json::Value;

use super::{Assumed, Explanation, Written, unknown};
use crate::build::{Inputs, Workbench};
use crate::project::{Project, SeasonFile};
use crate::text::counted;

/// The depth in `strate/3`, or in a bare `3`.
pub fn depth_in(typed: &str) -> Option<u32> {
    typed.strip_prefix("strate/").unwrap_or(typed).parse().ok()
}

pub fn as_written(season: Option<&SeasonFile>, depth: u32) -> Result<Explanation> {
    let id = format!("strate/{depth}");
    let descent = season.and_then(|season| season.settings.strates.as_ref());
    let Some((season, descent)) = season.zip(descent.filter(|descent| depth < descent.count))
    else {
        let count =
            counted(descent.map_or(0, |descent| descent.count as usize), "strate", "strates");
        return Err(unknown(&id).hint(format!("it has {count}, counted from 0")).into());
    };
    let mut shared = serde_json::to_value(descent)?;
    shared["fixed"].take();
    let own = serde_json::to_value(descent.fixed.iter().find(|fixed| fixed.depth == depth))?;
    let tables = [season.place(&["strates"]), season.place_of_strate(Some(depth), None)];
    let mut written = Vec::new();
    for (field, typed) in leaves("", &shared).into_iter().chain(leaves("", &own)) {
        let place = season.place_of_strate(Some(depth), Some(&field));
        // A default has no place of its own.
        if !tables.contains(&place) {
            written.push(Written {
                field,
                value: Some(typed.clone()),
                typed,
                is_known: true,
                place,
            });
        }
    }
    written.sort_by(|a, b| a.place.cmp(&b.place));
    Ok(Explanation { name: format!("Strate {depth}"), id, written, ..Explanation::default() })
}

pub fn as_planned(bench: &mut Workbench, inputs: &Inputs, out: &mut Explanation) -> Result<()> {
    let Some((plan, summary)) = bench.plan_one::<StratePlan>(inputs, &out.id)? else {
        return Ok(());
    };
    let strate = &plan.strate;
    out.name.clone_from(&strate.name);
    let basis = if out.is_written("recipe") { "as written" } else { "rolled" };
    out.note("recipe", format!("{}, {basis}", strate.recipe));
    out.note("heights", format!("{} m to {} m", strate.top_mm / 1000, strate.bottom_mm / 1000));
    let length_m: f64 = plan.route.windows(2).map(|leg| distance_m(&leg[0], &leg[1])).sum();
    let arena = if strate.boss { ", across an arena" } else { "" };
    out.note("route", format!("{length_m:.0} m{arena}"));
    if let Some(passage) = strate.passage {
        out.note("way down", passage.as_str());
        out.note("boundary", strate.boundary.as_str());
    }
    let rolled: Rolled = serde_json::from_str(&summary.decisions)?;
    if !rolled.extras.is_empty() {
        out.note("extras", rolled.extras.join(", "));
    }
    for (field, value) in leaves("params", &serde_json::to_value(&rolled.params)?) {
        if !out.is_written(&field) {
            let value = value
                .parse()
                .map_or(value, |number: f64| ((number * 100.0).round() / 100.0).to_string());
            out.assumed.push(Assumed {
                field,
                value,
                why: format!("rolled for {}", rolled.candidate),
            });
        }
    }
    out.candidates = serde_json::from_str(&summary.report)?;
    Ok(())
}

/// Every candidate of the descent, and how many of each recipe's passed.
pub fn descent(project: &Project, mut bench: Workbench) -> Result<Explanation> {
    let mut out =
        Explanation { id: "strates".into(), name: "The descent".into(), ..Explanation::default() };
    if let Some((_, inputs)) = bench.locked_inputs(project)? {
        out.candidates = bench.candidates(&inputs)?;
    }
    let mut fates: BTreeMap<String, Vec<Fate>> = BTreeMap::new();
    for one in out.candidates.iter().filter(|one| one.fate != Fate::Vetoed) {
        fates.entry(one.rolled.recipe.clone()).or_default().push(one.fate.clone());
    }
    for (recipe, fates) in fates {
        let chosen = fates.iter().filter(|fate| **fate == Fate::Chosen).count();
        let passed = fates.iter().filter(|fate| !matches!(fate, Fate::Refused(_))).count();
        out.note(&recipe, format!("{passed} of {} passed, {chosen} chosen", fates.len()));
    }
    out.findings = bench.checked.diagnostics.into_iter().filter(|found| found.is_error()).collect();
    Ok(out)
}

fn distance_m(from: &RoutePoint, to: &RoutePoint) -> f64 {
    let [east, north] = [to.x_mm - from.x_mm, to.y_mm - from.y_mm].map(f64::from);
    libm::hypot(libm::hypot(east, north), (to.z_mm - from.z_mm) as f64) / 1e3
}

/// The values of a document by their dotted paths, less those that are null or empty.
fn leaves(path: &str, value: &Value) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        Value::Null => Vec::new(),
        Value::Object(fields) => (fields.iter())
            .flat_map(|(key, inner)| leaves(format!("{path}.{key}").trim_start_matches('.'), inner))
            .collect(),
        Value::Array(items) if items.is_empty() => Vec::new(),
        Value::Array(items) => {
            vec![(path.to_owned(), items.iter().map(text).collect::<Vec<_>>().join(", "))]
        }
        _ => vec![(path.to_owned(), text(value))],
    }
}
