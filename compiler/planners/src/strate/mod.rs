//! The strates of a season's descent.
//!
//! A [`Composer`] rolls and ranks the candidates for each depth. [`plan`] then builds one strate alone,
//! from the first of them whose route is proved, and [`check`] proves a plan again.

mod check;
mod compose;
mod descent;
mod draft;
mod geometry;
mod passage;
mod recipe;
mod site;
mod steps;
mod survey;
#[cfg(test)]
mod tests;
mod trail;
mod works;

use seasonc_runtime::strate::StratePlan;
use serde::{Deserialize, Serialize};

pub use self::check::{check, joins};
pub use self::compose::{Composer, Rolled, Survey};
pub use self::descent::{Descent, Fixed, Player, PlayerMeasures, Preset, Setting};
pub use self::draft::Draft;
pub use self::recipe::{Fault as RecipeFault, Recipe, RecipeFile, Recipes};
pub use self::survey::Measures;
use crate::{Finding, Planned, Severity, Stopwatch};

/// All that one strate's plan depends on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StrateInput {
    /// From 0 at the top.
    pub depth: u32,
    /// The best first.
    candidates: Vec<(Candidate, Draft)>,
    is_locked: bool,
}

/// One roll of a strate, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// What was rolled.
    pub rolled: Rolled,
    /// What it is like, if it was measured.
    pub measures: Option<Measures>,
    /// What became of it.
    pub fate: Fate,
}

/// What became of a candidate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    /// It is the strate.
    Chosen,
    /// It passed the gates, but another differs more from the neighbours.
    RunnerUp,
    /// It was rolled in case all the others failed.
    Reserve,
    /// The season vetoes it.
    Vetoed,
    /// It failed.
    Refused(Refusal),
}

/// Why a candidate cannot be a strate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Refusal {
    /// There is no room for the player.
    #[error("{0}")]
    TooLarge(String),
    /// It could not be laid out, or it fails a gate.
    #[error("{0}")]
    Unfit(String),
    /// Its route is not proved.
    #[error("{0}")]
    Unproved(String),
}

/// A strate's plan, what a lock keeps of it, and its candidates in order of rank.
pub type PlannedStrate = Planned<StratePlan, Rolled, Vec<Candidate>>;

/// Plans one strate from the best of its candidates whose route is proved.
pub fn plan(input: &StrateInput, stopwatch: &Stopwatch) -> Result<PlannedStrate, Vec<Finding>> {
    let mut report: Vec<Candidate> = input.candidates.iter().map(|(one, _)| one.clone()).collect();
    for (index, (_, draft)) in input.candidates.iter().enumerate() {
        let candidate = &mut report[index];
        if !matches!(candidate.fate, Fate::RunnerUp | Fate::Reserve) {
            continue;
        }
        match attempt(candidate, draft, stopwatch) {
            Err(refusal) => candidate.fate = Fate::Refused(refusal),
            Ok(plan) => {
                candidate.fate = Fate::Chosen;
                let decisions = candidate.rolled.clone();
                report.retain(|candidate| candidate.fate != Fate::Reserve);
                return Ok(Planned { plan, decisions, report, findings: Vec::new() });
            }
        }
    }
    Err(vec![failure(input, &report)])
}

fn attempt(
    candidate: &mut Candidate,
    draft: &Draft,
    stopwatch: &Stopwatch,
) -> Result<StratePlan, Refusal> {
    let Rolled { recipe, name, .. } = &candidate.rolled;
    let (plan, field) = stopwatch.time("strates", || draft.build(recipe, name))?;
    if candidate.measures.is_none() {
        candidate.measures = Some(stopwatch.time("strates", || survey::measure(&plan, &field))?);
    }
    stopwatch.time("routes", || check(&plan))?;
    Ok(plan)
}

/// Tells why the best candidate failed.
fn failure(input: &StrateInput, report: &[Candidate]) -> Finding {
    let id = StratePlan::id(input.depth);
    let refused = report.iter().find_map(|candidate| match &candidate.fate {
        Fate::Refused(refusal) => Some((&candidate.rolled, refusal)),
        _ => None,
    });
    let Some((Rolled { candidate, recipe, .. }, refusal)) = refused else {
        let message = format!("every candidate for {id} is vetoed");
        return Finding::new(Severity::Error, "bad-descent", id, message).field("veto");
    };
    let message = format!("{id} ({recipe}, candidate {candidate}) cannot be built: {refusal}");
    let error = |code| Finding::new(Severity::Error, code, &id, &message);
    match refusal {
        Refusal::TooLarge(_) => error("player-too-large").field("player").hint(
            "give the strate a greater `height_m` or another recipe, or make the player smaller",
        ),
        _ if input.is_locked => {
            error("lock-cannot-hold").hint(format!("`seasonc unlock SEASON {id}` rolls it anew"))
        }
        Refusal::Unfit(_) => error("unfit-strate").hint("try another `seed` or other `params`"),
        Refusal::Unproved(_) => {
            error("unproved-route").hint("try another `seed` or other `params`")
        }
    }
}
