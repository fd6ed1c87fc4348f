//! The bodies' heightmaps: every file is hashed, and those that changed are decoded and stored.

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::{Connection, Row, params};

use super::heightmap::{self, Description, Heightmap, HeightmapError, Source};
use super::listing::Listing;
use crate::diagnostics::Diagnostic;
use crate::project::Project;
use crate::store::sql;
use crate::text::decode;

/// What came of looking at the heightmaps.
pub struct Outcome {
    pub has_changed: bool,
    /// Each names its thing and field, and has no place yet.
    pub faults: Vec<Diagnostic>,
}

struct Wanted {
    body_id: String,
    /// As the field `heightmap` gives it.
    file: String,
    /// The page or sheet that has that field.
    written_in: String,
    description: Description,
    stored_hash: Option<[u8; 32]>,
}

pub fn ingest(database: &mut Connection, project: &Project, listing: &Listing) -> Result<Outcome> {
    let wanted: Vec<Wanted> = database
        .prepare(sql!("ingest/wanted_heightmaps"))?
        .query_map([], Wanted::from_row)?
        .collect::<Result<_, _>>()?;
    let changes_before = database.total_changes();
    // Each thread stores one heightmap before it decodes the next, which bounds the memory.
    let shared = Mutex::new(&mut *database);
    let refresh = |body: &Wanted| -> Result<Option<Diagnostic>> {
        match body.decode_if_changed(project, listing) {
            Ok(Some((map, source_hash))) => {
                store(&shared, &body.body_id, map, source_hash).map(|()| None)
            }
            Ok(None) => Ok(None),
            Err(fault) => {
                Ok(Some(Diagnostic { thing: Some(format!("body/{}", body.body_id)), ..*fault }))
            }
        }
    };
    let faults: Vec<Option<Diagnostic>> = wanted.par_iter().map(refresh).collect::<Result<_>>()?;

    let sound = wanted.iter().zip(&faults).filter(|(_, fault)| fault.is_none());
    let sound =
        serde_json::Value::from_iter(sound.map(|(body, _)| body.body_id.as_str())).to_string();
    database.execute(sql!("ingest/remove_other_heightmaps"), [sound])?;
    Ok(Outcome {
        has_changed: database.total_changes() != changes_before,
        faults: faults.into_iter().flatten().collect(),
    })
}

impl Wanted {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let pair = |low, high| -> rusqlite::Result<_> {
            Ok(row.get::<_, Option<f64>>(low)?.zip(row.get(high)?).map(<[f64; 2]>::from))
        };
        let description = Description {
            topology: row.get("topology")?,
            radius_km: row.get("body_radius_km")?,
            cell_size_m: row.get("cell_size_m")?,
            latitude_band: pair("south_latitude", "north_latitude")?,
            west_longitude: row.get("west_longitude")?,
            heightmap_size: row.get("heightmap_size")?,
            heightmap_encoding: row
                .get::<_, Option<String>>("heightmap_encoding")?
                .map(|word| word.to_lowercase()),
            height_range_m: pair("lowest_code_m", "highest_code_m")?,
        };
        Ok(Self {
            body_id: row.get("body_id")?,
            file: row.get("heightmap")?,
            written_in: row.get("written_in")?,
            description,
            stored_hash: row.get("source_blake3")?,
        })
    }

    fn decode_if_changed(
        &self,
        project: &Project,
        listing: &Listing,
    ) -> Result<Option<(Heightmap, blake3::Hash)>, Box<Diagnostic>> {
        let path = (listing.attachment(project, &self.written_in, &self.file))
            .map_err(|fault| on_field(*fault, "heightmap"))?
            .on_disk;
        let file_name = &path.file_name().unwrap_or_default().to_string_lossy();
        let projection = ["prj", "PRJ"]
            .into_iter()
            .filter(|_| file_name.to_lowercase().ends_with(".asc"))
            .find_map(|extension| {
                let beside = path
                    .with_extension(extension)
                    .canonicalize()
                    .ok()
                    .filter(|beside| project.holds(beside))?;
                Some(decode(&std::fs::read(beside).ok()?).into_owned())
            });
        let context =
            serde_json::json!([env!("INGEST_DIGEST"), file_name, projection, self.description])
                .to_string();
        let hasher = || blake3::Hasher::new_keyed(blake3::hash(context.as_bytes()).as_bytes());
        let unreadable = |error| {
            fault(
                "heightmap",
                format!("cannot read `{}`: {error}", self.file),
                "check the file's permissions",
            )
        };

        let refused = |HeightmapError { field, message, hint }| fault(field, message, &hint);

        let mut file = File::open(&path).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len();
        heightmap::admit(file_name, length, BufReader::new(&file), &self.description)
            .map_err(refused)?;
        if let Some(stored) = self.stored_hash {
            file.rewind().map_err(unreadable)?;
            if hasher().update_reader(&file).map_err(unreadable)?.finalize() == stored {
                return Ok(None);
            }
        }
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(unreadable)?;
        let source = Source { file_name, bytes: &bytes, projection: projection.as_deref() };
        let map = heightmap::read(&source, &self.description).map_err(refused)?;
        Ok(Some((map, hasher().update(&bytes).finalize())))
    }
}

fn fault(field: &str, message: String, hint: &str) -> Diagnostic {
    on_field(Diagnostic::new("bad-heightmap", message).hint(hint), field)
}

fn on_field(diagnostic: Diagnostic, field: &str) -> Diagnostic {
    Diagnostic { field: Some(field.to_owned()), ..diagnostic }
}

fn store(
    database: &Mutex<&mut Connection>,
    body_id: &str,
    map: Heightmap,
    source_hash: blake3::Hash,
) -> Result<()> {
    let Heightmap { width, height, metres, placement, voids_filled, assumed } = map;
    let words: Vec<u32> = metres.into_iter().map(|metres| metres.to_bits().to_le()).collect();
    let data: &[u8] = bytemuck::cast_slice(&words);
    let data_hash = blake3::hash(data);
    let topology = if placement.is_globe { "globe" } else { "flat" };
    let (cell, [south, north]) = (placement.cell_size_m, placement.latitude_band);
    let database = database.lock().unwrap_or_else(PoisonError::into_inner);
    #[rustfmt::skip]
    database.prepare_cached(sql!("ingest/add_heightmap"))?.execute(params![
        body_id, width, height, topology, cell.map(|cell| cell[0]), cell.map(|cell| cell[1]), south, north,
        placement.west_longitude, voids_filled, assumed, source_hash.as_bytes(), data_hash.as_bytes(), data,
    ])?;
    Ok(())
}
