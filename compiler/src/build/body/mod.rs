//! The jobs that plan bodies.

mod read;

use anyhow::Result;
use seasonc_planners::{Finding, Planned, Severity, Stopwatch, atlas};
use seasonc_runtime::atlas::{AtlasPlan, Body};
use seasonc_runtime::city::CityRules;
use serde::Serialize;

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
    #[serde(skip)]
    pub rolled_age: Option<RolledAge>,
}

/// Where a body's heights come from.
#[derive(Clone, Debug, Serialize)]
pub enum Terrain {
    /// It is a gas body.
    None,
    /// The BLOB with that hash.
    Heightmap([u8; 32]),
    Recipe(String),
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
        let all = read::bodies(checked.store.connection(), world_seed, lock, faults)?;
        let city_rules = CityRules::new(tables)
            .map_err(|error| faults.push(checked.rules.diagnose(&error)))
            .ok();
        let atlas_rules = atlas::Rules::new(tables)
            .map_err(|error| faults.push(checked.rules.diagnose(&error)))
            .ok();
        let (rules_hash, heightmaps) = (cache::key("rules", tables), checked.store.heightmaps());
        Ok(atlas_rules.zip(city_rules).map(|(atlas_rules, city_rules)| Self {
            all,
            atlas_rules,
            city_rules,
            rules_hash,
            heightmaps,
        }))
    }

    pub fn job<'a>(&'a self, body: &'a BodyInput, _cache: &'a Cache) -> Job<'a> {
        let cells = body
            .atlas
            .surface
            .map_or(0, |surface| u64::from(surface.width) * u64::from(surface.height));
        let key = cache::key("body", &(self.rules_hash, body));
        Job::new(Body::plan_id(&body.atlas.body_id), cells, key, move |stopwatch| {
            self.plan(body, stopwatch)
        })
    }

    fn plan(&self, body: &BodyInput, stopwatch: &Stopwatch) -> Result<PlannedBody, Failure> {
        let heights = match body.terrain {
            Terrain::Heightmap(_) => {
                stopwatch.time("inputs", || self.heightmaps.read(&body.atlas.body_id))?
            }
            Terrain::None | Terrain::Recipe(_) => Vec::new(),
        };
        let rasters = atlas::Rasters { heights: &heights, ..Default::default() };
        let planned = atlas::plan(&body.atlas, rasters, &self.atlas_rules, stopwatch)?;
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

type PlannedBody = Planned<AtlasPlan, atlas::Decisions, atlas::Report>;
