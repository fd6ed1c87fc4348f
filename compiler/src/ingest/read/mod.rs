//! Pages and sheets, read into entries. Each file is read alone: what needs two files is SQL's work.

pub mod delimited;
pub mod entry;
pub mod front_matter;
pub mod grid;
pub(super) mod link;
pub mod number;
pub mod page;
pub mod sheet;
pub mod value;
pub mod workbook;
pub mod yaml;

use self::entry::Entry;
use super::fields::Kind;
use super::vocabulary::Vocabulary;
use crate::diagnostics::{Diagnostic, Place};
use crate::text::{decode, fold};

pub const MOST_PAGE_BYTES: u64 = 16 << 20;
pub const MOST_SHEET_BYTES: u64 = 256 << 20;

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Page,
    Sheet,
    Workbook,
}

impl Form {
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Some(Self::Page),
            "csv" | "tsv" => Some(Self::Sheet),
            "xlsx" | "xlsm" | "ods" => Some(Self::Workbook),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["page", "sheet", "workbook"][self as usize]
    }
}

/// Where a file lies, which may tell the kind of its things.
pub struct Origin<'a> {
    /// From the project's root.
    pub path: &'a str,
    pub stem: &'a str,
    /// Within the content folder, nearest first.
    pub folders: Vec<&'a str>,
}

impl<'a> Origin<'a> {
    pub fn new(path: &'a str, within_content: &'a str) -> Self {
        let mut steps = within_content.rsplit('/');
        let name = steps.next().unwrap_or_default();
        Self {
            path,
            stem: name.rsplit_once('.').map_or(name, |(stem, _)| stem),
            folders: steps.collect(),
        }
    }

    fn is_overlay(&self) -> bool {
        self.folders.iter().any(|folder| fold(folder) == "overlays")
    }

    /// What its folders make of a file that has the fields of some kinds. Whether a folder is named
    /// after a body is not known yet, so a reading may come with [`Entry::needs_body_folder`].
    fn kinds_by_folder(
        &self,
        vocabulary: &Vocabulary,
        has_fields_of: impl Fn(Kind) -> bool,
    ) -> Vec<(Kind, Option<bool>)> {
        let nearest = self.folders.iter().find_map(|folder| vocabulary.kind(folder));
        // `Moon` names both a kind and, often, a body; a folder of bodies has a plural name.
        let lists_a_kind =
            |folder: &&str| vocabulary.kind(folder).is_some() && folder.ends_with(['s', 'S']);
        let may_be_body_folder = self.folders.first().is_some_and(|folder| !lists_a_kind(folder));
        let as_city =
            nearest != Some(Kind::City) && may_be_body_folder && has_fields_of(Kind::City);
        let as_nearest = nearest
            .filter(|&kind| has_fields_of(kind))
            .map(|kind| (kind, as_city.then_some(false)));
        as_city.then_some((Kind::City, Some(true))).into_iter().chain(as_nearest).collect()
    }
}

/// What one file says.
#[derive(Debug, Default)]
pub struct Contents {
    pub entries: Vec<Entry>,
    /// The faults that belong to no entry.
    pub problems: Vec<Diagnostic>,
}

pub fn read(form: Form, bytes: &[u8], origin: &Origin, vocabulary: &Vocabulary) -> Contents {
    let is_heading = |cell: &str| sheet::is_heading(cell, vocabulary);
    let grids = match form {
        Form::Page => return page::read(page::head(&decode(bytes)), origin, vocabulary),
        Form::Sheet => delimited::read(&decode(bytes), &is_heading)
            .map(|sheet| (vec![sheet.grid], sheet.unclosed_quote)),
        Form::Workbook => workbook::read(bytes).map(|tabs| (tabs, None)),
    };
    let mut contents = Contents::default();
    match grids {
        Ok((grids, unclosed_quote)) => {
            grids.iter().for_each(|grid| sheet::read(grid, origin, vocabulary, &mut contents));
            let unclosed = unclosed_quote.filter(|_| !contents.entries.is_empty());
            let place = unclosed.map(|position| Place::new(origin.path, position));
            contents.problems.extend(place.map(delimited::unclosed_quote));
        }
        Err(problem) => contents.problems.push(problem.at(Place::file(origin.path))),
    }
    contents
}
