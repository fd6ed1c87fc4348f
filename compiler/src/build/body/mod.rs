//! The jobs that plan bodies.

mod read;
mod terrain;

use anyhow::Result;
use seasonc_planners::genesis::{self, Land, document::Intent};
use seasonc_planners::{Finding, Planned, Severity, Stopwatch, atlas};
use seasonc_runtime::atlas::{AtlasPlan, Body};
use seasonc_runtime::city::CityRules;
use serde::Serialize;

pub use self::terrain::Terrain;
use super::cache::{self, Cache};
use super::job::{Failure, Job};
use crate::diagnostics::Diagnostic;
use crate::ingest::Checked;
use crate::review::lock::{Lock, RolledAge};
use crate::store::HeightmapReader;

/// A season's bodies, and what their jobs share.
pub struct Bodies {
    /// In the order of their ids.
    pub all: Vec<BodyInput>,
    atlas_rules: atlas::Rules,
    city_rules: CityRules,
    rules_hash: blake3::Hash,
    heightmaps: HeightmapReader,
}

#[derive(Clone, Debug, Serialize)]
pub struct BodyInput {
    pub atlas: atlas::Input,
    pub terrain: Terrain,
    intents: Vec<Intent>,
    /// The ids of the cities whose `site` is an intent, each with that intent's.
    sited: Vec<(String, String)>,
    #[serde(skip)]
    pub rolled_age: Option<RolledAge>,
}

/// A body's plan, whatever became of its requests, and the terrain that was rolled for it.
pub struct DraftedBody {
    pub planned: PlannedBody,
    pub rolled: Option<genesis::Terrain>,
}

impl Bodies {
    /// Gives nothing when the rules cannot be used.
    pub fn read(
        checked: &Checked,
        world_seed: u64,
        lock: &Lock,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Option<Self>> {
        let tables = &checked.rules.tables;
        let mut all = read::bodies(checked, world_seed, lock, faults)?;
        let city_rules = CityRules::new(tables)
            .map_err(|error| faults.push(checked.rules.diagnose(&error)))
            .ok();
        let atlas_rules = atlas::Rules::new(tables)
            .map_err(|error| faults.push(checked.rules.diagnose(&error)))
            .ok();
        for body in &mut all {
            if let Some((wish, rules)) =
                checked.wishes.get(&body.atlas.body_id).zip(atlas_rules.as_ref())
            {
                body.wish(wish, rules);
            }
        }
        let (rules_hash, heightmaps) = (cache::key("rules", tables), checked.store.heightmaps());
        Ok(atlas_rules.zip(city_rules).map(|(atlas_rules, city_rules)| Self {
            all,
            atlas_rules,
            city_rules,
            rules_hash,
            heightmaps,
        }))
    }

    pub fn job<'a>(&'a self, body: &'a BodyInput, cache: &'a Cache) -> Job<'a> {
        let cells = body
            .atlas
            .surface
            .map_or(0, |surface| u64::from(surface.width) * u64::from(surface.height));
        let key = cache::key("body", &(self.rules_hash, body));
        Job::new(Body::plan_id(&body.atlas.body_id), cells, key, move |stopwatch| {
            self.plan(body, cache, stopwatch)
        })
    }

    /// Rolls or reads the terrain, plans its atlas, and measures what was asked of it.
    pub(super) fn draft(
        &self,
        body: &BodyInput,
        cache: &Cache,
        stopwatch: &Stopwatch,
    ) -> Result<DraftedBody, Failure> {
        let (mut imported, mut rolled) = (Vec::new(), None);
        match (&body.terrain, self.atlas_rules.grid(&body.atlas)) {
            (Terrain::Heightmap(_), _) => {
                imported = stopwatch.time("inputs", || self.heightmaps.read(&body.atlas.body_id))?
            }
            (Terrain::Recipe(order), Some(grid)) => {
                rolled =
                    Some((order, terrain::rolled(order, &body.atlas, &grid, cache, stopwatch)?))
            }
            (Terrain::Recipe(_), None) => {
                return Err(anyhow::anyhow!("`{}` has no possible grid", body.atlas.body_id).into());
            }
            (Terrain::None, _) => {}
        }
        let mut rasters = atlas::Rasters { heights: &imported, ..Default::default() };
        let mut land = Land::Imported(&imported);
        if let Some((order, terrain)) = &rolled {
            let terranes = Some(atlas::Terranes {
                kinds: &terrain.sketch.terrane_kinds,
                cells: &terrain.terranes,
            });
            rasters = atlas::Rasters {
                heights: &terrain.heights,
                rain_shares: Some(&terrain.rain_shares),
                terranes,
            };
            land = Land::Generated(&order.recipe, terrain);
        }
        let plan = |input: &atlas::Input| -> Result<PlannedBody, Failure> {
            let mut planned = atlas::plan(input, rasters, &self.atlas_rules, stopwatch)?;
            let findings = stopwatch
                .time("intents", || genesis::assess(land, &body.intents, &mut planned.plan));
            planned.findings.extend(findings);
            Ok(planned)
        };
        let planned = match body.sited.is_empty() {
            true => plan(&body.atlas)?,
            // Intents are found on the land alone, and only then can a city be put on one.
            false => plan(&body.pinned_to(&plan(&body.unsettled().atlas)?.plan)?)?,
        };
        Ok(DraftedBody { planned, rolled: rolled.map(|(_, terrain)| terrain) })
    }

    /// The rain that falls on a body with these heights.
    pub(super) fn rain(
        &self,
        body: &BodyInput,
        heights: &[f32],
        rolled: Option<&genesis::Terrain>,
    ) -> Vec<f32> {
        let rain_shares = rolled.map(|terrain| &terrain.rain_shares[..]);
        let input = atlas::Input { overrides: Vec::new(), ..body.atlas.clone() };
        let rasters = atlas::Rasters { heights, rain_shares, ..Default::default() };
        atlas::climate::rain(&input, rasters, &self.atlas_rules).unwrap_or_default()
    }

    fn plan(
        &self,
        body: &BodyInput,
        cache: &Cache,
        stopwatch: &Stopwatch,
    ) -> Result<PlannedBody, Failure> {
        let planned = self.draft(body, cache, stopwatch)?.planned;
        if planned.findings.iter().any(|finding| finding.severity == Severity::Error) {
            return Err(planned.findings.into());
        }
        let refused =
            planned.plan.settlements.iter().filter_map(|settlement| {
                let error = self.city_rules.admit(settlement).err()?;
                let thing = format!("city/{}", settlement.settlement_id);
                let message = format!("{} cannot be laid out: {error}", settlement.name);
                Some(Finding::new(Severity::Error, "bad-rule", thing, message).hint(format!(
                    "`seasonc rules {} --eject` makes a copy to add it to",
                    error.table
                )))
            });
        let refused: Vec<Finding> = refused.collect();
        if refused.is_empty() { Ok(planned) } else { Err(refused.into()) }
    }
}

