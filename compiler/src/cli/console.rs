//! What a command says: results on standard output and diagnostics on standard error, or all of it
//! as one JSON object.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use crate::diagnostics::{Diagnostic, Renderer};
use crate::project::Project;
use crate::text::printable;

/// A command's surroundings. The command fails if it reports an error, or returns one.
pub struct Console {
    folder: PathBuf,
    /// Where the paths in diagnostics start.
    root: PathBuf,
    json: Option<serde_json::Map<String, serde_json::Value>>,
    show_all: bool,
    diagnostics: Vec<Diagnostic>,
}

impl Console {
    pub(super) fn new(folder: PathBuf, json: bool, show_all: bool) -> Self {
        let json = json.then(serde_json::Map::new);
        Self { root: folder.clone(), folder, json, show_all, diagnostics: Vec::new() }
    }

    /// The folder that `-C` names, or the current one.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The project that the command runs in.
    pub fn project(&mut self) -> Result<Project> {
        let project = Project::find(&self.folder)?;
        project.root().clone_into(&mut self.root);
        Ok(project)
    }

    /// The plan file that a user means: a season's `plans.db`, or any path.
    pub fn plan_file(&mut self, typed: &str) -> Result<PathBuf> {
        let path = self.folder.join(typed);
        if path.is_file() {
            return Ok(path);
        }
        if typed.ends_with(".db") {
            return Err(Diagnostic::new("bad-plans", format!("there is no file {typed}")).into());
        }
        let project = self.project()?;
        let season = project.season(typed)?;
        let unbuilt = Diagnostic::new("not-built", format!("{season} has not been built"));
        let plans =
            Some(project.season_folder(&season).join("plans.db")).filter(|plans| plans.is_file());
        plans.ok_or_else(|| unbuilt.hint(format!("run `seasonc build {season}`")).into())
    }

    /// Another command on this project, with the program named as it was this time.
    pub fn command_line(&self, command: &str) -> String {
        let program = std::env::args_os().next().unwrap_or_default();
        match self.folder == Path::new(".") {
            true => format!("{} {command}", program.display()),
            false => format!("{} -C \"{}\" {command}", program.display(), self.folder.display()),
        }
    }

    /// Whether `--all` was given.
    pub fn wants_all(&self) -> bool {
        self.show_all
    }

    pub fn is_json(&self) -> bool {
        self.json.is_some()
    }

    /// Acts as if `--json` had been given.
    pub fn use_json(&mut self) {
        self.json.get_or_insert_default();
    }

    /// Prints a line of the result for people. `--json` silences it.
    pub fn say(&mut self, line: impl AsRef<str>) {
        self.write(&(printable(line.as_ref()) + "\n"));
    }

    /// Prints a result that a program may read, exactly as it is. `--json` silences it.
    pub fn write(&mut self, text: &str) {
        if self.is_json() {
            return;
        }
        // A reader such as `head` may stop listening; any other failure has lost the result.
        let written = std::io::stdout().write_all(text.as_bytes());
        if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            self.report(&[Diagnostic::new("failed", format!("cannot print the result: {error}"))]);
        }
    }

    /// Sets a key of the object that `--json` prints.
    pub fn set(&mut self, key: &str, value: impl Serialize) {
        if let Some(object) = &mut self.json {
            object.insert(key.to_owned(), serde_json::json!(value));
        }
    }

    /// Shows diagnostics, folding many of one code.
    pub fn report(&mut self, diagnostics: &[Diagnostic]) {
        if !self.is_json() {
            let mut stderr = std::io::stderr();
            let colour = stderr.is_terminal() && std::env::var_os("NO_COLOR").is_none();
            let renderer = Renderer { root: &self.root, colour, fold: !self.show_all };
            let _ = stderr.write_all(renderer.render(diagnostics).as_bytes());
        }
        self.diagnostics.extend_from_slice(diagnostics);
    }

    /// For a command that goes on despite errors in the content: says that there are some.
    pub fn note_errors<'a>(&mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        self.report(Diagnostic::partial_content(diagnostics).as_slice());
    }

    /// Ends a run: prints the JSON object if one is due, and gives the exit status. The console is
    /// then ready for another run.
    pub fn finish(&mut self) -> ExitCode {
        let diagnostics = std::mem::take(&mut self.diagnostics);
        let failed = diagnostics.iter().any(Diagnostic::is_error);
        self.set("ok", !failed);
        self.set(
            "diagnostics",
            diagnostics.iter().filter(|_| self.is_json()).map(to_json).collect::<Vec<_>>(),
        );
        if let Some(object) = self.json.as_mut().map(std::mem::take) {
            let line = serde_json::Value::Object(object).to_string() + "\n";
            if std::io::stdout().write_all(line.as_bytes()).is_err() {
                return ExitCode::FAILURE;
            }
        }
        let is_misuse = diagnostics.iter().any(|diagnostic| diagnostic.code == "usage");
        ExitCode::from(if is_misuse { 2 } else { u8::from(failed) })
    }
}

/// A diagnostic has the keys of a place even when it has no place.
fn to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let mut object = serde_json::json!(diagnostic);
    if diagnostic.place.is_none() {
        for key in ["file", "line", "column"] {
            object[key] = serde_json::Value::Null;
        }
    }
    object
}
