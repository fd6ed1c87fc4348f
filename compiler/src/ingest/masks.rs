//! The field `overrides`: each a token, and a picture of where that influence lies.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::Connection;
use seasonc_planners::atlas::Override;
use seasonc_runtime::atlas::Run;
use serde::Deserialize;

use super::heightmap::MAX_CELLS;
use super::listing::Listing;
use super::{Rules, checks, vocabulary};
use crate::diagnostics::Diagnostic;
use crate::project::Project;
use crate::store::{all, sql};
use crate::text::{fold, suggest};

/// Each takes one value of a raster of bytes.
const MOST: usize = 255;

#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    One(Entry),
    Several(Vec<Entry>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    mask: String,
    token: String,
}

type Fault = Box<Diagnostic>;

/// The overrides of each body that has any.
pub fn read(
    database: &Connection,
    project: &Project,
    listing: &Listing,
    rules: &Rules,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<String, Vec<Override>>> {
    let tokens =
        vocabulary::column(&rules.tables, "biome_overrides", "override").unwrap_or_default();
    let mut bodies = BTreeMap::new();
    for (body_id, json, page) in
        all(database, sql!("ingest/overrides"), |row| <(String, String, String)>::try_from(row))?
    {
        let results = match entries(&json) {
            Ok(entries) => {
                entries.iter().map(|entry| entry.read(project, listing, &page, &tokens)).collect()
            }
            Err(fault) => vec![Err(fault)],
        };
        for result in results {
            match result {
                Ok(mask) => bodies.entry(body_id.clone()).or_insert_with(Vec::new).push(mask),
                Err(fault) => {
                    let fault = fault.about(format!("body/{body_id}"), "overrides");
                    diagnostics.push(checks::place(database, fault)?);
                }
            }
        }
    }
    Ok(bodies)
}

fn entries(json: &str) -> Result<Vec<Entry>, Fault> {
    let (message, hint) = match serde_json::from_str(json) {
        Ok(Written::One(entry)) => return Ok(vec![entry]),
        Ok(Written::Several(entries)) if entries.len() <= MOST => return Ok(entries),
        Ok(_) => {
            ("a body can have 255 overrides at most", "paint those with one token on one mask")
        }
        Err(_) => (
            "each override needs a `mask` and a `token`",
            "write `[{ mask: blight.png, token: blighted }]`",
        ),
    };
    Err(Diagnostic::new("bad-value", message).hint(hint).into())
}

impl Entry {
    fn read(
        &self,
        project: &Project,
        listing: &Listing,
        page: &str,
        tokens: &[String],
    ) -> Result<Override, Fault> {
        let Some(token) = tokens.iter().find(|token| fold(token) == fold(&self.token)) else {
            let problem = Diagnostic::new(
                "unknown-value",
                format!("`{}` is not a known override", self.token),
            );
            return Err(problem
                .hint(suggest(&self.token, tokens.iter().map(String::as_str)))
                .into());
        };
        let file = listing.attachment(project, page, &self.mask)?;
        let mask = std::fs::File::open(file.on_disk)
            .map_err(anyhow::Error::from)
            .and_then(|file| decode(file, token));
        mask.map_err(|error| {
            let problem =
                Diagnostic::new("bad-heightmap", format!("`{}` is no mask: {error}", self.mask));
            problem.hint("paint a PNG in white on black, or in any colour on transparency").into()
        })
    }
}

/// The marked pixels are the opaque ones of a picture that has transparency, and else the bright.
fn decode(file: std::fs::File, token: &str) -> Result<Override> {
    let mut decoder = png::Decoder::new(std::io::BufReader::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info()?.size();
    anyhow::ensure!(u64::from(width) * u64::from(height) <= MAX_CELLS, "it has over 2²⁷ pixels");
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let channels = reader.next_frame(&mut bytes)?.color_type.samples();

    let (colours, pixels) = (if channels < 3 { 1 } else { 3 }, || bytes.chunks_exact(channels));
    let has_transparency = channels > colours && pixels().any(|pixel| pixel[colours] < 128);
    let strength = |pixel: &[u8]| match has_transparency {
        true => pixel[colours],
        false => pixel[..colours].iter().copied().fold(0, u8::max),
    };
    let strengths: Vec<u8> = pixels().map(strength).collect();
    let half = strengths.iter().copied().fold(0, u8::max) / 2;

    let (mut runs, mut start) = (Vec::new(), 0);
    let rows = strengths.chunks_exact(width as usize);
    for run in rows.flat_map(|row| row.chunk_by(|a, b| (*a > half) == (*b > half))) {
        runs.extend((run[0] > half).then_some(Run { start, length: run.len() as u32 }));
        start += run.len() as u32;
    }
    anyhow::ensure!(!runs.is_empty(), "nothing is painted on it");
    Ok(Override { token: token.to_owned(), width, height, runs })
}
