//! CSV and TSV in any dialect, with the bytes of every cell.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::grid::{Cell, Grid, HEADER_SEARCH_ROWS, MOST_CELLS, too_many_cells};
use super::number::DecimalMark;
use crate::diagnostics::{Diagnostic, Place};
use crate::text::{Lines, Position, line_ranges};

/// The first of those that split the header equally well wins.
const DELIMITERS: [u8; 4] = *b",;\t|";

/// A sheet of text.
pub struct Delimited {
    pub grid: Grid,
    pub delimiter: u8,
    /// A quote that is opened and never closed, which swallows the rows after it.
    pub unclosed_quote: Option<Position>,
}

/// Reads a sheet with the delimiter under which one of its first rows has the most headings.
pub fn read(text: &str, is_heading: &dyn Fn(&str) -> bool) -> Result<Delimited, Box<Diagnostic>> {
    let first_line = line_ranges(text).next().unwrap_or_default();
    let declared = text[first_line.clone()].trim_start_matches('"').strip_prefix("sep=");
    let declared = declared.and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
    let start = if declared.is_some() { first_line.end } else { 0 };
    let fitness = |delimiter: &u8| {
        let rows = Rows::new(text, start, *delimiter).take(HEADER_SEARCH_ROWS);
        // Bars also stand in links and lists, so only a plain row of headings speaks for them.
        let is_bar = *delimiter == b'|';
        let is_plain = |(cell, _): &(String, _)| !cell.contains([',', ';', '\t', '[']);
        let headings =
            |row: &[(String, _)]| row.iter().filter(|(cell, _)| is_heading(cell)).count();
        let rows = rows.filter(|row| !is_bar || row.iter().all(is_plain));
        rows.map(|row| (headings(&row), if is_bar { 0 } else { row.len() })).max()
    };
    let delimiter = declared.unwrap_or_else(|| {
        let occurs = |&delimiter: &u8| delimiter == b',' || text.contains(char::from(delimiter));
        match Vec::from_iter(DELIMITERS.into_iter().filter(occurs))[..] {
            [only] => only,
            ref several => several.iter().copied().rev().max_by_key(fitness).unwrap_or(b','),
        }
    });
    // A cell takes a byte at least, so a short text need not be counted.
    if text.len() >= MOST_CELLS
        && Rows::new(text, start, delimiter).cells().nth(MOST_CELLS).is_some()
    {
        return Err(too_many_cells("this sheet").into());
    }

    let lines = Lines::new(text);
    let mut unclosed_quote = None;
    let mut cell = |(content, bytes): (String, Range<usize>)| {
        let source = &text[bytes.clone()];
        let position = lines.position(bytes.clone());
        let is_whole = source.len() > 1
            && source.ends_with('"')
            && source.matches('"').count().is_multiple_of(2);
        if source.starts_with('"')
            && !is_whole
            && (source.contains(['\n', '\r']) || source.matches('"').count() == 1)
        {
            unclosed_quote.get_or_insert(position);
        }
        Cell { text: content, position, bytes, is_number: false }
    };
    let rows: Vec<Vec<Cell>> = Rows::new(text, start, delimiter)
        .map(|row| row.into_iter().map(&mut cell).collect())
        .collect();
    // Semicolons alone do not prove a decimal comma.
    let usual_mark = if delimiter == b';' { DecimalMark::Unknown } else { DecimalMark::Point };
    Ok(Delimited { grid: Grid::new(None, rows, usual_mark), delimiter, unclosed_quote })
}

/// The error for [`Delimited::unclosed_quote`].
pub fn unclosed_quote(place: Place) -> Diagnostic {
    Diagnostic::new("bad-sheet", "this quote is not closed, so it swallows what follows")
        .hint("close it, and double any quote inside the cell")
        .at(place)
}

