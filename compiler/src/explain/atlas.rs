//! What the atlas planner made of a body or a city.

use std::collections::BTreeMap;

use anyhow::Result;
use seasonc_planners::atlas::{Choice, Report};
use seasonc_runtime::atlas::{
    Atlas, Body, Placement, Settlement, SettlementClass, SyntheticReason,
};

use super::{Explanation, Site, content, unknown};
use crate::build::{Inputs, Workbench};
use crate::ingest::checks::suggest_thing;
use crate::project::Project;
use crate::review::find;
use crate::text::{counted, grouped, listed, slug};

fn plan(bench: &mut Workbench, inputs: &Inputs, body_id: &str) -> Result<Option<(Atlas, Report)>> {
    let Some((plan, summary)) = bench.plan_one(inputs, &Body::plan_id(body_id))? else {
        return Ok(None);
    };
    Ok(Some((Atlas::new(plan)?, serde_json::from_str(&summary.report)?)))
}

/// A settlement that has no page: `BODY/~1`, `BODY/NAME`, or a name in the built season.
pub fn find_generated(
    project: &Project,
    bench: &mut Workbench,
    inputs: Option<&Inputs>,
    typed: &str,
) -> Result<Explanation> {
    let scoped = typed.strip_prefix("city/").unwrap_or(typed).split_once('/');
    let found = match scoped.zip(inputs) {
        Some(((body, wanted), inputs)) => on_body(bench, inputs, body, wanted)?,
        None => bench.checked.season.as_ref().and_then(|season| {
            let built = project.season_folder(&season.name).join("plans.db");
            let (_, settlement) = find::settlement(&built, typed).ok()?;
            inputs?.body(&Body::plan_id(&settlement.body_id)).map(|_| settlement)
        }),
    };
    let Some(Settlement { settlement_id, name, .. }) = found else {
        return Err(unknown(typed)
            .hint(suggest_thing(bench.checked.store.connection(), typed)?)
            .into());
    };
    Ok(Explanation { id: format!("city/{settlement_id}"), name, ..Explanation::default() })
}

fn on_body(
    bench: &mut Workbench,
    inputs: &Inputs,
    typed_body: &str,
    wanted: &str,
) -> Result<Option<Settlement>> {
    let body = content::find(bench.checked.store.connection(), typed_body)?;
    let Some(body_id) = body.as_ref().and_then(|body| body.id.strip_prefix("body/")) else {
        return Ok(None);
    };
    let Some((atlas, _)) = plan(bench, inputs, body_id)? else { return Ok(None) };
    let by_name = || atlas.plan().settlements.iter().find(|row| slug(&row.name) == slug(wanted));
    Ok(atlas.settlement(&format!("{body_id}/{wanted}")).or_else(by_name).cloned())
}

pub fn body(bench: &mut Workbench, inputs: &Inputs, id: &str, out: &mut Explanation) -> Result<()> {
    let Some((atlas, report)) = plan(bench, inputs, id)? else { return Ok(()) };
    let plan = atlas.plan();
    if let Some(grid) = atlas.grid() {
        let Body { width, height, topology, land_area_m2, .. } = plan.body;
        let share = 100.0 * land_area_m2 as f64 / grid.area_m2();
        out.note("map", format!("{topology}, {width}×{height} cells"));
        out.note("land", format!("{} km², {share:.0}%", grouped(land_area_m2 / 1_000_000)));
        let provinces = counted(plan.provinces.len(), "province", "provinces");
        let realms = counted(plan.realms.len(), "realm", "realms");
        out.note("territory", format!("{provinces}, {realms}"));
        // When a lock keeps every settlement, none is looked for.
        if !report.sites.is_empty() {
            out.note("sites", tally(report.sites));
        }
    }
    let mut placements = BTreeMap::new();
    for settlement in &plan.settlements {
        *placements.entry(settlement.placement).or_default() += 1;
    }
    out.note("settlements", tally(placements));
    if inputs.body(&out.id).is_some_and(|body| body.atlas.lock.is_some()) {
        out.note("lock", "season.lock keeps its seed, its settlements and its generated names");
    }
    Ok(())
}

/// `3 matched, 1 pinned`.
fn tally(counts: BTreeMap<impl std::fmt::Display, u32>) -> String {
    let parts: Vec<String> = counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}

