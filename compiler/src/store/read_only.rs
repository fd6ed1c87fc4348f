//! Users' own SQL: it may only read, and it is stopped if it does not end.

use anyhow::{Result, bail, ensure};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, ErrorCode};

/// A count, not a time, so that a check passes or fails alike on every machine.
const MOST_STEPS: u64 = 200_000_000;
const STEPS_BETWEEN_COUNTS: u64 = 10_000;
const MOST_RESULT_BYTES: usize = 256 << 20;

/// The result of a query.
#[derive(Debug, Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

/// A value as text: NULL is empty, and a BLOB is in hex.
pub fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Integer(number) => number.to_string(),
        Value::Real(number) => number.to_string(),
        Value::Text(text) => text.clone(),
        Value::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
    }
}

/// Runs one statement that a user wrote.
pub fn query_read_only(connection: &mut Connection, query: &str) -> Result<Table> {
    let mut steps = 0;
    let is_spent = move || {
        steps += STEPS_BETWEEN_COUNTS;
        steps > MOST_STEPS
    };
    connection.progress_handler(STEPS_BETWEEN_COUNTS as i32, Some(is_spent))?;
    connection.authorizer(Some(authorize))?;
    let result = collect(connection, query);
    connection.authorizer(None::<fn(AuthContext) -> Authorization>)?;
    connection.progress_handler(0, None::<fn() -> bool>)?;

    let cause = result.as_ref().err().and_then(|error| error.downcast_ref::<rusqlite::Error>());
    match (cause, cause.and_then(rusqlite::Error::sqlite_error_code)) {
        (_, Some(ErrorCode::OperationInterrupted)) => {
            bail!("the query was stopped at the limit of 200 million steps")
        }
        (_, Some(ErrorCode::AuthorizationForStatementDenied)) => bail!(READS_ONLY),
        (Some(rusqlite::Error::MultipleStatement), _) => {
            bail!("a query is one statement, and this is several")
        }
        _ => result,
    }
}

const READS_ONLY: &str = "a query may only read: to change a value, edit its page or sheet";

fn authorize(context: AuthContext) -> Authorization {
    const DESCRIBING: [&str; 6] =
        ["table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"];
    match context.action {
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Recursive
        | AuthAction::Function { .. } => Authorization::Allow,
        AuthAction::Pragma { pragma_name, .. }
            if DESCRIBING.contains(&pragma_name.to_lowercase().as_str()) =>
        {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }
}

fn collect(connection: &Connection, query: &str) -> Result<Table> {
    let mut statement = connection.prepare(query)?;
    ensure!(statement.readonly(), READS_ONLY);
    let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
    ensure!(!columns.is_empty(), "the query is empty");
    let (mut found, mut rows, mut bytes) = (statement.query([])?, Vec::new(), 0);
    while let Some(row) = found.next()? {
        let mut cells = Vec::with_capacity(columns.len());
        for column in 0..columns.len() {
            let cell = row.get_ref(column)?;
            bytes += 2 * size_of::<Value>() + cell.as_bytes().map_or(0, <[u8]>::len);
            ensure!(
                bytes <= MOST_RESULT_BYTES,
                "the query was stopped at the limit of 256 MiB of results"
            );
            cells.push(match cell {
                ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into_owned()),
                _ => row.get(column)?,
            });
        }
        rows.push(cells);
    }
    Ok(Table { columns, rows })
}
