//! The rule tables and recipes: the embedded ones, under the project's own of the same name.

use std::collections::BTreeMap;

use include_dir::{Dir, DirEntry, include_dir};
use seasonc_runtime::rules::{RuleError, RuleTable, RuleTables};
use serde::de::DeserializeOwned;

use super::listing::{Listing, read_file};
use super::read::grid::{Cell, Grid};
use super::read::number::DecimalMark;
use super::read::{MOST_PAGE_BYTES, delimited, yaml};
use crate::diagnostics::{Diagnostic, Place};
use crate::project::{Project, slashed};
use crate::text::{self, Lines, Position};

/// The sample world, and the default rules in its folder `rules`.
pub static CONTENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/content");

/// Every file under a folder of [`CONTENT`], by its path from that folder.
pub fn embedded_files(folder: &'static Dir) -> BTreeMap<String, &'static [u8]> {
    let mut files = BTreeMap::new();
    let mut waiting: Vec<&DirEntry> = folder.entries().iter().collect();
    while let Some(entry) = waiting.pop() {
        waiting.extend(entry.children());
        if let (Some(file), Ok(path)) = (entry.as_file(), entry.path().strip_prefix(folder.path()))
        {
            files.insert(slashed(path), file.contents());
        }
    }
    files
}

/// The default rules, by paths such as `site_scores.csv` and `strates/maze.json`.
pub fn defaults() -> BTreeMap<String, &'static [u8]> {
    CONTENT.get_dir("rules").map(embedded_files).unwrap_or_default()
}

/// A JSON file of the rules.
#[derive(Clone, Debug)]
pub struct Document {
    /// From the project's root: where it lies, or where `rules --eject` would put it.
    pub path: String,
    pub text: String,
}

impl Document {
    /// Unless it nests past the limit. Other faults show when it is parsed.
    pub fn new(path: String, text: String) -> Result<Self, Box<Diagnostic>> {
        let is_too_deep = match serde_json::from_str(&text) {
            Ok(document) => depth(&document) > yaml::DEEPEST,
            Err(error) => error.to_string().starts_with("recursion limit"),
        };
        if is_too_deep {
            let problem =
                Diagnostic::new("too-large", "this file nests deeper than the limit of 64");
            return Err(problem.at(Place::file(path)).into());
        }
        Ok(Self { path, text })
    }

    /// Reads it as a type. A fault is shown at its line.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Box<Diagnostic>> {
        serde_json::from_str(&self.text).map_err(|error| self.diagnose(&error).into())
    }

    fn diagnose(&self, error: &serde_json::Error) -> Diagnostic {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let line_start: usize = self
            .text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        let at = line_start + error.column().saturating_sub(1);
        Diagnostic::from_serde("bad-rule", message)
            .at(Place::new(&self.path, Lines::new(&self.text).position(at..at + 1)))
    }

    /// The place of the value at a JSON pointer, or of its nearest ancestor.
    pub fn place(&self, pointer: &str) -> Place {
        let bytes = yaml::parse(&self.text, 0..self.text.len())
            .map(|root| root.nearest(pointer).bytes.clone());
        Place::new(&self.path, Lines::new(&self.text).position(bytes.unwrap_or_default()))
    }
}

/// Where a table's header, or one of its rows, was written.
#[derive(Clone, Debug)]
pub(super) struct RowSource {
    pub path: String,
    pub cells: Vec<Position>,
}

/// The rules in force for a project.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub tables: RuleTables,
    /// By paths such as `strates/maze.json`.
    pub documents: BTreeMap<String, Document>,
    /// By table: the header's source, then each row's.
    pub(super) sources: BTreeMap<String, Vec<RowSource>>,
}

impl Rules {
    /// The defaults alone.
    pub fn embedded() -> Self {
        Self::defaults_at(|name| format!("content/rules/{name}"))
    }

    fn defaults_at(path_of: impl Fn(&str) -> String) -> Self {
        let mut rules = Self::default();
        for (name, bytes) in defaults() {
            rules.add(&name, path_of(&name), &text::decode(bytes)).expect("the defaults are sound");
        }
        rules
    }

    /// A file of the project's that cannot be read is reported, and its default stays in force.
    pub(super) fn load(
        project: &Project,
        listing: &Listing,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let path_of = |name: &str| project.content_path(&format!("rules/{name}"));
        let (mut rules, defaults) = (Self::defaults_at(path_of), defaults());
        for (typed, file) in listing.rules() {
            // Windows and macOS take `Maze.json` for `maze.json`, so all systems must.
            let default = defaults.keys().find(|name| name.eq_ignore_ascii_case(typed));
            let name = &default.cloned().unwrap_or_else(|| text::composed(typed));
            let added = read_file(project, file, MOST_PAGE_BYTES).and_then(|bytes| {
                if defaults.get(name) == Some(&&bytes[..]) {
                    return Ok(());
                }
                rules.add(name, project.content_path(&file.within_content), &text::decode(&bytes))
            });
            diagnostics.extend(added.err().map(|problem| *problem));
        }
        rules
    }

