//! Pages and sheets: every one is hashed, and those that changed are read into the database.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::types::Value;
use rusqlite::{Connection, params};

use super::listing::{Listed, Listing, read_file};
use super::read::entry::Entry;
use super::read::{self, Contents, Form, MOST_PAGE_BYTES, MOST_SHEET_BYTES, Origin};
use super::resolve;
use super::vocabulary::Vocabulary;
use crate::diagnostics::Diagnostic;
use crate::project::Project;
use crate::store::sql;
use crate::text::{decode, slug};

/// Threads take turns at the database after this many pages, or after one sheet.
const PAGES_A_TURN: usize = 64;

/// A file that is new or has changed.
struct Changed<'a> {
    file: &'a Listed,
    path: String,
    form: Form,
    hash: blake3::Hash,
    contents: Contents,
    is_new: bool,
}

/// Brings the tables `files`, `entries` and `fields` up to date. Gives the files that it could not read.
pub fn ingest(
    database: &mut Connection,
    project: &Project,
    listing: &Listing,
    vocabulary: &Vocabulary,
) -> Result<Vec<Diagnostic>> {
    let stored: BTreeMap<String, [u8; 32]> = database
        .prepare("SELECT path, blake3 FROM files")?
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let files: Vec<(Form, &Listed)> = listing.things().collect();
    let turns: Vec<_> = files
        .chunk_by(|a, b| a.0 == Form::Page && b.0 == Form::Page)
        .flat_map(|run| run.chunks(PAGES_A_TURN))
        .collect();

    let shared = Mutex::new(&mut *database);
    let take_turn = |turn: &&[(Form, &Listed)]| -> Result<Vec<Diagnostic>> {
        let (mut changed, mut unreadable) = (Vec::new(), Vec::new());
        for &(form, file) in *turn {
            match read_if_changed(project, form, file, &stored, vocabulary) {
                Ok(file) => changed.extend(file),
                Err(problem) => unreadable.push(*problem),
            }
        }
        if !changed.is_empty() {
            let database = shared.lock().unwrap_or_else(PoisonError::into_inner);
            resolve::forget(&database)?;
            changed.iter().try_for_each(|file| write(&database, file))?;
        }
        Ok(unreadable)
    };
    let unreadable = turns.par_iter().map(take_turn).collect::<Result<Vec<_>>>()?.concat();

    let present: Vec<String> =
        files.iter().map(|(_, file)| project.content_path(&file.within_content)).collect();
    let gone = stored.keys().filter(|path| present.binary_search(path).is_err());
    for path in
        gone.chain(unreadable.iter().filter_map(|problem| Some(&problem.place.as_ref()?.file)))
    {
        resolve::forget(database)?;
        remove(database, path)?;
    }
    Ok(unreadable)
}

fn read_if_changed<'a>(
    project: &Project,
    form: Form,
    file: &'a Listed,
    stored: &BTreeMap<String, [u8; 32]>,
    vocabulary: &Vocabulary,
) -> Result<Option<Changed<'a>>, Box<Diagnostic>> {
    let bytes = read_file(
        project,
        file,
        if form == Form::Page { MOST_PAGE_BYTES } else { MOST_SHEET_BYTES },
    )?;
    let hash = match form {
        Form::Page => blake3::hash(read::page::head(&decode(&bytes)).as_bytes()),
        Form::Sheet | Form::Workbook => blake3::hash(&bytes),
    };
    let path = project.content_path(&file.within_content);
    if stored.get(&path) == Some(hash.as_bytes()) {
        return Ok(None);
    }
    let contents = read::read(form, &bytes, &Origin::new(&path, &file.within_content), vocabulary);
    let is_new = !stored.contains_key(&path);
    Ok(Some(Changed { file, path, form, hash, contents, is_new }))
}

fn remove(database: &Connection, path: &str) -> rusqlite::Result<usize> {
    database.prepare_cached("DELETE FROM files WHERE path = ?")?.execute([path])
}

fn write(database: &Connection, changed: &Changed) -> Result<()> {
    let Changed { file, path, form, hash, contents, is_new } = changed;
    let origin = Origin::new(path, &file.within_content);
    let stem_key = slug(origin.stem);
    let folder_keys =
        serde_json::Value::from_iter(origin.folders.iter().map(|folder| slug(folder))).to_string();
    if !is_new {
        remove(database, path)?;
    }
    let row = params![path, form.name(), stem_key, folder_keys, hash.as_bytes()];
    let file_id = database.prepare_cached(sql!("ingest/add_file"))?.insert(row)?;

    let mut add_entry = database.prepare_cached(sql!("ingest/add_entry"))?;
    let mut add_field = database.prepare_cached(sql!("ingest/add_field"))?;
    let mut add_key = database.prepare_cached(sql!("ingest/add_key"))?;
    let add_problems = |entry_id: Option<i64>, problems: &[Diagnostic]| -> Result<()> {
        for problem in problems {
            let row = params![file_id, entry_id, serde_json::to_string(problem)?];
            database.prepare_cached(sql!("ingest/add_problem"))?.execute(row)?;
        }
        Ok(())
    };
    for entry in &contents.entries {
        let is_draft = entry.value("draft").is_some_and(|draft| draft.value == Value::Integer(1));
        let at = entry.place.position;
        #[rustfmt::skip]
        let entry_id = add_entry.insert(params![
            file_id, entry.kind.map(|kind| kind.name()), entry.id, entry.name, entry.is_overlay, is_draft,
            entry.text("from_season"), entry.text("until_season"), entry.needs_body_folder,
            entry.place.tab, at.line, at.column, at.width,
        ])?;
        for value in &entry.values {
            let at = value.position;
            add_field.execute(params![
                entry_id,
                value.field,
                value.item,
                value.shape,
                value.value,
                value.raw,
                at.line,
                at.column,
                at.width
            ])?;
        }
        for (key, rank) in keys(entry, (*form == Form::Page).then_some(&stem_key)) {
            add_key.execute(params![entry_id, key, rank])?;
        }
        add_problems(Some(entry_id), &entry.problems)?;
    }
    add_problems(None, &contents.problems)
}

/// The slugs by which a reference may find an entry, each with its best rank.
fn keys(entry: &Entry, page_stem: Option<&String>) -> BTreeMap<String, u8> {
    let aliases =
        entry.values.iter().filter(|value| value.field == "aliases" && value.value != Value::Null);
    let names = entry.name.iter().chain(page_stem).map(|name| (name, 1));
    let worst_first =
        aliases.map(|alias| (&alias.raw, 2)).chain(names).chain(entry.id.iter().map(|id| (id, 0)));
    let mut keys = BTreeMap::new();
    keys.extend(worst_first.map(|(text, rank)| (slug(text), rank)));
    keys
}
