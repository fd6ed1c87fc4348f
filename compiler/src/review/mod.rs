//! Built seasons: verifying, approving, locking and comparing them.

pub mod approve;
pub mod diff;
pub mod find;
pub mod lock;
pub mod verify;

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use seasonc_runtime::Season;

use crate::diagnostics::Diagnostic;

/// Opens a plan file. A refusal names the file.
pub fn open(path: &Path) -> anyhow::Result<Season> {
    Season::open(path, None).map_err(|error| {
        Diagnostic::new("bad-plans", format!("{}: {error}", path.display())).into()
    })
}

/// A plan file for SQL, which verifies nothing. A view in place of a table could run for ever.
pub fn browse(path: &Path) -> rusqlite::Result<Connection> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    Ok(database)
}
