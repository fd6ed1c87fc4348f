//! Why a thing is as it is: what was written, what was assumed, and what the planners chose.

mod atlas;
mod content;
mod strate;

use anyhow::Result;
use seasonc_planners::strate::Candidate;
use serde::Serialize;

use crate::build::{Options, Workbench};
use crate::diagnostics::{Diagnostic, Place};
use crate::project::Project;

/// All that is known of a system, body, city, corporation or strate.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// As in `city/mars/oxide` or `strate/3`.
    pub id: String,
    pub name: String,
    /// In the order of the files.
    pub written: Vec<Written>,
    pub assumed: Vec<Assumed>,
    /// What refers to it, and what its planner made of it.
    pub outcome: Vec<Fact>,
    /// The site that a city took, if it took one, and then the best of the others.
    pub sites: Vec<Site>,
    /// The rolls from which a strate was chosen, the best first.
    pub candidates: Vec<Candidate>,
    /// The warnings and errors about it.
    #[serde(skip)]
    pub findings: Vec<Diagnostic>,
}

/// A value that an author wrote.
#[derive(Clone, Debug, Serialize)]
pub struct Written {
    pub field: String,
    pub typed: String,
    /// What it was read as. It is missing when the text is unreadable or names nothing.
    pub value: Option<String>,
    /// Whether the compiler knows the field.
    pub is_known: bool,
    #[serde(flatten)]
    pub place: Place,
}

/// A value that nobody wrote.
#[derive(Clone, Debug, Serialize)]
pub struct Assumed {
    pub field: String,
    pub value: String,
    pub why: String,
}

/// One consequence, in words.
#[derive(Clone, Debug, Serialize)]
pub struct Fact {
    pub topic: String,
    pub text: String,
}

/// A site that a city took, or might have taken.
#[derive(Clone, Debug, Serialize)]
pub struct Site {
    pub kind: String,
    pub lat: f64,
    pub lon: f64,
    /// From where the city stands.
    pub distance_km: Option<f64>,
    /// How well the kind suits the city's role, from 0 to 10.
    pub score: u8,
    /// Its climate and fresh water, from 0 to 100.
    pub quality: u8,
    /// The settlement that stands there, as in `city/mars/oxide`.
    pub taken_by: Option<String>,
}

/// Explains what an id, a name or an alias means in a season. It plans at most that one body or
/// strate, and publishes nothing. While the content has errors, the planners' part is left out.
pub fn explain(project: &Project, season: &str, typed: &str) -> Result<Explanation> {
    let mut bench = Workbench::open(project, season, &Options::default())?;
    if typed == "strates" {
        return strate::descent(project, bench);
    }
    let checked = std::mem::take(&mut bench.checked.diagnostics);
    let found = content::find(bench.checked.store.connection(), typed)?;
    let depth = strate::depth_in(typed).filter(|_| found.is_none());
    // Composing the descent takes longer than planning a body, and bears on none.
    if let Some(season) = bench.checked.season.as_mut().filter(|_| depth.is_none()) {
        season.settings.strates = None;
    }
    let is_sound = !checked.iter().any(Diagnostic::is_error);
    let inputs = if is_sound { bench.locked_inputs(project)? } else { None };
    let inputs = inputs.map(|(_, inputs)| inputs);
    let mut explanation = match (found, depth) {
        (Some(thing), _) => content::explain(bench.checked.store.connection(), thing)?,
        (None, Some(depth)) => strate::as_written(bench.checked.season.as_ref(), depth)?,
        (None, None) => atlas::find_generated(project, &mut bench, inputs.as_ref(), typed)?,
    };
    if let Some(inputs) = &inputs {
        match explanation.id.clone().split_once('/') {
            Some(("body", id)) => atlas::body(&mut bench, inputs, id, &mut explanation)?,
            Some(("city", id)) => atlas::city(&mut bench, inputs, id, &mut explanation)?,
            Some(("strate", _)) => strate::as_planned(&mut bench, inputs, &mut explanation)?,
            _ => {}
        }
    }
    let is_own = |found: &Diagnostic| found.thing.as_ref() == Some(&explanation.id);
    let (mut findings, others): (Vec<_>, Vec<_>) = checked.into_iter().partition(is_own);
    // What a gap's warning says is among the assumptions.
    findings.retain(|found| !found.is_gap());
    findings.extend(Diagnostic::partial_content(&others));
    let from_planning = bench.checked.diagnostics.into_iter();
    findings.extend(from_planning.filter(|found| found.is_error() || is_own(found)));
    findings.sort();
    findings.dedup();
    explanation.findings = findings;
    Ok(explanation)
}

impl Explanation {
    fn note(&mut self, topic: &str, text: impl Into<String>) {
        self.outcome.push(Fact { topic: topic.to_owned(), text: text.into() });
    }

    fn is_written(&self, field: &str) -> bool {
        self.written.iter().any(|written| written.field == field)
    }
}

fn unknown(typed: &str) -> Diagnostic {
    Diagnostic::new("unknown-id", format!("the season has nothing called `{typed}`"))
}
