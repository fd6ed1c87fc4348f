//! The plan `world`, which is read straight from the database.

use anyhow::Result;
use rusqlite::Connection;
use seasonc_planners::Planned;
use seasonc_runtime::city::CityRules;
use seasonc_runtime::rules::RuleTables;
use seasonc_runtime::season::{
    Corporation, Gate, IndexedName, NamedKind, Packed, Plan, ShippedRules, System, SystemBody,
    World,
};

use super::cache;
use super::job::Job;
use crate::store::{all, sql};

pub fn read(database: &Connection, rules: &RuleTables) -> Result<World> {
    let shipped = rules.0.iter().filter(|(name, _)| name.starts_with(CityRules::TABLE_PREFIX));
    Ok(World {
        systems: all(database, sql!("inputs/systems"), |row| {
            let (system_id, name, world_tier, economic_tier, distribution_index) =
                row.try_into()?;
            Ok(System { system_id, name, world_tier, economic_tier, distribution_index })
        })?,
        bodies: all(database, sql!("inputs/system_bodies"), |row| {
            let (body_id, name, system_id) = row.try_into()?;
            Ok(SystemBody { body_id, name, system_id })
        })?,
        gates: all(database, sql!("inputs/gates"), |row| {
            let (system_id, to_system_id) = row.try_into()?;
            Ok(Gate { system_id, to_system_id })
        })?,
        corporations: all(database, sql!("inputs/corporations"), |row| {
            let (corporation_id, name, headquarters, health_permille) = row.try_into()?;
            Ok(Corporation { corporation_id, name, headquarters, health_permille })
        })?,
        names: all(database, sql!("inputs/names"), |row| {
            let (name, is_body, id) = row.try_into()?;
            Ok(IndexedName {
                name,
                kind: if is_body { NamedKind::Body } else { NamedKind::System },
                id,
            })
        })?,
        rules: shipped
            .map(|(name, table)| ShippedRules { name: name.clone(), cells: Packed(table.clone()) })
            .collect(),
    })
}

pub fn job(world: &World) -> Job<'_> {
    let key = cache::key(World::ID, &world.to_rows().canonical);
    Job::new(World::ID.to_owned(), 0, key, |_| {
        Ok(Planned { plan: world.clone(), decisions: (), report: (), findings: Vec::new() })
    })
}
