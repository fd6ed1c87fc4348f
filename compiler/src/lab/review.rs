//! What differs between an earlier build and the current one.

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::server::Reply;
use super::{Lab, Source};
use crate::review::diff::diff;

#[derive(Deserialize)]
pub(super) struct Earlier {
    source: Source,
}

impl Lab {
    pub(super) fn diff(&self, Earlier { source }: Earlier) -> Result<Reply> {
        let diff = diff(&self.plan_file(&source)?, &self.plan_file(&Source::Current)?)?;
        Reply::json(
            json!({ "tally": diff.tally(), "sides": diff.sides(), "changes": diff.changes, "plans": diff.pictured_plans() }),
        )
    }
}
