//! The choices that a lock keeps, and the reasons that people may ask for.

use std::collections::BTreeMap;

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::{Attractor, Placement, SyntheticReason};
use serde::{Deserialize, Serialize};

/// Everything that was chosen on one body.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decisions {
    /// The body's seed.
    pub seed: Seed,
    /// By id on the body: the part after `BODY/`.
    pub settlements: BTreeMap<String, Seat>,
    /// Generated names, by keys such as `province/4711` and `river/803`.
    pub names: BTreeMap<String, String>,
}

/// What was chosen for one settlement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    /// The root of its streets.
    pub seed: Seed,
    /// Its place.
    pub spot: Spot,
    /// A token such as `company_town`.
    pub archetype: String,
    /// The world tier that its layout used.
    pub world_tier: String,
    /// The economic tier that its layout used.
    pub economic_tier: u8,
    /// Hashes of its own fields that bear on its place and on its archetype. When an edit
    /// changes one, that choice is made anew.
    pub basis: [Seed; 2],
    /// What stands in for the page of a generated settlement.
    pub generated: Option<Generated>,
}

/// Where a settlement stands, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// How it came by the place.
    pub placement: Placement,
    /// Latitude and longitude in millionths of a degree, unless it is in orbit.
    pub udeg: Option<[i32; 2]>,
    /// The attractor that it faces.
    pub site: Option<Attractor>,
    /// Why it is synthetic.
    pub reason: Option<SyntheticReason>,
    /// Where its main edge faces, in degrees clockwise from north.
    pub bearing_deg: u16,
}

/// A settlement that nobody wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generated {
    /// What players read.
    pub name: String,
    /// Its people.
    pub population: u64,
    /// A token of `site_scores.csv`.
    pub economic_role: String,
    /// Whether `extra_settlements` asked for it, so that lowering that number removes it.
    pub extra: bool,
}

/// Why the settlements stand where they do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// How many sites of each kind the cities could choose from.
    pub sites: BTreeMap<Attractor, u32>,
    /// For each settlement that took part in the matching, by its id on the body: its own site
    /// if it got one, then the best of the others.
    pub choices: BTreeMap<String, Vec<Choice>>,
}

/// A site that a settlement took, or might have taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// Its kind.
    pub site: Attractor,
    /// Latitude and longitude in millionths of a degree.
    pub udeg: [i32; 2],
    /// How well that kind suits the settlement's role, from 0 to 10.
    pub score: u8,
    /// Its climate and fresh water, from 0 to 100.
    pub quality: u8,
    /// The id on the body of the settlement that stands there.
    pub taken_by: Option<String>,
}
