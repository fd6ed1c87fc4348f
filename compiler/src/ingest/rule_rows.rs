//! The rule tables, written into the database for SQL to join with.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::{Connection, ToSql, params};
use seasonc_runtime::rules::{RuleError, RuleTables};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::fields::Kind;
use super::rules::Rules;
use super::vocabulary::{Vocabulary, column};
use crate::text::fold;

/// The fields whose choices are the rows of a planner's table: the field, the table, its column.
const CHOICES_OF_PLANNERS: [(&str, &str, &str); 3] = [
    ("economic_role", "site_scores", "role"),
    ("planet_class", "planet_classes", "planet_class"),
    ("rainfall", "rainfall_patterns", "rainfall"),
];

#[derive(Deserialize)]
struct Choice {
    field: String,
    value: String,
}

#[derive(Deserialize)]
struct ValueAlias {
    field: String,
    alias: String,
    value: String,
}

#[derive(Deserialize)]
struct PlanetClass {
    planet_class: String,
    radius_km: f64,
    sea_level_m: Option<f64>,
}

#[derive(Deserialize)]
struct SettlementWave {
    wave: u32,
    youngest_years: u32,
    oldest_years: u32,
}

#[derive(Deserialize)]
struct PopulationTier {
    least_population: i64,
    world_tier: String,
    economic_tier: u8,
}

/// The choices of each field that has some, in the order of their tables.
pub fn choices(tables: &RuleTables) -> Result<BTreeMap<String, Vec<String>>, RuleError> {
    let mut choices = BTreeMap::<String, Vec<String>>::new();
    for Choice { field, value } in tables.rows("choices")? {
        choices.entry(field).or_default().push(value);
    }
    for (field, table, heading) in CHOICES_OF_PLANNERS {
        choices.insert(field.to_owned(), column(tables, table, heading)?);
    }
    Ok(choices)
}

/// Replaces what the database knows of the rules. A table's fault is a [`RuleError`].
pub fn write(database: &Connection, rules: &Rules, vocabulary: &Vocabulary) -> Result<()> {
    for table in [
        "rule_cells",
        "kind_fields",
        "spellings",
        "planet_classes",
        "settlement_waves",
        "population_tiers",
    ] {
        database.execute(&format!("DELETE FROM {table}"), [])?;
    }
    write_cells(database, rules)?;
    let mut insert = database.prepare("INSERT INTO kind_fields VALUES (?, ?)")?;
    for kind in Kind::ALL {
        for field in vocabulary.fields(kind) {
            insert.execute([kind.name(), &field.name])?;
        }
    }

    let tables = &rules.tables;
    let choices = write_spellings(database, tables)?;
    copy(database, tables, "planet_classes", |row: &PlanetClass| {
        [&row.planet_class, &row.radius_km, &row.sea_level_m]
    })?;
    copy(database, tables, "settlement_waves", |row: &SettlementWave| {
        [&row.wave, &row.youngest_years, &row.oldest_years]
    })?;
    copy(database, tables, "population_tiers", |row: &PopulationTier| {
        [&row.least_population, &row.world_tier, &row.economic_tier]
    })?;

    let tiers: Vec<PopulationTier> = tables.rows("population_tiers")?;
    let is_known = |tier: &PopulationTier| {
        choices.get("world_tier").is_some_and(|known| known.contains(&tier.world_tier))
    };
    if let Some(row) = tiers.iter().position(|tier| !is_known(tier)) {
        return Err(RuleError::new("population_tiers", "this is not a world tier")
            .at(row, "world_tier")
            .into());
    }
    if tiers.iter().all(|tier| tier.least_population > 0) {
        return Err(RuleError::new("population_tiers", "no tier starts at 0 people").into());
    }
    Ok(())
}

fn write_cells(database: &Connection, rules: &Rules) -> Result<()> {
    let mut insert =
        database.prepare("INSERT OR IGNORE INTO rule_cells VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for (name, table) in &rules.tables.0 {
        for ((row, source), index) in table.rows.iter().zip(&rules.sources[name][1..]).zip(0_u32..)
        {
            for ((heading, value), at) in table.columns.iter().zip(row).zip(&source.cells) {
                insert.execute(params![
                    name,
                    index,
                    heading,
                    value,
                    source.path,
                    at.line,
                    at.column
                ])?;
            }
        }
    }
    Ok(())
}

/// Later spellings win: the project's aliases over the default ones, and a choice over both.
fn write_spellings(
    database: &Connection,
    tables: &RuleTables,
) -> Result<BTreeMap<String, Vec<String>>> {
    let choices = choices(tables)?;
    let mut insert = database.prepare("INSERT OR REPLACE INTO spellings VALUES (?, ?, ?)")?;
    // An alias of a choice that the project has done away with lapses.
    for ValueAlias { field, alias, value } in tables.rows("value_aliases")? {
        if let Some(value) =
            choices.get(&field).into_iter().flatten().find(|known| fold(known) == fold(&value))
        {
            insert.execute([&field, &fold(&alias), value])?;
        }
    }
    for (field, values) in &choices {
        for value in values {
            insert.execute([field, &fold(value).replace('_', ""), value])?;
            insert.execute([field, &fold(value), value])?;
        }
    }
    Ok(choices)
}

/// Copies a rule table into the SQL table of its name, whose constraints check it.
fn copy<Row: DeserializeOwned>(
    database: &Connection,
    tables: &RuleTables,
    name: &str,
    cells: impl Fn(&Row) -> [&dyn ToSql; 3],
) -> Result<()> {
    let mut insert = database.prepare(&format!("INSERT INTO {name} VALUES (?, ?, ?)"))?;
    for (index, row) in tables.rows(name)?.iter().enumerate() {
        insert.execute(cells(row)).map_err(|error| match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::ConstraintViolation) => anyhow::Error::from(RuleError {
                row: Some(index),
                ..RuleError::new(name, error.to_string())
            }),
            _ => error.into(),
        })?;
    }
    Ok(())
}
