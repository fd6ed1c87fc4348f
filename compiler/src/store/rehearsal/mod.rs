//! Migrations played on a copy of a database, and a report of what they would change and lose.

mod compare;
mod render;
mod snapshot;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::channel;

use anyhow::{Context, Result, anyhow, bail};
use refinery::Migration;
use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use serde::Serialize;

use self::snapshot::Snapshot;
use super::Script;
use super::migrations::{self, BrokenKey, Standing};
use crate::diagnostics::Diagnostic;

/// A draft that runs longer than this many steps is taken to be endless.
const MOST_STEPS: i32 = 2_000_000_000;

/// What migrations would do to one database.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub migrations: Vec<String>,
    pub schema: Vec<String>,
    /// The tables whose rows change.
    pub rows: Vec<RowChanges>,
    pub losses: Vec<Loss>,
    pub broken_keys: Vec<BrokenKey>,
    pub broken_queries: Vec<BrokenQuery>,
    /// The tables and columns that are touched but hold nothing, so that no loss can show.
    pub empty: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct RowChanges {
    pub table: String,
    pub added: usize,
    pub changed: usize,
    pub removed: usize,
}

/// Values that would be gone.
#[derive(Debug, Serialize)]
pub struct Loss {
    /// `table.column`, or `table` for whole rows.
    pub target: String,
    pub cause: Cause,
    pub count: usize,
    /// The first few.
    pub examples: Vec<String>,
    /// The reason in the file's `-- allow-loss:` line.
    pub allowed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    DroppedTable,
    DroppedColumn,
    Overwritten,
    Narrowed,
    Deleted,
    Cascade,
}

/// A file of SQL that the new schema refuses.
#[derive(Debug, Serialize)]
pub struct BrokenQuery {
    pub file: String,
    pub error: String,
}

impl Report {
    /// Whether nothing breaks, and every loss is allowed.
    pub fn passes(&self) -> bool {
        self.losses.iter().all(|loss| loss.allowed.is_some())
            && self.broken_keys.is_empty()
            && self.broken_queries.is_empty()
    }
}

/// A scratch copy of a database.
pub struct Stage {
    connection: Connection,
    _folder: tempfile::TempDir,
}

impl Stage {
    /// The original is only read.
    pub fn copy_of(original: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("copy.db");
        let copy = || super::look_at(original)?.execute("VACUUM INTO ?", [path.to_string_lossy()]);
        copy().with_context(|| format!("cannot read {}", original.display()))?;
        let connection = super::connect(&path)?;
        connection.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
        Ok(Self { connection, _folder: folder })
    }

    /// Plays the migrations that the database has not had yet.
    pub fn pending(mut self, migrations: &[Migration], queries: &[Script]) -> Result<Report> {
        let Standing::Applied(count) = migrations::standing(&mut self.connection, migrations)?
        else {
            bail!("this database is not migrated but rebuilt: another version of seasonc made it");
        };
        let script = |migration: &Migration| Script {
            path: migration.to_string(),
            text: migration.sql().unwrap_or_default().to_owned(),
        };
        self.play(&migrations[count..].iter().map(script).collect::<Vec<_>>(), queries)
    }

    /// Plays a migration that is still being written, after any that are pending.
    pub fn draft(mut self, draft: Script, queries: &[Script]) -> Result<Report> {
        let released = migrations::all();
        // The draft may be one of them already, once it lies in `migrations/`.
        let earlier = released.iter().take_while(|migration| migration.sql() != Some(&draft.text));
        let earlier: Vec<Migration> = earlier.cloned().collect();
        if matches!(migrations::standing(&mut self.connection, &earlier)?, Standing::Applied(1..)) {
            migrations::apply(&mut self.connection, &earlier)?;
        }
        self.play(&[draft], queries)
    }

