use std::fmt::Write;
use std::io::Read;

use anyhow::{Context, Result};
use rayon::prelude::*;
use seasonc_runtime::strate::Strates;

use super::Console;
use crate::diagnostics::Diagnostic;
use crate::text::{decode, line_ranges};

/// Points that one thread answers at a time.
const SHARE: usize = 1 << 13;

/// Read `x y z` in metres, a point a line, and print `density water_body_id` for each
#[derive(clap::Args)]
#[command(after_help = "\
A negative density is rock, and water body 0 is no water. The frame is x east, y north and z up,
with z = 0 at the top of the descent.

Examples:
  echo 10 -20 -40.5 | seasonc probe season-7
  seasonc probe season-7 < points.txt")]
pub struct Arguments {
    /// A season that has been built, or a plan file
    #[arg(value_name = "SEASON|FILE")]
    source: String,
}

impl Arguments {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let season = crate::review::open(&console.plan_file(&self.source)?)?;
        let strates = season.strates();
        if strates.count() == 0 {
            let none = Diagnostic::new("unknown-id", "the season has no strates");
            return Err(none.hint("add a `[strates]` table to its season.toml").into());
        }
        let mut input = Vec::new();
        std::io::stdin().read_to_end(&mut input).context("cannot read standard input")?;
        let points = points(&decode(&input))?;
        let shares = points.par_chunks(SHARE).map(|share| probe(&strates, share));
        let answers = shares.collect::<Result<Vec<_>>>()?;
        if console.is_json() {
            let object =
                |(density, water)| serde_json::json!({"density": density, "water_body_id": water});
            console.set("points", Vec::from_iter(answers.iter().flatten().copied().map(object)));
        } else {
            let texts: Vec<String> = answers.par_iter().map(|share| text(share)).collect();
            texts.iter().for_each(|text| console.write(text));
        }
        Ok(())
    }
}

/// Blank lines are skipped.
fn points(text: &str) -> Result<Vec<[f64; 3]>> {
    let lines = (1..)
        .zip(line_ranges(text).map(|bytes| text[bytes].trim()))
        .filter(|(_, line)| !line.is_empty());
    let read = |(number, line): (u64, &str)| {
        point(line).ok_or_else(|| {
            let shown: String = line.chars().take(60).collect();
            Diagnostic::new("bad-point", format!("line {number} is not a point: `{shown}`"))
                .hint("write three numbers of metres, as in `10 -20 -40.5`")
                .into()
        })
    };
    lines.map(read).collect()
}

fn point(line: &str) -> Option<[f64; 3]> {
    let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let mut numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
    let point = [numbers.next()??, numbers.next()??, numbers.next()??];
    // In `1,5 2` the comma may be a decimal one.
    let is_plain = !line.contains(',') || line.matches(',').count() == 2;
    (numbers.next().is_none() && is_plain).then_some(point)
}

fn probe(strates: &Strates, points: &[[f64; 3]]) -> Result<Vec<(f32, u32)>> {
    let answer = |(&point, density): (&[f64; 3], f32)| {
        let water = if density < 0.0 { None } else { strates.water(point)? };
        Ok((density, water.map_or(0, |water| water.body)))
    };
    points.iter().zip(strates.densities(points)?).map(answer).collect()
}

fn text(answers: &[(f32, u32)]) -> String {
    answers.iter().fold(String::new(), |mut text, (density, water)| {
        let _ = writeln!(text, "{density} {water}");
        text
    })
}
