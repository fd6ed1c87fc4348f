//! A sheet or a tab: its header, its kind, and an entry for each row.

use super::entry::{self, Entry, Pair};
use super::grid::{Cell, Grid};
use super::yaml::{Node, Value};
use super::{Contents, Origin, number};
use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::fields::{Kind, Unit, quantity};
use crate::ingest::vocabulary::{Known, Vocabulary};
use crate::text::{Position, fold};

/// The headings that make a sheet a worksheet of `fix`, which holds no things.
pub const WORKSHEET_HEADINGS: [&str; 3] = ["id", "field", "value"];

/// Whether a cell could stand in a header.
pub fn is_heading(cell: &str, vocabulary: &Vocabulary) -> bool {
    let folded = fold(cell);
    vocabulary.field(None, &folded).is_some()
        || vocabulary.kind(cell).is_some()
        || folded == "field"
}

/// The header of a sheet of things, and the rows under it.
pub fn split<'a>(grid: &'a Grid, vocabulary: &Vocabulary) -> Option<(&'a [Cell], &'a [Vec<Cell>])> {
    // A title such as `Cities` names a kind as a heading may, so fields count for more.
    let score = |cell: &Cell| match vocabulary.field(None, &fold(&cell.text)) {
        Some(_) => 2,
        None => usize::from(vocabulary.kind(&cell.text).is_some()),
    };
    let names_things = |cell: &Cell| {
        let field = vocabulary.field(None, &fold(&cell.text));
        field.is_some_and(|known| matches!(known.name.as_str(), "name" | "id"))
            || vocabulary.kind(&cell.text).is_some()
    };
    let bonus =
        |row: &[Cell]| usize::from(row.iter().any(names_things)) * 2 + usize::from(row.len() > 1);
    grid.split(|row| match row.iter().map(score).sum::<usize>() {
        0 => 0,
        headings => headings + bonus(row),
    })
}

pub fn read(grid: &Grid, origin: &Origin, vocabulary: &Vocabulary, contents: &mut Contents) {
    let (header, rows) = split(grid, vocabulary).unwrap_or_default();
    let keys = header.iter().map(|cell| fold(&cell.text)).collect();
    let sheet = Sheet { grid, header, keys, origin, vocabulary };
    if grid.rows.is_empty() || sheet.is_worksheet() {
        return;
    }
    let readings = sheet.kinds();
    let type_column = sheet.column(None, "type");
    let kind_of =
        |row: &[Cell]| entry::kind_in(&Node::plain(&row.get(type_column?)?.text, 0..0), vocabulary);
    let is_overlay = origin.is_overlay();
    if readings.is_empty() && !is_overlay && rows.iter().all(|row| kind_of(row).is_none()) {
        return contents.problems.extend(sheet.unread());
    }
    let usual_kind = readings.first().map(|&(kind, _)| kind);
    if let Some(fault) = sheet
        .fault(usual_kind)
        .filter(|_| type_column.is_none() || sheet.name_column(None).is_none())
    {
        // A sheet that only might be about things is not worth an error.
        return contents
            .problems
            .extend(Some(fault).filter(|_| readings.iter().all(|reading| reading.1.is_none())));
    }
    if readings.iter().all(|reading| reading.1.is_none()) {
        contents.problems.extend(sheet.unknown_headings(usual_kind));
    }

    let columns = Kind::ALL.map(|kind| sheet.columns(Some(kind)));
    let columns_of_any = sheet.columns(None);
    let repeats_header =
        |row: &[Cell]| row.iter().map(|cell| &cell.text).eq(header.iter().map(|cell| &cell.text));
    let rows = sheet.without_total(rows);
    for row in rows.iter().filter(|row| !repeats_header(row) && !is_comment(row)) {
        let entry = |kind: Option<Kind>, needs_body_folder| {
            let columns = kind.map_or(&columns_of_any, |kind| &columns[kind as usize]);
            let blank = Entry {
                is_overlay,
                needs_body_folder,
                ..Entry::new(kind, sheet.place(row[0].position))
            };
            sheet.fill(blank, row, columns)
        };
        match kind_of(row) {
            None if !readings.is_empty() => {
                contents
                    .entries
                    .extend(readings.iter().map(|&(kind, condition)| entry(Some(kind), condition)));
            }
            None if !is_overlay => {}
            kind => contents.entries.push(entry(kind, None)),
        }
    }
}

/// A line of prose that starts with `#`.
pub fn is_comment(row: &[Cell]) -> bool {
    row[0].text.starts_with("# ") && row[1..].iter().all(|cell| cell.text.is_empty())
}

struct Sheet<'a> {
    grid: &'a Grid,
    header: &'a [Cell],
    /// The folded headings.
    keys: Vec<String>,
    origin: &'a Origin<'a>,
    vocabulary: &'a Vocabulary,
}

