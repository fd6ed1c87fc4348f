//! The manifest: one hash for a season, over one hash for each plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Error;

/// The version of the schema, the row encoding and the manifest that this runtime reads.
pub const FORMAT: u32 = 1;

/// What a season holds. It has no floats, times, paths or compiler versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The version of the schema, the row encoding and this document.
    pub format: u32,
    /// The versions of what clients derive.
    pub evaluator: Evaluator,
    /// The season's name, as in `season-7`.
    pub season: String,
    /// The season's title.
    pub title: String,
    /// The seed of bodies and cities, in decimal digits.
    pub world_seed: String,
    /// The seed of this season's strates, in decimal digits.
    pub seed: String,
    /// The player for whom the routes are proved, when the season has strates.
    pub player: Option<PlayerSize>,
    /// Every plan by its id: `world`, `body/ID` or `strate/DEPTH`.
    pub plans: BTreeMap<String, PlanEntry>,
    /// The hex BLAKE3 of this document's RFC 8785 form without this key.
    pub hash: String,
}

/// The versions of the derivations that must give the same bits on every client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evaluator {
    /// Districts, blocks and tiles.
    pub cities: u32,
    /// The rock of the strates.
    pub field: u32,
}

impl Evaluator {
    /// What this runtime evaluates.
    pub const CURRENT: Self = Self { cities: 1, field: 1 };
}

/// The capsule that walks a season's routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerSize {
    /// Its radius.
    pub radius_mm: u32,
    /// Its whole height.
    pub height_mm: u32,
    /// The highest step that it climbs.
    pub step_mm: u32,
    /// The steepest slope that it climbs, in thousandths of a degree.
    pub slope_mdeg: u32,
}

impl PlayerSize {
    /// The greatest radius for which a route is proved.
    pub const WIDEST_MM: u32 = 8000;
    /// The greatest height, and the highest step.
    pub const TALLEST_MM: u32 = 32_000;
}

/// A plan as the manifest lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlanEntry {
    /// The hex BLAKE3 of its rows in the canonical encoding.
    pub hash: String,
    /// The length of that encoding, in bytes.
    pub size: u64,
    /// Its number of rows in each table where it has any.
    pub counts: BTreeMap<String, u64>,
}

impl PlanEntry {
    /// Describes the rows of the plan with that id, for the compiler.
    #[doc(hidden)]
    pub fn of(plan_id: &str, rows: &super::Rows) -> Self {
        let mut reader = rows.reader();
        let mut counts = BTreeMap::new();
        for table in super::Table::of_plan(plan_id) {
            let row_count = reader.enter(table);
            if row_count > 0 {
                counts.insert(table.name.to_owned(), row_count as u64);
                reader.nth(row_count * table.columns.len() - 1);
            }
        }
        Self { hash: rows.hash().to_string(), size: rows.canonical.len() as u64, counts }
    }
}

impl Manifest {
    /// The hash that the other fields imply, for the compiler.
    #[doc(hidden)]
    pub fn computed_hash(&self) -> String {
        let mut document = serde_json::to_value(self).expect("a manifest is plain JSON");
        document.as_object_mut().and_then(|fields| fields.remove("hash"));
        let canonical = serde_json_canonicalizer::to_vec(&document).expect("it has no floats");
        blake3::hash(&canonical).to_string()
    }

    /// The text of `manifest.json`, for the compiler.
    #[doc(hidden)]
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain JSON") + "\n"
    }

    /// Reads a manifest, and refuses one that is too new or does not match its own hash.
    pub(super) fn from_json(json: &str) -> Result<Self, Error> {
        // Versions come first: a later manifest may have fields that this runtime does not know.
        #[derive(Deserialize)]
        struct Versions {
            format: u64,
            #[serde(default)]
            evaluator: serde_json::Value,
        }
        let unreadable = |error| Error::damaged(format_args!("its manifest is invalid: {error}"));
        let Versions { format, evaluator } = serde_json::from_str(json).map_err(unreadable)?;
        for (what, found, known) in [
            ("format", Some(format), FORMAT),
            ("city evaluator", evaluator["cities"].as_u64(), Evaluator::CURRENT.cities),
            ("field evaluator", evaluator["field"].as_u64(), Evaluator::CURRENT.field),
        ] {
            if let Some(found) = found.filter(|&found| found != u64::from(known)) {
                return Err(Error::Unsupported { what, found, known });
            }
        }

        let manifest: Self = serde_json::from_str(json).map_err(unreadable)?;
        if manifest.hash != manifest.computed_hash() {
            return Err(Error::damaged("its manifest does not match its hash"));
        }
        Ok(manifest)
    }
}
