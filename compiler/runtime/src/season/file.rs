//! Opening a plan file, and loading plans against their hashes.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::{Error, Manifest, Plan, Rows, Storage, Table, Value, schema_sql, tables};

/// An open plan file whose manifest is verified. It can be shared between threads.
#[derive(Debug)]
pub struct Season {
    connection: Mutex<Connection>,
    manifest: Manifest,
}

impl Season {
    /// Opens `plans.db` or `approved.db`.
    ///
    /// Pass the hash that your server or release names. Without one, the file is only checked
    /// against itself, which finds damage but not a deliberate change.
    pub fn open(path: impl AsRef<Path>, expected_hash: Option<&str>) -> Result<Self, Error> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Self::verified(Connection::open_with_flags(path, flags)?, expected_hash)
    }

    /// Like [`Season::open`], for a file that the game has read from its own archive.
    pub fn from_bytes(bytes: &[u8], expected_hash: Option<&str>) -> Result<Self, Error> {
        let mut connection = Connection::open_in_memory()?;
        connection.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
        Self::verified(connection, expected_hash)
    }

    fn verified(connection: Connection, expected_hash: Option<&str>) -> Result<Self, Error> {
        // A view in place of a table could make a query run for ever.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
        let json: String =
            connection.query_one("SELECT json FROM manifest", [], |row| row.get(0))?;
        let manifest = Manifest::from_json(&json)?;
        if let Some(expected) = expected_hash
            && !expected.eq_ignore_ascii_case(&manifest.hash)
        {
            let (expected, found) = (expected.to_owned(), manifest.hash);
            return Err(Error::UnexpectedHash { expected, found });
        }
        Ok(Self { connection: Mutex::new(connection), manifest })
    }

    /// The verified manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Loads the plan with that id, and refuses it unless it matches the manifest. Clients call
    /// [`Season::world`], [`Season::atlas`] and [`Season::strate`] instead.
    #[doc(hidden)]
    pub fn load<P: Plan>(&self, plan_id: &str) -> Result<P, Error> {
        P::from_rows(&self.rows(plan_id)?)
    }

    /// Like [`Season::load`], but leaves the plan encoded.
    #[doc(hidden)]
    pub fn rows(&self, plan_id: &str) -> Result<Rows, Error> {
        let entry = self.manifest.plans.get(plan_id);
        let entry = entry.ok_or_else(|| Error::NotFound(plan_id.to_owned()))?;
        let mut rows = Rows::default();
        for table in Table::of_plan(plan_id) {
            let listed = entry.counts.get(table.name).map_or(0, |&count| count as usize);
            rows.begin(table, listed);
            if read_section(&self.connection(), table, plan_id, &mut rows)? != listed {
                let reason = format!("`{plan_id}` should have {listed} rows in {}", table.name);
                return Err(Error::Damaged(reason));
            }
        }
        if rows.canonical.len() as u64 != entry.size || *rows.hash().to_hex() != entry.hash {
            return Err(Error::damaged(format_args!("`{plan_id}` does not match its hash")));
        }
        Ok(rows)
    }

    /// One column of the first row of each of some plans, which is quicker than loading them. It is a
    /// hint that must be checked against a plan that was loaded.
    pub(crate) fn unverified(
        &self,
        table: &str,
        column: &str,
        plan_ids: impl Iterator<Item = String>,
    ) -> Result<Vec<i64>, Error> {
        let sql = format!("SELECT {column} FROM {table} WHERE plan_id = ?1 AND row_index = 0");
        let connection = self.connection();
        let mut statement = connection.prepare_cached(&sql)?;
        plan_ids.map(|id| Ok(statement.query_row([id], |row| row.get(0))?)).collect()
    }

    /// Refuses a file that holds anything but the listed plans in the standard schema.
    ///
    /// Loading a plan never reads such extras, but another SQLite reader would.
    pub fn verify_container(&self) -> Result<(), Error> {
        let connection = self.connection();
        let standard = Connection::open_in_memory()?;
        standard.execute_batch(&schema_sql())?;
        if schema_of(&connection)? != schema_of(&standard)? {
            return Err(Error::damaged("its schema is not that of its format"));
        }
        let verdict: String =
            connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged(verdict));
        }
        for table in tables() {
            let sql = format!("SELECT DISTINCT plan_id FROM {}", table.name);
            for plan_id in connection.prepare(&sql)?.query_map([], |row| row.get::<_, String>(0))? {
                let plan_id = plan_id?;
                let belongs = Table::of_plan(&plan_id).iter().any(|own| own.name == table.name);
                if !belongs || !self.manifest.plans.contains_key(&plan_id) {
                    let reason =
                        format!("{} has rows of an unlisted plan, `{plan_id}`", table.name);
                    return Err(Error::Damaged(reason));
                }
            }
        }
        Ok(())
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        // The connection only reads, so a panic elsewhere cannot have left it half changed.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Appends a plan's rows of one table, and counts them.
fn read_section(
    connection: &Connection,
    table: &Table,
    plan_id: &str,
    rows: &mut Rows,
) -> Result<usize, Error> {
    const OWN_COLUMNS: usize = 2;
    let malformed = || Error::damaged(format_args!("`{plan_id}` has a bad row in {}", table.name));
    let sql = format!("SELECT * FROM {} WHERE plan_id = ?1 ORDER BY row_index", table.name);
    let mut statement = connection.prepare_cached(&sql)?;
    let mut found = statement.query([plan_id])?;
    let mut count = 0;
    while let Some(row) = found.next()? {
        if row.get_ref(1)? != ValueRef::Integer(count as i64) {
            return Err(malformed());
        }
        for (index, column) in table.columns.iter().enumerate() {
            rows.push(match row.get_ref(OWN_COLUMNS + index)? {
                ValueRef::Null => Value::Null,
                ValueRef::Integer(number) => Value::Integer(number),
                ValueRef::Text(text) => Value::Text(str::from_utf8(text).map_err(|_| malformed())?),
                ValueRef::Blob(bytes) if column.storage == Storage::Compressed => {
                    Value::Compressed(bytes)
                }
                ValueRef::Blob(bytes) => Value::Blob(bytes),
                ValueRef::Real(_) => return Err(malformed()),
            });
        }
        count += 1;
    }
    Ok(count)
}

fn schema_of(connection: &Connection) -> rusqlite::Result<Vec<Option<String>>> {
    let mut statement = connection.prepare("SELECT sql FROM sqlite_schema ORDER BY name")?;
    statement.query_map([], |row| row.get(0))?.collect()
}
