use std::time::Instant;

use anyhow::Result;

use super::Console;
use super::build::{Work, summarise};
use super::progress::Bar;
use crate::review::approve::approve;

/// Build and verify a season, and lock its decisions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc approve season-7               writes approved.db, to ship, and season.lock, to commit")]
pub struct Arguments {
    /// A folder in seasons/
    season: String,
    #[command(flatten)]
    work: Work,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let (started, options) = (Instant::now(), self.work.start(console)?);
        let project = console.project()?;
        let (outcome, revision) = approve(&project, &self.season, &options, &Bar::new(console))?;
        summarise(console, &outcome, started);
        console.set("revision", revision);
        match outcome.built.map(|built| built.manifest).zip(revision) {
            Some((manifest, revision)) => console.say(format!(
                "Approved revision {revision}: commit seasons/{season}/season.lock, and ship seasons/{season}/approved.db\nHash {}",
                manifest.hash,
                season = manifest.season,
            )),
            None => console.say("Nothing was approved"),
        }
        Ok(())
    }
}
