//! Rows in aligned columns, for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::text::one_line;

/// A longer cell does not widen its column.
const WIDEST_COLUMN: usize = 60;

/// A heading, a rule and the rows. A column of numbers is set flush right.
pub fn render(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut lines: Vec<Vec<String>> = vec![headings.iter().map(|cell| one_line(cell)).collect()];
    lines.extend(rows.into_iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()));
    let measure = |column: usize| {
        let cells = || lines.iter().map(|line| &line[column]);
        let mut values = cells().skip(1).filter(|cell| !cell.is_empty()).peekable();
        let is_numeric = values.peek().is_some() && values.all(|cell| cell.parse::<f64>().is_ok());
        (cells().map(|cell| cell.width()).max().unwrap_or(0).min(WIDEST_COLUMN), is_numeric)
    };
    let columns: Vec<(usize, bool)> = (0..headings.len()).map(measure).collect();
    lines.insert(1, columns.iter().map(|&(width, _)| "─".repeat(width)).collect());

    let pad = |(cell, &(width, is_numeric)): (&String, &(usize, bool))| {
        let padding = " ".repeat(width.saturating_sub(cell.width()));
        if is_numeric { padding + cell } else { cell.clone() + &padding }
    };
    let join =
        |line: &Vec<String>| line.iter().zip(&columns).map(pad).collect::<Vec<_>>().join("  ");
    lines.iter().map(|line| join(line).trim_end().to_owned() + "\n").collect()
}
