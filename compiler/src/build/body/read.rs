//! The rows of `sql/inputs` as the atlas planner's input.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rusqlite::Row;
use seasonc_planners::atlas::{City, Flat, Input, Pin, Surface};
use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Attractor;

use super::{BodyInput, Terrain};

use crate::diagnostics::Diagnostic;
use crate::ingest::Checked;
use crate::review::lock::{Lock, LockedBody, RolledAge};
use crate::store::{all, sql};
use crate::text::slug;

/// Each thing's other names, by ids such as `city/mars/oxide`.
type Aliases = BTreeMap<String, Vec<String>>;

struct CityRow {
    city: City,
    /// Its `site`, if that is not a kind of attractor.
    intent: Option<String>,
    has_body_age: bool,
    owner_health: Option<f32>,
}

/// Every body, in the order of their ids, with what the lock keeps of it.
pub fn bodies(
    checked: &Checked,
    world_seed: u64,
    lock: &Lock,
    faults: &mut Vec<Diagnostic>,
) -> Result<Vec<BodyInput>> {
    let (database, mut aliases) = (checked.store.connection(), Aliases::new());
    for (id, alias) in
        all(database, sql!("inputs/aliases"), |row| <(String, String)>::try_from(row))?
    {
        aliases.entry(id).or_default().push(alias);
    }
    let mut cities = BTreeMap::<String, Vec<CityRow>>::new();
    for (body_id, city) in
        all(database, sql!("inputs/cities"), |row| Ok((row.get("body_id")?, city(row)?)))?
    {
        cities.entry(body_id).or_default().push(city);
    }

    let mut bodies = all(database, sql!("inputs/bodies"), |row| body(row, world_seed))?;
    let mut claimed: BTreeSet<String> =
        bodies.iter().map(|body| body.atlas.body_id.clone()).collect();
    for body in &mut bodies {
        let id = &body.atlas.body_id;
        let names = aliases.remove(&format!("body/{id}")).unwrap_or_default();
        let former_ids = former_ids(&names, &mut claimed);
        let ids: Vec<&str> = std::iter::once(id).chain(&former_ids).map(String::as_str).collect();
        let cities = cities.remove(id).unwrap_or_default();
        let overrides = checked.overrides.get(id).cloned().unwrap_or_default();
        match lock.body(&ids, world_seed) {
            Ok(locked) => locked.into_iter().for_each(|locked| body.keep(locked)),
            Err(fault) => faults.push(*fault),
        }
        (body.atlas.reserved_names, body.atlas.overrides) = (names, overrides);
        body.settle(cities, &mut aliases);
    }
    Ok(bodies)
}

/// The ids that a thing had if these were its names. One that is in use is no thing's former id.
fn former_ids(aliases: &[String], claimed: &mut BTreeSet<String>) -> Vec<String> {
    aliases.iter().map(|alias| slug(alias)).filter(|id| claimed.insert(id.clone())).collect()
}

impl BodyInput {
    fn keep(&mut self, LockedBody { decisions, rolled_age }: LockedBody) {
        if let Some((now, approved)) = self.rolled_age.as_mut().zip(rolled_age)
            && now.settlement_wave == approved.settlement_wave
        {
            *now = approved;
            self.atlas.founding_age_years = approved.years;
        }
        self.atlas.seed = decisions.seed;
        self.atlas.lock = Some(decisions);
    }

    fn settle(&mut self, cities: Vec<CityRow>, aliases: &mut Aliases) {
        let body = &mut self.atlas;
        let mut claimed = cities.iter().map(|row| row.city.id.clone()).collect();
        for CityRow { mut city, intent, has_body_age, owner_health } in cities {
            let names =
                aliases.remove(&format!("city/{}/{}", body.body_id, city.id)).unwrap_or_default();
            city.former_ids = former_ids(&names, &mut claimed);
            if has_body_age {
                city.founding_age_years = body.founding_age_years;
            }
            body.reserved_names.extend(names);
            body.corporations.extend(city.corporation.clone().zip(owner_health));
            self.sited.extend(intent.map(|intent| (city.id.clone(), intent)));
            body.cities.push(city);
        }
    }
}

