//! What genesis is told, and what it makes.

use glam::Vec3;
use seasonc_runtime::Seed;
use serde::{Deserialize, Serialize};

use super::document::{CountKind, Intent, Place, Recipe};
use super::intents::Sites;
use super::layout::Layout;
use super::line::Line;
use crate::atlas::climate::Wind;

/// With the grid, all that decides a terrain.
#[derive(Clone, Debug, Serialize)]
pub struct Order {
    /// With its tokens resolved.
    pub recipe: Recipe,
    /// Those that shape the land. Others are passed over.
    pub intents: Vec<Intent>,
    /// A polygon in place of the rolled coast.
    pub outline: Option<Vec<Place>>,
    /// The root of all that is rolled.
    pub seed: Seed,
    /// The weather of a flat map.
    pub wind: Wind,
    /// The level of the body's seas, if it may have any. The rolled shore is at 0.
    pub sea_level_m: Option<f32>,
}

/// Generated terrain. Each raster has the grid's size, north row first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain {
    /// In metres.
    pub heights: Vec<f32>,
    /// The share of the atlas's rain that falls on each cell.
    pub rain_shares: Vec<f32>,
    /// Positions among the sketch's `terrane_kinds`.
    pub terranes: Vec<u8>,
    /// All that is not a raster.
    pub sketch: Sketch,
}

/// The shapes behind a terrain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    /// The kind of each terrane.
    pub terrane_kinds: Vec<String>,
    pub(super) landforms: Vec<Landform>,
    pub(super) sites: Sites,
}

/// A range or basin that was laid out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Landform {
    pub role: CountKind,
    axis: Vec<[f32; 3]>,
    pub width: f32,
}

impl Landform {
    /// Every range and basin, where the warp has put it.
    pub fn all(layout: &Layout) -> Vec<Self> {
        let mut all = Vec::new();
        for continent in &layout.continents {
            let mut add = |role, axis: &Line, width: f32| {
                let points = (0..=6).map(|at| axis.at(axis.length() * at as f32 / 6.0).0);
                let axis =
                    points.map(|at| layout.warp.seen_at(continent.frame.lift(at)).into()).collect();
                all.push(Self { role, axis, width });
            };
            continent.ranges.iter().for_each(|range| {
                add(range.role, &range.axis, range.widths[0].max(range.widths[1]))
            });
            continent.basins.iter().for_each(|basin| add(basin.role, &basin.axis, basin.width));
        }
        all
    }

    pub fn points(&self) -> Vec<Vec3> {
        self.axis.iter().copied().map(Vec3::from).collect()
    }

    pub fn middle(&self) -> Vec3 {
        self.axis[self.axis.len() / 2].into()
    }
}
