//! Whether each request was met, measured on the finished terrain and its atlas.

mod counts;
mod landforms;
mod places;
pub(super) mod shapes;
mod survey;
mod verdict;

use seasonc_runtime::atlas::{
    AtlasPlan, Body, FeatureKind, Priority, Request, Satisfaction, wrap_longitude,
};

use self::survey::Survey;
use self::verdict::Verdict;
use super::Terrain;
use super::document::{ConflictRule, Intent, IntentKind, Recipe, word};
use super::ground::Ground;
use super::intents::{self, Scope, Site, Sites};
use super::level::Level;
use crate::{Finding, Severity};

/// The land that requests are measured on.
#[derive(Clone, Copy, Debug)]
pub enum Land<'a> {
    /// It was rolled from a recipe, and the intents have shaped it.
    Generated(&'a Recipe, &'a Terrain),
    /// These heights were imported, and nothing has changed them.
    Imported(&'a [f32]),
}

/// Measures every count and intent, records them in the plan, and gives features the names that
/// intents have for them. Each request that was not met has a finding, an error if it is hard.
pub fn assess(land: Land, intents: &[Intent], plan: &mut AtlasPlan) -> Vec<Finding> {
    let Some(level) = plan.body.grid().map(Level::new) else { return Vec::new() };
    let sea_level_m = plan.body.sea_level_mm.map_or(f32::NEG_INFINITY, |mm| mm as f32 / 1e3);
    let ground = |heights| Ground { level: &level, heights, sea_level_m };
    let (ground, rule, sites) = match land {
        Land::Generated(recipe, terrain) => {
            (ground(&terrain.heights), recipe.conflict_rule, terrain.sketch.sites.clone())
        }
        Land::Imported(heights) => {
            (ground(heights), ConflictRule::default(), intents::find(intents, ground(heights)))
        }
    };

    let mut outcomes = Vec::new();
    if let Land::Generated(recipe, terrain) = land {
        outcomes.extend(recipe.counts.iter().map(|(&kind, &count)| Outcome {
            id: format!("counts/{}", kind.key()),
            intent: None,
            priority: count.priority.unwrap_or(Priority::Soft),
            verdict: counts::measure(kind, count, ground, &terrain.sketch.landforms, plan),
        }));
    }
    if !intents.is_empty() {
        measure_intents(&Survey::new(ground, plan), intents, rule, sites, &mut outcomes);
    }
    for outcome in &outcomes {
        outcome.rename(plan);
    }
    plan.requests = outcomes.iter().map(|outcome| outcome.row(&plan.body, &level)).collect();
    outcomes.iter().filter_map(|outcome| outcome.finding(&plan.body, land)).collect()
}

struct Outcome<'a> {
    id: String,
    intent: Option<&'a Intent>,
    priority: Priority,
    verdict: Verdict,
}

fn measure_intents<'a>(
    survey: &Survey,
    intents: &'a [Intent],
    rule: ConflictRule,
    mut sites: Sites,
    outcomes: &mut Vec<Outcome<'a>>,
) {
    for intent in intents {
        let peers = || {
            outcomes
                .iter()
                .filter(|other| other.intent.is_some_and(|other| other.kind == intent.kind))
        };
        let features: Vec<&String> = peers().flat_map(|other| &other.verdict.features).collect();
        let verdict = match (Scope::new(intent, survey.ground.level, &sites), sites.get(&intent.id))
        {
            (Err(anchor), _) => {
                Verdict::failed(format!("it is placed by `{anchor}`, which found no place"))
            }
            (Ok(scope), _) if intent.kind == IntentKind::NamedFeature => {
                survey.feature(intent, &scope, &features)
            }
            (Ok(scope), _) if intent.kind.only_chooses() => survey.place(
                intent,
                &scope,
                &Vec::from_iter(peers().filter_map(|other| other.verdict.cell)),
            ),
            (Ok(scope), Some(site)) => survey.landform(intent, &scope, site, &features),
            (Ok(_), None) => {
                Verdict::failed(format!("asked for {}, and {}", asked(intent), lack(intent.kind)))
            }
        };
        if let Some(cell) = verdict.cell.filter(|_| intent.kind.only_chooses()) {
            sites.insert(intent.id.clone(), Site { cell, axis: Vec::new() });
        }
        outcomes.push(Outcome {
            id: intent.id.clone(),
            intent: Some(intent),
            priority: intent.priority_under(rule),
            verdict,
        });
    }
}

