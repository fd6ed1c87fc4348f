//! What the compiler has to say about its input, and where.

pub mod codes;
mod render;

pub use seasonc_planners::Severity;
use serde::{Deserialize, Serialize};

pub use self::render::{Renderer, github_annotation, tally};
use crate::text::{self, Position};

/// A spot in one of the project's files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// From the project's root, with forward slashes.
    pub file: String,
    /// The tab, when the file is a workbook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    #[serde(flatten)]
    pub position: Position,
}

impl Place {
    pub fn new(file: impl Into<String>, position: Position) -> Self {
        Self { file: file.into(), tab: None, position }
    }

    /// A file as a whole.
    pub fn file(file: impl Into<String>) -> Self {
        Self::new(file, Position::START)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Position { line, column, .. } = self.position;
        let Some(tab) = &self.tab else {
            return write!(out, "{}:{line}:{column}", self.file);
        };
        let places = std::iter::successors(column.checked_sub(1), |at| (at / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|at| char::from(b'A' + (at % 26) as u8)).collect();
        write!(
            out,
            "{}, tab {tab}, cell {}{line}",
            self.file,
            String::from_iter(letters.iter().rev())
        )
    }
}

/// One message. As an error it can travel through `anyhow`, and is still shown at its line.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error,
)]
#[error("{message}")]
pub struct Diagnostic {
    #[serde(flatten)]
    pub place: Option<Place>,
    /// One of [`codes::all`], or the name of one of the project's own checks.
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    /// The thing that it concerns, as in `city/mars/oxide`.
    #[serde(rename = "id")]
    pub thing: Option<String>,
    pub field: Option<String>,
    /// The other party to a clash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<Place>,
}

impl Diagnostic {
    /// A diagnostic with the severity that its code is listed with.
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self {
            place: None,
            code: code.to_owned(),
            severity: codes::find(code).map_or(Severity::Error, |code| code.severity),
            message: message.into(),
            hint: None,
            thing: None,
            field: None,
            other: None,
        }
    }

    /// A diagnostic from one of serde's messages, whose list of what was expected becomes the hint.
    pub fn from_serde(code: &str, message: &str) -> Self {
        match message.split_once(", expected ").filter(|_| message.starts_with("unknown ")) {
            Some((fault, expected)) => {
                let typed = fault.split('`').nth(1).unwrap_or_default();
                Self::new(code, fault.replacen("unknown variant", "unknown value", 1))
                    .hint(text::suggest(typed, expected.split('`').skip(1).step_by(2)))
            }
            None => {
                let (fault, expected) =
                    message.trim_end().rsplit_once(", expected ").unwrap_or_default();
                let plainly = match expected {
                    "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number from 0",
                    "i8" | "i16" | "i32" | "i64" => "a whole number",
                    "f32" | "f64" => "a number",
                    "a sequence" => "a list in brackets",
                    _ => return Self::new(code, message.trim_end()),
                };
                Self::new(code, format!("{fault}, expected {plainly}"))
            }
        }
    }

    /// The note for a command that goes on despite errors among these, if there are any.
    pub fn partial_content<'a>(found: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let errors = found.into_iter().filter(|one| one.is_error()).count();
        let count = text::counted(errors, "error", "errors");
        let message = format!("the content has {count}, so values may be missing");
        (errors > 0).then(|| {
            Self::new("partial-content", message).hint("`seasonc check` shows what is wrong")
        })
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Names the thing and field whose line it is to be shown at.
    pub fn about(self, thing: String, field: &str) -> Self {
        Self { thing: Some(thing), field: Some(field.to_owned()), ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Completes the commands in its hint. Planners and locks do not know their season's name.
    pub fn in_season(self, season: &str) -> Self {
        let named = |hint: String| hint.replace("unlock SEASON", &format!("unlock {season}"));
        Self { hint: self.hint.map(named), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether `seasonc fix` has a suggestion for it.
    pub fn is_gap(&self) -> bool {
        codes::find(&self.code).is_some_and(|code| code.is_gap)
    }

    /// Any failure as a diagnostic: the one that it carries, or else its chain of causes.
    pub fn from_error(error: anyhow::Error) -> Self {
        let unboxed =
            error.downcast().or_else(|error| error.downcast().map(|boxed: Box<Self>| *boxed));
        unboxed.unwrap_or_else(|error| Self::new("failed", format!("{error:#}")))
    }
}
