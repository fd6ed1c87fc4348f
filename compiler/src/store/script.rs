//! A file of SQL that a user wrote.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use crate::diagnostics::{Diagnostic, Place};
use crate::project::slashed;
use crate::text::{self, Lines};

#[derive(Clone, Debug)]
pub struct Script {
    pub path: String,
    pub text: String,
}

impl Script {
    /// `code` is that of its faults. SQLite would silently pass over what follows a NUL, and over
    /// what follows a comment that a lone CR ends.
    pub fn read(path: &Path, shown_as: &Path, code: &str) -> Result<Self> {
        let bytes =
            std::fs::read(path).with_context(|| format!("cannot read {}", shown_as.display()))?;
        let script = Self { path: slashed(shown_as), text: text::decode_with_line_feeds(&bytes) };
        let Some(at) = script.text.find('\0') else { return Ok(script) };
        let problem = Diagnostic::new(code, "SQLite would stop reading at this NUL character");
        Err(problem
            .hint("remove it, or save the file as UTF-8")
            .at(script.place(at..at + 1))
            .into())
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        Place::new(&self.path, Lines::new(&self.text).position(bytes))
    }

    /// Why it failed, and where if SQLite says.
    pub fn fault(&self, error: &rusqlite::Error) -> (String, Place) {
        let rusqlite::Error::SqlInputError { msg, sql, offset, .. } = error else {
            return (error.to_string(), Place::file(&self.path));
        };
        // The text in the error is what was left of the script.
        let at = self.text.len().saturating_sub(sql.len()) + *offset as usize;
        (msg.clone(), self.place(at..at + 1))
    }
}