/// An intent in a few words, as in "a pass at 9000 m or more".
fn asked(intent: &Intent) -> String {
    let kind = word(intent.kind).replace('-', " ");
    let article = if intent.kind == IntentKind::Isthmus { "an" } else { "a" };
    let height = match intent.terrain.height_m.map(|span| (span.min, span.max)) {
        Some((Some(min), Some(max))) => format!(" at {} to {} m", min.0, max.0),
        Some((Some(min), None)) => format!(" at {} m or more", min.0),
        Some((None, Some(max))) => format!(" at {} m or less", max.0),
        _ => String::new(),
    };
    format!("{article} {kind}{height}")
}

/// Why an intent of that kind found no site.
fn lack(kind: IntentKind) -> &'static str {
    match kind {
        IntentKind::Pass => "no range is there to cross",
        IntentKind::RiverMouth | IntentKind::CoastalPlain => "no free coast is there",
        IntentKind::Isthmus => "no two lands lie there with sea on both hands",
        IntentKind::Valley => "no water runs that far over free land there",
        _ => "the free land there has no room for one",
    }
}

fn prefix(kind: FeatureKind) -> &'static str {
    if kind == FeatureKind::Range { "range" } else { "water" }
}

impl Outcome<'_> {
    fn rename(&self, plan: &mut AtlasPlan) {
        let Some(name) = self.intent.and_then(|intent| intent.name.as_ref()) else { return };
        let became = |kind, id| self.verdict.features.contains(&format!("{}/{id}", prefix(kind)));
        if let Some(feature) =
            plan.names.iter_mut().find(|feature| became(feature.kind, feature.feature_id))
            && self.verdict.state(self.priority) != Satisfaction::Unsatisfied
        {
            feature.name.clone_from(name);
        }
    }

    fn row(&self, body: &Body, level: &Level) -> Request {
        let place = self.verdict.cell.map(|cell| level.grid.degrees(level.grid.centre(cell)));
        let micro = |degrees: f64| (degrees * 1e6).round() as i32;
        Request {
            body_id: body.body_id.clone(),
            request_id: self.id.clone(),
            kind: self.intent.map_or("count".into(), |intent| word(intent.kind)),
            name: self.intent.and_then(|intent| intent.name.clone()),
            priority: self.priority,
            state: self.verdict.state(self.priority),
            score_percent: (self.priority != Priority::Suggest)
                .then(|| (100.0 * self.verdict.score()) as u8),
            reasons: self.verdict.reasons(),
            lat_udeg: place.map(|(lat, _)| micro(lat)),
            lon_udeg: place.map(|(_, lon)| micro(wrap_longitude(lon))),
            features: self.verdict.features.join(" "),
        }
    }

    fn finding(&self, body: &Body, land: Land) -> Option<Finding> {
        let (severity, code) = match self.priority {
            _ if self.verdict.score() == 1.0 => return None,
            Priority::Hard => (Severity::Error, "unmet-request"),
            Priority::Soft => (Severity::Warning, "unmet-wish"),
            Priority::Suggest => (Severity::Note, "unmet-suggestion"),
        };
        let message =
            format!("{} does not meet `{}`: {}", body.name, self.id, self.verdict.shortfalls());
        let hint = match land {
            Land::Generated(..) => {
                "ask for less, or find another `seed` with `seasonc preview --seeds 12`"
            }
            Land::Imported(_) => "imported terrain is never changed, so ask for what it has",
        };
        let finding = Finding::new(severity, code, Body::plan_id(&body.body_id), message);
        Some(finding.field(&format!("request:{}", self.id)).hint(hint))
    }
}
