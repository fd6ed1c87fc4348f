//! Writing values back through `fix`, and taking that back.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use super::server::Reply;
use super::{Lab, lock};
use crate::fix::{self, Answer, Change};
use crate::ingest::{self, Access, Checked, rule_rows};

/// The hash that each file had when the page was shown what would become of it.
pub(super) type Stamps = BTreeMap<String, String>;

#[derive(Deserialize)]
pub(super) struct Edits {
    values: Vec<Value>,
    /// Without them this is a preview.
    stamps: Option<Stamps>,
}

#[derive(Deserialize)]
struct Value {
    id: String,
    field: String,
    value: String,
    replaces: Option<String>,
}

impl Lab {
    pub(super) fn check(&self) -> Result<Checked> {
        ingest::check(&self.project, Some(&self.season), Access::Shared)
    }

    pub(super) fn gaps(&self) -> Result<Reply> {
        let checked = self.check()?;
        Reply::json(json!({
            "gaps": fix::gaps(&checked)?,
            "choices": rule_rows::choices(&checked.rules.tables)?,
            "findings": Vec::from_iter(lock(&self.findings).iter().filter(|found| !found.is_gap())),
            "undoable": lock(&self.written).len(),
        }))
    }

    pub(super) fn fix(&self, Edits { values, stamps }: Edits) -> Result<Reply> {
        let answer = |Value { id, field, value, replaces }| Answer {
            replaces,
            ..Answer::new(&id, &field, &value)
        };
        let checked = self.check()?;
        self.write(
            fix::plan(&self.project, &checked, &Vec::from_iter(values.into_iter().map(answer)))?,
            stamps,
        )
    }

    /// Shows changes, or with the stamps of that preview makes them.
    pub(super) fn write(
        &self,
        fix::Plan { changes, refusals }: fix::Plan,
        stamps: Option<Stamps>,
    ) -> Result<Reply> {
        let stamp = |change: &Change| {
            change.before.as_ref().map(|text| blake3::hash(text.as_bytes()).to_string())
        };
        let now: Stamps = changes
            .iter()
            .map(|change| (change.file.clone(), stamp(change).unwrap_or_default()))
            .collect();
        let diff = String::from_iter(changes.iter().map(Change::diff));
        let reply = Reply::json(
            json!({ "refusals": refusals, "changes": changes, "diff": diff, "stamps": now }),
        );
        if let Some(stamps) = stamps.filter(|_| refusals.is_empty() && !changes.is_empty()) {
            for (file, stamp) in &now {
                ensure!(
                    stamps.get(file) == Some(stamp),
                    "{file} has changed since you saw it, so nothing was written"
                );
            }
            fix::apply(&self.project, &changes)?;
            lock(&self.written).push(changes);
        }
        reply
    }

    pub(super) fn undo(&self) -> Result<Reply> {
        let _checked = self.check()?;
        let mut written = lock(&self.written);
        let changes = written.last().context("there is nothing to undo")?;
        let reversed = |change: &Change| Change {
            before: Some(change.after.clone()),
            after: change.before.clone().unwrap_or_default(),
            ..change.clone()
        };
        fix::apply(&self.project, &Vec::from_iter(changes.iter().map(reversed)))?;
        for created in changes.iter().filter(|change| change.before.is_none()) {
            std::fs::remove_file(self.project.writable(&created.file)?)?;
        }
        Reply::json(json!({ "changes": written.pop() }))
    }
}
