//! The part of an explanation that `systems.db` holds.

use anyhow::Result;
use rusqlite::types::Value;
use rusqlite::{Connection, Row};

use super::{Assumed, Explanation, Written};
use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::checks::{Thing, find_thing};
use crate::store::{cell_text, sql};
use crate::text::{Position, listed, slug};

/// The thing that has this id, or else the only one that has this name or alias.
pub fn find(database: &Connection, typed: &str) -> Result<Option<Thing>> {
    let as_id = typed.split('/').map(slug).collect::<Vec<_>>().join("/");
    // A slug drops the sign by which `mars/~1` is a generated settlement.
    for id in [typed].into_iter().chain((!typed.contains('~')).then_some(as_id.as_str())) {
        if let Some(thing) = find_thing(database, id, None)? {
            return Ok(Some(thing));
        }
    }
    let mut named = database.prepare(sql!("lookup/named"))?;
    let ids: Vec<String> = named.query_map([typed], |row| row.get(0))?.collect::<Result<_, _>>()?;
    match &ids[..] {
        [] => Ok(None),
        [id] => Ok(find_thing(database, id, None)?),
        _ => Err(Diagnostic::new("unknown-id", format!("`{typed}` fits {} things", ids.len()))
            .hint(format!("write the id of one: {}", listed(&ids)))
            .into()),
    }
}

pub fn explain(database: &Connection, thing: Thing) -> Result<Explanation> {
    fn rows<T>(
        (database, thing_id): (&Connection, i64),
        query: &str,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        database.prepare(query)?.query_map([thing_id], read)?.collect()
    }
    let source = (database, thing.thing_id);
    let mut explanation = Explanation {
        id: thing.id,
        name: thing.name,
        written: rows(source, sql!("explain/inputs"), written)?,
        assumed: rows(source, sql!("explain/fallbacks"), |row| {
            Ok(Assumed { field: row.get(0)?, value: cell_text(&row.get(1)?), why: row.get(2)? })
        })?,
        ..Explanation::default()
    };
    let relations: Vec<(String, String)> =
        rows(source, sql!("explain/relations"), |row| row.try_into())?;
    for of_topic in relations.chunk_by(|a, b| a.0 == b.0) {
        let names: Vec<&str> = of_topic.iter().map(|(_, name)| name.as_str()).collect();
        explanation.note(&of_topic[0].0, listed(&names));
    }
    Ok(explanation)
}

fn written(row: &Row) -> rusqlite::Result<Written> {
    let position =
        Position { line: row.get("line")?, column: row.get("col")?, width: row.get("width")? };
    Ok(Written {
        field: row.get("field")?,
        typed: row.get("raw")?,
        value: row.get::<_, Option<Value>>("value")?.as_ref().map(cell_text),
        is_known: row.get("is_known")?,
        place: Place { file: row.get("path")?, tab: row.get("tab")?, position },
    })
}
