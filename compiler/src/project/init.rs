//! Starting a project: from the sample world, or round a wiki that exists.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{SETTINGS_FILE, create_file, slashed};
use crate::diagnostics::Diagnostic;
use crate::ingest::rules::{CONTENT, embedded_files};

const SEASON_PATH: &str = "seasons/season-7/season.toml";
const SAMPLE_SEASON: &str = include_str!("../../../seasons/season-7/season.toml");

const BARE_SEASON: &str = "\
title = \"Untitled\"
world_seed = 1 # rolls bodies and cities; keep it from season to season
seed = 1       # rolls this season's strates

# Without this table the season has no strates.
# [strates]
# count = 12
# player = \"unreal\"
";

/// What a build makes, and git should not keep.
const GITIGNORE: &str = "/systems.db*\n/.seasonc/\n/seasons/*/*.db\n/seasons/*/manifest.json\n";

/// What starting a project did, by paths from its root.
#[derive(Debug, Default, Serialize)]
pub struct Started {
    pub written: Vec<String>,
    /// They were there already.
    pub kept: Vec<String>,
    /// The lines that a kept `.gitignore` lacks.
    pub not_ignored: Vec<&'static str>,
}

/// Writes the sample world, unless the folder has content of its own.
pub fn from_sample(root: &Path) -> Result<Started> {
    let mut files: BTreeMap<String, &[u8]> = (embedded_files(&CONTENT).into_iter())
        .filter(|(path, _)| !path.starts_with("rules/"))
        .map(|(path, bytes)| (format!("content/{path}"), bytes))
        .collect();
    let is_the_sample = files.keys().any(|path| root.join(path).exists());
    let has_content =
        root.join("content").read_dir().is_ok_and(|mut inside| inside.next().is_some());
    if root.join(SETTINGS_FILE).exists() || has_content && !is_the_sample {
        let problem = Diagnostic::new("failed", "this folder has content of its own already");
        let hint = "name a new folder for the sample, or keep this content with `--from content`";
        return Err(problem.hint(hint).into());
    }
    files.insert(SEASON_PATH.to_owned(), SAMPLE_SEASON.as_bytes());
    write(root, files)
}

/// Writes a project whose content is the folder `vault`, which is only read.
pub fn from_vault(root: &Path, vault: &Path) -> Result<Started> {
    let vault = vault.canonicalize().ok().filter(|vault| vault.is_dir()).ok_or_else(|| {
        Diagnostic::new("no-project", format!("there is no folder {}", vault.display()))
    })?;
    std::fs::create_dir_all(root).with_context(|| format!("cannot make {}", root.display()))?;
    let content = path_between(&root.canonicalize()?, &vault);
    content.to_str().context("the folder's name is not Unicode")?;
    let content = toml::Value::from(slashed(&content));
    let settings = format!("content = {content}\n");
    let files = [(SETTINGS_FILE, settings.as_str()), (SEASON_PATH, BARE_SEASON)];
    write(root, files.into_iter().map(|(path, text)| (path.to_owned(), text.as_bytes())).collect())
}

fn write(root: &Path, mut files: BTreeMap<String, &[u8]>) -> Result<Started> {
    files.insert(".gitignore".to_owned(), GITIGNORE.as_bytes());
    let mut started = Started::default();
    for (path, bytes) in files {
        let is_new = create_file(&root.join(&path), bytes)?;
        if is_new { &mut started.written } else { &mut started.kept }.push(path);
    }
    let ignored = std::fs::read_to_string(root.join(".gitignore")).unwrap_or_default();
    started.not_ignored =
        GITIGNORE.lines().filter(|line| ignored.lines().all(|had| had != *line)).collect();
    Ok(started)
}

/// The way from one folder to another, so that the two can be moved together.
fn path_between(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(to.components().skip(shared)).collect();
    if from == to { ".".into() } else { path }
}
