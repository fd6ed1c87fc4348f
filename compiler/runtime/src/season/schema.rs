//! The tables of `plans.db`, as they follow from the plan types.

use std::fmt::Write;

use super::{Plan, Storage, World};

/// Marks an SQLite file as a plan file: "SEAS".
pub const APPLICATION_ID: i32 = 0x5345_4153;

/// Each kind of plan: its id up to the first slash, and its tables.
const PLAN_KINDS: &[(&str, &[&Table])] = &[
    ("world", World::TABLES),
    ("body", crate::atlas::AtlasPlan::TABLES),
    ("strate", crate::strate::StratePlan::TABLES),
];

/// A plan table. In SQL, `plan_id` and `row_index` come before its columns.
#[derive(Debug)]
pub struct Table {
    /// Its SQL name.
    pub name: &'static str,
    /// Its columns, in order.
    pub columns: &'static [ColumnSchema],
}

/// A column of a plan table.
#[derive(Debug)]
pub struct ColumnSchema {
    /// Its SQL name.
    pub name: &'static str,
    /// How it is stored.
    pub storage: Storage,
    /// Whether it may be NULL.
    pub nullable: bool,
}

/// Every plan table, in the schema's order.
pub fn tables() -> impl Iterator<Item = &'static Table> {
    PLAN_KINDS.iter().flat_map(|(_, tables)| tables.iter().copied())
}

/// The statements that create an empty `plans.db`.
pub fn schema_sql() -> String {
    let mut sql = "CREATE TABLE manifest (json TEXT NOT NULL) STRICT;\n".to_owned();
    for table in tables() {
        let _ = write!(sql, "\nCREATE TABLE {} (\n", table.name);
        sql += "    plan_id TEXT NOT NULL,\n    row_index INTEGER NOT NULL,\n";
        for column in table.columns {
            let storage = match column.storage {
                Storage::Integer => "INTEGER",
                Storage::Text => "TEXT",
                Storage::Blob | Storage::Compressed => "BLOB",
            };
            let constraint = if column.nullable { "" } else { " NOT NULL" };
            let _ = writeln!(sql, "    {} {storage}{constraint},", column.name);
        }
        sql += "    PRIMARY KEY (plan_id, row_index)\n) STRICT;\n";
    }
    sql
}

impl Table {
    /// The tables in which the plan of that id may have rows.
    pub fn of_plan(plan_id: &str) -> &'static [&'static Table] {
        let kind = plan_id.split('/').next();
        PLAN_KINDS.iter().find(|(name, _)| Some(*name) == kind).map_or(&[], |(_, tables)| tables)
    }
}
