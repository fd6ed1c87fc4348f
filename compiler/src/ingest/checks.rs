//! Running the checks, the compiler's and the project's own, and placing what they find.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rusqlite::types::{FromSql, Value};
use rusqlite::{Connection, OptionalExtension, Row, named_params};

use super::fields::Kind;
use crate::diagnostics::{Diagnostic, Place, Severity};
use crate::project::Project;
use crate::store::{self, Script, query_read_only, sql};
use crate::text::{self, Position};

/// Where a field of an entry is written, and the id of the entry's thing.
pub fn locate(
    database: &Connection,
    entry_id: i64,
    field: Option<&str>,
    item: u32,
) -> rusqlite::Result<(Place, Option<String>)> {
    let arguments = named_params! { ":entry": entry_id, ":field": field, ":item": item };
    database.prepare_cached(sql!("lookup/place"))?.query_row(arguments, |row| {
        let position = Position { line: row.get(2)?, column: row.get(3)?, width: row.get(4)? };
        Ok((Place { file: row.get(0)?, tab: row.get(1)?, position }, row.get(5)?))
    })
}

/// A thing of the season.
#[derive(Clone, Debug)]
pub struct Thing {
    pub thing_id: i64,
    pub kind: Kind,
    /// As in `city/mars/oxide`.
    pub id: String,
    pub name: String,
}

/// The thing `body/mars`, or a bare `mars`. Of several, one whose kind has the field.
pub fn find_thing(
    database: &Connection,
    id: &str,
    field: Option<&str>,
) -> rusqlite::Result<Option<Thing>> {
    let arguments = named_params! { ":id": id, ":field": field };
    let mut lookup = database.prepare_cached(sql!("lookup/thing"))?;
    let found: Option<(i64, String, String, String)> =
        lookup.query_row(arguments, |row| row.try_into()).optional()?;
    Ok(found.and_then(|(thing_id, kind, id, name)| {
        Some(Thing { thing_id, kind: Kind::named(&kind)?, id, name })
    }))
}

/// The hint for an id that no thing has.
pub fn suggest_thing(database: &Connection, typed: &str) -> rusqlite::Result<String> {
    let mut all = database.prepare_cached("SELECT kind || '/' || id, name FROM things")?;
    let things: Vec<(String, String)> =
        all.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let near = text::closest(typed, things.iter().flat_map(|(id, name)| [id.as_str(), name]));
    let meant = things.iter().filter(|(id, name)| near == Some(id) || near == Some(name)).min();
    Ok(meant.map_or_else(
        || "an id looks like `body/mars` or `city/mars/oxide`; drafts and things of other seasons have none".to_owned(),
        |(id, _)| format!("did you mean `{id}`?"),
    ))
}

/// Gives a diagnostic the place of the thing and the field that it names. What has no page, such
/// as a generated settlement, is shown at its body.
pub fn place(database: &Connection, diagnostic: Diagnostic) -> rusqlite::Result<Diagnostic> {
    let (Some(id), field) = (diagnostic.thing.as_deref(), diagnostic.field.as_deref()) else {
        return Ok(diagnostic);
    };
    let own = find_thing(database, id, field)?;
    let body = id.strip_prefix("city/").and_then(|id| id.split_once('/')).filter(|_| own.is_none());
    let body =
        body.map(|(body, _)| find_thing(database, &format!("body/{body}"), None)).transpose()?;
    let Some(shown_at) = own.clone().or(body.flatten()) else { return Ok(diagnostic) };
    let (place, _) = locate(database, shown_at.thing_id, field, 0)?;
    let thing = own.map(|own| own.id).or(diagnostic.thing.clone());
    Ok(Diagnostic { thing, ..diagnostic.at(place) })
}

