//! The schema's history. A database is migrated as a copy, so it is always wholly old or wholly new.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use refinery::{Migration, Runner};
use rusqlite::Connection;

use super::sql;
use crate::diagnostics::Diagnostic;
use crate::project;

mod embedded {
    refinery::embed_migrations!("migrations");
}

/// The compiler's migrations, oldest first.
pub fn all() -> Vec<Migration> {
    let mut migrations = embedded::migrations::runner().get_migrations().clone();
    migrations.sort();
    migrations
}

/// How a database stands to a list of migrations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has had this many of them, and no others.
    Applied(usize),
    Newer,
    /// It has had others, or is not ours.
    Foreign,
}

pub(super) fn standing(connection: &mut Connection, migrations: &[Migration]) -> Result<Standing> {
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let version = version as usize;
    if version > migrations.len() {
        return Ok(Standing::Newer);
    }
    let applied = if connection.table_exists(None, "refinery_schema_history")? {
        Runner::new(migrations).get_applied_migrations(connection)?
    } else {
        Vec::new()
    };
    let is_empty =
        connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    let is_ours = applied == migrations[..version] && (version > 0 || is_empty);
    Ok(if is_ours { Standing::Applied(version) } else { Standing::Foreign })
}

/// How the database in a file stands to the compiler's migrations. The file is only read.
pub fn standing_of(path: &Path) -> Result<Standing> {
    let look = || standing(&mut super::look_at(path)?, &all());
    look().with_context(|| format!("cannot read {}", path.display()))
}

/// Applies those of the migrations that are pending, and leaves the database without its views.
///
/// Foreign keys are off meanwhile: with them on, rebuilding a table deletes its children.
pub fn apply(connection: &mut Connection, migrations: &[Migration]) -> Result<()> {
    connection.pragma_update(None, "foreign_keys", false)?;
    super::drop_views(connection)?;
    Runner::new(migrations).set_grouped(true).run(connection)?;
    cascade(connection)?;
    Ok(connection.pragma_update(None, "user_version", migrations.len() as u32)?)
}

/// Does what `ON DELETE CASCADE` could not while foreign keys were off. Gives the tables that lost rows.
pub(super) fn cascade(connection: &Connection) -> Result<BTreeSet<String>> {
    let deletions: Vec<(String, String)> =
        super::all(connection, sql!("migrate/cascades"), |row| row.try_into())?;
    let mut tables = BTreeSet::new();
    loop {
        let changes_before = connection.total_changes();
        for (table, deletion) in &deletions {
            tables.extend((connection.execute(deletion, [])? > 0).then(|| table.clone()));
        }
        if connection.total_changes() == changes_before {
            return Ok(tables);
        }
    }
}

/// Rows that refer to no row of their parent table.
#[derive(Debug, serde::Serialize)]
pub struct BrokenKey {
    pub table: String,
    pub parent: String,
    pub rows: u32,
}

pub(super) fn broken_keys(connection: &Connection) -> rusqlite::Result<Vec<BrokenKey>> {
    super::all(connection, sql!("migrate/broken_keys"), |row| {
        Ok(BrokenKey { table: row.get(0)?, parent: row.get(1)?, rows: row.get(2)? })
    })
}

/// Leaves a database at `path` that has had all the migrations. The note says if the old one was
/// given up.
pub fn bring_to(path: &Path, migrations: &[Migration]) -> Result<Option<Diagnostic>> {
    // Opening the file also rolls back whatever a killed run left half written.
    let look = || standing(&mut super::connect(path)?, migrations);
    let reason = match if path.exists() { look() } else { Ok(Standing::Applied(0)) } {
        Ok(Standing::Applied(count)) if count == migrations.len() => return Ok(None),
        Ok(Standing::Applied(0)) => None,
        Ok(Standing::Applied(_)) => {
            return migrate_copy(Some(path), path, migrations).map(|()| None);
        }
        Ok(Standing::Newer) => Some("a newer seasonc made it"),
        Ok(Standing::Foreign) => Some("its migrations are not this seasonc's"),
        Err(error) if super::is_damage(&error) => Some("it is damaged"),
        Err(error) => return Err(error),
    };
    let note = reason.map(|reason| set_aside(path, reason)).transpose()?;
    migrate_copy(None, path, migrations)?;
    Ok(note)
}

