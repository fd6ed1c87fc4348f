use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Console, table};
use crate::diagnostics::Diagnostic;
use crate::fix::{self, Answer, Gap, worksheet};
use crate::ingest::{self, Access, Checked};
use crate::project::{Project, replace_file, slashed};
use crate::text::counted;

/// Of each field, this many gaps are listed.
const MOST_LISTED: usize = 5;

/// List missing values, and write them back to their pages and sheets
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc fix                            list the gaps
  seasonc fix --worksheet gaps.csv       fill its column `value` in a spreadsheet, and then:
  seasonc fix --from gaps.csv
  seasonc fix --accept --dry-run         see what taking every suggestion would change

Only the values change: comments, order, quotes and line ends stay.")]
#[command(group = clap::ArgGroup::new("answers").multiple(true).conflicts_with("worksheet"))]
pub struct Arguments {
    /// Write the gaps to a CSV file, to be filled in
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// Write back each value of a filled worksheet (CSV, TSV, XLSX or ODS)
    #[arg(long, value_name = "FILE", group = "answers")]
    from: Option<PathBuf>,
    /// Write the suggestions, marked as estimates. With --from, only where it has no value
    #[arg(long, group = "answers")]
    accept: bool,
    /// Show the changes, and make none
    #[arg(long, requires = "answers")]
    dry_run: bool,
    /// Only the gaps of this field; may be repeated
    #[arg(long, conflicts_with = "from")]
    field: Vec<String>,
    /// The season whose things are mended [default: the newest]
    #[arg(long)]
    season: Option<String>,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let project = console.project()?;
        let season = self.season.clone().or_else(|| project.seasons().pop());
        let checked = ingest::check(&project, season.as_deref(), Access::Shared)?;
        let gaps = self.gaps(&checked)?;
        console.say(checked.census.to_string());
        let run = Run { project: &project, checked: &checked, gaps: &gaps };
        if let Some(file) = &self.worksheet {
            return run.write_worksheet(file, console);
        }
        if self.from.is_none() && !self.accept {
            console.note_errors(
                checked
                    .diagnostics
                    .iter()
                    .filter(|one| one.code != "missing-field" && !one.is_gap()),
            );
            list(&gaps, console);
            return Ok(());
        }

        let filled =
            self.from.as_ref().map(|file| run.read_worksheet(&console.folder().join(file)));
        let mut answers = filled.transpose()?.unwrap_or_default();
        if self.accept {
            answers.extend(fix::accept_the_rest(&gaps, &answers));
        }
        let plan = fix::plan(&project, &checked, &answers)?;
        console.set("changes", &plan.changes);
        if !plan.refusals.is_empty() {
            console.report(&plan.refusals);
            console.say("Nothing was written.");
            return Ok(());
        }
        let values =
            counted(plan.changes.iter().map(|change| change.values).sum(), "value", "values");
        let files = match &plan.changes[..] {
            [change] => change.file.clone(),
            changes => counted(changes.len(), "file", "files"),
        };
        if self.dry_run {
            let diff: String = plan.changes.iter().map(fix::Change::diff).collect();
            console.say(format!(
                "{}Would write {values} to {files}.",
                diff.replace("\r\n", "\n").replace('\r', "\n")
            ));
            console.set("diff", diff);
            return Ok(());
        }
        fix::apply(&project, &plan.changes)?;
        drop(checked);
        let left = fix::gaps(&ingest::check(&project, season.as_deref(), Access::Shared)?)?;
        console.say(format!(
            "Wrote {values} to {files}; {} left.",
            counted(left.len(), "gap", "gaps")
        ));
        console.set("gaps", left);
        Ok(())
    }

    fn gaps(&self, checked: &Checked) -> Result<Vec<Gap>> {
        let names = || ingest::fields::FIELDS.iter().map(|field| field.name);
        if let Some(unknown) = self.field.iter().find(|field| names().all(|name| name != *field)) {
            let problem = Diagnostic::new("usage", format!("`{unknown}` is not a field"));
            return Err(problem.hint(crate::text::suggest(unknown, names())).into());
        }
        let mut gaps = fix::gaps(checked)?;
        gaps.retain(|gap| self.field.is_empty() || self.field.contains(&gap.field));
        Ok(gaps)
    }
}

struct Run<'a> {
    project: &'a Project,
    checked: &'a Checked,
    gaps: &'a [Gap],
}

impl Run<'_> {
    fn read_worksheet(&self, path: &Path) -> Result<Vec<Answer>> {
        let unreadable = || format!("cannot read {}", path.display());
        let path = path.canonicalize().with_context(unreadable)?;
        let file = slashed(path.strip_prefix(self.project.root()).unwrap_or(&path));
        worksheet::read(&file, &std::fs::read(&path).with_context(unreadable)?, self.gaps)
    }

    /// An earlier worksheet is replaced only when nothing that was typed into it would be lost.
    fn write_worksheet(&self, file: &Path, console: &mut Console) -> Result<()> {
        let (path, name) = (console.folder().join(file), file.display());
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            let problem = Diagnostic::new("usage", "a worksheet is written as CSV");
            return Err(problem.hint("give it a name that ends in .csv").into());
        }
        if path.metadata().is_ok_and(|about| about.len() > 0) {
            let plan = self
                .read_worksheet(&path)
                .and_then(|answers| fix::plan(self.project, self.checked, &answers));
            if !plan.is_ok_and(|plan| plan.changes.is_empty() && plan.refusals.is_empty()) {
                let problem =
                    Diagnostic::new("failed", format!("{name} holds work that would be lost"));
                return Err(problem
                    .hint("write it back with `--from`, delete it, or choose another name")
                    .into());
            }
        }
        replace_file(&path, &worksheet::write(self.gaps)?)?;
        let gaps = counted(self.gaps.len(), "gap", "gaps");
        console.say(format!(
            "Wrote {gaps} to {name}. Fill its column `value`, then run `seasonc fix --from {name}`."
        ));
        console.set("gaps", self.gaps);
        Ok(())
    }
}

fn list(gaps: &[Gap], console: &mut Console) {
    console.set("gaps", gaps);
    if gaps.is_empty() {
        return console.say("No gaps.");
    }
    let most = if console.wants_all() { usize::MAX } else { MOST_LISTED };
    for of_field in gaps.chunk_by(|a, b| a.field == b.field) {
        console.say(format!("\n{}: {}", of_field[0].field, counted(of_field.len(), "gap", "gaps")));
        let row = |gap: &Gap| {
            let place = format!("{}:{}", gap.place.file, gap.place.position.line);
            vec![gap.id.clone(), gap.suggested.clone().unwrap_or_default(), gap.why.clone(), place]
        };
        console.write(&table::render(
            &["id", "suggested", "why", "where"],
            of_field.iter().take(most).map(row),
        ));
        if of_field.len() > most {
            console.say(format!("… and {} more: `--all` shows them", of_field.len() - most));
        }
    }
    console.say("\nFill them in with `seasonc fix --worksheet gaps.csv`, or take the suggestions with `seasonc fix --accept`.");
}
