//! The files of the content folder, less those that are hidden, ignored or templates.

use std::io::Read;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::GitignoreBuilder;

use super::read::Form;
use crate::diagnostics::{Diagnostic, Place};
use crate::project::Project;

const IGNORE_FILE: &str = ".seasoncignore";

/// Where Obsidian and its plugin Templater name their template folders: a file and its key.
const TEMPLATE_SETTINGS: [(&str, &str); 2] = [
    (".obsidian/templates.json", "folder"),
    (".obsidian/plugins/templater-obsidian/data.json", "templates_folder"),
];

#[derive(Clone, Debug)]
pub struct Listed {
    /// From the content folder, with forward slashes.
    pub within_content: String,
    pub on_disk: PathBuf,
}

pub struct Listing {
    pub files: Vec<Listed>,
}

impl Listing {
    pub fn of(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        // The project's own ignore file also holds for a content folder that lies elsewhere.
        let mut patterns = GitignoreBuilder::new(project.content());
        patterns.add(project.root().join(IGNORE_FILE));
        let (ignored, owned) = (patterns.build().ok(), project.clone());
        let is_wanted = move |entry: &ignore::DirEntry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_skipped = entry.file_name().as_encoded_bytes().starts_with(b"~$")
                || ignored
                    .as_ref()
                    .is_some_and(|ignored| ignored.matched(entry.path(), is_folder).is_ignore())
                || is_folder
                    && (is_template_folder(&owned, entry.path())
                        || entry.path() == owned.root().join("seasons"));
            !is_skipped
        };
        let mut walk = WalkBuilder::new(project.content());
        walk.standard_filters(false)
            .hidden(true)
            .parents(true)
            .add_custom_ignore_filename(IGNORE_FILE);

        let mut files = Vec::new();
        for entry in walk.filter_entry(is_wanted).build() {
            let entry = match entry {
                Ok(entry)
                    if entry
                        .file_type()
                        .is_some_and(|kind| kind.is_file() || kind.is_symlink()) =>
                {
                    entry
                }
                Ok(_) => continue,
                Err(error) => {
                    diagnostics.push(Diagnostic::new(
                        "failed",
                        format!("cannot list the content: {error}"),
                    ));
                    continue;
                }
            };
            let within = entry.path().strip_prefix(project.content()).unwrap_or(entry.path());
            let within_content = within.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if entry.path_is_symlink()
                && (Form::of(&within_content).is_some()
                    || entry.path().is_dir()
                    || within_content.ends_with(".json"))
            {
                let target = entry.path().canonicalize().ok();
                if !target.is_some_and(|target| {
                    project.holds(&target)
                        && (target.is_file() || target.starts_with(project.content()))
                }) {
                    let problem = Diagnostic::new("outside-project", "this symbolic link leads out of the content, or to nothing")
                        .hint("move what it leads to into the content folder, or list the link in .seasoncignore");
                    diagnostics
                        .push(problem.at(Place::file(project.content_path(&within_content))));
                    continue;
                }
            }
            files.push(Listed { within_content, on_disk: entry.into_path() });
        }
        files.sort_unstable_by(|a, b| a.within_content.cmp(&b.within_content));
        Self { files }
    }

    /// The pages and sheets.
    pub fn things(&self) -> impl Iterator<Item = (Form, &Listed)> {
        let files = self.files.iter().filter(|file| !file.within_content.starts_with("rules/"));
        files.filter_map(|file| Some((Form::of(&file.within_content)?, file)))
    }

    /// The project's own rule tables and recipes, by their paths from the folder `rules`.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &Listed)> {
        let files = self
            .files
            .iter()
            .filter_map(|file| Some((file.within_content.strip_prefix("rules/")?, file)));
        files.filter(|(name, _)| name.ends_with(".csv") || name.ends_with(".json"))
    }
}

/// Whether a vault at or above the folder keeps its templates there.
fn is_template_folder(project: &Project, folder: &Path) -> bool {
    let names_it = |vault: &Path, (file, key): (&str, &str)| {
        let settings: serde_json::Value =
            serde_json::from_slice(&std::fs::read(vault.join(file)).ok()?).ok()?;
        Some(vault.join(settings.get(key)?.as_str()?.trim_matches('/')) == folder)
    };
    let vaults = folder.ancestors().skip(1).take_while(|above| project.holds(above));
    let mut vaults = vaults.filter(|above| above.join(".obsidian").is_dir());
    vaults.any(|vault| {
        TEMPLATE_SETTINGS.into_iter().any(|setting| names_it(vault, setting) == Some(true))
    })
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
