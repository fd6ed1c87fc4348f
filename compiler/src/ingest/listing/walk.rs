//! Finding the content's files, less those that are hidden, ignored or templates.

use std::fs::DirEntry;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Listed;
use crate::diagnostics::{Diagnostic, Place};
use crate::ingest::read::Form;
use crate::project::{IGNORE_FILE, Project};
use crate::text::{self, Position};

/// Where Obsidian and its plugin Templater name their template folders: a file and its key.
const TEMPLATE_SETTINGS: [(&str, &str); 2] = [
    (".obsidian/templates.json", "folder"),
    (".obsidian/plugins/templater-obsidian/data.json", "templates_folder"),
];

pub fn files(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Listed> {
    let mut walk = Walk { project, diagnostics, ignores: Vec::new(), files: Vec::new() };
    // The project's own patterns may start from its root or from its content folder.
    for from_start in [project.content_path(""), String::new()] {
        walk.add_ignore_file(&project.root().join(IGNORE_FILE), IGNORE_FILE, "", from_start);
    }
    walk.enter(project.content(), "");
    walk.diagnostics.sort();
    walk.diagnostics.dedup();
    walk.files
}

struct Walk<'a> {
    project: &'a Project,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Those of the folders above, outermost first.
    ignores: Vec<Ignore>,
    files: Vec<Listed>,
}

struct Ignore {
    patterns: Gitignore,
    /// The patterns see a path within the content with the first of these replaced by the second.
    prefixes: [String; 2],
}

impl Walk<'_> {
    /// `within` is the folder's path from the content folder, and ends in a slash unless it is empty.
    fn enter(&mut self, folder: &Path, within: &str) {
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.unwrap_or_else(|error| {
            let problem = Diagnostic::new("failed", format!("cannot list this folder: {error}"));
            self.report(problem, within);
            Vec::new()
        });
        let (outer, ignore_file) = (self.ignores.len(), folder.join(IGNORE_FILE));
        let shown_as = self.project.content_path(&format!("{within}{IGNORE_FILE}"));
        self.add_ignore_file(&ignore_file, &shown_as, within, String::new());
        entries.iter().for_each(|entry| self.visit(entry, within));
        self.ignores.truncate(outer);
    }

    fn visit(&mut self, entry: &DirEntry, within_folder: &str) {
        let name = entry.file_name();
        let name = text::decode(name.as_encoded_bytes());
        let (within, on_disk) = (format!("{within_folder}{name}"), entry.path());
        let Ok(kind) = entry.file_type() else { return };
        if name.starts_with('.') || name.starts_with("~$") || self.ignores(&within, kind.is_dir()) {
            return;
        }
        if kind.is_dir() {
            if on_disk != self.project.root().join("seasons") && !self.holds_templates(&on_disk) {
                self.enter(&on_disk, &(within + "/"));
            }
        } else if kind.is_symlink() && self.leads_astray(&on_disk, &within) {
            let message = "this symbolic link leads out of the content, or to nothing";
            let hint =
                "move what it leads to into the content folder, or list the link in .seasoncignore";
            self.report(Diagnostic::new("outside-project", message).hint(hint), &within);
        } else if kind.is_file() || on_disk.is_file() {
            self.files.push(Listed { within_content: within, on_disk });
        }
    }

    fn report(&mut self, problem: Diagnostic, within: &str) {
        self.diagnostics.push(problem.at(Place::file(self.project.content_path(within))));
    }

    fn add_ignore_file(&mut self, path: &Path, shown_as: &str, within: &str, start: String) {
        let held = path.canonicalize().ok().filter(|path| self.project.holds(path));
        let Some(bytes) = held.and_then(|path| std::fs::read(path).ok()) else { return };
        let mut builder = GitignoreBuilder::new(".");
        for (line, pattern) in (1..).zip(text::decode_with_line_feeds(&bytes).lines()) {
            if let Err(error) = builder.add_line(None, &text::composed(pattern)) {
                let position = Position { line, width: pattern.chars().count() as u32, column: 1 };
                let problem = Diagnostic::new("bad-settings", error.to_string());
                self.diagnostics.push(problem.at(Place::new(shown_as, position)));
            }
        }
        let prefixes = [within.to_owned(), start];
        self.ignores.extend(builder.build().ok().map(|patterns| Ignore { patterns, prefixes }));
    }

    /// The innermost file that says anything of a path decides.
    fn ignores(&self, within: &str, is_folder: bool) -> bool {
        let verdict = |Ignore { patterns, prefixes: [old, new] }: &Ignore| {
            let path = text::composed(&format!("{new}{}", &within[old.len()..]));
            let found = patterns.matched(path, is_folder);
            (!found.is_none()).then(|| found.is_ignore())
        };
        self.ignores.iter().rev().find_map(verdict).unwrap_or(false)
    }

    /// Whether a link that would be read leads where it may not. A link to a folder is never
    /// followed, so that folder must be listed under its own name.
    fn leads_astray(&self, link: &Path, within: &str) -> bool {
        let is_read = Form::of(within).is_some() || within.to_ascii_lowercase().ends_with(".json");
        let is_fit = |target: std::path::PathBuf| match target.is_dir() {
            true => target.starts_with(self.project.content()),
            false => self.project.holds(&target),
        };
        (is_read || link.is_dir()) && !link.canonicalize().is_ok_and(is_fit)
    }

    /// Whether a vault above the folder keeps its templates there.
    fn holds_templates(&self, folder: &Path) -> bool {
        let names_it = |vault: &Path, (file, key): (&str, &str)| {
            let settings: serde_json::Value =
                serde_json::from_slice(&std::fs::read(vault.join(file)).ok()?).ok()?;
            Some(vault.join(settings.get(key)?.as_str()?.trim_matches('/')) == folder)
        };
        let vaults = folder.ancestors().skip(1).take_while(|above| self.project.holds(above));
        let mut vaults = vaults.filter(|above| above.join(".obsidian").is_dir());
        vaults.any(|vault| {
            TEMPLATE_SETTINGS.into_iter().any(|setting| names_it(vault, setting) == Some(true))
        })
    }
}
