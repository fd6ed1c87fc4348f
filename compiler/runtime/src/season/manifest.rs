//! The manifest: one hash for a season, over one hash for each plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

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
        let [season, title, world_seed, seed] =
            [&self.season, &self.title, &self.world_seed, &self.seed].map(String::clone);
        let (plans, hash) = Default::default();
        let head = canonical(&Self { season, title, world_seed, seed, plans, hash, ..*self });
        let (before, after) = head.split_once(r#""plans":{}"#).expect("only numbers come first");

        // The general way would take more than a frame for thousands of plans.
        #[derive(Serialize)]
        struct InOrder<'a> {
            counts: &'a BTreeMap<String, u64>,
            hash: &'a str,
            size: u64,
        }
        let mut plans = Vec::from_iter(&self.plans);
        plans.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
        let plans = (plans.into_iter()).map(|(id, PlanEntry { hash, size, counts })| {
            (id, InOrder { counts, hash, size: *size })
        });
        let mut text = serde_json::Serializer::new(format!(r#"{before}"plans":"#).into_bytes());
        text.collect_map(plans).expect("plans are plain JSON");
        blake3::Hasher::new()
            .update(&text.into_inner())
            .update(after.as_bytes())
            .finalize()
            .to_string()
    }

    /// The text of `manifest.json`, for the compiler.
    #[doc(hidden)]
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain JSON") + "\n"
    }

    /// Reads a manifest, and refuses one that is too new or does not match its own hash.
    pub(super) fn from_json(json: &str) -> Result<Self, Error> {
        let manifest = serde_json::from_str::<Self>(json);
        let is_current = |own: &Self| (own.format, own.evaluator) == (FORMAT, Evaluator::CURRENT);
        if !manifest.as_ref().is_ok_and(is_current) {
            refuse_other_versions(json)?;
        }
        let manifest = manifest.map_err(unreadable)?;
        if manifest.hash != manifest.computed_hash() {
            return Err(Error::damaged("its manifest does not match its hash"));
        }
        Ok(manifest)
    }
}

/// The RFC 8785 form, without the key `hash`.
fn canonical(manifest: &Manifest) -> String {
    let mut document = serde_json::to_value(manifest).expect("a manifest is plain JSON");
    document.as_object_mut().and_then(|fields| fields.remove("hash"));
    serde_json_canonicalizer::to_string(&document).expect("it has no floats")
}

/// Reads the versions alone: a later manifest may have fields that this runtime does not know.
fn refuse_other_versions(json: &str) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Versions {
        format: u64,
        #[serde(default)]
        evaluator: serde_json::Value,
    }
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
    Ok(())
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::damaged(format_args!("its manifest is invalid: {error}"))
}

#[test]
fn the_hash_is_that_of_the_canonical_form_whatever_the_names() {
    let counts = BTreeMap::from([("roads".into(), 2), ("bodies".into(), 1)]);
    let entry = PlanEntry { hash: "ab".into(), size: 1 << 40, counts };
    let ids = ["world", "body/𠮷", "body/ｶ", "body/\"\\\n\u{1f}\u{7f}", "strate/10", "strate/2"];
    let manifest = Manifest {
        format: FORMAT,
        evaluator: Evaluator::CURRENT,
        season: "s".into(),
        title: r#""plans":{}"#.into(),
        world_seed: "1".into(),
        seed: "2".into(),
        player: Some(PlayerSize { radius_mm: 1, height_mm: 2, step_mm: 3, slope_mdeg: 4 }),
        plans: ids.map(|id| (id.into(), entry.clone())).into(),
        hash: "left out".into(),
    };
    assert_eq!(manifest.computed_hash(), blake3::hash(canonical(&manifest).as_bytes()).to_string());
}
