use std::path::PathBuf;

use anyhow::Result;

use super::Console;
use crate::diagnostics::Diagnostic;
use crate::project::replace_file;
use crate::review::approve::approved_file;
use crate::review::diff::{Change, Grade, diff, html, prose};

/// Say what differs between two builds, and what that means for saved games
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc diff season-7                  the approved build against the current one
  seasonc diff season-6 season-7 --format html --out diff.html
  seasonc diff base.db head.db --format markdown --deny breaking --allow mars/oxide")]
pub struct Arguments {
    /// A season or a plan file. Alone, a season whose approved build is compared with its last
    old: String,
    /// A season or a plan file
    new: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Fail on a change of this grade or a graver one
    #[arg(long, value_enum, value_name = "GRADE")]
    deny: Option<Grade>,
    /// Let the changes of these things pass
    #[arg(long, value_name = "ID", num_args = 1.., value_delimiter = ',')]
    allow: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// The same as --json
    Json,
    /// For a pull request
    #[value(alias = "md")]
    Markdown,
    /// One page, with maps before and after
    Html,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        if self.format == Format::Json {
            console.use_json();
        }
        let (old, new) = match &self.new {
            Some(new) => (console.plan_file(&self.old)?, console.plan_file(new)?),
            None => (approved_file(&console.project()?, &self.old)?, console.plan_file(&self.old)?),
        };
        let diff = diff(&old, &new)?;
        console.set("old", &diff.old.manifest().hash);
        console.set("new", &diff.new.manifest().hash);
        console.set("changes", &diff.changes);

        let report = match self.format {
            Format::Text => crate::text::printable(&prose::text(&diff)) + "\n",
            Format::Json => serde_json::json!({ "changes": diff.changes }).to_string(),
            Format::Markdown => prose::markdown(&diff),
            Format::Html => html::page(&diff)?,
        };
        match &self.out {
            Some(path) => {
                replace_file(&console.folder().join(path), report.as_bytes())?;
                console.say(format!("{}\nWrote {}", diff.tally(), path.display()));
            }
            None => console.write(&report),
        }
        let denied = diff.changes.iter().filter(|change| self.denies(change)).map(|change| {
            let problem = Diagnostic::new(
                "denied-change",
                format!("{}: {}", change.grade.as_str(), change.summary),
            );
            Diagnostic {
                thing: Some(change.id.clone()),
                ..problem.hint(format!("if it is meant, add `--allow {}`", change.id))
            }
        });
        console.report(&denied.collect::<Vec<_>>());
        Ok(())
    }

    fn denies(&self, change: &Change) -> bool {
        let short_id = change.id.strip_prefix("city/").or(change.id.strip_prefix("body/"));
        let is_allowed =
            self.allow.iter().any(|id| *id == change.id || Some(id.as_str()) == short_id);
        self.deny.is_some_and(|least| change.grade >= least) && !is_allowed
    }
}
