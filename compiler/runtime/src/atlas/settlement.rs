//! Settlements, and the roads between them.

use serde::{Deserialize, Serialize};

use super::{CellPath, Grid};
use crate::Seed;
use crate::season::{Packed, table, text_enum};

table! {
    /// A city on the map or in orbit. The row holds all that its streets are derived from.
    pub struct Settlement in "settlements" {
        /// `BODY/CITY`, or `BODY/~1` and so on when it was generated.
        settlement_id: String,
        /// Its body.
        body_id: String,
        /// What players read.
        name: String,
        /// Its people.
        population: u64,
        /// How long ago it was founded.
        founding_age_years: u32,
        /// Its column. This and the next four are empty in orbit.
        cell_x: Option<u32>,
        /// Its row.
        cell_y: Option<u32>,
        /// Its latitude, in millionths of a degree.
        lat_udeg: Option<i32>,
        /// Its longitude, in millionths of a degree from −180° to 180°.
        lon_udeg: Option<i32>,
        /// Its province.
        province_id: Option<u32>,
        /// How it came by its place.
        placement: Placement,
        /// The attractor on which it stands, or the best one near its pin.
        site: Option<Attractor>,
        /// Why a synthetic settlement has no attractor.
        reason: Option<SyntheticReason>,
        /// What its main edge faces.
        facing: Facing,
        /// Where that lies, in degrees clockwise from north.
        bearing_deg: u16,
        /// The root of everything that is rolled in it.
        seed: Seed,
        /// A token of `site_scores.csv`.
        economic_role: String,
        /// Whether that role takes things out of the ground.
        extractive: bool,
        /// A token such as `company_town`.
        archetype: String,
        /// `urban`, `agricultural` or `station`.
        setting: String,
        /// Its body's `grid` or `organic`, if the body has one.
        settlement_pattern: Option<String>,
        /// Whether it is a capital of its body.
        capital: bool,
        /// What keeps it alive.
        class: SettlementClass,
        /// The id of the corporation that owns it.
        owner: Option<String>,
        /// The faction that holds it.
        faction: Option<String>,
        /// The id of the nearest capital, when its class is `population_budget`.
        anchor: Option<String>,
        /// Its system's tier, as its layout uses it.
        world_tier: String,
        /// Its system's, from 1 to 5.
        economic_tier: u8,
        /// Its system's.
        distribution_index: String,
        /// Where it lies among the heights of its body's land.
        elevation: Elevation,
    }
}

text_enum! {
    /// How a settlement came by its place.
    pub enum Placement {
        /// Its author gave the place.
        Pinned = "pinned",
        /// It was matched to an attractor.
        Matched = "matched",
        /// It lies near a province's centre.
        Synthetic = "synthetic",
        /// It has no place on the ground.
        Orbital = "orbital",
    }
}

text_enum! {
    /// A kind of site that draws a settlement.
    pub enum Attractor {
        /// Rivers join.
        Confluence = "confluence",
        /// Gentle ground beside water.
        Harbor = "harbor",
        /// A saddle in rough country.
        Pass = "pass",
        /// Level, arable ground.
        Plain = "plain",
        /// Minerals.
        Resource = "resource",
        /// Rough ground with few approaches.
        Defensible = "defensible",
        /// A rough coast, or the roughest ground.
        Barrier = "barrier",
    }
}

text_enum! {
    /// What a settlement's main edge faces.
    pub enum Facing {
        /// The river, downstream.
        River = "river",
        /// The open water.
        Harbor = "harbor",
        /// The way through the pass.
        Pass = "pass",
        /// The most level ground.
        Fields = "fields",
        /// The deposit.
        Resource = "resource",
        /// The approach that it guards.
        Defences = "defences",
        /// Its seat of government.
        Administration = "administration",
    }
}

text_enum! {
    /// Why a settlement stands at no attractor.
    pub enum SyntheticReason {
        /// It has an owner.
        CorpExpansion = "corp_expansion",
        /// Only unfit sites were left.
        PoliticalDecision = "political_decision",
        /// No site was left.
        PopulationOverflow = "population_overflow",
    }
}

text_enum! {
    /// What keeps a settlement alive.
    pub enum SettlementClass {
        /// It is a headquarters, and always lives.
        NameLocked = "name_locked",
        /// Its owner's health.
        EconomicTriggered = "economic_triggered",
        /// Its anchor's health.
        PopulationBudget = "population_budget",
        /// The mean health of the corporations in its province.
        OrganicGrowth = "organic_growth",
    }
}

text_enum! {
    /// Where a place lies among the heights of its body's land.
    pub enum Elevation {
        /// In the lowest fifth.
        Lowest = "lowest",
        /// In between, or in orbit.
        Middle = "middle",
        /// In the highest fifth.
        Highest = "highest",
    }
}

impl Attractor {
    /// What a city on such a site faces.
    pub fn facing(self) -> Facing {
        match self {
            Self::Confluence => Facing::River,
            Self::Harbor => Facing::Harbor,
            Self::Pass => Facing::Pass,
            Self::Plain => Facing::Fields,
            Self::Resource => Facing::Resource,
            Self::Defensible | Self::Barrier => Facing::Defences,
        }
    }
}

impl Settlement {
    /// Its cell, unless it is in orbit.
    pub fn cell(&self, grid: &Grid) -> Option<usize> {
        grid.cell(self.cell_x?.into(), self.cell_y?.into())
    }

    /// Its latitude and longitude, unless it is in orbit.
    pub fn degrees(&self) -> Option<(f64, f64)> {
        Some((f64::from(self.lat_udeg?) / 1e6, f64::from(self.lon_udeg?) / 1e6))
    }
}

table! {
    /// One leg of a link between two settlements. A link over the sea is cut at each shore.
    pub struct Road in "roads" {
        /// Its body.
        body_id: String,
        /// The settlement where the link starts.
        from_id: String,
        /// The settlement where the link ends.
        to_id: String,
        /// What it is built as.
        class: RoadClass,
        /// The people that the link serves.
        people: u64,
        /// Its length on the ground.
        length_m: u64,
        /// Its cells. Roads share stretches, and each lists all of its own.
        path: Packed<CellPath>,
        /// In the order in which it meets them.
        crossings: Packed<Vec<Crossing>>,
    }
}

text_enum! {
    /// What a road is built as.
    pub enum RoadClass {
        /// Unpaved.
        Track = "track",
        /// Paved.
        Road = "road",
        /// Paved and wide.
        Highway = "highway",
        /// A railway.
        Rail = "rail",
        /// A ship's route between two coasts.
        SeaLane = "sea_lane",
    }
}

text_enum! {
    /// How a road gets over water.
    pub enum CrossingKind {
        /// Through a small river.
        Ford = "ford",
        /// Over a larger one, or a strait.
        Bridge = "bridge",
        /// Across the largest, or a lake.
        Ferry = "ferry",
    }
}

/// A place where a road meets water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crossing {
    /// A cell of the water.
    pub cell: u32,
    /// How it gets over.
    pub kind: CrossingKind,
    /// The id of the river segment, lake or sea.
    pub water_body_id: u32,
}