impl<'a> Sheet<'a> {
    fn place(&self, position: Position) -> Place {
        Place { file: self.origin.path.to_owned(), tab: self.grid.tab.clone(), position }
    }

    fn is_worksheet(&self) -> bool {
        WORKSHEET_HEADINGS.iter().all(|heading| self.keys.iter().any(|key| key == heading))
    }

    fn column(&self, kind: Option<Kind>, field: &str) -> Option<usize> {
        self.keys.iter().position(|key| {
            self.vocabulary.field(kind, key).is_some_and(|known| known.name == field)
        })
    }

    /// `name`, or a heading such as `City` or `Planet name` in a sheet of that kind, or `id`.
    fn name_column(&self, kind: Option<Kind>) -> Option<usize> {
        let names_kind = |key: &String| {
            kind.is_some() && self.vocabulary.kind(key.trim_end_matches("_name")) == kind
        };
        let by_kind = || self.keys.iter().rposition(names_kind);
        self.column(kind, "name").or_else(by_kind).or_else(|| self.column(kind, "id"))
    }

    /// The field of each column.
    fn columns(&self, kind: Option<Kind>) -> Vec<Option<&'a Known>> {
        let mut columns: Vec<_> =
            self.keys.iter().map(|key| self.vocabulary.field(kind, key)).collect();
        if let Some(at) = self.name_column(kind).filter(|&at| Some(at) != self.column(kind, "id")) {
            columns[at] = self.vocabulary.field(kind, "name");
        }
        columns
    }

    fn count_fields_of(&self, kind: Kind) -> usize {
        self.columns(Some(kind)).iter().flatten().filter(|known| !known.is_common).count()
    }

    /// The kind of its rows, by the name of its tab, its file or its folder. Where those disagree,
    /// as in `cities/moon.csv`, the headings decide.
    fn kinds(&self) -> Vec<(Kind, Option<bool>)> {
        let titles = || self.grid.tab.as_deref().into_iter().chain([self.origin.stem]);
        let has_fields = |kind| self.count_fields_of(kind) > 0;
        let named = titles().filter_map(|title| self.vocabulary.kind(title));
        // A workbook `cities.xlsx` may have a tab of notes.
        let named = named.filter(|&kind| {
            let by_tab =
                self.grid.tab.as_deref().is_none_or(|tab| self.vocabulary.kind(tab) == Some(kind));
            by_tab || self.name_column(Some(kind)).is_some() || self.count_fields_of(kind) > 1
        });
        let words: Vec<String> = titles().map(fold).collect();
        let mentioned = words
            .iter()
            .flat_map(|title| title.split('_'))
            .filter_map(|word| self.vocabulary.kind(word));
        let mentioned = mentioned.filter(|&kind| {
            has_fields(kind) && self.name_column(Some(kind)).is_some() || self.is_transposed()
        });
        let by_folder = self.origin.kinds_by_folder(self.vocabulary, has_fields);
        let certain =
            by_folder.iter().filter(|reading| reading.1.is_none()).map(|reading| reading.0);
        let candidates: Vec<Kind> = named.chain(mentioned).chain(certain).collect();
        let fitness =
            |&kind: &Kind| (self.name_column(Some(kind)).is_some(), self.count_fields_of(kind));
        match candidates.into_iter().rev().max_by_key(fitness) {
            Some(kind) => vec![(kind, None)],
            None if self.origin.is_overlay() => Vec::new(),
            None => by_folder,
        }
    }

    /// Whether the fields run down the first column, and the things along the first row.
    fn is_transposed(&self) -> bool {
        let is_heading = |cell: &&Cell| self.vocabulary.field(None, &fold(&cell.text)).is_some();
        let down = self.grid.rows.iter().map(|row| &row[0]).filter(is_heading).count();
        let along = self.header.iter().filter(is_heading).count();
        let has_empty_corner = self.grid.rows.len() > 1
            && matches!(&self.grid.rows[0][..],
            [corner, names @ ..] if corner.text.is_empty() && names.len() > 1 && names.iter().all(|name| !name.text.is_empty()));
        // One of the names may also be a heading, as `Moon` is. A column of row numbers has no labels.
        let has_labels = self.column(None, "name").is_none()
            && self.grid.rows[1..].iter().all(|row| row[0].text.contains(char::is_alphabetic));
        along <= 1 && (down > 1 || has_empty_corner && (along == 0 || has_labels))
    }

    /// What keeps a sheet of that kind from being read at all.
    fn fault(&self, kind: Option<Kind>) -> Option<Diagnostic> {
        let first = self.place(self.header.first().unwrap_or(&self.grid.rows[0][0]).position);
        let things = kind.map_or("things", Kind::plural);
        if self.is_transposed() {
            let message = format!(
                "this sheet is transposed: its {things} are columns, and its fields are rows"
            );
            let hint = "give each thing a row: copy the table, paste it with Transpose, and head the first column `name`";
            return Some(Diagnostic::new("transposed-sheet", message).hint(hint).at(first));
        }
        self.name_column(kind).is_none().then(|| {
            Diagnostic::new(
                "bad-sheet",
                format!("this sheet of {things} has no column `name` or `id`"),
            )
            .hint("start it with a row of headings, or list the file in .seasoncignore")
            .at(first)
        })
    }

    /// A warning if a sheet of no kind has the headings of one.
    fn unread(&self) -> Option<Diagnostic> {
        let named = Kind::ALL.into_iter().filter(|&kind| self.name_column(Some(kind)).is_some());
        let kind = named
            .max_by_key(|&kind| self.count_fields_of(kind))
            .filter(|&kind| self.count_fields_of(kind) > 1)?;
        let things = kind.plural();
        let problem = Diagnostic::new(
            "unread-sheet",
            format!("this sheet is not read, though it looks like a list of {things}"),
        )
        .hint(format!(
            "name it `{things}`, move it to a folder `{things}`, or list it in .seasoncignore"
        ));
        Some(problem.at(self.place(self.header[0].position)))
    }

    /// A last row `Total` is no thing, if its population is indeed the sum of the others.
    fn without_total<'r>(&self, rows: &'r [Vec<Cell>]) -> &'r [Vec<Cell>] {
        let (Some((last, others)), Some(column)) =
            (rows.split_last(), self.column(None, "population"))
        else {
            return rows;
        };
        let people = |row: &Vec<Cell>| {
            let cell = row.get(column)?;
            let any_count = quantity(Unit::Count, 0.0, f64::MAX);
            number::read(&cell.text, any_count, self.grid.decimal_mark_of(cell)).ok()
        };
        let says_total =
            |cell: &Cell| matches!(&*fold(&cell.text), "total" | "totals" | "grand_total" | "sum");
        let is_total = last.iter().any(says_total)
            && people(last) == Some(others.iter().filter_map(people).sum());
        if is_total { others } else { rows }
    }

    fn unknown_headings(&self, kind: Option<Kind>) -> Vec<Diagnostic> {
        let unknown =
            self.columns(kind).into_iter().zip(self.header).filter(|(known, _)| known.is_none());
        let near_miss = |(_, heading): (_, &Cell)| {
            let meant = self.vocabulary.nearest_field(kind, &fold(&heading.text))?;
            let problem =
                entry::unknown_field(&heading.text, meant).at(self.place(heading.position));
            self.column(kind, meant).is_none().then_some(problem)
        };
        unknown.filter_map(near_miss).collect()
    }

    fn fill(&self, mut entry: Entry, row: &[Cell], columns: &[Option<&Known>]) -> Entry {
        if let Some(name) = columns
            .iter()
            .position(|known| known.is_some_and(|known| known.name == "name"))
            .and_then(|at| row.get(at))
        {
            entry.place.position = name.position;
        }
        let overflow = self.overflow(row);
        for ((cell, folded_key), &known) in row.iter().zip(&self.keys).zip(columns) {
            if known.is_some() || !folded_key.is_empty() && !cell.text.is_empty() {
                // The values of a shifted row are under the wrong headings, and earn no error each.
                let is_suspect = |known: &Known| !known.is_common && known.name != "body";
                let node = &match overflow.is_some() && known.is_some_and(is_suspect) {
                    true => Node { value: Value::Broken, bytes: 0..0 },
                    false => Node::plain(&cell.text, 0..0),
                };
                let mark = self.grid.decimal_mark_of(cell);
                entry.add(&Pair { folded_key, known, node, mark, locate: &|_| cell.position });
            }
        }
        entry.problems.extend(overflow);
        entry.identify(None);
        entry
    }

    /// An unquoted delimiter moves every later cell of its row into the wrong column.
    fn overflow(&self, row: &[Cell]) -> Option<Diagnostic> {
        let headed = self.header.iter().rposition(|cell| !cell.text.is_empty())? + 1;
        let digits = |cell: &Cell| {
            cell.text.bytes().all(|byte| byte.is_ascii_digit()).then_some(cell.text.len())
        };
        let splits_number =
            |pair: &[Cell]| matches!((digits(&pair[0]), digits(&pair[1])), (Some(1..=3), Some(3)));
        let is_longer = self.grid.tab.is_none() && row.len() > self.header.len();
        let culprit = row
            .windows(2)
            .filter(|_| is_longer)
            .find(|pair| splits_number(pair))
            .map(|pair| &pair[0]);
        let spilt = || row.iter().skip(headed).find(|cell| is_longer && !cell.text.is_empty());
        let at = self.place(culprit.or_else(spilt)?.position);
        let message = format!("this row has {} cells under {headed} headings", row.len());
        Some(
            Diagnostic::new("bad-sheet", message)
                .hint("put quotes round a cell that holds a comma, as in \"35,000\"")
                .at(at),
        )
    }
}
