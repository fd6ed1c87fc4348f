//! The one error type of a season.

use crate::rules::RuleError;

/// Why a season, or a part of one, was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// SQLite could not read the file, or a table of it.
    #[error("the plan file cannot be read: {0}")]
    Unreadable(#[from] rusqlite::Error),
    /// The file contradicts its own hashes or its format.
    #[error("the plan file is damaged or altered: {0}")]
    Damaged(String),
    /// The file is sound, but it is another season or another build.
    #[error("the season's hash is {found}, not the expected {expected}")]
    UnexpectedHash {
        /// What the caller asked for.
        expected: String,
        /// What the file holds.
        found: String,
    },
    /// A later release wrote the file.
    #[error("the season needs {what} {found}, and this runtime knows {known}: update the runtime")]
    Unsupported {
        /// The format, or one of the evaluators.
        what: &'static str,
        /// The file's version.
        found: u64,
        /// This runtime's version.
        known: u32,
    },
    /// The season has no plan or thing of that id.
    #[error("the season has no `{0}`")]
    NotFound(String),
    /// The question has no answer, as when a coordinate is not a number.
    #[error("{0}")]
    Invalid(&'static str),
    /// This machine does not compute the field as the compiler did.
    #[error("this machine computes strate {0} unlike the compiler: check its floating-point mode")]
    SelfTest(u32),
    /// A rule table that the season ships cannot be used.
    #[error(transparent)]
    Rules(#[from] RuleError),
}

impl Error {
    pub(crate) fn damaged(reason: impl std::fmt::Display) -> Self {
        Self::Damaged(reason.to_string())
    }
}
