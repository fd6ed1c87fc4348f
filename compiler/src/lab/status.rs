//! Building whenever an input changes, and telling the page how that goes.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::server::Reply;
use super::{Lab, Source, lock};
use crate::build::{self, Options, Progress};
use crate::diagnostics::Diagnostic;
use crate::project::Watcher;
use crate::store;

/// A page that waits for news is answered after this long anyway.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

#[derive(Default)]
pub(super) struct Status {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Clone, Default, Serialize)]
struct State {
    /// Grows with every change of the rest.
    version: u64,
    /// How many builds have ended.
    builds: u64,
    /// The plans that are done and needed, while a build runs.
    progress: Option<[usize; 2]>,
    errors: usize,
    warnings: usize,
}

impl Status {
    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        state.version += 1;
        self.changed.notify_all();
    }
}

impl Progress for Status {
    fn begin(&self, plans: usize) {
        self.change(|state| state.progress = Some([0, plans]));
    }

    fn advance(&self, _: &str) {
        self.change(|state| state.progress.iter_mut().for_each(|[done, _]| *done += 1));
    }
}

#[derive(Deserialize)]
pub(super) struct Seen {
    version: Option<u64>,
}

impl Lab {
    pub(super) fn keep_building(&self, watcher: &Watcher) {
        loop {
            self.status.begin(0);
            let outcome =
                build::build(&self.project, &self.season, &Options::default(), &self.status);
            let found = outcome.map_or_else(
                |error| vec![Diagnostic::from_error(error)],
                |outcome| outcome.diagnostics,
            );
            let count = |severity| found.iter().filter(|one| one.severity == severity).count();
            let (errors, warnings) = (
                count(crate::diagnostics::Severity::Error),
                count(crate::diagnostics::Severity::Warning),
            );
            *lock(&self.findings) = found;
            self.status.change(|state| {
                *state =
                    State { builds: state.builds + 1, progress: None, errors, warnings, ..*state }
            });
            if watcher.wait().is_err() {
                return;
            }
        }
    }

    /// Waits until there is something that the page has not seen.
    pub(super) fn status(&self, seen: Seen) -> Result<Reply> {
        let is_old = |state: &mut State| Some(state.version) == seen.version;
        let waited =
            self.status.changed.wait_timeout_while(lock(&self.status.state), LONGEST_WAIT, is_old);
        Reply::json(waited.unwrap_or_else(PoisonError::into_inner).0.clone())
    }

    /// All that can be searched for. Before the first good build, that is nothing.
    pub(super) fn index(&self) -> Result<Reply> {
        let mut index = json!({ "root": self.project.root(), "season": self.season, "seasons": self.project.seasons(), "built": null });
        if let Ok(season) = self.open(&Source::Current) {
            let plans = Connection::open_with_flags(
                self.plan_file(&Source::Current)?,
                OpenFlags::SQLITE_OPEN_READ_ONLY,
            )?;
            let rows = |query| -> Result<Vec<Value>> {
                let texts = store::all(&plans, query, |row| row.get::<_, String>(0))?;
                Ok(texts.iter().map(|text| serde_json::from_str(text)).collect::<Result<_, _>>()?)
            };
            let manifest = season.manifest();
            index["built"] = json!({
                "title": manifest.title,
                "hash": manifest.hash,
                "player": manifest.player,
                "bodies": rows(include_str!("sql/bodies.sql"))?,
                "cities": rows(include_str!("sql/cities.sql"))?,
                "strates": rows(include_str!("sql/strates.sql"))?,
            });
        }
        Reply::json(index)
    }
}