/// The rows that are not empty, as trimmed cells with their bytes.
struct Rows<'a> {
    text: &'a str,
    at: usize,
    delimiter: u8,
    reader: csv_core::Reader,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, at: usize, delimiter: u8) -> Self {
        Self { text, at, delimiter, reader: ReaderBuilder::new().delimiter(delimiter).build() }
    }

    /// One item for each cell, also of empty rows.
    fn cells(mut self) -> impl Iterator<Item = ()> {
        let mut starts_row = true;
        std::iter::from_fn(move || self.cell(starts_row).map(|(_, ends_row)| starts_row = ends_row))
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self, starts_row: bool) -> Option<((String, Range<usize>), bool)> {
        // Padding would hide an opening quote from the parser.
        let is_padding = |c: char| c == ' ' || starts_row && matches!(c, '\n' | '\r');
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_padding).len();
        let start = self.at;
        let (mut content, mut buffer) = (Vec::new(), [0; 256]);
        loop {
            let input = &self.text.as_bytes()[self.at..];
            let (result, read, written) = self.reader.read_field(input, &mut buffer);
            self.at += read;
            content.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    let source = &self.text[start..self.at];
                    let source = if record_end {
                        source
                    } else {
                        source.strip_suffix(char::from(self.delimiter))?
                    };
                    let content = String::from_utf8_lossy(&content).trim().to_owned();
                    return Some(((content, start..start + source.trim_end().len()), record_end));
                }
            }
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Vec<(String, Range<usize>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut row = Vec::new();
        loop {
            let (cell, ends_row) = self.cell(row.is_empty())?;
            row.push(cell);
            // Such a row is refused, but not before the delimiter is known.
            if ends_row || row.len() > MOST_CELLS {
                if row.iter().any(|(content, _)| !content.is_empty()) {
                    return Some(row);
                }
                row.clear();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cells(text: &str) -> Vec<Vec<String>> {
        let rows = read(text, &|cell| matches!(cell, "name" | "pop")).unwrap().grid.rows;
        rows.into_iter().map(|row| row.into_iter().map(|cell| cell.text).collect()).collect()
    }

    #[test]
    fn every_dialect_gives_the_same_cells() {
        for text in [
            "name,pop\n\"Ash, Upper\",12\n",
            "name , pop \r\n\r\n \"Ash, Upper\" , 12 \r\n,\r\n",
            "name;pop\rAsh, Upper;12",
            "sep=|\nname|pop\nAsh, Upper|12\n",
            "name\tpop\nAsh, Upper\t12\n",
            "name|pop\nAsh, Upper|12\n",
        ] {
            assert_eq!(cells(text), [["name", "pop"], ["Ash, Upper", "12"]], "{text:?}");
        }
    }

    #[test]
    fn a_bar_in_a_link_or_a_list_is_no_delimiter() {
        assert_eq!(cells("name\n[[Ash|name]]\nElm|pop"), [["name"], ["[[Ash|name]]"], ["Elm|pop"]]);
        assert_eq!(cells("name,tags\nAsh,a|name|pop")[1], ["Ash", "a|name|pop"]);
        assert_eq!(cells("own,table\n1,a|b|c")[1], ["1", "a|b|c"]);
    }

    #[test]
    fn a_cell_knows_its_line_under_crlf_and_after_a_quoted_break() {
        let text = "name,pop\r\n\"two\r\nlines\",1\r\nAsh,  12\r\n";
        let sheet = read(text, &|_| true).unwrap();
        let cell = &sheet.grid.rows[2][1];
        assert_eq!(
            (cell.position, &text[cell.bytes.clone()]),
            (Position { line: 4, column: 7, width: 2 }, "12")
        );
        assert_eq!(sheet.unclosed_quote, None);
    }

    proptest! {
        #[test]
        fn any_text_is_read_and_its_cells_lie_in_it(text in "(sep=)?[a1é\u{feff},;\t\" \r\n]{0,30}") {
            for cell in read(&text, &|cell| cell == "a").unwrap().grid.rows.iter().flatten() {
                prop_assert!(text.get(cell.bytes.clone()).is_some());
            }
        }
    }
}