    fn play(&mut self, scripts: &[Script], queries: &[Script]) -> Result<Report> {
        let allowances = scripts.iter().map(allowances).collect::<Result<Vec<_>>>()?.concat();
        let database = &mut self.connection;
        database.pragma_update(None, "foreign_keys", false)?;
        let failures_before = failures(database, queries)?;
        let before = Snapshot::of(database)?;

        let mut touched = BTreeSet::new();
        for script in scripts {
            touched.extend(run(database, script)?);
        }
        let cascaded = migrations::cascade(database)?;

        let mut report = compare::compare(&before, &Snapshot::of(database)?, &touched, &cascaded);
        for loss in &mut report.losses {
            let table = loss.target.split('.').next().unwrap_or_default();
            let covers =
                |target: &str| target == loss.target || target.strip_suffix(".*") == Some(table);
            loss.allowed = allowances
                .iter()
                .find(|(target, _)| covers(target))
                .map(|(_, reason)| reason.clone());
        }
        // A query that fails as it did before, such as one on attached plans, is not the migration's doing.
        let failures = failures(database, queries)?.into_iter().zip(failures_before).zip(queries);
        let newly_broken = |((after, before), query): ((Option<String>, _), &Script)| {
            Some(BrokenQuery {
                file: query.path.clone(),
                error: after.filter(|after| Some(after) != Option::as_ref(&before))?,
            })
        };
        Ok(Report {
            migrations: scripts.iter().map(|script| script.path.clone()).collect(),
            broken_keys: migrations::broken_keys(database)?,
            broken_queries: failures.filter_map(newly_broken).collect(),
            ..report
        })
    }
}

/// Runs a script in one transaction, as a migration is run, and gives the tables that it writes.
fn run(database: &mut Connection, script: &Script) -> Result<BTreeSet<String>> {
    let (sender, written) = channel();
    let watch = move |context: AuthContext| match context.action {
        AuthAction::Attach { .. } | AuthAction::Transaction { .. } => Authorization::Deny,
        AuthAction::Update { table_name, .. }
        | AuthAction::Delete { table_name }
        | AuthAction::AlterTable { table_name, .. }
        | AuthAction::DropTable { table_name } => {
            let _ = sender.send(table_name.to_owned());
            Authorization::Allow
        }
        _ => Authorization::Allow,
    };
    database.execute_batch("BEGIN")?;
    database.authorizer(Some(watch))?;
    database.progress_handler(MOST_STEPS, Some(|| true))?;
    database.execute_batch(&script.text).map_err(|error| refusal(script, &error))?;
    database.progress_handler(0, None::<fn() -> bool>)?;
    database.authorizer(None::<fn(AuthContext) -> Authorization>)?;
    database.execute_batch("COMMIT")?;
    Ok(written.try_iter().collect())
}

fn refusal(script: &Script, error: &rusqlite::Error) -> Diagnostic {
    let (cause, place) = script.fault(error);
    let cause = match error.sqlite_error_code() {
        Some(rusqlite::ErrorCode::AuthorizationForStatementDenied) => {
            "it runs in a transaction of its own, and on one database: remove BEGIN, COMMIT and ATTACH"
        }
        Some(rusqlite::ErrorCode::OperationInterrupted) => "it does not end",
        _ => &cause,
    };
    Diagnostic::new("bad-migration", format!("this migration cannot run: {cause}")).at(place)
}

/// The target and the reason of each `-- allow-loss:` line.
fn allowances(script: &Script) -> Result<Vec<(String, String)>> {
    let allowance = |bytes: std::ops::Range<usize>| {
        let comment = script.text[bytes.clone()].split_once("--")?.1;
        let rest = comment.trim().strip_prefix("allow-loss:")?.trim();
        let (target, reason) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let reason = reason.trim_start_matches([' ', '-', '—', ':']);
        let unreasoned = || {
            let problem = Diagnostic::new("bad-migration", "this allowance gives no reason")
                .hint("write `-- allow-loss: table.column` and then why the values may go");
            anyhow!(problem.at(script.place(bytes)))
        };
        let allowed = (target.trim_end_matches([':', ',']).to_owned(), reason.to_owned());
        Some(if reason.is_empty() { Err(unreasoned()) } else { Ok(allowed) })
    };
    crate::text::line_ranges(&script.text).filter_map(allowance).collect()
}

