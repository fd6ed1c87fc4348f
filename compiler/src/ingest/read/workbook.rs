//! XLSX and ODS files, as a grid for each tab.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, Cursor, Read};

use calamine::{Data, Reader, Sheets};
use quick_xml::events::{BytesStart, Event};

use super::MOST_SHEET_BYTES;
use super::grid::{Cell, Grid, MOST_CELLS, too_many_cells};
use super::number::DecimalMark;
use crate::diagnostics::Diagnostic;
use crate::text::Position;

type Fault = Box<Diagnostic>;

fn damaged(cause: impl std::fmt::Display) -> Fault {
    let message = format!("the workbook is damaged, or locked by a password: {cause}");
    Diagnostic::new("bad-sheet", message).hint("save it again as .xlsx, .ods or .csv").into()
}

/// What is left of the limits. One text can fill any number of cells.
struct Budget {
    bytes: u64,
    cells: usize,
}

impl Budget {
    const WHOLE: Self = Self { bytes: MOST_SHEET_BYTES, cells: MOST_CELLS };

    fn spend(&mut self, bytes: u64, cells: usize) -> Result<(), Fault> {
        let too_long = || {
            Diagnostic::new("too-large", "the workbook unpacks to more than the limit of 256 MiB")
                .hint("split it, or list it in .seasoncignore")
        };
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(too_long)?;
        self.cells = self.cells.checked_sub(cells).ok_or_else(|| too_many_cells("the workbook"))?;
        Ok(())
    }
}

pub fn read(bytes: &[u8]) -> Result<Vec<Grid>, Fault> {
    measure(bytes)?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let tabs =
        workbook.sheets_metadata().iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet);
    let tabs: Vec<String> = tabs.map(|tab| tab.name.clone()).collect();
    let mut budget = Budget::WHOLE;
    let read_tab = |tab: String| {
        let cells = filled_cells(&mut workbook, &tab, &mut budget)?;
        grid(tab, cells, &mut budget)
    };
    tabs.into_iter().map(read_tab).collect()
}

/// Unpacks every part and keeps nothing, since the sizes that an archive states may be false.
fn measure(bytes: &[u8]) -> Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut budget = Budget::WHOLE;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let length = io::copy(&mut part.take(budget.bytes + 1), &mut io::sink());
        budget.spend(length.map_err(damaged)?, 0)?;
    }
    archive.by_name("content.xml").map_or(Ok(()), measure_repeats)
}

/// ODS writes a run of equal cells or rows once, and calamine makes every one of them.
fn measure_repeats(content: impl Read) -> Result<(), Fault> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let value =
        |tag: &BytesStart, name| Some(tag.try_get_attribute(name).ok()??.value.into_owned());
    let repeats = |tag: &BytesStart, name| {
        u64::from(value(tag, name).map_or(1, |count| count.parse().unwrap_or(u32::MAX)))
    };
    let (mut budget, mut buffer, mut inner) = (Budget::WHOLE, Vec::new(), Vec::new());
    let (mut row, mut rows, mut column, mut width, mut area) = (0_u64, 1, 0_u64, 0, 0);
    loop {
        buffer.clear();
        let start = xml.buffer_position();
        let tag = match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match tag.name().0 {
            "table:table" => (row, width, area) = (0, 0, 0),
            "table:table-row" => {
                rows = repeats(&tag, "table:number-rows-repeated");
                (row, column) = (row + rows, 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let columns = repeats(&tag, "table:number-columns-repeated");
                column += columns;
                let mut keys = tag.attributes().flatten().map(|attribute| attribute.key.0);
                if keys.any(|key| key.starts_with("office:") || key == "table:formula") {
                    xml.read_to_end_into(tag.name(), &mut inner).map_err(damaged)?;
                    let bytes = (xml.buffer_position() - start).saturating_mul(rows * columns);
                    width = width.max(column);
                    let before = std::mem::replace(&mut area, row.saturating_mul(width));
                    budget.spend(bytes, (area - before) as usize)?;
                }
            }
            _ => {}
        }
    }
}

/// XLSX is read cell by cell, since a stray one far from the table would make its range huge.
fn filled_cells(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    tab: &str,
    budget: &mut Budget,
) -> Result<Vec<Cell>, Fault> {
    let mut cells = Vec::new();
    let mut keep = |data: &Data, (row, column): (u32, u32)| {
        let cell = cell(data, row.saturating_add(1), column.saturating_add(1));
        let length = cell.text.len();
        cells.extend((length > 0).then_some(cell));
        budget.spend(length as u64, usize::from(length > 0))
    };
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = workbook.worksheet_cells_reader(tab).map_err(damaged)?;
        while let Some(found) = reader.next_cell().map_err(damaged)? {
            keep(&found.get_value().clone().into(), found.get_position())?;
        }
    } else {
        let range = workbook.worksheet_range(tab).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep(data, (top + row as u32, left + column as u32))?;
        }
    }
    Ok(cells)
}

/// The rows and the columns that hold anything.
fn grid(tab: String, cells: Vec<Cell>, budget: &mut Budget) -> Result<Grid, Fault> {
    let filled = cells.len();
    let columns: BTreeSet<u32> = cells.iter().map(|cell| cell.position.column).collect();
    let mut lines = BTreeMap::<u32, BTreeMap<u32, Cell>>::new();
    for cell in cells {
        lines.entry(cell.position.line).or_default().insert(cell.position.column, cell);
    }
    budget.spend(0, (lines.len() * columns.len()).saturating_sub(filled))?;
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
