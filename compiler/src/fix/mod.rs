//! Mending gaps: finding them, and writing values back where they belong.
//!
//! [`gaps`] lists them, [`plan`] turns answers into new texts for files, and [`apply`] writes those.

mod answer;
mod keep;
mod page;
mod rewrite;
mod sheet;
pub mod worksheet;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rusqlite::types::Value;
use serde::Serialize;

pub use self::answer::Answer;
use self::answer::Edit;
pub use self::keep::keep;
use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::Checked;
use crate::ingest::checks::{Thing, find_thing};
use crate::ingest::vocabulary::Vocabulary;
use crate::project::{Project, replace_file};
use crate::store::{cell_text, sql};

/// A value that is missing, or spelt loosely.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Gap {
    /// As in `body/mars`.
    pub id: String,
    pub name: String,
    pub field: String,
    /// Of the diagnostic that reports it.
    pub code: String,
    /// The loose spelling.
    pub written: Option<String>,
    /// What a build takes meanwhile. Without one, the gap is an error.
    pub suggested: Option<String>,
    pub why: String,
    #[serde(flatten)]
    pub place: Place,
}

/// Every gap, by field and then by id.
pub fn gaps(checked: &Checked) -> Result<Vec<Gap>> {
    let database = checked.store.connection();
    let mut suggestions = BTreeMap::new();
    for row in database.prepare(sql!("lookup/suggestions"))?.query_map([], |row| row.try_into())? {
        let (id, field, written, suggested, why): (String, String, Option<String>, Value, String) =
            row?;
        suggestions.insert((id, field), (written, cell_text(&suggested), why));
    }
    let mut gaps = Vec::new();
    for found in
        checked.diagnostics.iter().filter(|found| found.is_gap() || found.code == "missing-field")
    {
        let Diagnostic { thing: Some(id), field: Some(field), place: Some(place), .. } =
            found.clone()
        else {
            continue;
        };
        let Some(Thing { name, .. }) = find_thing(database, &id, Some(&field))? else { continue };
        let (written, suggested, why) = match suggestions.remove(&(id.clone(), field.clone())) {
            Some((written, suggested, why)) => (written, Some(suggested), why),
            None => (None, None, found.hint.clone().unwrap_or_default()),
        };
        gaps.push(Gap {
            id,
            name,
            field,
            code: found.code.clone(),
            written,
            suggested,
            why,
            place,
        });
    }
    gaps.sort_by(|a, b| (&a.field, &a.id).cmp(&(&b.field, &b.id)));
    Ok(gaps)
}

/// The answers that take the suggestions, for the gaps that have no answer yet.
pub fn accept_the_rest(gaps: &[Gap], answers: &[Answer]) -> Vec<Answer> {
    let answered: BTreeSet<_> = answers.iter().map(|answer| (&answer.id, &answer.field)).collect();
    let accept = |gap: &Gap| {
        Some(Answer {
            is_estimate: gap.written.is_none(),
            replaces: gap.written.clone(),
            ..Answer::new(&gap.id, &gap.field, gap.suggested.as_ref()?)
        })
    };
    gaps.iter()
        .filter(|gap| !answered.contains(&(&gap.id, &gap.field)))
        .filter_map(accept)
        .collect()
}

/// A file's new text.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// From the project's root.
    pub file: String,
    /// How many values it gains.
    pub values: usize,
    /// Missing if the file is new.
    #[serde(skip)]
    pub before: Option<String>,
    #[serde(skip)]
    pub after: String,
}

impl Change {
    /// As a unified diff.
    pub fn diff(&self) -> String {
        let before = self.before.as_deref().unwrap_or_default();
        let diff = similar::TextDiff::from_lines(before, &self.after);
        diff.unified_diff().context_radius(1).header(&self.file, &self.file).to_string()
    }
}

/// What some answers come to: changes, or else the reasons why none may be made.
#[derive(Debug, Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    pub refusals: Vec<Diagnostic>,
}

/// Works out the changes, and writes nothing. An answer that is in place already is passed over.
pub fn plan(project: &Project, checked: &Checked, answers: &[Answer]) -> Result<Plan> {
    let vocabulary = Vocabulary::new(&checked.rules.tables)?;
    let (edits, refusals) = answer::judge(checked.store.connection(), &vocabulary, answers)?;
    if !refusals.is_empty() {
        return Ok(Plan { refusals, ..Plan::default() });
    }
    let mut by_file = BTreeMap::<String, Vec<Edit>>::new();
    for edit in edits {
        by_file.entry(edit.place.file.clone()).or_default().push(edit);
    }
    let in_place =
        |(file, edits): (&String, &Vec<Edit>)| rewrite::in_place(project, &vocabulary, file, edits);
    let rewritten: Vec<Option<Change>> = by_file.par_iter().map(in_place).collect::<Result<_>>()?;
    let unwritten = by_file.into_values().zip(&rewritten).filter(|(_, change)| change.is_none());
    let unwritten: Vec<Edit> = unwritten.flat_map(|(edits, _)| edits).collect();
    let mut changes: Vec<Change> = rewritten.into_iter().flatten().collect();
    if !unwritten.is_empty() {
        rewrite::into_overlay(project, &vocabulary, &unwritten, &mut changes)?;
    }
    Ok(Plan { changes, refusals })
}

/// Writes the changes, unless a file is read-only or has been saved since they were planned.
pub fn apply(project: &Project, changes: &[Change]) -> Result<()> {
    let mut paths = Vec::new();
    for Change { file, before, .. } in changes {
        let path = project.writable(file)?;
        let now = path.exists().then(|| std::fs::read(&path)).transpose();
        let now = now.with_context(|| format!("cannot read {file}"))?;
        ensure!(
            now.as_deref() == before.as_deref().map(str::as_bytes),
            "{file} has just changed: try again"
        );
        let is_locked = path.metadata().is_ok_and(|about| about.permissions().readonly());
        ensure!(!is_locked, "{file} is read-only, so nothing was written");
        paths.push(path);
    }
    paths
        .par_iter()
        .zip(changes)
        .try_for_each(|(path, change)| replace_file(path, change.after.as_bytes()))
}
