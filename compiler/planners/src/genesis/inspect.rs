//! The fields and shapes behind a terrain, for people who want to see them.

use seasonc_runtime::atlas::{AtlasPlan, Grid};

use super::document::CountKind;
use super::ground::Ground;
use super::level::Level;
use super::resample::enlarged;
use super::{Draft, Order, Terrain};

/// A field of the stages before erosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// In metres.
    Uplift,
    /// From 0 to 1.
    CrustAge,
    /// From 0.05 to 0.98.
    Hardness,
    /// In metres.
    Relief,
    /// From 0 to 1.
    Basin,
    /// From 0 to 1.
    Divide,
}

/// The stages before erosion, run again.
pub struct Fields(Draft);

impl Fields {
    /// It takes a small part of the time of the whole terrain.
    pub fn new(order: &Order, grid: &Grid) -> Self {
        Self(Draft::new(order, grid))
    }

    /// A value for each cell of the grid.
    pub fn read(&self, field: Field) -> Vec<f32> {
        let Draft { levels, crust, divides, .. } = &self.0;
        let cells = match field {
            Field::Uplift => &crust.uplift_m,
            Field::CrustAge => &crust.age,
            Field::Hardness => &crust.hardness,
            Field::Relief => &crust.relief_m,
            Field::Basin => &crust.basin,
            Field::Divide => divides,
        };
        enlarged(cells, levels)
    }
}

/// A range or basin of the recipe.
#[derive(Clone, Debug)]
pub struct Shape {
    /// What it is.
    pub role: CountKind,
    /// Its axis, in cells from the north-west corner.
    pub axis: Vec<[f64; 2]>,
    /// From its axis to its foot or rim.
    pub width_m: f32,
    /// Its deepest passes.
    pub passes: Vec<seasonc_runtime::atlas::Pass>,
}

/// The ranges and basins that were laid out.
pub fn shapes(terrain: &Terrain, plan: &AtlasPlan) -> Vec<Shape> {
    let Some(level) = plan.body.grid().map(Level::new) else { return Vec::new() };
    let ground =
        Ground { level: &level, heights: &terrain.heights, sea_level_m: f32::NEG_INFINITY };
    let shapes = terrain.sketch.landforms.iter().map(|landform| Shape {
        role: landform.role,
        axis: landform.points().into_iter().map(|point| level.xy(point)).collect(),
        width_m: landform.width * level.unit_m,
        passes: landform.passes(ground, plan),
    });
    shapes.collect()
}
