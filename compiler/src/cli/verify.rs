use anyhow::Result;

use super::Console;
use super::progress::Bar;
use crate::review::verify::verify;
use crate::text::counted;

/// Recompute every hash, check every plan and prove every route again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc verify season-7                its plans.db
  seasonc verify download.db --hash 3f0c…")]
pub struct Arguments {
    /// A season, or the path of a plan file
    #[arg(value_name = "SEASON|FILE")]
    source: String,
    /// Fail unless the season has this hash
    #[arg(long, value_name = "H")]
    hash: Option<String>,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let path = console.plan_file(&self.source)?;
        let verdict = verify(&path, self.hash.as_deref().map(str::trim), &Bar::new(console));
        console.report(&verdict.faults);
        if let Some(manifest) = verdict.manifest.filter(|_| verdict.faults.is_empty()) {
            let plans = counted(manifest.plans.len(), "plan", "plans");
            console.say(format!("Verified {plans} of {}\nHash {}", manifest.season, manifest.hash));
            console.set("hash", manifest.hash);
        }
        Ok(())
    }
}
