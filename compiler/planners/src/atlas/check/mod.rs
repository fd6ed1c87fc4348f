//! Tests a plan's invariants without trusting how it was made.

mod land;
mod people;
mod water;

use seasonc_runtime::atlas::{Atlas, AtlasPlan, Grid, Water};

/// An invariant that a plan breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Violation(String);

impl From<seasonc_runtime::season::Error> for Violation {
    fn from(error: seasonc_runtime::season::Error) -> Self {
        Self(error.to_string())
    }
}

type Checked<T = ()> = Result<T, Violation>;

macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::atlas::check::Violation(format!($($message)+)));
        }
    };
}
use require;

/// A plan with its rasters decoded.
struct Map<'a> {
    atlas: &'a Atlas,
    plan: &'a AtlasPlan,
    grid: &'a Grid,
    heights: Vec<f32>,
    water: Vec<u8>,
    provinces: Vec<u32>,
}

/// Every river ends somewhere, areas add up, water crosses borders only at pour points, every
/// settlement is on land and joined to its network, and no generated name is used twice.
pub fn check(atlas: &Atlas) -> Result<(), Violation> {
    let plan = atlas.plan();
    people::rows(plan)?;
    let Some(grid) = atlas.grid() else {
        let is_bare =
            plan.provinces.is_empty() && plan.roads.is_empty() && plan.waters.bodies.is_empty();
        let all_orbit = plan.settlements.iter().all(|settlement| settlement.cell_x.is_none());
        require!(is_bare && all_orbit, "a body without a surface has something on it");
        return Ok(());
    };
    let (heights, water, provinces) = (atlas.heights()?, atlas.water()?, atlas.province_ids()?);
    let map = Map { atlas, plan, grid, heights, water, provinces };
    map.rasters()?;
    water::standing(&map)?;
    let directions = super::drainage_of(grid, &map.heights, &plan.waters).0.directions;
    water::rivers(&map, &directions)?;
    land::areas(&map)?;
    land::pour_points(&map, &directions)?;
    people::places(&map)?;
    people::roads(&map)
}

impl Map<'_> {
    fn rasters(&self) -> Checked {
        let mut is_biome = [false; 256];
        self.plan.body.biomes.iter().for_each(|biome| is_biome[usize::from(biome.code)] = true);
        let (biomes, overrides) = (self.atlas.biomes()?, self.atlas.overrides()?);
        for (cell, &code) in self.water.iter().enumerate() {
            let is_outside = code == Water::Outside as u8;
            let is_land = !is_outside && code != Water::Sea as u8;
            require!(Water::from_code(code).is_some(), "cell {cell} has an unknown water code");
            require!(
                is_outside != self.heights[cell].is_finite(),
                "cell {cell} has a wrong height"
            );
            require!(
                is_outside != is_biome[usize::from(biomes[cell])],
                "cell {cell} has a wrong biome"
            );
            require!(is_land == (self.provinces[cell] != 0), "cell {cell} has a wrong province");
            let is_known = usize::from(overrides[cell]) <= self.plan.body.overrides.len();
            require!(is_known, "cell {cell} has an unknown override");
        }
        Ok(())
    }
}

/// Whether a stored area is the measured one, but for rounding.
fn agrees(stored_m2: u64, measured_m2: f64) -> bool {
    (stored_m2 as f64 - measured_m2).abs() <= 1.0 + 1e-9 * measured_m2
}
