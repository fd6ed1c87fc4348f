use anyhow::{Context, Result};
use rusqlite::types::Value;

use super::{Console, table};
use crate::diagnostics::Diagnostic;
use crate::ingest::{self, Access};
use crate::store::{Table, cell_text};
use crate::text::{counted, inert};

/// Ask the content a question in SQL. Nothing can be changed this way
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc sql 'SELECT name, population FROM cities ORDER BY 2 DESC LIMIT 10'
  seasonc sql 'SELECT name FROM sqlite_schema'
  seasonc sql --season season-7 --format csv 'SELECT * FROM plans.strates'")]
pub struct Arguments {
    /// One SELECT
    query: String,
    /// See this season's things, and its built plans as `plans` [default: the newest, without plans]
    #[arg(long)]
    season: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Table,
    /// For a spreadsheet: text that would be read as a formula gets a leading apostrophe
    Csv,
    /// A list with an object for each row
    Json,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let project = console.project()?;
        let named = self.season.map(|season| project.season(&season)).transpose()?;
        let season = named.clone().or_else(|| project.seasons().pop());
        let mut checked = ingest::check(&project, season.as_deref(), Access::Shared)?;
        console.note_errors(&checked.diagnostics);
        let plans = named.map(|season| project.season_folder(&season).join("plans.db"));
        let plans = plans.filter(|plans| plans.is_file());
        let result = checked.store.query(&self.query, plans.as_deref()).map_err(|error| {
            let problem = Diagnostic::new("failed", error.to_string());
            if plans.is_none() && problem.message.contains("table: plans.") {
                return problem.hint("build the season, and name it with `--season`");
            }
            problem.hint("`SELECT name, sql FROM sqlite_schema` describes every table")
        })?;

        if console.is_json() {
            let row = |row: &Vec<Value>| row.iter().map(to_json).collect::<Vec<_>>();
            console.set("rows", result.rows.iter().map(row).collect::<Vec<_>>());
            console.set("columns", result.columns);
            return Ok(());
        }
        console.write(&match self.format {
            Format::Table => as_table(&result),
            Format::Csv => as_csv(&result)?,
            Format::Json => as_objects(&result),
        });
        Ok(())
    }
}

fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Integer(number) => (*number).into(),
        Value::Real(number) => (*number).into(),
        Value::Text(_) | Value::Blob(_) => cell_text(value).into(),
    }
}

fn as_table(result: &Table) -> String {
    const LONGEST_SHOWN_BLOB: usize = 32;
    let cell = |value: &Value| match value {
        Value::Blob(bytes) if bytes.len() > LONGEST_SHOWN_BLOB => {
            format!("({})", counted(bytes.len(), "byte", "bytes"))
        }
        _ => cell_text(value),
    };
    let headings: Vec<&str> = result.columns.iter().map(String::as_str).collect();
    let rows = result.rows.iter().map(|row| row.iter().map(cell).collect());
    table::render(&headings, rows) + &counted(result.rows.len(), "row", "rows") + "\n"
}

fn as_csv(result: &Table) -> Result<String> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record(&result.columns)?;
    for row in &result.rows {
        sheet.write_record(row.iter().map(|value| inert(cell_text(value))))?;
    }
    String::from_utf8(sheet.into_inner()?).context("the result is not text")
}

/// Written piece by piece, to keep the keys in the order of the columns.
fn as_objects(result: &Table) -> String {
    let pair = |(column, value): (&String, &Value)| {
        format!("{}:{}", serde_json::json!(column), to_json(value))
    };
    let object = |row: &Vec<Value>| {
        format!(
            "\n  {{{}}}",
            result.columns.iter().zip(row).map(pair).collect::<Vec<_>>().join(",")
        )
    };
    format!("[{}\n]\n", result.rows.iter().map(object).collect::<Vec<_>>().join(","))
}