fn migrate_copy(original: Option<&Path>, path: &Path, migrations: &[Migration]) -> Result<()> {
    let copy = beside(path, ".new");
    remove(&copy)?;
    if let Some(original) = original {
        std::fs::copy(original, &copy)?;
    }
    let mut connection = super::connect(&copy)?;
    connection.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
    apply(&mut connection, migrations)?;
    if let Some(BrokenKey { table, parent, .. }) = broken_keys(&connection)?.first() {
        bail!("a migration left rows of {table} without their parents in {parent}");
    }
    // Without its state, the next ingest reads everything again.
    connection.execute_batch("DELETE FROM ingest_state")?;
    drop(connection);
    project::sync(&copy)?;
    // The journal of a deleted database must not be played back into its successor.
    remove(&beside(path, "-journal"))?;
    Ok(project::rename(&copy, path)?)
}

pub(super) fn set_aside(path: &Path, reason: &str) -> Result<Diagnostic> {
    std::fs::rename(path, beside(path, ".old")).context("cannot set systems.db aside")?;
    let message = format!("systems.db was rebuilt from the content, because {reason}");
    Ok(Diagnostic::new("database-rebuilt", message).hint("the old file is now systems.db.old"))
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn remove(path: &Path) -> std::io::Result<()> {
    std::fs::remove_file(path).or_else(|error| if path.exists() { Err(error) } else { Ok(()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(next: &str) -> Vec<Migration> {
        let name = format!("V{}__next", all().len() + 1);
        all().into_iter().chain([Migration::unapplied(&name, next).unwrap()]).collect()
    }

    fn count(path: &Path, table: &str) -> u32 {
        Connection::open(path)
            .unwrap()
            .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))
            .unwrap()
    }

    fn database_with_a_file_and_its_problem() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("systems.db");
        bring_to(&path, &all()).unwrap();
        let rows = "INSERT INTO files VALUES (1, 'a.md', 'page', 'a', '[]', x''); INSERT INTO problems VALUES (1, NULL, '')";
        Connection::open(&path).unwrap().execute_batch(rows).unwrap();
        (folder, path)
    }

    #[test]
    fn rebuilding_a_table_keeps_its_cascade_children() {
        let (_folder, path) = database_with_a_file_and_its_problem();
        let rebuild = "CREATE TABLE new (file_id INTEGER PRIMARY KEY, path TEXT); INSERT INTO new SELECT file_id, path FROM files;
                       DROP TABLE files; ALTER TABLE new RENAME TO files";
        assert_eq!(bring_to(&path, &with(rebuild)).unwrap(), None);
        assert_eq!((count(&path, "files"), count(&path, "problems")), (1, 1));
    }

    #[test]
    fn a_failed_migration_leaves_the_database_as_it_was() {
        let (_folder, path) = database_with_a_file_and_its_problem();
        let before = std::fs::read(&path).unwrap();
        for faulty in ["DELETE FROM problems; SELECT nothing", "INSERT INTO members VALUES (9, 9)"]
        {
            assert!(bring_to(&path, &with(faulty)).is_err());
            assert!(std::fs::read(&path).unwrap() == before);
        }
    }

    /// Either would run otherwise than it was reviewed, and a CR would also change its checksum.
    #[test]
    fn no_migration_holds_a_cr_or_a_nul() {
        assert!(all().iter().all(|migration| !migration.sql().unwrap().contains(['\r', '\0'])));
    }

    #[test]
    fn a_newer_database_is_set_aside() {
        let (_folder, path) = database_with_a_file_and_its_problem();
        bring_to(&path, &with("CREATE TABLE later (a)")).unwrap();
        assert!(bring_to(&path, &all()).unwrap().unwrap().message.contains("newer"));
        assert_eq!((count(&path, "files"), count(&beside(&path, ".old"), "files")), (0, 1));
    }

    #[test]
    fn every_old_schema_migrates_to_the_fresh_one() {
        let schema = |steps: &[usize]| -> String {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("systems.db");
            for &step in steps {
                assert_eq!(bring_to(&path, &all()[..step]).unwrap(), None);
            }
            let listing = "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema";
            Connection::open(&path).unwrap().query_row(listing, [], |row| row.get(0)).unwrap()
        };
        let latest = all().len();
        (1..=latest).for_each(|old| assert_eq!(schema(&[old, latest]), schema(&[latest])));
    }
}
