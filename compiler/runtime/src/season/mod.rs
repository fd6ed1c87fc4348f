//! A published season: its manifest, its plans as rows, and the checks on both.

mod column;
mod declare;
mod error;
mod file;
mod manifest;
mod rows;
mod schema;
mod world;

pub use column::{Column, Compressed, Packed, Storage, Value};
pub(crate) use declare::{plan, table, text_enum};
pub use error::Error;
pub use file::Season;
pub use manifest::{Evaluator, FORMAT, Manifest, PlanEntry, PlayerSize};
pub use rows::{Plan, RowReader, Rows, Section};
pub use schema::{APPLICATION_ID, ColumnSchema, Table, schema_sql, tables};
pub use world::{
    Corporation, Gate, IndexedName, NamedKind, ShippedRules, System, SystemBody, World,
};
