//! `systems.db`: the one place that opens and configures it.

mod functions;
mod heightmaps;
pub mod migrations;
mod read_only;
pub mod rehearsal;
mod script;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension};

pub use self::heightmaps::HeightmapReader;
pub use self::read_only::{Table, cell_text, query_read_only};
pub use self::script::Script;
use crate::diagnostics::Diagnostic;
use crate::project::Project;

/// The compiler's own statements, one a file.
pub static SQL: Dir = include_dir!("$CARGO_MANIFEST_DIR/sql");

/// The text of a file in `sql/`, as in `sql!("resolve/links")`.
macro_rules! sql {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/sql/", $name, ".sql"))
    };
}
pub(crate) use sql;

/// The path and the text of each statement in one folder of `sql/`.
pub fn statements(folder: &str) -> impl Iterator<Item = (&'static Path, &'static str)> {
    let files = SQL.get_dir(folder).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path(), file.contents_utf8()?)))
}

/// Which database a run works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The project's `systems.db`. Other runs wait until the store is dropped.
    Shared,
    /// A temporary one, so that the project is neither locked nor written.
    Private,
}

/// The open database.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    /// These two outlive the connection, which is dropped first.
    _lock: Option<File>,
    _private_folder: Option<tempfile::TempDir>,
}

impl Store {
    /// Opens the database, creating or migrating it. The note says if it had to be made anew.
    pub fn open(project: &Project, access: Access) -> Result<(Self, Option<Diagnostic>)> {
        let lock = (access == Access::Shared).then(|| lock(project)).transpose()?;
        let private_folder = (access == Access::Private).then(tempfile::tempdir).transpose()?;
        let path = private_folder
            .as_ref()
            .map_or(project.database(), |folder| folder.path().join("systems.db"));
        let note = migrations::bring_to(&path, &migrations::all())
            .with_context(|| format!("cannot open {}", path.display()))?;
        let connection = connect(&path)?;
        Ok((Self { connection, path, _lock: lock, _private_folder: private_folder }, note))
    }

    /// Closes a database that has proved damaged and sets it aside, for the next `open` to rebuild.
    pub fn discard(self) -> Result<Diagnostic> {
        drop(self.connection);
        migrations::set_aside(&self.path, "it is damaged")
    }

    /// For reading. The views `season_*` hold the season's things with every fallback applied.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn connection_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }

    /// Runs a user's query, with a plan file attached as `plans` if one is given.
    pub fn query(&mut self, query: &str, plans: Option<&Path>) -> Result<Table> {
        let Some(plans) = plans else { return query_read_only(&mut self.connection, query) };
        self.connection.execute("ATTACH ? AS plans", [plans.to_string_lossy()])?;
        let result = query_read_only(&mut self.connection, query);
        self.connection.execute("DETACH plans", [])?;
        result
    }

    /// A reader of heightmaps that threads can share. It is valid while the store is open.
    pub fn heightmaps(&self) -> HeightmapReader {
        HeightmapReader::new(self.path.clone())
    }
}

/// Waits until no other run is using the project's database.
fn lock(project: &Project) -> Result<File> {
    let path = project.work_folder().join("database.lock");
    let lock = || -> std::io::Result<File> {
        std::fs::create_dir_all(project.work_folder())?;
        let file = File::options().append(true).create(true).open(&path)?;
        file.lock()?;
        Ok(file)
    };
    lock().with_context(|| format!("cannot lock {}", path.display()))
}

/// A connection with the compiler's settings and SQL functions.
pub fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.set_prepared_statement_cache_capacity(32);
    // Otherwise SQLite plans a statement anew for every value that is bound to it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.execute_batch(
        "PRAGMA page_size = 32768; PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;
         PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16384;",
    )?;
    // Lets a test show that no result rests on the order of a query without ORDER BY.
    if cfg!(debug_assertions) && std::env::var_os("SEASONC_REVERSE_SELECTS").is_some() {
        connection.pragma_update(None, "reverse_unordered_selects", true)?;
    }
    functions::register(&connection)?;
    Ok(connection)
}

/// A connection for looking at a database that exists. A read-only one could not roll back what a
/// killed run left half written.
fn look_at(path: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
}

/// Whether a failure means that the database file is damaged.
pub fn is_damage(error: &anyhow::Error) -> bool {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    let codes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code());
    codes.into_iter().any(|code| matches!(code, DatabaseCorrupt | NotADatabase))
}

/// A row of `ingest_state`.
pub fn state(connection: &Connection, key: &str) -> rusqlite::Result<Option<String>> {
    connection
        .query_row("SELECT value FROM ingest_state WHERE key = ?", [key], |row| row.get(0))
        .optional()
}

/// Sets a row of `ingest_state`, and tells whether that changed it.
pub fn set_state(connection: &Connection, key: &str, value: &str) -> rusqlite::Result<bool> {
    let is_new = state(connection, key)?.as_deref() != Some(value);
    if is_new {
        connection.execute("INSERT OR REPLACE INTO ingest_state VALUES (?, ?)", [key, value])?;
    }
    Ok(is_new)
}

/// Views hold no data, so they are made from `sql/views` and no migration has to mind them.
pub fn create_views(connection: &Connection) -> rusqlite::Result<()> {
    drop_views(connection)?;
    statements("views").try_for_each(|(_, view)| connection.execute_batch(view))
}

fn drop_views(connection: &Connection) -> rusqlite::Result<()> {
    let mut drops = connection.prepare(
        "SELECT format('DROP VIEW \"%w\"', name) FROM sqlite_schema WHERE type = 'view'",
    )?;
    let drops: Vec<String> = drops.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    drops.iter().try_for_each(|drop| connection.execute_batch(drop))
}

/// Every row of a query.
pub fn all<T>(
    database: &Connection,
    query: &str,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    database.prepare(query)?.query_map([], read)?.collect()
}
