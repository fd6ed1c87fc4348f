//! The plan `body/ID`, and the row that describes the body itself.

use serde::{Deserialize, Serialize};

use super::{
    Bounds, FeatureName, Grid, MAX_CELLS, Province, RasterTile, Realm, Request, Road, Settlement,
    Topology, Waters,
};
use crate::Seed;
use crate::season::{Packed, plan, table};

plan! {
    /// A body's atlas, as rows.
    pub struct AtlasPlan {
        /// The body and its grid.
        body: Body,
        /// Seas, lakes, rivers and catchments.
        waters: Waters,
        /// In the order of their ids.
        provinces: Vec<Province>,
        /// In the order of their ids.
        realms: Vec<Realm>,
        /// In the order of their ids.
        settlements: Vec<Settlement>,
        /// Each link between two settlements, leg by leg.
        roads: Vec<Road>,
        /// What seas, lakes, rivers and ranges are called, the largest of each kind first.
        names: Vec<FeatureName>,
        /// The counts of its recipe and its intents, in order.
        requests: Vec<Request>,
        /// By channel, then north row first.
        tiles: Vec<RasterTile>,
    }
}

table! {
    /// A planet, moon or region.
    pub struct Body in "bodies" {
        /// Its stable id.
        body_id: String,
        /// What players read.
        name: String,
        /// A token of `planet_classes.csv`.
        planet_class: String,
        /// The root of everything that is rolled on it.
        seed: Seed,
        /// How its edges meet.
        topology: Topology,
        /// Its columns, or 0 when it has no surface.
        width: u32,
        /// Its rows, or 0 when it has no surface.
        height: u32,
        /// A globe's radius.
        radius_m: Option<u64>,
        /// The width of a flat map's cells.
        cell_width_mm: Option<u64>,
        /// The height of a flat map's cells.
        cell_height_mm: Option<u64>,
        /// Its west edge, in billionths of a degree.
        west_ndeg: i64,
        /// Its south edge.
        south_ndeg: i64,
        /// Its east edge, which may pass 180°.
        east_ndeg: i64,
        /// Its north edge.
        north_ndeg: i64,
        /// The level of its seas, if it may have any.
        sea_level_mm: Option<i64>,
        /// The area that is neither sea nor outside the map.
        land_area_m2: u64,
        /// The biomes that its `biome` raster holds, in the order of their codes.
        biomes: Packed<Vec<Biome>>,
        /// The influences that its `override` raster holds: code 1 is the first.
        overrides: Packed<Vec<Influence>>,
    }
}

/// A biome of the vocabulary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Biome {
    /// Its value in the `biome` raster.
    pub code: u8,
    /// Its token, as in `boreal-forest`.
    pub biome_id: String,
    /// What players read.
    pub name: String,
    /// Red, green and blue on maps.
    pub colour: [u8; 3],
    /// Whether it is open water.
    pub is_water: bool,
    /// From 0 to 100.
    pub fertility: u8,
    /// From 0 to 100.
    pub minerals: u8,
    /// What clearing it adds to the cost of building, from 0 to 100.
    pub clearing: u8,
    /// Its variants, each with its weight on this body.
    pub variants: Vec<(String, u32)>,
}

/// An authored influence, which lies over the biomes and never alters them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Influence {
    /// Its token, as in `corrupted-substrate`.
    pub override_id: String,
    /// What players read.
    pub name: String,
    /// Red, green and blue on maps.
    pub colour: [u8; 3],
}

impl Body {
    /// The id of the plan of the body with that id.
    pub fn plan_id(body_id: &str) -> String {
        format!("body/{body_id}")
    }

    /// Its cells, unless it has no surface or the row describes no possible grid.
    pub fn grid(&self) -> Option<Grid> {
        let (width, height) = (self.width as usize, self.height as usize);
        if width < 3 || height < 2 || width.checked_mul(height)? > MAX_CELLS {
            return None;
        }
        let [west, south, east, north] =
            [self.west_ndeg, self.south_ndeg, self.east_ndeg, self.north_ndeg]
                .map(|ndeg| ndeg as f64 / 1e9);
        let positive = |length: Option<u64>| length.filter(|&n| n > 0).map(|n| n as f64);
        match self.topology {
            Topology::Globe => Some(Grid::globe(width, height, positive(self.radius_m)?, west)),
            Topology::Flat => {
                let cell_mm = [positive(self.cell_width_mm)?, positive(self.cell_height_mm)?];
                let bounds = Bounds { west, south, east, north };
                (west < east && south < north)
                    .then(|| Grid::flat(width, height, cell_mm.map(|mm| mm / 1e3), bounds))
            }
        }
    }

    /// The biome with that value in the `biome` raster.
    pub fn biome(&self, code: u8) -> Option<&Biome> {
        self.biomes.iter().find(|biome| biome.code == code)
    }
}
