//! The command line: one file a command, each thin over a function of the library.

mod approve;
mod build;
mod check;
mod completions;
mod console;
mod diff;
mod explain;
mod export;
mod export_terrain;
mod fix;
mod init;
mod lab;
mod migrate;
mod preview;
mod probe;
mod progress;
mod rules;
mod sql;
mod table;
mod unlock;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

pub use self::console::Console;
use crate::diagnostics::Diagnostic;

/// Compiles a game's wiki, heightmaps and recipes into a season that every client can verify.
#[derive(Parser)]
#[command(name = "seasonc", version, max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    /// Run in the project that holds this folder
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Global options")]
    folder: Option<PathBuf>,
    /// Print one JSON object, also on failure
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    /// Show every diagnostic, not only the first few of each code
    #[arg(long, global = true, help_heading = "Global options")]
    all: bool,
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  seasonc init my-world                  start from the sample world
  seasonc check                          find what is wrong or missing
  seasonc build season-7                 plan and publish a season

Exit status: 0 success, 1 the content or a verification failed, 2 wrong usage.";

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Check(check::Arguments),
    Fix(fix::Arguments),
    Build(build::Arguments),
    Preview(preview::Arguments),
    Lab(lab::Arguments),
    Explain(explain::Arguments),
    Verify(verify::Arguments),
    Probe(probe::Arguments),
    Export(export::Arguments),
    Approve(approve::Arguments),
    Unlock(unlock::Arguments),
    Diff(diff::Arguments),
    Sql(sql::Arguments),
    Rules(rules::Arguments),
    Migrate(migrate::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    fn run(self, console: &mut Console) -> Result<()> {
        match self {
            Self::Init(command) => command.run(console),
            Self::Check(command) => command.run(console),
            Self::Fix(command) => command.run(console),
            Self::Build(command) => command.run(console),
            Self::Preview(command) => command.run(console),
            Self::Lab(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::Probe(command) => command.run(console),
            Self::Export(command) => command.run(console),
            Self::Approve(command) => command.run(console),
            Self::Unlock(command) => command.run(console),
            Self::Diff(command) => command.run(console),
            Self::Sql(command) => command.run(console),
            Self::Rules(command) => command.run(console),
            Self::Migrate(command) => command.run(console),
            Self::Completions(command) => command.run(console),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let mut console = Console::new(PathBuf::new(), true, false);
            console.report(&[Diagnostic::new("usage", error.to_string().trim_end())]);
            return console.finish();
        }
        Err(error) => error.exit(),
    };
    let folder = arguments.folder.unwrap_or_else(|| ".".into());
    let mut console = Console::new(folder, arguments.json, arguments.all);
    if let Err(error) = arguments.command.run(&mut console) {
        console.report(&[Diagnostic::from_error(error)]);
    }
    console.finish()
}
