use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Console, table};
use crate::diagnostics::Diagnostic;
use crate::ingest::{self, Access};
use crate::store::migrations::{self, Standing};
use crate::store::rehearsal::{self, Report, Stage};
use crate::store::{Script, Store};

/// Bring systems.db up to date, or review what a migration would lose
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc migrate --status
  seasonc migrate --dry-run              play the pending migrations on a copy
  seasonc migrate --review migrations/V2__ports.sql --sql sql --format markdown

Every command migrates the database when it opens it, so none of this is needed to build.")]
#[command(group = clap::ArgGroup::new("rehearse"))]
pub struct Arguments {
    /// List the migrations, and which are applied
    #[arg(long, conflicts_with_all = ["rehearse", "sql"])]
    status: bool,
    /// Play the pending migrations on a copy
    #[arg(long, group = "rehearse")]
    dry_run: bool,
    /// Play this file on a copy of the ingested content
    #[arg(long, value_name = "FILE", group = "rehearse")]
    review: Option<PathBuf>,
    /// Look at this database instead of the project's
    #[arg(long, value_name = "DB")]
    from: Option<PathBuf>,
    /// The queries that must still prepare [default: those in this program]
    #[arg(long, value_name = "DIR", requires = "rehearse")]
    sql: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// For a pull request
    Markdown,
    /// The same as --json
    Json,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        if self.format == Format::Json {
            console.use_json();
        }
        if self.review.is_none() && !self.dry_run {
            return self.status(console);
        }
        let report = self.rehearse(console)?;
        console.say(if self.format == Format::Markdown {
            report.to_markdown()
        } else {
            report.to_text()
        });
        if !report.passes() {
            let hint =
                "a loss that is meant needs a line `-- allow-loss: table.column` with its reason";
            console.report(&[Diagnostic::new(
                "unsafe-migration",
                "the migration does not pass its review",
            )
            .hint(hint)]);
        }
        console.set("review", report);
        Ok(())
    }

    fn database(&self, console: &mut Console) -> Result<PathBuf> {
        match &self.from {
            Some(path) => Ok(console.folder().join(path)),
            None => Ok(console.project()?.database()),
        }
    }

    fn rehearse(&self, console: &mut Console) -> Result<Report> {
        let mut queries = match &self.sql {
            Some(folder) => rehearsal::queries_in(&console.folder().join(folder), folder)?,
            None => rehearsal::embedded_queries(),
        };
        let own_checks = console.project().map(|project| project.root().join("sql/checks"));
        if let Some(folder) = own_checks.ok().filter(|folder| folder.is_dir()) {
            queries.extend(rehearsal::queries_in(&folder, Path::new("sql/checks"))?);
            queries.sort_by(|a, b| a.path.cmp(&b.path));
            queries.dedup_by(|a, b| a.path == b.path);
        }
        let database = self.database(console)?;
        let Some(file) = &self.review else {
            let is_unmade = self.from.is_none() && !database.exists();
            let database = if is_unmade { Path::new(":memory:") } else { &database };
            return Stage::copy_of(database)?.pending(&migrations::all(), &queries);
        };
        let draft = Script::read(&console.folder().join(file), file, "bad-migration")?;
        if self.from.is_some() {
            return Stage::copy_of(&database)?.draft(draft, &queries);
        }
        let project = console.project()?;
        let checked =
            ingest::check(&project, project.seasons().last().map(String::as_str), Access::Private)?;
        console.note_errors(&checked.diagnostics);
        Stage::copy_of(checked.store.path())?.draft(draft, &queries)
    }

    /// Without `--status`, it migrates first.
    fn status(&self, console: &mut Console) -> Result<()> {
        if !self.status && self.from.is_some() {
            return Err(
                Diagnostic::new("usage", "--from needs --status, --dry-run or --review").into()
            );
        }
        if !self.status {
            let (_, note) = Store::open(&console.project()?, Access::Shared)?;
            console.report(note.as_slice());
        }
        let (database, all) = (self.database(console)?, migrations::all());
        let is_unmade = self.from.is_none() && !database.exists();
        let standing =
            if is_unmade { Standing::Applied(0) } else { migrations::standing_of(&database)? };
        let Standing::Applied(count) = standing else {
            console.say("Another version of seasonc made this database. The next run sets it aside and rebuilds it.");
            console.set("applied", ());
            return Ok(());
        };
        let names: Vec<String> = all.iter().map(ToString::to_string).collect();
        let row = |(index, name): (usize, &String)| {
            vec![name.clone(), if index < count { "applied" } else { "pending" }.to_owned()]
        };
        console.write(&table::render(&["migration", "state"], names.iter().enumerate().map(row)));
        console.set("applied", &names[..count]);
        console.set("pending", &names[count..]);
        Ok(())
    }
}
