//! The functions that the compiler adds to SQL. No view uses them, so any SQLite can read the views.

use std::collections::BTreeSet;

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::{Connection, Result};
use seasonc_runtime::Seed;

use crate::project::season_order;
use crate::text;

pub fn register(connection: &Connection) -> Result<()> {
    let pure = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function("slug", 1, pure, |call| {
        Ok(call.get_raw(0).as_str_or_null()?.map(text::slug))
    })?;
    connection.create_scalar_function("roll", 4, pure, |call| {
        let seed = Seed::new(0).named(&call.get::<String>(1)?).named(&call.get::<String>(0)?);
        let (least, most): (u32, u32) = (call.get(2)?, call.get(3)?);
        Ok(least + seed.below(most.saturating_sub(least).saturating_add(1)))
    })?;
    connection.create_scalar_function("season_pattern", 1, pure, |call| {
        Ok(season_pattern(&call.get::<String>(0)?))
    })?;
    connection.create_scalar_function("compare_seasons", 2, pure, |call| {
        Ok(compare_seasons(&call.get::<String>(0)?, &call.get::<String>(1)?) as i8)
    })?;
    connection.create_aggregate_function("suggest", 2, pure, Suggest)
}

/// The letters of a season's name.
fn season_pattern(name: &str) -> String {
    text::slug(name).replace(|c: char| c.is_ascii_digit() || c == '-', "")
}

/// Orders a `from_season` or an `until_season` against a season. A bare `8` stands for `season-8`.
fn compare_seasons(bound: &str, season: &str) -> std::cmp::Ordering {
    let is_bare = season_pattern(bound).is_empty();
    let season =
        if is_bare { season.trim_start_matches(|c: char| !c.is_ascii_digit()) } else { season };
    season_order(bound).cmp(&season_order(season))
}

/// `suggest(typed, candidate)`: the hint of [`text::suggest`].
struct Suggest;

impl Aggregate<(String, BTreeSet<String>), String> for Suggest {
    fn init(&self, call: &mut Context) -> Result<(String, BTreeSet<String>)> {
        Ok((call.get(0)?, BTreeSet::new()))
    }

    fn step(
        &self,
        call: &mut Context,
        (_, candidates): &mut (String, BTreeSet<String>),
    ) -> Result<()> {
        candidates.extend(call.get::<Option<String>>(1)?);
        Ok(())
    }

    fn finalize(
        &self,
        _: &mut Context,
        seen: Option<(String, BTreeSet<String>)>,
    ) -> Result<String> {
        let (typed, candidates) = seen.unwrap_or_default();
        Ok(text::suggest(&typed, candidates.iter().map(String::as_str)))
    }
}
