//! Rule tables: the design numbers that planners and clients read as data.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The text of one rule table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleTable {
    /// The header.
    pub columns: Vec<String>,
    /// The cells under it, by row.
    pub rows: Vec<Vec<String>>,
}

/// Rule tables by the stem of their file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleTables(pub BTreeMap<String, RuleTable>);

/// A fault in a rule table, placed so that the compiler can show its line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule table `{table}`: {message}")]
pub struct RuleError {
    /// The stem of the table's file.
    pub table: String,
    /// From 0, not counting the header.
    pub row: Option<usize>,
    /// The column's name.
    pub column: Option<String>,
    /// What is wrong.
    pub message: String,
}

impl RuleError {
    /// A fault of the table as a whole.
    pub fn new(table: &str, message: impl Into<String>) -> Self {
        Self { table: table.to_owned(), row: None, column: None, message: message.into() }
    }

    /// Narrows the fault to one cell.
    pub fn at(self, row: usize, column: &str) -> Self {
        Self { row: Some(row), column: Some(column.to_owned()), ..self }
    }
}

impl RuleTable {
    /// Reads plain comma-separated text.
    fn from_csv(text: &str) -> Result<Self, csv::Error> {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        Ok(Self {
            columns: reader.headers()?.iter().map(str::to_owned).collect(),
            rows: reader.deserialize().collect::<Result<_, _>>()?,
        })
    }
}

impl RuleTables {
    /// Reads every `.csv` file of a folder as plain comma-separated text, for tests and benchmarks.
    #[doc(hidden)]
    pub fn from_folder(folder: impl AsRef<std::path::Path>) -> std::io::Result<Self> {
        let mut tables = BTreeMap::new();
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".csv") {
                let text = std::fs::read_to_string(entry.path())?;
                tables.insert(name.to_owned(), RuleTable::from_csv(&text)?);
            }
        }
        Ok(Self(tables))
    }

    /// The table of that name.
    pub fn table(&self, name: &str) -> Result<&RuleTable, RuleError> {
        self.0.get(name).ok_or_else(|| RuleError::new(name, "it is missing"))
    }

    /// A table's rows as structs, matched by column name. An empty cell is `None`.
    pub fn rows<Row: DeserializeOwned>(&self, name: &str) -> Result<Vec<Row>, RuleError> {
        let table = self.table(name)?;
        let header = csv::StringRecord::from(table.columns.as_slice());
        let read = |(row, cells): (usize, &Vec<String>)| {
            csv::StringRecord::from(cells.as_slice()).deserialize(Some(&header)).map_err(|error| {
                let (column, message) = match error.kind() {
                    csv::ErrorKind::Deserialize { err, .. } => {
                        let at = err.field().map(|at| at as usize);
                        let cell = at.and_then(|at| cells.get(at)).map_or("", String::as_str);
                        (at.and_then(|at| header.get(at)), refusal(cell, err.kind()))
                    }
                    _ => (None, error.to_string()),
                };
                let column = column.map(str::to_owned);
                RuleError { row: Some(row), column, ..RuleError::new(name, message) }
            })
        };
        table.rows.iter().enumerate().map(read).collect()
    }
}

fn refusal(cell: &str, kind: &csv::DeserializeErrorKind) -> String {
    let wanted = match kind {
        csv::DeserializeErrorKind::ParseInt(_) => "a whole number in this column's range",
        csv::DeserializeErrorKind::ParseFloat(_) => "a number",
        csv::DeserializeErrorKind::ParseBool(_) => "`true` or `false`",
        _ => return kind.to_string(),
    };
    format!("`{cell}` is not {wanted}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_cell_is_named_by_row_and_column() {
        #[derive(Debug, Deserialize, PartialEq)]
        struct Cap {
            tier: String,
            cap: u32,
        }
        let tables =
            |text| RuleTables([("caps".into(), RuleTable::from_csv(text).unwrap())].into());

        let good = tables("cap,tier\n8,regional\n").rows::<Cap>("caps");
        assert_eq!(good, Ok(vec![Cap { tier: "regional".into(), cap: 8 }]));

        let error = tables("tier,cap\nregional,8\npassage,few\n").rows::<Cap>("caps").unwrap_err();
        assert_eq!((error.row, error.column.as_deref()), (Some(1), Some("cap")));
    }
}
