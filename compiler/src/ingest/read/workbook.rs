//! XLSX and ODS files, as a grid for each tab.

use std::io::Cursor;

use calamine::{Data, Reader};

use super::MOST_SHEET_BYTES;
use super::grid::{Cell, Grid};
use super::number::DecimalMark;
use crate::diagnostics::Diagnostic;
use crate::text::Position;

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
    let grid = |tab: String| {
        let range = workbook.worksheet_range(&tab).map_err(|error| damaged(&error))?;
        let (top, left) = range.start().unwrap_or_default();
        let rows = (range.rows().zip(top + 1..))
            .filter(|(row, _)| row.iter().any(|data| *data != Data::Empty))
            .map(|(row, line)| {
                row.iter().zip(left + 1..).map(|(data, column)| cell(data, line, column)).collect()
            })
            .filter(|row: &Vec<Cell>| row.iter().any(|cell| !cell.text.is_empty()))
            .collect();
        // A number kept as text was typed in some other locale than the spreadsheet's.
        Ok(Grid { tab: Some(tab), rows, decimal_mark: DecimalMark::Unknown })
    };
    tabs.into_iter().map(grid).collect()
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
