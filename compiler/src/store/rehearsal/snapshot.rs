//! A database's schema and rows, held in memory to be compared.

use std::collections::BTreeMap;

use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Result};

use crate::store::{self, cell_text, sql};

/// A value as text, so that 5 and '5' are the same and '007' and 7 are not. NULL is `None`.
pub type Cell = Option<String>;

pub struct Snapshot {
    pub tables: BTreeMap<String, Table>,
    /// Indexes and triggers, as in `index cities_by_body`, with their SQL.
    pub others: BTreeMap<String, String>,
}

pub struct Table {
    pub sql: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub name: String,
    pub declared_type: String,
    pub is_key: bool,
}

impl Snapshot {
    pub fn of(database: &Connection) -> Result<Self> {
        let mut snapshot = Self { tables: BTreeMap::new(), others: BTreeMap::new() };
        let objects: Vec<(String, String, String)> =
            store::all(database, sql!("migrate/objects"), |row| row.try_into())?;
        for (kind, name, sql) in objects {
            if kind == "table" {
                snapshot.tables.insert(name.clone(), Table::of(database, &name, sql)?);
            } else {
                snapshot.others.insert(format!("{kind} {name}"), sql);
            }
        }
        Ok(snapshot)
    }
}

impl Table {
    fn of(database: &Connection, name: &str, sql: String) -> Result<Self> {
        let column = |row: &rusqlite::Row| {
            Ok(Column { name: row.get(0)?, declared_type: row.get(1)?, is_key: row.get(2)? })
        };
        let mut describe = database.prepare(
            "SELECT name, upper(type), pk > 0 FROM pragma_table_xinfo(?) WHERE hidden <> 1",
        )?;
        let columns: Vec<Column> = describe.query_map([name], column)?.collect::<Result<_>>()?;
        let query = format!("SELECT * FROM \"{}\"", name.replace('"', "\"\""));
        let rows = store::all(database, &query, |row| {
            (0..columns.len()).map(|at| row.get_ref(at).map(cell)).collect()
        })?;
        Ok(Self { sql, columns, rows })
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name.eq_ignore_ascii_case(name))
    }
}

fn cell(value: ValueRef) -> Cell {
    Some(match value {
        ValueRef::Null => return None,
        ValueRef::Integer(number) => cell_text(&Value::Integer(number)),
        ValueRef::Real(number) => cell_text(&Value::Real(number)),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
        ValueRef::Blob(bytes) => format!("{} bytes, blake3 {}", bytes.len(), blake3::hash(bytes)),
    })
}

impl Column {
    /// How much its type can hold, after SQLite's rules of affinity.
    pub fn breadth(&self) -> u8 {
        let has = |parts: &[&str]| parts.iter().any(|part| self.declared_type.contains(part));
        match () {
            () if has(&["INT"]) => 0,
            () if has(&["CHAR", "CLOB", "TEXT"]) => 2,
            () if has(&["BLOB", "ANY"]) || self.declared_type.is_empty() => 3,
            () => 1,
        }
    }
}
