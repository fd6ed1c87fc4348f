//! From entries to the things of one season. The work is in `sql/resolve` and `sql/fallbacks`.

use rusqlite::{Connection, Result, named_params};

use crate::store::{self, sql};

/// The key in `ingest_state` of the season that the resolved tables hold.
const RESOLVED: &str = "resolved_season";

/// Children before their parents.
const RESOLVED_TABLES: [&str; 10] = [
    "fallbacks",
    "gates",
    "cities",
    "corporations",
    "bodies",
    "system_economy",
    "systems",
    "things",
    "links",
    "members",
];

/// Empties the resolved tables, which must be done before any entry changes.
pub fn forget(database: &Connection) -> Result<()> {
    if database.prepare_cached("DELETE FROM ingest_state WHERE key = ?")?.execute([RESOLVED])? > 0 {
        clear(database)?;
    }
    Ok(())
}

pub fn clear(database: &Connection) -> Result<()> {
    database.execute("DELETE FROM ingest_state WHERE key = ?", [RESOLVED])?;
    RESOLVED_TABLES
        .iter()
        .try_for_each(|table| database.execute_batch(&format!("DELETE FROM {table}")))
}

/// Fills the resolved tables unless they hold this season already, and tells whether it did.
pub fn things(database: &Connection, season: Option<&str>) -> Result<bool> {
    let has_ranges = database
        .prepare("SELECT 1 FROM entries WHERE coalesce(from_season, until_season) NOT NULL")?
        .exists([])?;
    let season = season.filter(|_| has_ranges);
    if store::state(database, RESOLVED)?.as_deref() == Some(season.unwrap_or_default()) {
        return Ok(false);
    }
    forget(database)?;
    let run = |statement| database.execute(statement, []);
    let mut links = database.prepare(sql!("resolve/links"))?;
    let mut link = |field: &str, kind: &str, else_kind: &str| {
        links.execute(named_params! { ":field": field, ":kind": kind, ":else_kind": else_kind })
    };

    database.execute(sql!("resolve/members"), named_params! { ":season": season })?;
    link("body", "body", "")?;
    run(sql!("resolve/folder_links"))?;
    // An overlay finds a city by its body, and may itself give a city its body.
    if run(sql!("resolve/overlay_links"))? > 0 {
        run(sql!("resolve/overlay_members"))?;
        run("DELETE FROM links WHERE field = 'body'")?;
        link("body", "body", "")?;
        run(sql!("resolve/folder_links"))?;
    }
    run(sql!("resolve/leave_out"))?;
    link("system", "system", "")?;
    link("gates", "system", "")?;
    link("corporation", "corporation", "")?;
    link("headquarters", "city", "body")?;

    for cities in [false, true] {
        database.execute(sql!("resolve/things"), named_params! { ":cities": cities })?;
        database.execute(sql!("resolve/duplicates"), named_params! { ":cities": cities })?;
    }
    run(sql!("resolve/systems"))?;
    run(sql!("resolve/system_economy"))?;
    run(sql!("resolve/gates"))?;
    run(sql!("resolve/bodies"))?;
    run(sql!("resolve/corporations"))?;
    run(sql!("resolve/cities"))?;
    store::set_state(database, RESOLVED, season.unwrap_or_default())
}

/// Works out the values that nobody wrote. It needs the heightmaps, to know which bodies are flat.
pub fn fallbacks(database: &Connection) -> Result<()> {
    let steps = [
        "DELETE FROM fallbacks",
        sql!("fallbacks/population"),
        sql!("fallbacks/capital"),
        sql!("fallbacks/founding_age"),
        sql!("fallbacks/planet_class"),
        sql!("fallbacks/economy"),
    ];
    steps.into_iter().try_for_each(|step| database.execute_batch(step))
}
