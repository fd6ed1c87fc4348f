//! What a planner has to say about its input. It names a thing; the compiler knows its line.

use serde::{Deserialize, Serialize};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The season cannot be published.
    Error,
    /// The season builds, but perhaps not as its author meant.
    Warning,
    /// Something was decided on the author's behalf.
    Note,
}

/// One message about one authored thing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A stable code that the manual lists, as in `pin-at-sea`.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// `body/mars`, `city/mars/oxide` or `strate/3`.
    pub thing: String,
    /// The field at fault, if one is.
    pub field: Option<String>,
    /// What is wrong, and why.
    pub message: String,
    /// How to mend it.
    pub hint: Option<String>,
}

impl Finding {
    /// A finding about the thing as a whole.
    pub fn new(
        severity: Severity,
        code: &str,
        thing: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        let (code, thing, message) = (code.to_owned(), thing.into(), message.into());
        Self { code, severity, thing, field: None, message, hint: None }
    }

    /// Points at one field of the thing.
    pub fn field(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }

    /// Says how to mend it.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}
