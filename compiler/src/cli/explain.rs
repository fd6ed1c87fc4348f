use anyhow::Result;
use seasonc_planners::strate::{Candidate, Fate};

use super::{Console, table};
use crate::explain::{Assumed, Explanation, Fact, Site, Written, explain};
use crate::text::{abridged, one_line};

/// Say why a thing is as it is: its values and their lines, what was assumed, and what was chosen
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc explain season-7 Twine         a city, with the sites that it might have had
  seasonc explain season-7 body/harrow
  seasonc explain season-7 strate/3
  seasonc explain season-7 strates       every candidate, and each recipe's pass rate")]
pub struct Arguments {
    /// A folder in seasons/
    season: String,
    /// An id, a name or an alias
    id: String,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let explanation = explain(&console.project()?, &self.season, &self.id)?;
        console.report(&explanation.findings);
        let Explanation { id, name, written, assumed, outcome, sites, candidates, .. } =
            &explanation;
        console.say(format!("{} ({id})", one_line(name)));
        section(console, &["written", "read as", "where"], written, |written| {
            let Written { field, place, .. } = written;
            vec![field.clone(), reading(written), place.to_string()]
        });
        section(console, &["assumed", "value", "why"], assumed, |Assumed { field, value, why }| {
            vec![field.clone(), value.clone(), why.clone()]
        });
        section(console, &["outcome", ""], outcome, |Fact { topic, text }| {
            vec![topic.clone(), text.clone()]
        });
        let headings = ["site", "lat", "lon", "km away", "suits /10", "quality /100", "taken by"];
        section(console, &headings, sites, |site| site_row(site, id));
        let headings = ["candidate", "recipe", "air %", "floor %", "clearance m", "fate"];
        section(console, &headings, candidates, candidate_row);
        console.set("explanation", &explanation);
        Ok(())
    }
}

fn section<T>(
    console: &mut Console,
    headings: &[&str],
    rows: &[T],
    cells: impl Fn(&T) -> Vec<String>,
) {
    if !rows.is_empty() {
        console.write(&format!("\n{}", table::render(headings, rows.iter().map(cells))));
    }
}

fn reading(written: &Written) -> String {
    let typed = abridged(&written.typed);
    match &written.value {
        _ if !written.is_known => format!("{typed} (not a field)"),
        None => format!("nothing (`{typed}`)"),
        Some(value) if *value == written.typed => typed,
        Some(value) if value.starts_with(['[', '{']) => abridged(value),
        Some(value) => format!("{} (`{typed}`)", abridged(value)),
    }
}

fn site_row(site: &Site, own_id: &str) -> Vec<String> {
    let holder = site.taken_by.as_deref().map(|id| if id == own_id { "itself" } else { id });
    vec![
        site.kind.clone(),
        format!("{:.3}", site.lat),
        format!("{:.3}", site.lon),
        site.distance_km.map(|km| format!("{km:.0}")).unwrap_or_default(),
        site.score.to_string(),
        site.quality.to_string(),
        holder.unwrap_or("nobody").to_owned(),
    ]
}

fn candidate_row(Candidate { rolled, measures, fate }: &Candidate) -> Vec<String> {
    let figures = measures.map(|all| [100.0 * all.air, 100.0 * all.walkable, all.clearance_m]);
    let figures = figures.map(|all| all.map(|figure| format!("{figure:.1}"))).unwrap_or_default();
    let fate = match fate {
        Fate::Chosen => "chosen".to_owned(),
        Fate::RunnerUp => "more like its neighbours".to_owned(),
        Fate::Reserve => "not needed".to_owned(),
        Fate::Vetoed => "vetoed".to_owned(),
        Fate::Refused(refusal) => format!("refused: {refusal}"),
    };
    [&[rolled.candidate.clone(), rolled.recipe.clone()][..], &figures, &[fate]].concat()
}