pub fn city(bench: &mut Workbench, inputs: &Inputs, id: &str, out: &mut Explanation) -> Result<()> {
    let (body_id, local_id) = id.split_once('/').unwrap_or_default();
    let Some((atlas, report)) = plan(bench, inputs, body_id)? else { return Ok(()) };
    let Some(city) = atlas.settlement(id) else { return Ok(()) };
    let name_of = |id: &str| atlas.settlement(id).map_or(id.to_owned(), |row| row.name.clone());

    if out.written.is_empty() {
        let (people, role) = (grouped(city.population), &city.economic_role);
        out.note("origin", format!("generated, with {people} people and the role {role}"));
    }
    out.note("placement", placement(city));
    let lock = inputs.body(&Body::plan_id(body_id)).and_then(|body| body.atlas.lock.as_ref());
    if lock.is_some_and(|lock| lock.settlements.contains_key(local_id)) {
        out.note("lock", "season.lock keeps its place and layout, unless its own fields change");
    }
    if let Some((lat, lon)) = city.degrees()
        && let Some(place) = atlas.at(lat, lon)?
    {
        let (height, biome) = (place.height_m, place.biome.name.to_lowercase());
        out.note("place", format!("{lat:.3}, {lon:.3}, at {height:.0} m, in {biome}"));
        if let Some(province) = place.province {
            out.note("province", &province.name);
        }
        out.note("faces", format!("{}, at {}°", city.facing, city.bearing_deg));
    }
    let basis =
        if out.is_written("archetype") { "as written" } else { "from its owner, role and site" };
    out.note("archetype", format!("{}, {basis}", city.archetype));
    let Settlement { setting, world_tier, economic_tier, distribution_index, .. } = city;
    out.note(
        "layout",
        format!("{setting}, {world_tier}, tier {economic_tier}, {distribution_index}"),
    );
    let anchor = city.anchor.as_deref().map_or("its capital".to_owned(), name_of);
    out.note(
        "lives",
        match city.class {
            SettlementClass::NameLocked => "always, as a headquarters".to_owned(),
            SettlementClass::EconomicTriggered => "by its owner's health".to_owned(),
            SettlementClass::PopulationBudget => format!("by the health of {anchor}"),
            SettlementClass::OrganicGrowth => {
                "by the health of its province's corporations".to_owned()
            }
        },
    );
    let far_ends = atlas.plan().roads.iter().filter_map(|road| {
        [(&road.from_id, &road.to_id), (&road.to_id, &road.from_id)]
            .into_iter()
            .find_map(|(near, far)| (near == id).then(|| name_of(far)))
    });
    let mut far_ends: Vec<String> = far_ends.collect();
    far_ends.dedup();
    if !far_ends.is_empty() {
        out.note("roads to", listed(&far_ends));
    }
    let choices = report.choices.get(local_id).into_iter().flatten();
    out.sites = choices.map(|choice| site(&atlas, city, choice)).collect();
    Ok(())
}

fn placement(city: &Settlement) -> String {
    let why_no_site = match city.reason {
        Some(SyntheticReason::CorpExpansion) => "its owner built it where there was no site",
        Some(SyntheticReason::PoliticalDecision) => "only sites unfit for it were left",
        Some(SyntheticReason::PopulationOverflow) | None => "no site was left",
    };
    match (city.placement, city.site) {
        (Placement::Pinned, Some(site)) => format!("pinned by its author, near a {site} site"),
        (Placement::Pinned, None) => "pinned by its author".to_owned(),
        (Placement::Matched, Some(site)) => {
            format!("matched to a {site} site, for the role {}", city.economic_role)
        }
        (Placement::Orbital, _) => "in orbit".to_owned(),
        _ => format!("near the centre of a province: {why_no_site}"),
    }
}

fn site(atlas: &Atlas, city: &Settlement, choice: &Choice) -> Site {
    let [lat, lon] = choice.udeg.map(|udeg| f64::from(udeg) / 1e6);
    let distance_km = atlas.grid().zip(city.degrees()).map(|(grid, (city_lat, city_lon))| {
        grid.distance_m(grid.position_at(city_lat, city_lon), grid.position_at(lat, lon)) / 1e3
    });
    Site {
        kind: choice.site.to_string(),
        lat,
        lon,
        distance_km,
        score: choice.score,
        quality: choice.quality,
        taken_by: choice.taken_by.as_ref().map(|id| format!("city/{}/{id}", city.body_id)),
    }
}
