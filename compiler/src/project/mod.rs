//! A project: where its content, seasons and working files are.

pub mod init;
mod season_file;
mod settings;
mod watch;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

pub use self::season_file::{SeasonFile, SeasonSettings, season_order};
use self::settings::TomlFile;
pub use self::watch::Watcher;
use crate::diagnostics::Diagnostic;
use crate::text;

/// The file that marks a project whose content lies elsewhere.
pub const SETTINGS_FILE: &str = "seasonc.toml";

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
        self.root.join(".seasonc")
    }

    /// The working database.
    pub fn database(&self) -> PathBuf {
        self.root.join("systems.db")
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
        let name =
            typed.trim_start_matches("./").trim_start_matches("seasons/").trim_end_matches('/');
        let seasons = self.seasons();
        if seasons.iter().any(|season| season == name) {
            return Ok(name.to_owned());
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
            let message = format!("a symbolic link leads {file} out of the project");
            return Err(Diagnostic::new("outside-project", message).into());
        }
        Ok(path)
    }
}

/// Writes a file unless it exists, and tells whether it did.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<bool> {
    let is_new = path.symlink_metadata().is_err();
    if is_new {
        replace_file(path, bytes)?;
    }
    Ok(is_new)
}

/// Gives a file new bytes. Whenever the process stops, the file is wholly old or wholly new.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || -> std::io::Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        let mut draft =
            tempfile::Builder::new().make_in(folder, |at| std::fs::File::create_new(at))?;
        if let Ok(old) = path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
