use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use seasonc_planners::{Finding, Severity, Stopwatch};
use seasonc_runtime::atlas::{Atlas, Body};
use seasonc_runtime::strate::{Strate, StratePlan};
use serde_json::{Value, json};

use super::Console;
use super::build::Work;
use crate::build::{BodyInput, Inputs, Terrain, Workbench};
use crate::export::draw::Canvas;
use crate::export::preview::{self, Card};
use crate::export::strate;
use crate::review::find;

/// Plan and draw one body or strate, even one that fails a hard request, and publish nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  seasonc preview season-7 hesper --out hesper.png              the map, and what was met
  seasonc preview season-7 hesper --out seeds.png --seeds 12    pick a `seed` for its page
  seasonc preview season-7 strate/3 --out cave.png")]
pub struct Arguments {
    /// A folder in seasons/
    season: String,
    /// A body's id or name, or strate/DEPTH
    id: String,
    /// The picture to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Draw a contact sheet of the seeds from 0 up to N, not counting N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    seeds: Option<u32>,
    #[command(flatten)]
    work: Work,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let (project, options) = (console.project()?, self.work.start(console)?);
        let mut bench = Workbench::open(&project, &self.season, &options)?;
        let Some((_, inputs)) = bench.locked_inputs(&project)? else {
            console.report(&bench.checked.diagnostics);
            return Ok(());
        };
        bench.checked.diagnostics.clear();
        let picture = match self.id.strip_prefix("strate/") {
            Some(_) => self.strate(&mut bench, &inputs)?,
            None => Some(self.body(console, &mut bench, &inputs)?),
        };
        if let Some(picture) = picture {
            let path = console.folder().join(&self.out);
            std::fs::write(&path, picture.png())
                .with_context(|| format!("cannot write {}", path.display()))?;
            console.say(format!("Wrote {}", self.out.display()));
        }
        console.report(&bench.checked.diagnostics);
        Ok(())
    }

    fn body(
        &self,
        console: &mut Console,
        bench: &mut Workbench,
        inputs: &Inputs,
    ) -> Result<Canvas> {
        let body = inputs
            .body(&Body::plan_id(&find::body(&inputs.world, &self.id)?))
            .context("the body has no input")?;
        let takes: Vec<(String, BodyInput)> = match (self.seeds, &body.terrain) {
            (None, _) => vec![(body.atlas.name.clone(), body.clone())],
            (Some(count), Terrain::Recipe(_)) => (0..count)
                .map(|seed| (format!("seed {seed}"), body.with_seed(seed.into())))
                .collect(),
            (Some(_), _) => {
                bail!("{} has no recipe, so no seed changes its terrain", body.atlas.name)
            }
        };
        let width = preview::layout(takes.len()).1;
        let draw = |(title, body): (String, BodyInput)| -> Result<(Card, (Value, Vec<Finding>))> {
            let (drafted, findings) = inputs.draft(&body, &Stopwatch::default())?;
            let Some(drafted) = drafted else {
                return Ok((failure(title, &findings, width), (Value::Null, findings)));
            };
            let atlas = Atlas::new(drafted.planned.plan)?;
            Ok((Card::of_body(title, &atlas, width)?, (json!(atlas.plan().requests), findings)))
        };
        let (cards, (requests, mut findings)): (Vec<Card>, (Vec<Value>, Vec<_>)) =
            takes.into_par_iter().map(draw).collect::<Result<_>>()?;
        cards.iter().for_each(|card| console.say(&card.title));
        console.set("requests", requests);
        // On a contact sheet, a seed that fails is an answer and not a fault.
        if self.seeds.is_none() {
            bench.report(findings.swap_remove(0));
        }
        Ok(preview::sheet(&cards))
    }

    fn strate(&self, bench: &mut Workbench, inputs: &Inputs) -> Result<Option<Canvas>> {
        let Some((plan, _)) = bench.plan_one::<StratePlan>(inputs, &self.id)? else {
            return Ok(None);
        };
        let Some(count) = self.seeds else { return Ok(Some(strate::sheet(&Strate::alone(plan)?))) };
        let (row, width) = (&plan.strate, preview::layout(count as usize).1);
        let card = |seed: u32| {
            let title = format!("{}  ·  seed {seed}", row.recipe);
            Ok(match bench.strate_with_seed(row.depth, &row.recipe, seed.into()) {
                (Some(plan), _) => Card::of_strate(title, &Strate::alone(plan)?, width),
                (None, findings) => failure(title, &findings, width),
            })
        };
        Ok(Some(preview::sheet(&(0..count).map(card).collect::<Result<Vec<_>>>()?)))
    }
}

fn failure(title: String, findings: &[Finding], width: u32) -> Card {
    let error = findings.iter().find(|finding| finding.severity == Severity::Error);
    Card::of_failure(title, error.map_or("", |error| &error.message), width)
}
