//! The gaps as a sheet to fill in, and the answers in a filled one.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Answer, Gap};
use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::read::grid::{Cell, Grid};
use crate::ingest::read::sheet::WORKSHEET_HEADINGS;
use crate::ingest::read::{Form, delimited, value, workbook};
use crate::text::{composed, decode, fold, inert};

const HEADINGS: [&str; 7] = ["id", "name", "field", "value", "suggested", "why", "file"];

/// A worksheet as CSV.
pub fn write(gaps: &[Gap]) -> Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record(HEADINGS)?;
    for Gap { id, name, field, suggested, why, place, .. } in gaps {
        let row = [id, name, field, "", suggested.as_deref().unwrap_or_default(), why, &place.file];
        sheet.write_record(row.map(|cell| inert(cell.to_owned())))?;
    }
    let bytes = sheet.into_inner()?;
    // Excel needs the mark to read anything but ASCII as UTF-8.
    Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
}

/// The rows whose `value` is filled, in CSV, TSV, XLSX or ODS. `gaps` are today's.
pub fn read(file: &str, bytes: &[u8], gaps: &[Gap]) -> Result<Vec<Answer>> {
    let grids = if Form::of(file) == Some(Form::Workbook) {
        workbook::read(bytes).map_err(|problem| problem.at(Place::file(file)))?
    } else {
        let sheet =
            delimited::read(&decode(bytes), &|cell| HEADINGS.contains(&fold(cell).as_str()))
                .map_err(|problem| problem.at(Place::file(file)))?;
        if let Some(position) = sheet.unclosed_quote {
            return Err(delimited::unclosed_quote(Place::new(file, position)).into());
        }
        vec![sheet.grid]
    };
    let loose = gaps.iter().filter(|gap| gap.written.is_some());
    let loose = loose.flat_map(|gap| {
        let without_kind = gap.id.split_once('/').unwrap_or_default().1;
        [&gap.id, without_kind].map(|id| ((id, gap.field.as_str()), gap))
    });
    let loose = loose.collect();
    let tabs: Vec<_> = grids.iter().filter_map(|grid| read_tab(file, grid, &loose)).collect();
    if tabs.is_empty() {
        let message = "this is not a worksheet: it has no columns `id`, `field` and `value`";
        let problem = Diagnostic::new("bad-worksheet", message).at(Place::file(file));
        return Err(problem.hint("`seasonc fix --worksheet gaps.csv` writes one").into());
    }
    Ok(tabs.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn read_tab(
    file: &str,
    grid: &Grid,
    loose: &BTreeMap<(&str, &str), &Gap>,
) -> Option<Result<Vec<Answer>>> {
    let column =
        |row: &[Cell], heading: &str| row.iter().position(|cell| fold(&cell.text) == heading);
    let is_header =
        |row: &[Cell]| WORKSHEET_HEADINGS.iter().all(|heading| column(row, heading).is_some());
    let (header, rows) = grid.split(|row| usize::from(is_header(row)))?;
    let [Some(id), Some(field), Some(value)] =
        WORKSHEET_HEADINGS.map(|heading| column(header, heading))
    else {
        return None;
    };
    let suggested = column(header, "suggested");
    let place = |cell: &Cell| Place { tab: grid.tab.clone(), ..Place::new(file, cell.position) };
    let answer = |row: &Vec<Cell>| {
        let cells = [id, field, value].map(|at| row.get(at).filter(|_| row.len() <= header.len()));
        let [Some(id), Some(field), Some(value)] = cells else {
            let message =
                format!("this row has {} cells under {} headings", row.len(), header.len());
            let problem = Diagnostic::new("bad-worksheet", message).at(place(&row[value]));
            return Err(problem
                .hint("put quotes round a cell that holds a comma, as in \"1,200\"")
                .into());
        };
        // A loose spelling may be overwritten only while it means what the worksheet says it does.
        let seen = suggested.and_then(|at| row.get(at)).map(|cell| &cell.text);
        let typed_id = composed(&id.text);
        let gap = loose.get(&(typed_id.as_str(), field.text.as_str()));
        let gap = gap.filter(|gap| seen.is_none() || seen == gap.suggested.as_ref());
        Ok(Answer {
            decimal_mark: grid.decimal_mark_of(value),
            replaces: gap.and_then(|gap| gap.written.clone()),
            typed_at: Some([id, field, value].map(place)),
            ..Answer::new(&typed_id, &field.text, &value.text)
        })
    };
    let is_filled = |row: &&Vec<Cell>| {
        row.get(value).is_some_and(|cell| !value::is_missing(&cell.text)) && !is_header(row)
    };
    Some(rows.iter().filter(is_filled).map(answer).collect())
}
