//! The jobs that plan strates.

use super::cache::Cache;
use super::job::Job;
use crate::diagnostics::Diagnostic;
use crate::ingest::Checked;
use crate::project::SeasonFile;
use crate::review::lock::Lock;

/// A season's descent, composed.
pub struct Strates;

impl Strates {
    /// Gives nothing when the season has no strates. [`Lock::strate`] has what was approved.
    pub fn read(
        _: &Checked,
        _: &SeasonFile,
        _: &Lock,
        _: &Cache,
        _: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        None
    }

    pub fn jobs(&self) -> Vec<Job<'_>> {
        Vec::new()
    }
}
