//! Provinces, what lies in them, and what features are called.

use serde::{Deserialize, Serialize};

use super::Status;
use crate::season::{Packed, table, text_enum};

table! {
    /// A territory whose borders follow divides. Its outline and neighbours follow from the
    /// `location` raster, whose values count the locations of all provinces in order, from 1.
    pub struct Province in "provinces" {
        /// Its body.
        body_id: String,
        /// One more than the cell of its largest outlet.
        province_id: u32,
        /// Generated, and unique on its body.
        name: String,
        /// Its true area.
        area_m2: u64,
        /// The realm that holds it.
        realm_id: Option<String>,
        /// Its status when the season was planned.
        status: Status,
        /// Its parts, and what the runtime needs to derive its status again.
        detail: Packed<ProvinceDetail>,
    }
}

/// The lists of a province.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProvinceDetail {
    /// Its cell nearest to its centre of area.
    pub centre: u32,
    /// Its first and last row.
    pub rows: [u32; 2],
    /// Its cells from which water passes into another province, in order.
    pub pour_points: Vec<u32>,
    /// The corporation behind each owned road that runs through it.
    pub road_owners: Vec<String>,
    /// In the order of their ids.
    pub passes: Vec<Pass>,
    /// In the order of their ids.
    pub locations: Vec<Location>,
}

/// A saddle between two peaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    /// Where it lies.
    pub cell: u32,
    /// How far it lies below the lower of its two peaks.
    pub depth_mm: u32,
}

/// A small part of a province.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// One more than the cell of its largest outlet.
    pub location_id: u32,
    /// Its cell nearest to its centre of area.
    pub centre: u32,
    /// Its true area.
    pub area_m2: u64,
    /// The code of its commonest biome.
    pub biome: u8,
    /// The mean of its biomes', from 0 to 100.
    pub fertility: u8,
    /// The mean of its biomes', from 0 to 100.
    pub minerals: u8,
    /// The percentage of the land's regions that have a lower mean slope than its own.
    pub roughness: u8,
    /// The percentage of it that is floodplain.
    pub floodplain: u8,
    /// The percentage of it that is wetland.
    pub wetland: u8,
    /// Whether it has a river or a lake that overflows.
    pub fresh_water: bool,
    /// Whether it has a major river.
    pub major_river: bool,
    /// Whether it has a navigable river.
    pub navigable_river: bool,
    /// Whether a road runs through it.
    pub on_road: bool,
    /// The id of the catchment of its largest outlet.
    pub basin: u32,
    /// The id of the first river segment that its largest outlet drains into.
    pub valley: Option<u32>,
    /// The cells of its passes.
    pub passes: Vec<u32>,
    /// The ids of the river segments that run through it.
    pub segments: Vec<u32>,
}

table! {
    /// The provinces that lie nearest, by travel, to one faction's cities.
    pub struct Realm in "realms" {
        /// Its body.
        body_id: String,
        /// The faction, as its cities name it.
        realm_id: String,
        /// The id of its largest city.
        seat: String,
        /// The sum of its provinces'.
        area_m2: u64,
    }
}

text_enum! {
    /// What a name is given to.
    pub enum FeatureKind {
        /// A sea.
        Sea = "sea",
        /// A lake.
        Lake = "lake",
        /// A closed basin without a lake.
        Basin = "basin",
        /// A river, from its mouth up its main stem.
        River = "river",
        /// A dry body's course, from its end up its main stem.
        Valley = "valley",
        /// A mountain range.
        Range = "range",
    }
}

table! {
    /// A generated name, unique on its body.
    pub struct FeatureName in "feature_names" {
        /// Its body.
        body_id: String,
        /// What bears it.
        kind: FeatureKind,
        /// A water body's id, the id of a river's last segment, or one more than the cell of a
        /// range's summit.
        feature_id: u32,
        /// What players read.
        name: String,
        /// The column of a cell of the feature: a river's mouth, or a range's middle.
        cell_x: u32,
        /// That cell's row.
        cell_y: u32,
        /// The feature's area, or the area that a river drains.
        area_m2: u64,
    }
}
