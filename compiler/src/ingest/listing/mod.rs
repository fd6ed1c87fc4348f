//! The files of the content folder. A project lists alike on every system, whatever its file names'
//! case and composition.

mod attachment;
mod walk;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::read::Form;
use crate::diagnostics::{Diagnostic, Place};
use crate::project::Project;

#[derive(Clone, Debug)]
pub struct Listed {
    /// From the content folder, with forward slashes.
    pub within_content: String,
    pub on_disk: PathBuf,
}

#[derive(Default)]
pub struct Listing {
    /// In the order of their paths.
    files: Vec<Listed>,
    /// Indices of files, by the key of their names.
    namesakes: OnceLock<BTreeMap<String, Vec<usize>>>,
}

impl Listed {
    /// Its path from the folder `rules`, if it lies there.
    fn within_rules(&self) -> Option<&str> {
        let (folder, rest) = self.within_content.split_once('/')?;
        folder.eq_ignore_ascii_case("rules").then_some(rest)
    }
}

impl Listing {
    pub fn of(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut files = walk::files(project, diagnostics);
        files.sort_unstable_by(|a, b| a.within_content.cmp(&b.within_content));
        Self { files, ..Self::default() }
    }

    /// The pages and sheets.
    pub fn things(&self) -> impl Iterator<Item = (Form, &Listed)> {
        let files = self.files.iter().filter(|file| file.within_rules().is_none());
        files.filter_map(|file| Some((Form::of(&file.within_content)?, file)))
    }

    /// The project's own rule tables and recipes, by their paths from the folder `rules`.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &Listed)> {
        let files = self.files.iter().filter_map(|file| Some((file.within_rules()?, file)));
        files.filter(|(name, _)| name.ends_with(".csv") || name.ends_with(".json"))
    }
}

/// A listed file's bytes, unless it is past its limit.
pub fn read_file(
    project: &Project,
    file: &Listed,
    most_bytes: u64,
) -> Result<Vec<u8>, Box<Diagnostic>> {
    let place = || Place::file(project.content_path(&file.within_content));
    let unreadable =
        |error| Diagnostic::new("failed", format!("cannot read this file: {error}")).at(place());
    let opened = std::fs::File::open(&file.on_disk).map_err(unreadable)?;
    let length = opened.metadata().map_err(unreadable)?.len();
    if length > most_bytes {
        let message = format!("this file is larger than the limit of {} MiB", most_bytes >> 20);
        return Err(Diagnostic::new("too-large", message)
            .hint("split it, or list it in .seasoncignore")
            .at(place())
            .into());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    opened.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
