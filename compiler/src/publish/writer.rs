//! Writes plans into an SQLite file that nobody else reads yet.

use std::path::Path;

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, Result};
use seasonc_runtime::season::{APPLICATION_ID, FORMAT, Manifest, Rows, Table, Value, schema_sql};

/// Most of a plan file is raster tiles, which small pages would cut into long chains.
const PAGE_SIZE: u32 = 16_384;

pub struct PlanWriter(Connection);

impl PlanWriter {
    /// Starts an empty file.
    pub fn create(path: &Path) -> Result<Self> {
        let writer = Self::amend(path)?;
        writer.0.pragma_update(None, "application_id", APPLICATION_ID)?;
        writer.0.pragma_update(None, "user_version", FORMAT)?;
        writer.0.execute_batch(&schema_sql())?;
        Ok(writer)
    }

    /// Goes on from a copy of a plan file.
    pub fn amend(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.pragma_update(None, "page_size", PAGE_SIZE)?;
        // The rename is the commit, so SQLite need not guard a file that is dropped on failure.
        connection.pragma_update(None, "journal_mode", "OFF")?;
        connection.pragma_update(None, "synchronous", "OFF")?;
        // Withdrawn content must not ship in free pages.
        connection.pragma_update(None, "secure_delete", "ON")?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.execute_batch("BEGIN")?;
        Ok(Self(connection))
    }

    pub fn remove(&self, plan_id: &str) -> Result<()> {
        for table in Table::of_plan(plan_id) {
            let sql = format!("DELETE FROM {} WHERE plan_id = ?1", table.name);
            self.0.prepare_cached(&sql)?.execute([plan_id])?;
        }
        Ok(())
    }

    pub fn insert(&self, plan_id: &str, rows: &Rows) -> Result<()> {
        let mut reader = rows.reader();
        for table in Table::of_plan(plan_id) {
            let slots = ", ?".repeat(table.columns.len());
            let mut insert = self
                .0
                .prepare_cached(&format!("INSERT INTO {} VALUES (?, ?{slots})", table.name))?;
            insert.raw_bind_parameter(1, plan_id)?;
            for row_index in 0..reader.enter(table) as i64 {
                insert.raw_bind_parameter(2, row_index)?;
                for (slot, value) in (3..).zip(reader.by_ref().take(table.columns.len())) {
                    insert.raw_bind_parameter(slot, ToSqlOutput::Borrowed(stored(value)))?;
                }
                insert.raw_execute()?;
            }
        }
        Ok(())
    }

    pub fn finish(self, manifest: &Manifest) -> Result<()> {
        self.0.execute("DELETE FROM manifest", [])?;
        self.0.execute("INSERT INTO manifest VALUES (?1)", [manifest.to_json()])?;
        self.0.execute_batch("COMMIT")?;
        self.0.close().map_err(|(_, error)| error)
    }
}

fn stored(value: Value) -> ValueRef {
    match value {
        Value::Null => ValueRef::Null,
        Value::Integer(number) => ValueRef::Integer(number),
        Value::Text(text) => ValueRef::Text(text.as_bytes()),
        Value::Blob(bytes) | Value::Compressed(bytes) => ValueRef::Blob(bytes),
    }
}