fn body(row: &Row, world_seed: u64) -> rusqlite::Result<BodyInput> {
    let body_id: String = row.get("body_id")?;
    let founding_age_years = row.get::<_, Option<u32>>("founding_age_years")?.unwrap_or_default();
    let heightmap: Option<[u8; 32]> = row.get("heightmap_blake3")?;
    let atlas = Input {
        seed: Seed::new(world_seed).named("body").named(&body_id),
        body_id,
        name: row.get("name")?,
        planet_class: row.get("planet_class")?,
        surface: heightmap.map(|_| surface(row)).transpose()?,
        radius_km: row.get("radius_km")?,
        sea_level_m: row.get("sea_level_m")?,
        rainfall: row.get("rainfall")?,
        wind_deg: row.get("wind_deg")?,
        thresholds: json(row, "thresholds")?,
        naming_register: row.get("naming_register")?,
        population: row.get::<_, i64>("population")?.unsigned_abs(),
        economic_role: row.get("economic_role")?,
        founding_age_years,
        extra_settlements: row.get("extra_settlements")?,
        settlement_pattern: row.get("settlement_pattern")?,
        world_tier: row.get("world_tier")?,
        economic_tier: row.get("economic_tier")?,
        distribution_index: row.get("distribution_index")?,
        ..Input::default()
    };
    let wave: Option<u8> = row.get("rolled_wave")?;
    let rolled_age =
        wave.map(|settlement_wave| RolledAge { settlement_wave, years: founding_age_years });
    let terrain = heightmap.map_or(Terrain::None, Terrain::Heightmap);
    Ok(BodyInput { atlas, terrain, intents: Vec::new(), sited: Vec::new(), rolled_age })
}

fn surface(row: &Row) -> rusqlite::Result<Surface> {
    let flat = || -> rusqlite::Result<_> {
        Ok(Flat {
            cell_width_m: row.get("cell_width_m")?,
            cell_height_m: row.get("cell_height_m")?,
            latitude_band: [row.get("south_latitude")?, row.get("north_latitude")?],
        })
    };
    Ok(Surface {
        width: row.get("width")?,
        height: row.get("height")?,
        west_longitude: row.get("west_longitude")?,
        flat: (row.get_ref("topology")?.as_str()? == "flat").then(flat).transpose()?,
    })
}

fn city(row: &Row) -> rusqlite::Result<CityRow> {
    let pair = |first, second| -> rusqlite::Result<Option<(f64, f64)>> {
        Ok(row.get::<_, Option<f64>>(first)?.zip(row.get(second)?))
    };
    let degrees = pair("lat", "lon")?.map(|(lat, lon)| Pin::Degrees { lat, lon });
    let kilometres = pair("x_km", "y_km")?.map(|(x_km, y_km)| Pin::Kilometres { x_km, y_km });
    let city = City {
        id: row.get("local_id")?,
        name: row.get("name")?,
        population: row.get::<_, i64>("population")?.unsigned_abs(),
        economic_role: row.get("economic_role")?,
        founding_age_years: row.get("founding_age_years")?,
        capital: row.get("capital")?,
        corporation: row.get("corporation_id")?,
        headquarters: row.get("is_headquarters")?,
        faction: row.get("faction")?,
        archetype: row.get("archetype")?,
        setting: row.get("setting")?,
        site: row.get_ref("site")?.as_str_or_null()?.and_then(Attractor::parse),
        pin: degrees.or(kilometres),
        ..City::default()
    };
    Ok(CityRow {
        intent: row.get::<_, Option<String>>("site")?.filter(|_| city.site.is_none()),
        city,
        has_body_age: row.get("has_body_age")?,
        owner_health: row.get("owner_health")?,
    })
}

fn json<T: serde::de::DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str_or_null()?.unwrap_or("null");
    Ok(serde_json::from_str(text)
        .map_err(|error| rusqlite::types::FromSqlError::Other(error.into()))?)
}
