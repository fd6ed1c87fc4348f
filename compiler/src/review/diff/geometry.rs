//! What SQL cannot tell: how far a city moved, and whether streets or rock are the same.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::{Connection, params};
use seasonc_runtime::Season;
use seasonc_runtime::atlas::{AtlasPlan, Settlement};
use seasonc_runtime::city::{City, CityRules};
use seasonc_runtime::strate::StratePlan;

use super::PlanPair;
use crate::store::sql;

/// Fills in `city_pairs` and `strate_pairs`.
pub fn measure(
    database: &Connection,
    old: &Season,
    new: &Season,
    plans: &[PlanPair],
) -> Result<()> {
    let has_other_rules: bool =
        database.query_one("SELECT has_other_rules FROM city_rules", [], |row| row.get(0))?;
    let rules = [old.city_rules()?, new.city_rules()?];
    for PlanPair { old: old_id, new: new_id } in plans {
        match old_id.as_deref().zip(new_id.as_deref()) {
            Some((old_id, new_id)) if new_id.starts_with("body/") => {
                measure_cities(
                    database,
                    new_id,
                    [&old.load(old_id)?, &new.load(new_id)?],
                    &rules,
                    has_other_rules,
                )?;
            }
            Some((old_id, new_id)) if new_id.starts_with("strate/") => {
                let (mut was, now): (StratePlan, StratePlan) =
                    (old.load(old_id)?, new.load(new_id)?);
                was.strate.name.clone_from(&now.strate.name);
                database.execute(
                    "INSERT INTO strate_pairs VALUES (?, ?)",
                    params![new_id, was != now],
                )?;
            }
            _ => {
                for (season, plan_id) in [(old, old_id), (new, new_id)] {
                    plan_id.as_deref().map(|plan_id| season.rows(plan_id)).transpose()?;
                }
            }
        }
    }
    Ok(())
}

fn measure_cities(
    database: &Connection,
    plan_id: &str,
    [old, new]: [&AtlasPlan; 2],
    [old_rules, new_rules]: &[Arc<CityRules>; 2],
    has_other_rules: bool,
) -> Result<()> {
    let mut pairs = database.prepare_cached(sql!("diff/pair/cities_to_measure"))?;
    let pairs = pairs
        .query_map([plan_id], |row| <(i64, u32, u32)>::try_from(row))?
        .collect::<Result<Vec<_>, _>>()?;
    let grid = new.body.grid();
    let measure = |&(pair, was, now): &(i64, u32, u32)| -> Result<Option<_>> {
        let (was, now) = (&old.settlements[was as usize], &new.settlements[now as usize]);
        if was == now && !has_other_rules {
            return Ok(None);
        }
        let streets =
            |row: &Settlement, rules| City::new(row, rules).map(|city| city.geometry_hash());
        let position =
            |row: &Settlement| Some(grid.as_ref()?.position_at(row.degrees()?.0, row.degrees()?.1));
        let moved_m = position(was)
            .zip(position(now))
            .zip(grid.as_ref())
            .map(|((from, to), grid)| grid.distance_m(from, to));
        Ok(Some((streets(was, old_rules)? != streets(now, new_rules)?, moved_m, pair)))
    };
    let mut update = database.prepare_cached(
        "UPDATE city_pairs SET has_other_streets = ?, moved_m = ? WHERE rowid = ?",
    )?;
    for measures in pairs.par_iter().map(measure).collect::<Result<Vec<_>>>()?.into_iter().flatten()
    {
        update.execute(measures)?;
    }
    Ok(())
}
