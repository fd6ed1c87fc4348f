use anyhow::Result;

use super::Console;
use crate::diagnostics::{Severity, github_annotation, tally};
use crate::ingest::{self, Access};

/// Read the content and report what is wrong or missing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc check                          every season
  seasonc check season-7 --all           one season, with nothing folded
  seasonc check --deny-warnings --format github")]
pub struct Arguments {
    /// The season to check [default: each in turn]
    season: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// The same as --json
    Json,
    /// Also annotate the lines of a pull request, in GitHub Actions
    Github,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        if self.format == Format::Json {
            console.use_json();
        }
        let project = console.project()?;
        let mut seasons = self.season.map_or_else(|| project.seasons(), |season| vec![season]);
        let last = seasons.pop();
        let mut diagnostics = Vec::new();
        for season in &seasons {
            diagnostics.extend(ingest::check(&project, Some(season), Access::Shared)?.diagnostics);
        }
        let checked = ingest::check(&project, last.as_deref(), Access::Shared)?;
        diagnostics.extend(checked.diagnostics);
        for warning in diagnostics
            .iter_mut()
            .filter(|one| self.deny_warnings && one.severity == Severity::Warning)
        {
            warning.severity = Severity::Error;
        }
        // What several seasons find is shown once, as severely as any of them takes it.
        diagnostics.sort_by(|a, b| {
            (&a.place, &a.message, a.severity).cmp(&(&b.place, &b.message, b.severity))
        });
        diagnostics.dedup_by(|a, b| {
            (&a.place, &a.message, &a.code, &a.thing) == (&b.place, &b.message, &b.code, &b.thing)
        });

        console.report(&diagnostics);
        if self.format == Format::Github {
            diagnostics.iter().for_each(|diagnostic| console.say(github_annotation(diagnostic)));
        }
        console.say(format!("{}\nChecked: {}", checked.census, tally(&diagnostics)));
        console.set("content", &checked.census);
        Ok(())
    }
}