/// What reading found, and what the statements in `sql/diagnostics` find.
pub fn built_in(database: &Connection) -> Result<Vec<Diagnostic>> {
    let mut found = Vec::new();
    let mut problems = database.prepare(sql!("lookup/problems"))?;
    for problem in problems.query_map([], |row| row.try_into())? {
        let (json, thing): (String, _) = problem?;
        found.push(Diagnostic { thing, ..serde_json::from_str(&json)? });
    }
    for (path, query) in store::statements("diagnostics") {
        let mut run = || -> rusqlite::Result<()> {
            let mut statement = database.prepare(query)?;
            statement
                .query_map([], |row| from_row(database, row))?
                .try_for_each(|one| one.map(|one| found.push(one)))
        };
        run().with_context(|| format!("sql/{} failed", path.display()))?;
    }
    Ok(found)
}

/// A built-in check gives `code`, `entry_id` and `message`, and may give `field`, `item`, `hint`
/// and `other_entry_id`.
fn from_row(database: &Connection, row: &Row) -> rusqlite::Result<Diagnostic> {
    fn optional<T: FromSql>(row: &Row, column: &str) -> rusqlite::Result<Option<T>> {
        row.as_ref().column_index(column).map_or(Ok(None), |at| row.get(at))
    }
    let field: Option<String> = optional(row, "field")?;
    let item = optional(row, "item")?.unwrap_or(0);
    let (place, thing) = locate(database, row.get("entry_id")?, field.as_deref(), item)?;
    let other = optional(row, "other_entry_id")?
        .map(|other| locate(database, other, field.as_deref(), 0))
        .transpose()?;
    let diagnostic =
        Diagnostic::new(&row.get::<_, String>("code")?, row.get::<_, String>("message")?).at(place);
    Ok(Diagnostic {
        hint: optional(row, "hint")?,
        thing,
        field,
        other: other.map(|other| other.0),
        ..diagnostic
    })
}

/// The names of the project's own checks, which are also their codes.
pub fn own_names(project: &Project) -> Vec<String> {
    let files =
        std::fs::read_dir(project.root().join("sql/checks")).into_iter().flatten().flatten();
    let stem =
        |file: std::fs::DirEntry| Some(file.file_name().to_str()?.strip_suffix(".sql")?.to_owned());
    let mut names: Vec<String> =
        files.filter_map(stem).filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

/// What one of the project's own checks finds, or why it could not run.
pub fn own(database: &mut Connection, project: &Project, name: &str) -> Vec<Diagnostic> {
    let path = PathBuf::from(format!("sql/checks/{name}.sql"));
    let script = match Script::read(&project.root().join(&path), &path, "bad-check") {
        Ok(script) => script,
        Err(error) => return vec![Diagnostic::from_error(error)],
    };
    run_own(database, name, &script).unwrap_or_else(|error| {
        let elsewhere = || (error.to_string(), Place::file(&script.path));
        let (cause, place) = error.downcast_ref().map_or_else(elsewhere, |sql| script.fault(sql));
        let hint =
            "a check is one SELECT of the rows that are wrong, with the columns `id` and `message`";
        let problem = Diagnostic::new("bad-check", format!("this check cannot run: {cause}"));
        vec![problem.hint(hint).at(place)]
    })
}

fn run_own(database: &mut Connection, name: &str, script: &Script) -> Result<Vec<Diagnostic>> {
    let table = query_read_only(database, &script.text)?;
    let column =
        |name: &str| table.columns.iter().position(|column| column.eq_ignore_ascii_case(name));
    if let Some(missing) = ["id", "message"].into_iter().find(|name| column(name).is_none()) {
        bail!("it gives no column `{missing}`");
    }
    let diagnose = |row: &Vec<Value>| {
        let cell = |name| {
            column(name).map(|at| store::cell_text(&row[at])).filter(|text| !text.is_empty())
        };
        let severity = match cell("severity").map(|word| word.to_lowercase()).as_deref() {
            None | Some("error") => Severity::Error,
            Some("warning") => Severity::Warning,
            Some("note") => Severity::Note,
            Some(other) => bail!("`{other}` is not a severity: use error, warning or note"),
        };
        let found = Diagnostic::new(name, cell("message").unwrap_or_else(|| name.to_owned()))
            .at(Place::file(&script.path));
        Ok(place(
            database,
            Diagnostic {
                severity,
                thing: cell("id"),
                field: cell("field"),
                hint: cell("hint"),
                ..found
            },
        )?)
    };
    table.rows.iter().map(diagnose).collect()
}
