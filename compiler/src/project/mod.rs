//! A project: where its content, seasons and working files are.

mod files;
pub mod init;
mod season_file;
mod settings;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

pub use self::files::{create_file, rename, replace_file, sync};
pub use self::season_file::{SeasonFile, SeasonSettings, season_order};
use self::settings::TomlFile;
pub use self::watch::Watcher;
use crate::diagnostics::Diagnostic;
use crate::text;

/// The file that marks a project whose content lies elsewhere.
pub const SETTINGS_FILE: &str = "seasonc.toml";

/// The file that lists what is no content.
pub const IGNORE_FILE: &str = ".seasoncignore";

const DATABASE: &str = "systems.db";
const WORK_FOLDER: &str = ".seasonc";

/// The contents of `seasonc.toml`.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectSettings {
    /// The content folder, from the folder of this file. It is `content` by default.
    content: Option<String>,
}

/// A project on disk.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    content: PathBuf,
    content_name: String,
}

impl Project {
    /// The project that `folder` lies in.
    pub fn find(folder: &Path) -> Result<Self> {
        let missing = |message: String| {
            Diagnostic::new("no-project", message)
                .hint("`seasonc init` starts a project, and `seasonc init --from FOLDER` wraps a wiki in one")
        };
        let start = folder
            .canonicalize()
            .map_err(|error| missing(format!("cannot enter {}: {error}", folder.display())))?;
        // A wiki may have a folder `content` or `seasons` of its own, so one alone is a last resort.
        let has = |folder: &Path, name: &str| folder.join(name).exists();
        let is_root =
            |at: &&Path| has(at, SETTINGS_FILE) || (has(at, "content") && has(at, "seasons"));
        let is_begun = |at: &&Path| has(at, "content") || has(at, "seasons");
        let root =
            (start.ancestors().find(is_root).or_else(|| start.ancestors().find(is_begun)))
                .ok_or_else(|| missing(format!("{} is not inside a project", folder.display())))?;

        refuse_links_out(root)?;
        let settings =
            has(root, SETTINGS_FILE).then(|| TomlFile::read(root, SETTINGS_FILE)).transpose()?;
        let named = settings.as_ref().map(TomlFile::parse::<ProjectSettings>).transpose()?;
        let name = named.and_then(|settings| settings.content).unwrap_or_else(|| "content".into());
        let content_name = name.replace('\\', "/").trim_end_matches('/').to_owned();
        match root.join(&content_name).canonicalize() {
            Ok(content) if content.is_dir() => {
                Ok(Self { root: root.to_owned(), content, content_name })
            }
            _ => Err(Diagnostic {
                place: settings.map(|file| file.place(&["content"])),
                ..missing(format!("the content folder `{content_name}` does not exist"))
            }
            .into()),
        }
    }

    /// The project's own folder, from which every path in a diagnostic starts.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder of pages, sheets and heightmaps.
    pub fn content(&self) -> &Path {
        &self.content
    }

    /// That folder as the project names it.
    pub fn content_name(&self) -> &str {
        &self.content_name
    }

    /// The path from the root of a path within the content folder.
    pub fn content_path(&self, within_content: &str) -> String {
        match self.content_name.as_str() {
            "." => within_content.to_owned(),
            folder => format!("{folder}/{within_content}"),
        }
    }

    /// The folder of the cache and other working files. It may not exist yet.
    pub fn work_folder(&self) -> PathBuf {
        self.root.join(WORK_FOLDER)
    }

    /// The working database.
    pub fn database(&self) -> PathBuf {
        self.root.join(DATABASE)
    }

    /// The folder of a season's files.
    pub fn season_folder(&self, season: &str) -> PathBuf {
        self.root.join("seasons").join(season)
    }

    /// The names of the seasons, oldest first.
    pub fn seasons(&self) -> Vec<String> {
        let folders = std::fs::read_dir(self.root.join("seasons")).into_iter().flatten().flatten();
        let mut names: Vec<String> = folders
            .filter(|folder| folder.path().join("season.toml").is_file())
            .filter_map(|folder| folder.file_name().into_string().ok())
            .collect();
        names.sort_by_cached_key(|name| (season_order(name), name.clone()));
        names
    }

    /// The season that a user means by `typed`, which may be the path of its folder.
    pub fn season(&self, typed: &str) -> Result<String> {
        let path = text::composed(typed).replace('\\', "/");
        let name =
            path.trim_start_matches("./").trim_start_matches("seasons/").trim_end_matches('/');
        let seasons = self.seasons();
        if let Some(season) = seasons.iter().find(|season| text::composed(season) == name) {
            return Ok(season.clone());
        }
        let message = format!("there is no seasons/{name}/season.toml");
        let hint = text::suggest(name, seasons.iter().map(String::as_str));
        Err(Diagnostic::new("unknown-season", message).hint(hint).into())
    }

    /// Whether a path without symbolic links lies in the project or its content folder.
    pub fn holds(&self, canonical: &Path) -> bool {
        canonical.starts_with(&self.root) || canonical.starts_with(&self.content)
    }

    /// Where to write a file that is named from the root, unless a symbolic link leads it outside.
    pub fn writable(&self, file: &str) -> Result<PathBuf> {
        let path = self.root.join(file);
        let existing = path.ancestors().find(|at| at.symlink_metadata().is_ok());
        if !existing.and_then(|at| at.canonicalize().ok()).is_some_and(|at| self.holds(&at)) {
            return Err(led_out(file).into());
        }
        Ok(path)
    }
}

fn led_out(file: &str) -> Diagnostic {
    Diagnostic::new("outside-project", format!("a symbolic link leads {file} out of the project"))
}

/// A repository can hold links, and the program reads and writes its own files wherever they lead.
fn refuse_links_out(root: &Path) -> Result<()> {
    const OWN: [&str; 5] = [SETTINGS_FILE, IGNORE_FILE, WORK_FOLDER, "seasons", "sql"];
    let inside = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let is_own = |name: &str| OWN.contains(&name) || name.starts_with(DATABASE);
    let mut waiting = Vec::from_iter(
        inside(root)
            .filter(|entry| entry.file_name().to_ascii_lowercase().to_str().is_some_and(is_own)),
    );
    while let Some(entry) = waiting.pop() {
        let Ok(kind) = entry.file_type() else { continue };
        if kind.is_dir() {
            waiting.extend(inside(&entry.path()));
        } else if kind.is_symlink() {
            // What a linked folder holds could lead further.
            let is_fit = |target: PathBuf| target.starts_with(root) && target.is_file();
            let link = entry.path();
            if !link.canonicalize().is_ok_and(is_fit) {
                let problem = led_out(&slashed(link.strip_prefix(root)?));
                return Err(problem.hint("put the file or the folder itself there").into());
            }
        }
    }
    Ok(())
}

/// A relative path as every system writes it in files and diagnostics.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
