//! Seas, lakes, rivers and catchments.

use serde::{Deserialize, Serialize};

use super::{CellPath, Run};
use crate::season::{Packed, table, text_enum};

/// A value of the `water` raster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Water {
    /// Dry land.
    Land = 0,
    /// A sea.
    Sea = 1,
    /// A lake.
    Lake = 2,
    /// Land that a river runs through.
    River = 3,
    /// Land with much flow and little slope.
    Wetland = 4,
    /// Low land beside a major river.
    Floodplain = 5,
    /// No-data that touches a flat map's border.
    Outside = 255,
}

impl Water {
    /// The value with that code.
    #[inline]
    pub fn from_code(code: u8) -> Option<Self> {
        use Water::{Floodplain, Lake, Land, Outside, River, Sea, Wetland};
        [Land, Sea, Lake, River, Wetland, Floodplain, Outside]
            .into_iter()
            .find(|&water| water as u8 == code)
    }

    /// Whether one can stand on a cell with that code.
    #[inline]
    pub fn is_ground(code: u8) -> bool {
        code != Self::Sea as u8 && code != Self::Lake as u8 && code != Self::Outside as u8
    }
}

table! {
    /// All of a body's water. Its ids come from cells, so an edit far away renumbers nothing.
    pub struct Waters in "waters" {
        /// Its body.
        body_id: String,
        /// Seas, lakes and closed basins, in the order of their ids.
        bodies: Packed<Vec<WaterBody>>,
        /// In the order of their ids.
        segments: Packed<Vec<RiverSegment>>,
        /// Those that have a river, in the order of their ids.
        catchments: Packed<Vec<Catchment>>,
        /// The largest rivers that end in closed basins, the largest first.
        great_rivers: Packed<Vec<GreatRiver>>,
    }
}

text_enum! {
    /// What standing water, or the lack of it, is.
    pub enum WaterKind {
        /// A sea.
        Sea = "sea",
        /// A lake that overflows.
        Freshwater = "freshwater",
        /// A high lake that overflows.
        Alpine = "alpine",
        /// The lake of a closed basin.
        Endorheic = "endorheic",
        /// A closed basin that holds no lake.
        DrySink = "dry_sink",
    }
}

/// A sea, a lake or a dry sink.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WaterBody {
    /// Four times its first cell, plus 1 for a sea; or four times its lowest cell, plus 2.
    pub water_body_id: u32,
    /// What it is.
    pub kind: WaterKind,
    /// The height of its surface, or of a dry sink's floor.
    pub level_mm: i64,
    /// The area of its water.
    pub area_m2: u64,
    /// The cells of its water.
    pub cells: Vec<Run>,
    /// What makes it a closed basin, if it is one.
    pub sink: Option<Sink>,
}

/// A closed basin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sink {
    /// One cell of each patch of its lowest ground.
    pub pits: Vec<u32>,
    /// The area that drains into it.
    pub catchment_m2: u64,
}

text_enum! {
    /// What runs along a river segment.
    pub enum Course {
        /// Open water.
        River = "river",
        /// Water under polar ice, which no map shows.
        UnderIce = "under_ice",
        /// Nothing: the body is dry.
        DryValley = "dry_valley",
        /// The reach that carries a great river on from its closed basin.
        Carried = "carried",
    }
}

/// Where water goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outflow {
    /// Into the river segment with that id.
    Segment(u32),
    /// Into the sea, lake or dry sink with that id.
    WaterBody(u32),
    /// Off a flat map.
    Border,
}

/// A river from a source, a lake or a confluence to the next confluence or to its mouth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RiverSegment {
    /// Four times its first cell, plus 3.
    pub water_body_id: u32,
    /// What runs along it.
    pub course: Course,
    /// Downstream. The last cell belongs to what it flows into.
    pub path: CellPath,
    /// Where it ends.
    pub outflow: Outflow,
    /// Its Strahler order.
    pub order: u8,
    /// Its Shreve magnitude: the number of sources above it.
    pub magnitude: u32,
    /// The area that it drains.
    pub area_m2: u64,
    /// Its flow, in hundredths of the flow that starts a river.
    pub flow_percent: u32,
    /// Its width.
    pub width_dm: u32,
    /// Whether ships can use it.
    pub navigable: bool,
}

/// All that drains to one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Catchment {
    /// One more than the cell where its water ends.
    pub catchment_id: u32,
    /// Its true area.
    pub area_m2: u64,
    /// The highest Strahler order in it.
    pub order: u8,
    /// Where its water ends.
    pub outflow: Outflow,
}

text_enum! {
    /// What became of a great river.
    pub enum Fate {
        /// Its basin holds a lake, so it ends there.
        EndsInLake = "ends_in_lake",
        /// No way leads on under the rim cap.
        Refused = "refused",
        /// It was carried to a sea.
        ToSea = "to_sea",
        /// It was carried to a lake.
        ToLake = "to_lake",
        /// It was carried until it met a larger course.
        Tributary = "tributary",
    }
}

/// One of the largest rivers that end in closed basins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GreatRiver {
    /// The id of its last natural segment.
    pub segment: u32,
    /// What became of it.
    pub fate: Fate,
    /// The id of the segment that carries it on.
    pub carried: Option<u32>,
    /// The way that it would overflow to the sea, if there is a sea.
    pub way_to_sea: Option<WayToSea>,
}

/// What it would take to lead a great river to the sea.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WayToSea {
    /// Its length, lengthened for high ground and climbing.
    pub cost_m: u64,
    /// The height of its highest point above the river's end.
    pub rim_mm: u64,
}

impl WaterBody {
    /// The id of the sea whose first cell this is.
    pub fn sea_id(cell: usize) -> u32 {
        cell as u32 * 4 + 1
    }

    /// The id of the lake or sink whose lowest cell this is.
    pub fn lake_id(cell: usize) -> u32 {
        cell as u32 * 4 + 2
    }

    /// The cell from which its id comes.
    pub fn anchor(&self) -> usize {
        self.water_body_id as usize / 4
    }
}

impl RiverSegment {
    /// The id of the segment that starts at this cell.
    pub fn id(cell: usize) -> u32 {
        cell as u32 * 4 + 3
    }
}

impl Waters {
    /// The sea, lake or dry sink with that id.
    pub fn body(&self, id: u32) -> Option<&WaterBody> {
        self.bodies.get(self.bodies.binary_search_by_key(&id, |body| body.water_body_id).ok()?)
    }

    /// The river segment with that id.
    pub fn segment(&self, id: u32) -> Option<&RiverSegment> {
        let found = self.segments.binary_search_by_key(&id, |segment| segment.water_body_id);
        self.segments.get(found.ok()?)
    }
}
