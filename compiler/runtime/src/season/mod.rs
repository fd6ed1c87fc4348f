//! A published season: its manifest, and what belongs to no one body or strate.

mod column;
mod declare;
mod error;
mod file;
mod manifest;
mod rows;
mod schema;
mod world;

pub use column::Packed;
pub(crate) use declare::{plan, table, text_enum};
pub use error::Error;
pub use file::Season;
pub use manifest::{Evaluator, FORMAT, Manifest, PlanEntry, PlayerSize};
pub use world::{
    Corporation, Gate, IndexedName, NamedKind, ShippedRules, System, SystemBody, World,
};

// How plans become rows. Only the compiler, which writes them, needs this.
#[doc(hidden)]
pub use {
    column::{Column, Compressed, Storage, Value},
    rows::{Plan, RowReader, Rows, Section},
    schema::{APPLICATION_ID, ColumnSchema, Table, schema_sql, tables},
};