    fn add(&mut self, name: &str, path: String, text: &str) -> Result<(), Box<Diagnostic>> {
        let Some(stem) = name.strip_suffix(".csv") else {
            self.documents.insert(name.to_owned(), Document::new(path, text.to_owned())?);
            return Ok(());
        };
        let default = self.tables.0.get(stem);
        let (mut table, mut sources) = read_table(text, &path, default)?;
        if let Some(default) = default.filter(|_| stem.ends_with("_aliases")) {
            let at = |heading: &String| default.columns.iter().position(|column| column == heading);
            let reordered = |row: &Vec<String>| {
                table
                    .columns
                    .iter()
                    .map(|heading| at(heading).map(|at| row[at].clone()).unwrap_or_default())
                    .collect()
            };
            let rows: Vec<Vec<String>> = default.rows.iter().map(reordered).collect();
            table.rows.splice(0..0, rows);
            sources.splice(1..1, self.sources[stem][1..].iter().cloned());
        }
        self.tables.0.insert(stem.to_owned(), table);
        self.sources.insert(stem.to_owned(), sources);
        Ok(())
    }

    /// The documents in one folder of the rules, such as `strates`, by their stems.
    pub fn documents_in<'a>(
        &'a self,
        folder: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a Document)> {
        self.documents.iter().filter_map(move |(name, document)| {
            Some((name.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".json")?, document))
        })
    }

    /// A fault in a rule table, at its cell.
    pub fn diagnose(&self, error: &RuleError) -> Diagnostic {
        let place = || {
            let source = self.sources.get(&error.table)?.get(error.row.map_or(0, |row| row + 1))?;
            let columns = &self.tables.0.get(&error.table)?.columns;
            let column = columns.iter().position(|heading| Some(heading) == error.column.as_ref());
            Some(Place::new(
                &source.path,
                *column.and_then(|at| source.cells.get(at)).or(source.cells.first())?,
            ))
        };
        let hint = format!("`seasonc rules {}` prints the default", error.table);
        Diagnostic { place: place(), ..Diagnostic::new("bad-rule", error.to_string()).hint(hint) }
    }
}

fn depth(value: &serde_json::Value) -> usize {
    let fields = value.as_object().into_iter().flat_map(serde_json::Map::values);
    let inner = value.as_array().into_iter().flatten().chain(fields);
    inner.map(|inner| 1 + depth(inner)).max().unwrap_or(0)
}

/// Reads a table as a spreadsheet may have saved it. The default's headings show where its header is.
fn read_table(
    text: &str,
    path: &str,
    default: Option<&RuleTable>,
) -> Result<(RuleTable, Vec<RowSource>), Box<Diagnostic>> {
    let is_heading =
        |cell: &str| default.is_some_and(|default| default.columns.contains(&text::fold(cell)));
    let sheet = delimited::read(text, &is_heading).map_err(|fault| fault.at(Place::file(path)))?;
    if let Some(position) = sheet.unclosed_quote {
        return Err(delimited::unclosed_quote(Place::new(path, position)).into());
    }
    let fault = |message: &str, position| {
        Diagnostic::new("bad-rule", message).at(Place::new(path, position))
    };
    let (header, rows) =
        (sheet.grid.split(|row| 1 + row.iter().filter(|cell| is_heading(&cell.text)).count()))
            .ok_or_else(|| {
                fault("this rule table is empty", Position::START)
                    .hint("delete the file to use the default")
            })?;
    let width = header.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1);
    if let Some(spilt) =
        rows.iter().flat_map(|row| row.iter().skip(width)).find(|cell| !cell.text.is_empty())
    {
        return Err(fault("this cell has no heading", spilt.position)
            .hint("put quotes round a cell that holds a comma")
            .into());
    }
    let cells = |row: &Vec<Cell>| {
        (0..width)
            .map(|at| row.get(at).map(|cell| plain(cell, &sheet.grid)).unwrap_or_default())
            .collect()
    };
    let heading = |cell: &Cell| {
        if is_heading(&cell.text) { text::fold(&cell.text) } else { cell.text.clone() }
    };
    let table = RuleTable {
        columns: header[..width].iter().map(heading).collect(),
        rows: rows.iter().map(cells).collect(),
    };
    let source = |row: &[Cell]| RowSource {
        path: path.to_owned(),
        cells: row.iter().map(|cell| cell.position).collect(),
    };
    Ok((table, std::iter::once(header).chain(rows.iter().map(Vec::as_slice)).map(source).collect()))
}

/// A cell's text, with a point for its decimal comma, and `300` for `300.0` or `3E+02`.
fn plain(cell: &Cell, grid: &Grid) -> String {
    let has_commas = grid.decimal_mark == DecimalMark::Comma;
    let pointed = if has_commas { cell.text.replace(',', ".") } else { cell.text.clone() };
    match pointed.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && pointed.contains(['.', '+']) => number.to_string(),
        Ok(_) => pointed,
        Err(_) => cell.text.clone(),
    }
}
