//! What the planner is told of one body, with every fallback already applied.

use std::collections::BTreeMap;

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::{Attractor, Run};
use serde::Serialize;

use super::Decisions;

/// A body. With the rule tables and the [`Rasters`], it decides the plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Input {
    /// Its stable id.
    pub body_id: String,
    /// What players read.
    pub name: String,
    /// The root of everything that is rolled on it. A lock's seed is the caller's to pass here.
    pub seed: Seed,
    /// A token of `planet_classes.csv`.
    pub planet_class: String,
    /// Its grid. A gas body has none.
    pub surface: Option<Surface>,
    /// A globe's radius.
    pub radius_km: Option<f64>,
    /// The level of its seas, if it may have any.
    pub sea_level_m: Option<f64>,
    /// A token of `rainfall_patterns.csv`, in place of its class's.
    pub rainfall: Option<String>,
    /// Where a flat map's wind comes from, in degrees clockwise from north, in place of the west.
    pub wind_deg: Option<f64>,
    /// The rain that a flat map's steepest windward slopes add, in place of its pattern's.
    pub orographic_strength: Option<f32>,
    /// Values in place of those in `thresholds.csv`.
    pub thresholds: BTreeMap<String, f64>,
    /// Later ones lie over earlier ones.
    pub overrides: Vec<Override>,
    /// A register of `naming_registers.csv`. Without one, it is rolled.
    pub naming_register: Option<String>,
    /// Authored names that no generated one may take, besides its own and its cities'.
    pub reserved_names: Vec<String>,
    /// Its people, in and out of cities.
    pub population: u64,
    /// A token of `site_scores.csv`. An inhabited body has one.
    pub economic_role: Option<String>,
    /// That of its generated settlements.
    pub founding_age_years: u32,
    /// How many settlements to generate beside its cities.
    pub extra_settlements: u32,
    /// `grid` or `organic`.
    pub settlement_pattern: Option<String>,
    /// Its system's.
    pub world_tier: String,
    /// Its own or its system's, from 1 to 5.
    pub economic_tier: u8,
    /// Its system's.
    pub distribution_index: String,
    /// Its authored cities, in any order.
    pub cities: Vec<City>,
    /// The health, from 0 to 1, of each corporation that owns one of them.
    pub corporations: BTreeMap<String, f32>,
    /// What was approved.
    pub lock: Option<Decisions>,
}

/// An authored influence, and the picture of where it lies.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Override {
    /// A token of `biome_overrides.csv`.
    pub token: String,
    /// The picture's columns.
    pub width: u32,
    /// Its rows.
    pub height: u32,
    /// Its marked pixels.
    pub runs: Vec<Run>,
}

/// The size and place of a heightmap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Surface {
    /// Its columns.
    pub width: u32,
    /// Its rows.
    pub height: u32,
    /// The longitude of its west edge.
    pub west_longitude: f64,
    /// What a flat map needs. Without it the map is a globe.
    pub flat: Option<Flat>,
}

/// The measures of a flat map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Flat {
    /// A cell's size from west to east, at the middle latitude.
    pub cell_width_m: f64,
    /// A cell's size from north to south.
    pub cell_height_m: f64,
    /// The latitudes of its south and north edges.
    pub latitude_band: [f64; 2],
}

/// An authored city.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct City {
    /// Its id on its body: the part after `BODY/`.
    pub id: String,
    /// The ids that its aliases would have, under which a lock may know it.
    pub former_ids: Vec<String>,
    /// What players read.
    pub name: String,
    /// Its people.
    pub population: u64,
    /// A token of `site_scores.csv`: its own or its body's.
    pub economic_role: String,
    /// Its own or its body's.
    pub founding_age_years: u32,
    /// Whether its author made it a capital. A body with none takes its largest city.
    pub capital: bool,
    /// The id of the corporation that owns it.
    pub corporation: Option<String>,
    /// Whether it is some corporation's headquarters.
    pub headquarters: bool,
    /// The faction that holds it.
    pub faction: Option<String>,
    /// As authored.
    pub archetype: Option<String>,
    /// As authored. A `station` without a pin is in orbit.
    pub setting: Option<String>,
    /// The only kind of site that it may be matched to.
    pub site: Option<Attractor>,
    /// Where its author put it.
    pub pin: Option<Pin>,
}

/// An authored place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Pin {
    /// By latitude and longitude.
    Degrees {
        /// North of the equator.
        lat: f64,
        /// East of the prime meridian.
        lon: f64,
    },
    /// From a flat map's north-west corner.
    Kilometres {
        /// Eastwards.
        x_km: f64,
        /// Southwards.
        y_km: f64,
    },
}

/// The large data that goes beside an [`Input`], and all that a terrain's maker hands over. Each
/// raster has the surface's size, north row first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rasters<'a> {
    /// Metres, NaN outside the map. A body without a surface has none.
    pub heights: &'a [f32],
    /// The share of the usual rain that falls on each cell, from the terrain's maker.
    pub rain_shares: Option<&'a [f32]>,
    /// The terrane of each cell, from the terrain's maker.
    pub terranes: Option<Terranes<'a>>,
}

/// The tectonic regions of generated terrain.
#[derive(Clone, Copy, Debug)]
pub struct Terranes<'a> {
    /// The tokens that `biome_rules.csv` may ask for, such as `shield`.
    pub kinds: &'a [String],
    /// Each cell's position among them.
    pub cells: &'a [u8],
}
