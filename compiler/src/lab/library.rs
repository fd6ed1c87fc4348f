//! The finished runs of a season, kept in `.seasonc/runs` so that they outlast the lab.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use seasonc_runtime::atlas::{Atlas, AtlasPlan};
use seasonc_runtime::season::{Plan, Rows};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ingest::recipe::Draft;
use crate::project::{Project, replace_file};

pub(super) struct Library(PathBuf);

/// What the list of runs shows of a finished one.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outcome {
    /// Of its plan.
    pub hash: String,
    size: [u32; 2],
    requests: Value,
    /// Those that a build would have.
    errors: Vec<String>,
}

impl Library {
    pub fn new(project: &Project, season: &str) -> Self {
        Self(project.work_folder().join("runs").join(season))
    }

    /// In the order of their numbers. One that cannot be read is passed over.
    pub fn runs(&self) -> Vec<(u32, Draft, Outcome)> {
        let read = |path: PathBuf| {
            let id = path.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()?;
            let (draft, outcome) = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
            Some((id, draft, outcome))
        };
        let files = self.0.read_dir().into_iter().flatten().flatten();
        let mut runs: Vec<_> = files.filter_map(|file| read(file.path())).collect();
        runs.sort_by_key(|&(id, ..)| id);
        runs
    }

    pub fn add(
        &self,
        id: u32,
        draft: &Draft,
        plan: &AtlasPlan,
        errors: Vec<String>,
    ) -> Result<Outcome> {
        let (rows, size) = (plan.to_rows(), [plan.body.width, plan.body.height]);
        let outcome =
            Outcome { hash: rows.hash().to_string(), size, requests: json!(plan.requests), errors };
        replace_file(
            &self.file(id, "plan"),
            &postcard::to_stdvec(&(rows.canonical, rows.compressed))?,
        )?;
        replace_file(&self.file(id, "json"), &serde_json::to_vec(&(draft, &outcome))?)?;
        Ok(outcome)
    }

    pub fn atlas(&self, id: u32, hash: &str) -> Result<Atlas> {
        let read = || {
            let (canonical, compressed) =
                postcard::from_bytes(&std::fs::read(self.file(id, "plan"))?)?;
            let rows = Rows { canonical, compressed };
            ensure!(rows.hash().to_string() == hash, "it has changed");
            Ok(Atlas::new(AtlasPlan::from_rows(&rows)?)?)
        };
        read().with_context(|| format!("the map of run {id} is lost: edit it and launch it again"))
    }

    pub fn remove(&self, id: u32) {
        // A run that never finished has no files.
        ["json", "plan"].into_iter().for_each(|kind| _ = std::fs::remove_file(self.file(id, kind)));
    }

    fn file(&self, id: u32, kind: &str) -> PathBuf {
        self.0.join(format!("{id}.{kind}"))
    }
}