impl BodyInput {
    /// The same land without its people.
    pub fn unsettled(&self) -> Self {
        let atlas = atlas::Input {
            population: 0,
            extra_settlements: 0,
            cities: Vec::new(),
            lock: None,
            ..self.atlas.clone()
        };
        Self { atlas, sited: Vec::new(), ..self.clone() }
    }

    /// Its input, with each city whose `site` is an intent pinned where a plan has that intent.
    fn pinned_to(&self, plan: &AtlasPlan) -> Result<atlas::Input, Vec<Finding>> {
        let (mut input, mut faults) = (self.atlas.clone(), Vec::new());
        for city in input.cities.iter_mut().filter(|city| city.pin.is_none()) {
            let Some((_, intent)) = self.sited.iter().find(|(id, _)| *id == city.id) else {
                continue;
            };
            let request = plan.requests.iter().find(|request| request.request_id == *intent);
            let place = request.and_then(|request| request.lat_udeg.zip(request.lon_udeg));
            city.pin = place.map(|(lat, lon)| atlas::Pin::Degrees {
                lat: lat as f64 / 1e6,
                lon: lon as f64 / 1e6,
            });
            if city.pin.is_none() {
                let reasons = request.map_or("", |request| &request.reasons);
                let message =
                    format!("{} stands on `{intent}`, which found no place: {reasons}", city.name);
                let thing = format!("city/{}/{}", input.body_id, city.id);
                faults.push(
                    Finding::new(Severity::Error, "unmet-request", thing, message).field("site"),
                );
            }
        }
        if faults.is_empty() { Ok(input) } else { Err(faults) }
    }
}

pub type PlannedBody = Planned<AtlasPlan, atlas::Decisions, atlas::Report>;
