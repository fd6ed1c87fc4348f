use std::path::PathBuf;

use anyhow::Result;

use super::Console;
use crate::project::init;
use crate::text::counted;

/// Start a project, from the sample world or round a wiki of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc init my-world                  the sample world, in a new folder
  seasonc init game --from ~/vault       a project that reads an Obsidian vault
  seasonc init --from .                  make this wiki a project where it lies

No file is overwritten.")]
pub struct Arguments {
    /// The project's folder [default: the current one]
    #[arg(value_name = "DIR")]
    root: Option<PathBuf>,
    /// Use this folder of pages and sheets as the content
    #[arg(long, value_name = "VAULT")]
    from: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let root = console.folder().join(self.root.clone().unwrap_or_default());
        let started = match &self.from {
            Some(vault) => init::from_vault(&root, &console.folder().join(vault))?,
            None => init::from_sample(&root)?,
        };
        let files = |paths: &[String]| counted(paths.len(), "file", "files");
        console.say(format!("Wrote {}.", files(&started.written)));
        match started.kept.len() {
            0 => {}
            1..=3 => console.say(format!("Kept as it was: {}", started.kept.join(", "))),
            _ => console.say(format!("Kept {} as they were.", files(&started.kept))),
        }
        if !started.not_ignored.is_empty() {
            console.say(format!("Add to your .gitignore:\n  {}", started.not_ignored.join("\n  ")));
        }
        let enter = self.root.map(|root| format!("  cd {}\n", root.display())).unwrap_or_default();
        console.say(format!(
            "\nNext:\n{enter}  seasonc check\n  seasonc build season-7\n  seasonc lab"
        ));
        console.set("files", started);
        Ok(())
    }
}
