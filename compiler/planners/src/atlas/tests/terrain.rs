//! Terrain for tests.

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::{Bounds, Grid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Hills at every scale, about half of them above zero.
    Hills,
    /// The same in steps of 250 m.
    Terraced,
    /// Every cell drawn alone from four heights.
    Rubble,
    /// All at 10 m.
    Level,
    /// All below zero.
    Sunken,
    /// Hills that a flat map's no-data bites into.
    Ragged,
}

impl Shape {
    pub const ALL: [Self; 6] =
        [Self::Hills, Self::Terraced, Self::Rubble, Self::Level, Self::Sunken, Self::Ragged];

    pub fn heights(self, grid: &Grid, seed: u64) -> Vec<f32> {
        let seed = Seed::new(seed);
        let height = |cell: usize| {
            let (x, y) = grid.xy(cell);
            let hills =
                || hills(seed, x as f32 / grid.width() as f32, y as f32 / grid.height() as f32);
            match self {
                Self::Terraced => (hills() / 250.0).round() * 250.0 + 0.0,
                Self::Rubble => seed.nth(cell).below(4) as f32,
                Self::Level => 10.0,
                Self::Sunken => hills() - 9000.0,
                Self::Ragged if !grid.wraps() && x.abs_diff(y) < 3 && x < grid.width() / 2 => {
                    f32::NAN
                }
                Self::Hills | Self::Ragged => hills(),
            }
        };
        (0..grid.cells()).map(height).collect()
    }
}

/// Value noise that wraps from west to east.
fn hills(seed: Seed, across: f32, down: f32) -> f32 {
    let octave = |octave: i32| {
        let period = 4 << octave;
        let (x, y) = (across * period as f32, down * period as f32 / 2.0);
        let corner = |east: i32, south: i32| {
            let roll = seed.at(octave).at((x as i32 + east) % period).at(y as i32 + south);
            let weight = |at: f32, far: i32| if far == 1 { at.fract() } else { 1.0 - at.fract() };
            roll.uniform(-1.0, 1.0) as f32 * weight(x, east) * weight(y, south)
        };
        (corner(0, 0) + corner(0, 1) + corner(1, 0) + corner(1, 1)) * 2400.0 / (1 << octave) as f32
    };
    (0..6).map(octave).sum()
}

/// Globes and flat maps, from the smallest that is allowed.
pub fn grids() -> Vec<Grid> {
    let bounds = Bounds { west: 10.0, south: 40.0, east: 12.0, north: 41.0 };
    let both = |(width, height)| {
        [
            Grid::globe(width, height, 3e6, -180.0),
            Grid::flat(width, height, [900.0, 1200.0], bounds),
        ]
    };
    [(4, 2), (7, 5), (70, 33), (130, 64)].into_iter().flat_map(both).collect()
}
