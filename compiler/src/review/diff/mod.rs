//! What differs between two plan files, in the game's terms. The statements in `sql/diff` find it.

mod geometry;
pub mod html;
pub mod pictures;
pub mod prose;

use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, Row};
use seasonc_runtime::Season;
use seasonc_runtime::atlas::Body;
use serde::{Deserialize, Serialize};

use super::open;
use crate::store::{self, cell_text, sql};
use crate::text::counted;

/// What a change means for saved games, from the mildest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// Names and labels
    Cosmetic,
    /// New things where nothing stood
    Additive,
    /// Roads, realms, territory or prosperity followed an edit
    Rerouted,
    /// A save may now stand in other geometry
    Breaking,
}

/// Whether someone made a change, or it came of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Edited,
    Followed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// As in `city/mars/oxide`, `body/mars` or `strate/3`.
    pub id: String,
    pub grade: Grade,
    pub cause: Cause,
    pub summary: String,
}

/// A plan that differs, by its id in each file that has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlanPair {
    pub old: Option<String>,
    pub new: Option<String>,
}

pub struct Diff {
    pub old: Season,
    pub new: Season,
    /// The edits first, then the gravest first.
    pub changes: Vec<Change>,
    pub plans: Vec<PlanPair>,
}

impl Change {
    /// A city is part of its body's plan.
    fn plan_id(&self) -> String {
        let city = self.id.strip_prefix("city/").and_then(|id| id.split_once('/'));
        city.map_or_else(|| self.id.clone(), |(body_id, _)| Body::plan_id(body_id))
    }
}

impl Grade {
    pub fn as_str(self) -> &'static str {
        ["cosmetic", "additive", "rerouted", "breaking"][self as usize]
    }
}

/// Compares two plan files. Only the plans whose hashes differ are read, and each is verified.
pub fn diff(old_path: &Path, new_path: &Path) -> Result<Diff> {
    let (old, new) = (open(old_path)?, open(new_path)?);
    let database = connect(old_path, new_path)?;
    database.execute_batch(sql!("diff/pair/city_rules"))?;
    database.execute_batch(sql!("diff/pair/plans"))?;
    database.execute_batch(sql!("diff/pair/cities"))?;
    let pair = |row: &Row| Ok(PlanPair { old: row.get(0)?, new: row.get(1)? });
    let plans = store::all(
        &database,
        "SELECT old_id, new_id FROM plan_pairs ORDER BY coalesce(new_id, old_id)",
        pair,
    )?;
    geometry::measure(&database, &old, &new, &plans)?;

    let mut changes = Vec::new();
    for (path, query) in store::statements("diff/changes") {
        changes.extend(
            store::all(&database, query, change)
                .with_context(|| format!("sql/{} failed", path.display()))?,
        );
    }
    let explained = serde_json::Value::from_iter(changes.iter().map(Change::plan_id)).to_string();
    for unexplained in database.prepare(sql!("diff/unexplained"))?.query_map([explained], change)? {
        changes.push(unexplained?);
    }
    changes.sort_by(|a, b| {
        (a.cause, b.grade, &a.id, &a.summary).cmp(&(b.cause, a.grade, &b.id, &b.summary))
    });
    Ok(Diff { old, new, changes, plans })
}

/// A database in which the two files are `old` and `new`.
pub fn connect(old: &Path, new: &Path) -> Result<Connection> {
    let database = super::browse(Path::new(":memory:"))?;
    database.pragma_update(None, "temp_store", "MEMORY")?;
    for (name, path) in [("old", old), ("new", new)] {
        // An absolute path is never taken for a URI.
        let path = std::path::absolute(path)?;
        database.execute(
            "ATTACH ? AS ?",
            [path.to_str().context("a plan file's path is not Unicode")?, name],
        )?;
    }

    let pure = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    database.create_scalar_function("changed", 3, pure, |call| {
        let [was, now] = [call.get(1)?, call.get(2)?]
            .map(|value| Some(cell_text(&value)).filter(|text| !text.is_empty()));
        let words = |value: &Option<String>| value.clone().unwrap_or_else(|| "none".into());
        Ok((was != now).then_some(format!(
            "{} {} → {}",
            call.get::<String>(0)?,
            words(&was),
            words(&now)
        )))
    })?;
    database.create_scalar_function("counted", 3, pure, |call| {
        Ok(counted(call.get::<u32>(0)? as usize, &call.get::<String>(1)?, &call.get::<String>(2)?))
    })?;
    database.execute_batch(
        "CREATE TEMP TABLE strate_pairs (plan_id TEXT PRIMARY KEY, has_other_rock INTEGER)",
    )?;
    Ok(database)
}

fn change(row: &Row) -> rusqlite::Result<Change> {
    let (id, grade, is_edited, summary): (_, String, bool, _) = row.try_into()?;
    let grade = serde_json::from_value(grade.into())
        .map_err(|error| rusqlite::types::FromSqlError::Other(error.into()))?;
    Ok(Change {
        id,
        grade,
        cause: if is_edited { Cause::Edited } else { Cause::Followed },
        summary,
    })
}
