use anyhow::Result;

use super::{Console, table};
use crate::diagnostics::Diagnostic;
use crate::ingest::rules::defaults;
use crate::project::create_file;
use crate::text::suggest;

/// List or print the default rule tables and recipes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc rules                          list them
  seasonc rules site_scores              print one
  seasonc rules site_scores --eject      copy it to content/rules, where it replaces the default")]
pub struct Arguments {
    /// A table or a recipe, as the list names it
    name: Option<String>,
    /// Copy it into the project
    #[arg(long, requires = "name")]
    eject: bool,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let defaults = defaults();
        let paths: Vec<&str> = defaults.keys().map(String::as_str).collect();
        let Some(name) = self.name else {
            list(&paths, console);
            return Ok(());
        };
        let path = find(&name, &paths)?;
        if !self.eject {
            let text = str::from_utf8(defaults[path])?;
            console.write(text);
            console.set("text", text);
            return Ok(());
        }
        let project = console.project()?;
        let file = project.content_path(&format!("rules/{path}"));
        if !create_file(&project.writable(&file)?, defaults[path])? {
            let problem = Diagnostic::new("failed", format!("{file} exists already"));
            return Err(problem.hint("delete it to start again from the default").into());
        }
        console.say(format!("Wrote {file}."));
        console.set("file", file);
        Ok(())
    }
}

fn list(paths: &[&str], console: &mut Console) {
    let own_folder = console.project().map(|project| project.content().join("rules"));
    let row = |path: &&str| {
        let is_own = own_folder.as_ref().is_ok_and(|folder| folder.join(path).exists());
        vec![(*path).to_owned(), if is_own { "the project's" } else { "the default" }.to_owned()]
    };
    console.write(&table::render(&["rule", "in force"], paths.iter().map(row)));
    console.set("rules", paths);
}

/// The folder and the extension may be left out.
fn find<'a>(name: &str, paths: &[&'a str]) -> Result<&'a str> {
    let stem = |path: &'a str| path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let ending = format!("/{name}");
    let is_meant = |path: &&'a str| {
        [path, stem(path)].iter().any(|form| format!("/{form}").ends_with(&ending))
    };
    let (fault, hint) = match paths.iter().copied().filter(is_meant).collect::<Vec<_>>()[..] {
        [path] => return Ok(path),
        [] => ("no rule is", suggest(name, paths.iter().map(|path| stem(path)))),
        ref several => ("several rules are", format!("use one of {}", several.join(", "))),
    };
    Err(Diagnostic::new("failed", format!("{fault} called `{name}`")).hint(hint).into())
}
