//! Writing values into a CSV or TSV sheet, in its own dialect.

use std::collections::BTreeMap;

use rusqlite::types::Value;

use super::answer::Edit;
use super::rewrite::{Located, Splice};
use crate::ingest::read::delimited::{self, Delimited};
use crate::ingest::read::grid::Cell;
use crate::ingest::read::number::DecimalMark;
use crate::ingest::read::sheet;
use crate::ingest::vocabulary::Vocabulary;
use crate::text::{fold, inert};

/// A sheet has no comments, but a remark in brackets is passed over.
const ESTIMATE: &str = " (estimate)";

/// A field that has no column gets one at the right.
pub fn splices(text: &str, edits: &[Located], vocabulary: &Vocabulary) -> Option<Vec<Splice>> {
    let Delimited { grid, delimiter, unclosed_quote } =
        delimited::read(text, &|cell| sheet::is_heading(cell, vocabulary)).ok()?;
    let (header, rows) = sheet::split(&grid, vocabulary).filter(|_| unclosed_quote.is_none())?;
    let field_of = |heading: &Cell| {
        vocabulary.field(None, &fold(&heading.text)).map(|known| known.name.as_str())
    };
    let mut columns: Vec<Option<&str>> = header.iter().map(field_of).collect();

    let mut new_cells = vec![BTreeMap::new(); rows.len()];
    for Located { edit, entry, field } in edits {
        let row = rows.partition_point(|row| row[0].position <= *entry).checked_sub(1)?;
        let own = rows[row].iter().position(|cell| Some(cell.position) == *field);
        let headed = own.or_else(|| columns.iter().position(|field| *field == Some(&edit.field)));
        let column = headed.unwrap_or_else(|| {
            columns.push(Some(&edit.field));
            columns.len() - 1
        });
        new_cells[row].insert(column, cell_text(edit, grid.decimal_mark));
    }

    let added = columns.iter().enumerate().skip(header.len());
    let headings: BTreeMap<usize, String> =
        added.filter_map(|(at, field)| Some((at, (*field)?.to_owned()))).collect();
    let writer = Writer { text, delimiter: char::from(delimiter) };
    let mut splices = writer.row(header, &headings, columns.len());
    for (row, cells) in rows.iter().zip(&new_cells).filter(|(row, _)| !sheet::is_comment(row)) {
        let is_repeated_header =
            row.iter().map(|cell| &cell.text).eq(header.iter().map(|cell| &cell.text));
        let width = if headings.is_empty() && cells.is_empty() { 0 } else { columns.len() };
        splices.extend(writer.row(row, if is_repeated_header { &headings } else { cells }, width));
    }
    Some(splices)
}

fn cell_text(edit: &Edit, mark: DecimalMark) -> String {
    let mut text = edit.text.clone();
    if matches!(edit.value, Value::Real(_)) {
        // Three decimals could be taken for thousands.
        if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
            text.push('0');
        }
        if mark == DecimalMark::Comma {
            text = text.replace('.', ",");
        }
    } else {
        text = inert(text);
    }
    text + if edit.is_estimate { ESTIMATE } else { "" }
}

struct Writer<'a> {
    text: &'a str,
    delimiter: char,
}

impl Writer<'_> {
    /// Sets cells of a row by their columns, and pads it to a width.
    fn row(&self, row: &[Cell], cells: &BTreeMap<usize, String>, width: usize) -> Vec<Splice> {
        let old_and_new = cells.iter().filter_map(|(&column, new)| Some((row.get(column)?, new)));
        let mut splices: Vec<Splice> =
            old_and_new.map(|(old, new)| (old.bytes.clone(), self.quoted(new, old))).collect();
        if let Some(last) = row.last() {
            let appended = |column| {
                let cell = cells.get(&column).map(|new| self.quoted(new, last));
                format!("{}{}", self.delimiter, cell.unwrap_or_default())
            };
            splices
                .push((last.bytes.end..last.bytes.end, (row.len()..width).map(appended).collect()));
        }
        splices
    }

    /// A cell in quotes if it needs them, or if its model has them.
    fn quoted(&self, cell: &str, model: &Cell) -> String {
        let is_quoted = self.text[model.bytes.clone()].starts_with('"');
        match is_quoted || cell.contains([self.delimiter, '"', '\n', '\r']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.to_owned(),
        }
    }
}
