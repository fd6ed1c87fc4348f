//! Waiting for an input to change.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{IGNORE_FILE, Project, SETTINGS_FILE};

/// An editor saves a file in several steps, which follow each other faster than this.
const SETTLING: Duration = Duration::from_millis(15);

/// Remembers changes from the moment that it is made, so that none is lost during a build.
pub struct Watcher {
    changes: Receiver<()>,
    _source: RecommendedWatcher,
}

impl Watcher {
    pub fn new(project: &Project) -> Result<Self> {
        let (sender, changes) = channel();
        let watched = project.clone();
        let mut source = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // After an error or an overflow, anything may have changed.
            let matters = event.map_or(true, |event| {
                event.need_rescan()
                    || !event.kind.is_access()
                        && event.paths.iter().any(|path| is_input(&watched, path))
            });
            if matters {
                let _ = sender.send(());
            }
        })?;
        source.watch(project.root(), RecursiveMode::NonRecursive)?;
        let folders = [
            project.content().to_owned(),
            project.root().join("seasons"),
            project.root().join("sql"),
        ];
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            source
                .watch(folder, RecursiveMode::Recursive)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        Ok(Self { changes, _source: source })
    }

    /// Returns once something has changed and all is quiet again.
    pub fn wait(&self) -> Result<()> {
        self.changes.recv().context("the watch has ended")?;
        while self.changes.recv_timeout(SETTLING).is_ok() {}
        Ok(())
    }
}

fn is_input(project: &Project, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if [SETTINGS_FILE, IGNORE_FILE, "season.toml", "season.lock"].contains(&&*name) {
        return true;
    }
    let is_output =
        path.starts_with(project.root().join("seasons")) || name.starts_with("systems.db");
    let is_shown =
        |within: &Path| within.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
    path.starts_with(project.root().join("sql"))
        || !is_output && path.strip_prefix(project.content()).is_ok_and(is_shown)
}
