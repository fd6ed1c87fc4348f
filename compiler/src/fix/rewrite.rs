//! New texts for files. Each is read back, and counts only if it says what it said before and the
//! new values besides. What cannot be written so goes to an overlay.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use rusqlite::types::Value;

use super::answer::Edit;
use super::{Change, page, sheet};
use crate::ingest::read::{self, Contents, Form, Origin};
use crate::ingest::vocabulary::Vocabulary;
use crate::project::Project;
use crate::text::Position;

/// A range of a text's bytes, and what takes its place.
pub type Splice = (Range<usize>, String);

/// An edit, found in its file.
pub struct Located<'a> {
    pub edit: &'a Edit,
    /// Of the thing's page or row.
    pub entry: Position,
    /// Of the field, if the thing has it, even empty.
    pub field: Option<Position>,
}

/// A page or a sheet with its edits, unless it cannot be rewritten.
pub fn in_place(
    project: &Project,
    vocabulary: &Vocabulary,
    file: &str,
    edits: &[Edit],
) -> Result<Option<Change>> {
    let bytes =
        std::fs::read(project.root().join(file)).with_context(|| format!("cannot read {file}"))?;
    let Ok(before) = String::from_utf8(bytes) else { return Ok(None) };
    let after = Source { project, vocabulary, file }.rewrite(&before, edits);
    Ok(after.map(|after| Change {
        file: file.to_owned(),
        values: edits.len(),
        before: Some(before),
        after,
    }))
}

/// Adds edits to `overlays/fixes.csv`, or to a numbered one if that cannot be rewritten.
pub fn into_overlay(
    project: &Project,
    vocabulary: &Vocabulary,
    edits: &[Edit],
    changes: &mut Vec<Change>,
) -> Result<()> {
    for number in 1.. {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let file = project.content_path(&format!("overlays/fixes{suffix}.csv"));
        let path = project.writable(&file)?;
        let planned = changes.iter().position(|change| change.file == file);
        let before = std::fs::read_to_string(&path).ok();
        if before.is_none() && path.exists() {
            continue;
        }
        let text = planned.map(|at| changes[at].after.as_str()).or(before.as_deref());
        let overlay = Source { project, vocabulary, file: &file };
        match overlay.extend(text.unwrap_or("id\n"), edits) {
            Some(after) => {
                let values = edits.len() + planned.map_or(0, |at| changes.remove(at).values);
                changes.push(Change { file, values, before, after });
                break;
            }
            None if before.is_none() => bail!("these values cannot be written to {file}"),
            None => {}
        }
    }
    Ok(())
}

struct Source<'a> {
    project: &'a Project,
    vocabulary: &'a Vocabulary,
    file: &'a str,
}

impl Source<'_> {
    fn read(&self, text: &str) -> Option<Contents> {
        let within_content = self.file.strip_prefix(&self.project.content_path(""))?;
        let origin = Origin::new(self.file, within_content);
        Some(read::read(Form::of(self.file)?, text.as_bytes(), &origin, self.vocabulary))
    }

    fn rewrite(&self, before: &str, edits: &[Edit]) -> Option<String> {
        let form = Form::of(self.file).filter(|&form| form != Form::Workbook)?;
        let old = self.read(before)?;
        // A file in a folder that may be a body's is read as two kinds, so a place can have two entries.
        let mut entries_at = BTreeMap::<Position, Vec<usize>>::new();
        for (index, entry) in old.entries.iter().enumerate() {
            for position in
                entry.values.iter().map(|value| value.position).chain([entry.place.position])
            {
                entries_at.entry(position).or_default().push(index);
            }
        }
        let (mut located, mut edited) = (Vec::new(), BTreeMap::new());
        for edit in edits {
            let mut indices = entries_at.get(&edit.place.position)?.iter().copied();
            let index = indices
                .find(|&at| self.vocabulary.field(old.entries[at].kind, &edit.field).is_some())?;
            let entry = &old.entries[index];
            let field = entry.values.iter().find(|value| value.field == edit.field);
            located.push(Located {
                edit,
                entry: entry.place.position,
                field: field.map(|value| value.position),
            });
            edited.insert((index, edit.field.as_str()), edit);
        }

        let text = before.trim_start_matches('\u{feff}');
        let splices = match form {
            Form::Page => page::splices(text, &located)?,
            _ => sheet::splices(text, &located, self.vocabulary)?,
        };
        let after = before[..before.len() - text.len()].to_owned() + &splice(text, splices)?;
        reads_as_meant(&old, &self.read(&after)?, &edited).then_some(after)
    }

    /// An overlay with edits, in new rows where it has none for their things.
    fn extend(&self, overlay: &str, edits: &[Edit]) -> Option<String> {
        let rows = |text: &str| -> Option<BTreeMap<String, Position>> {
            let entries = self.read(text)?.entries;
            let ids = entries.iter().filter_map(|entry| entry.value("id"));
            Some(ids.map(|id| (id.raw.clone(), id.position)).collect())
        };
        let (had, ending) = (rows(overlay)?, line_ending(overlay));
        let mut missing: Vec<&str> =
            edits.iter().map(|edit| edit.id.as_str()).filter(|id| !had.contains_key(*id)).collect();
        missing.sort_unstable();
        missing.dedup();
        let mut text =
            overlay.to_owned() + if overlay.ends_with(['\n', '\r']) { "" } else { ending };
        text.extend(missing.into_iter().flat_map(|id| [id, ending]));

        let rows = rows(&text)?;
        let moved = |edit: &Edit| {
            let mut edit = edit.clone();
            edit.place.position = *rows.get(&edit.id)?;
            Some(edit)
        };
        self.rewrite(&text, &edits.iter().map(moved).collect::<Option<Vec<_>>>()?)
    }
}

/// The ending of a text's first line.
pub fn line_ending(text: &str) -> &'static str {
    let from_first = &text[text.find(['\n', '\r']).unwrap_or(text.len())..];
    ["\r\n", "\r"].into_iter().find(|ending| from_first.starts_with(ending)).unwrap_or("\n")
}

/// Splices at one spot keep their order. Those that overlap give nothing.
fn splice(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(bytes, _)| bytes.start);
    let (mut spliced, mut done) = (String::new(), 0);
    for (bytes, new) in splices {
        spliced.extend([text.get(done..bytes.start)?, &new]);
        done = bytes.end;
    }
    Some(spliced + text.get(done..)?)
}

fn reads_as_meant(old: &Contents, new: &Contents, edited: &BTreeMap<(usize, &str), &Edit>) -> bool {
    let faults = |contents: &Contents| {
        contents.problems.len()
            + contents.entries.iter().map(|entry| entry.problems.len()).sum::<usize>()
    };
    let value = |index: usize, field: &str, item| {
        let mut values = new.entries[index].values.iter();
        values.find(|new| new.field == field && new.item == item).map(|new| &new.value)
    };
    let is_kept = |(index, entry): (usize, &read::entry::Entry)| {
        let is_edited = |field| edited.contains_key(&(index, field));
        let known =
            entry.values.iter().filter(|old| old.shape != "unknown" && old.value != Value::Null);
        let mut unedited = known.filter(|old| !is_edited(&old.field));
        unedited.all(|old| value(index, &old.field, old.item) == Some(&old.value))
    };
    old.entries.len() == new.entries.len()
        && faults(new) <= faults(old)
        && old.entries.iter().enumerate().all(is_kept)
        && edited.iter().all(|(&(index, field), edit)| value(index, field, 0) == Some(&edit.value))
}
