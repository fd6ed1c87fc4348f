//! The planners: pure functions from authored input to the rows of a plan.
//!
//! Nothing here reads a file, prints, or depends on the number of threads.

pub mod atlas;
pub mod genesis;
pub mod strate;

mod finding;
mod stopwatch;

pub use finding::{Finding, Severity};
pub use stopwatch::Stopwatch;

/// The BLAKE3 of this crate's source, which is part of every cache key.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

/// What a planner gives when it succeeds.
#[derive(Clone, Debug)]
pub struct Planned<Plan, Decisions, Report> {
    /// The rows that ship.
    pub plan: Plan,
    /// The choices that a lock keeps.
    pub decisions: Decisions,
    /// Runner-ups and reasons, for people. It is not hashed.
    pub report: Report,
    /// Warnings and notes.
    pub findings: Vec<Finding>,
}
