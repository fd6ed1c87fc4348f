//! XLSX and ODS files, as a grid for each tab.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{Data, Reader, Sheets};

use super::MOST_SHEET_BYTES;
use super::grid::{Cell, Grid};
use super::number::DecimalMark;
use crate::diagnostics::Diagnostic;
use crate::text::Position;

/// About as many as the largest sheet that may be read could fill.
const MOST_CELLS: usize = 1 << 24;

pub fn read(bytes: &[u8]) -> Result<Vec<Grid>, Box<Diagnostic>> {
    let damaged = |cause: &dyn std::fmt::Display| {
        let message = format!("the workbook is damaged, or locked by a password: {cause}");
        Diagnostic::new("bad-sheet", message).hint("save it again as .xlsx, .ods or .csv")
    };
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    if archive.decompressed_size().is_some_and(|size| size > u128::from(MOST_SHEET_BYTES)) {
        let message = "the workbook unpacks to more than the limit of 256 MiB";
        return Err(Diagnostic::new("too-large", message)
            .hint("split it into several files")
            .into());
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|error| damaged(&error))?;
    let tabs =
        workbook.sheets_metadata().iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet);
    let tabs: Vec<String> = tabs.map(|tab| tab.name.clone()).collect();
    let read_tab = |tab: String| {
        let cells = filled_cells(&mut workbook, &tab).map_err(|error| damaged(&error))?;
        grid(tab, cells)
    };
    tabs.into_iter().map(read_tab).collect()
}

/// XLSX is read cell by cell, since a stray one far from the table would make its range huge.
fn filled_cells(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    tab: &str,
) -> Result<Vec<Cell>, calamine::Error> {
    let mut cells = Vec::new();
    let mut keep = |data: &Data, (row, column): (u32, u32)| {
        cells.extend(Some(cell(data, row + 1, column + 1)).filter(|cell| !cell.text.is_empty()));
    };
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = workbook.worksheet_cells_reader(tab)?;
        while let Some(found) = reader.next_cell()? {
            keep(&found.get_value().clone().into(), found.get_position());
        }
    } else {
        let range = workbook.worksheet_range(tab)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep(data, (top + row as u32, left + column as u32));
        }
    }
    Ok(cells)
}

/// The rows and the columns that hold anything.
fn grid(tab: String, cells: Vec<Cell>) -> Result<Grid, Box<Diagnostic>> {
    let columns: BTreeSet<u32> = cells.iter().map(|cell| cell.position.column).collect();
    let mut lines = BTreeMap::<u32, BTreeMap<u32, Cell>>::new();
    for cell in cells {
        lines.entry(cell.position.line).or_default().insert(cell.position.column, cell);
    }
    if lines.len() * columns.len() > MOST_CELLS {
        let message = format!("the tab {tab} spans more than the limit of 2²⁴ cells");
        return Err(Diagnostic::new("too-large", message)
            .hint("split it into several tabs")
            .into());
    }
    let row = |(line, mut filled): (u32, BTreeMap<u32, Cell>)| {
        let at =
            |&column| filled.remove(&column).unwrap_or_else(|| cell(&Data::Empty, line, column));
        columns.iter().map(at).collect()
    };
    let rows = lines.into_iter().map(row).collect();
    // A number kept as text was typed in some other locale than the spreadsheet's.
    Ok(Grid::new(Some(tab), rows, DecimalMark::Unknown))
}

fn cell(data: &Data, line: u32, column: u32) -> Cell {
    let text = match data {
        // A spreadsheet shows 15 digits, and what lies beyond them is the noise of its formulas.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        // A date's serial number must not pass for a count.
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        _ => data.to_string().trim().to_owned(),
    };
    let is_number = matches!(data, Data::Float(_) | Data::Int(_));
    Cell { text, position: Position { line, column, width: 0 }, bytes: 0..0, is_number }
}