/// Why each query does not prepare, if it does not. The database is left without views.
fn failures(database: &Connection, queries: &[Script]) -> Result<Vec<Option<String>>> {
    super::drop_views(database)?;
    let views: Vec<Option<&str>> = queries.iter().map(|query| view_name(&query.text)).collect();
    let mut outcomes: Vec<_> = (queries.iter().zip(&views))
        .map(|(query, view)| view.map_or(Ok(()), |_| database.execute(&query.text, []).map(drop)))
        .collect();
    for ((query, view), outcome) in
        queries.iter().zip(views).zip(&mut outcomes).filter(|(_, outcome)| outcome.is_ok())
    {
        // SQLite looks inside a view only when it is used.
        let text = view.map_or_else(|| query.text.clone(), |name| format!("SELECT * FROM {name}"));
        *outcome = database.prepare(&text).map(drop);
    }
    super::drop_views(database)?;
    let cause = |error| match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg,
        error => error.to_string(),
    };
    Ok(outcomes.into_iter().map(|outcome| outcome.err().map(cause)).collect())
}

fn view_name(statement: &str) -> Option<&str> {
    statement.lines().find_map(|line| line.strip_prefix("CREATE VIEW ")?.split_whitespace().next())
}

/// The statements that this compiler embeds.
pub fn embedded_queries() -> Vec<Script> {
    let script = |(path, bytes): (String, &[u8])| Script {
        path: format!("sql/{path}"),
        text: String::from_utf8_lossy(bytes).into_owned(),
    };
    crate::ingest::rules::embedded_files(&super::SQL).into_iter().map(script).collect()
}

/// Every `.sql` file under a folder, named as under `shown_as`.
pub fn queries_in(folder: &Path, shown_as: &Path) -> Result<Vec<Script>> {
    let mut scripts = Vec::new();
    for entry in
        ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build()
    {
        let path = entry.with_context(|| format!("cannot list {}", folder.display()))?.into_path();
        if !path.is_symlink() && path.extension().is_some_and(|extension| extension == "sql") {
            scripts.push(Script::read(
                &path,
                &shown_as.join(path.strip_prefix(folder)?),
                "bad-migration",
            )?);
        }
    }
    Ok(scripts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pending_migrations_are_played_on_a_copy() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("old.db");
        let first =
            Migration::unapplied("V1__a", "CREATE TABLE t (a, b); INSERT INTO t VALUES (1, 2)");
        let second = Migration::unapplied("V2__b", "ALTER TABLE t DROP COLUMN b");
        let all = [first.unwrap(), second.unwrap()];
        migrations::apply(&mut Connection::open(&path).unwrap(), &all[..1]).unwrap();
        let bytes = std::fs::read(&path).unwrap();

        let report = Stage::copy_of(&path).unwrap().pending(&all, &[]).unwrap();
        assert_eq!(report.migrations, ["V2__b"]);
        assert_eq!(
            (&*report.losses[0].target, report.losses[0].cause),
            ("t.b", Cause::DroppedColumn)
        );
        assert!(std::fs::read(&path).unwrap() == bytes);
    }

    #[test]
    fn every_statement_on_systems_db_prepares() {
        let mut database = crate::store::connect(Path::new(":memory:")).unwrap();
        migrations::apply(&mut database, &migrations::all()).unwrap();
        let mut queries = embedded_queries();
        queries.retain(|query| !query.path.starts_with("sql/diff/"));
        for (failure, query) in failures(&database, &queries).unwrap().iter().zip(&queries) {
            assert_eq!(*failure, None, "{}", query.path);
        }
    }
}
