//! The cells of one sheet or one tab, whatever file they came from.

use std::ops::Range;

use super::number::DecimalMark;
use crate::diagnostics::Diagnostic;
use crate::text::Position;

/// A cell takes far more memory than its text, so the limit on bytes is not enough.
pub const MOST_CELLS: usize = 1 << 24;

pub fn too_many_cells(sheet: &str) -> Diagnostic {
    Diagnostic::new("too-large", format!("{sheet} has more than the limit of 2²⁴ cells"))
        .hint("split it, or list it in .seasoncignore")
}

/// Titles and notes may take up this many rows above a header.
pub const HEADER_SEARCH_ROWS: usize = 30;

#[derive(Clone, Debug)]
pub struct Cell {
    /// Trimmed, and without its quotes.
    pub text: String,
    pub position: Position,
    /// In a sheet of text, with its quotes.
    pub bytes: Range<usize>,
    /// Whether a workbook holds it as a number, so that its point is a decimal point.
    pub is_number: bool,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub tab: Option<String>,
    /// None of them is empty.
    pub rows: Vec<Vec<Cell>>,
    pub decimal_mark: DecimalMark,
}

impl Grid {
    /// Its decimal mark is the one that its own numbers show, or if none does, the usual one.
    pub fn new(tab: Option<String>, rows: Vec<Vec<Cell>>, usual_mark: DecimalMark) -> Self {
        let typed = rows.iter().flatten().filter(|cell| !cell.is_number);
        let mut shown = typed.filter_map(|cell| DecimalMark::shown_by(&cell.text));
        let decimal_mark = match shown.next() {
            Some(first) if shown.all(|mark| mark == first) => first,
            Some(_) => DecimalMark::Unknown,
            None => usual_mark,
        };
        Self { tab, rows, decimal_mark }
    }

    /// The header and the rows under it. The header is the first row with the best score above 0.
    pub fn split(&self, score: impl Fn(&[Cell]) -> usize) -> Option<(&[Cell], &[Vec<Cell>])> {
        let scores = self.rows.iter().take(HEADER_SEARCH_ROWS).map(|row| score(row)).enumerate();
        let (header, _) =
            scores.rev().max_by_key(|&(_, score)| score).filter(|&(_, score)| score > 0)?;
        Some((&self.rows[header], &self.rows[header + 1..]))
    }

    pub fn decimal_mark_of(&self, cell: &Cell) -> DecimalMark {
        if cell.is_number { DecimalMark::Point } else { self.decimal_mark }
    }
}
