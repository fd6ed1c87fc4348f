//! The heights, divided into sea and land, and what is usual on that land.

use seasonc_runtime::atlas::{Grid, Run, Water};

use super::body::Brief;
use super::cells::{Window, area_m2, runs, vectorised};
use super::drainage::seas;

/// Percentiles are taken from about this many cells.
const SAMPLES: f64 = 2048.0;

pub(super) struct Ground<'a> {
    pub grid: Grid,
    pub heights: &'a [f32],
    pub seas: Vec<Vec<Run>>,
    /// All that is neither sea nor outside the map.
    pub land: Vec<Run>,
    pub land_m2: f64,
    /// The mean area of a cell.
    pub cell_m2: f64,
    /// The level of the sea, or −∞ without one.
    pub shore_m: f32,
    pub land_heights: Percentiles,
    pub land_slopes: Percentiles,
}

/// Values drawn evenly by area from the land, in order.
pub(super) struct Percentiles(Vec<f32>);

impl Percentiles {
    pub fn new(mut values: Vec<f32>) -> Self {
        values.sort_unstable_by(f32::total_cmp);
        Self(values)
    }

    pub fn at(&self, percent: usize) -> f32 {
        self.0.get(self.0.len().saturating_sub(1) * percent / 100).copied().unwrap_or(0.0)
    }
}

impl<'a> Ground<'a> {
    pub fn new(brief: &Brief<'a>, grid: Grid) -> Self {
        let heights = brief.rasters.heights;
        let level = brief.input.sea_level_m.map(|level| level as f32);
        let least_m2 = brief.limits.sea_min_share * grid.area_m2();
        let seas = level.map_or_else(Vec::new, |level| seas(&grid, heights, level, least_m2));
        let shore_m = level.filter(|_| !seas.is_empty()).unwrap_or(f32::NEG_INFINITY);
        let land = runs(&grid, &sea_codes(heights, &seas), |code| code == Water::Land as u8);

        let samples = samples(&grid, &land);
        let slope = |&cell: &usize| {
            let beside = |step| grid.offset(cell, step).map_or(f32::NAN, |other| heights[other]);
            let around = [(1, 0), (0, -1), (-1, 0), (0, 1)].map(beside);
            steepness(gradient(heights[cell], around, shore_m, per_metre(&grid, grid.xy(cell).1)))
        };
        Self {
            land_heights: Percentiles::new(samples.iter().map(|&cell| heights[cell]).collect()),
            land_slopes: Percentiles::new(samples.iter().map(slope).collect()),
            land_m2: area_m2(&grid, &land),
            cell_m2: grid.area_m2() / grid.cells() as f64,
            grid,
            heights,
            seas,
            land,
            shore_m,
        }
    }

    /// The `water` raster before any lake or river.
    pub fn sea_codes(&self) -> Vec<u8> {
        sea_codes(self.heights, &self.seas)
    }

    /// Each cell's rise over run.
    pub fn slopes(&self) -> Vec<f32> {
        gradients(&self.grid, self.heights, self.shore_m, steepness)
    }

    /// The area of a row's cells, in cells of mean area.
    #[inline]
    pub fn weight(&self, y: usize) -> f32 {
        (self.grid.cell_area_m2(y) / self.cell_m2) as f32
    }

    /// The runs of land, each with its row.
    pub fn land_rows(&self) -> impl Iterator<Item = (usize, Run)> + '_ {
        self.land.iter().map(|&run| (self.grid.xy(run.start as usize).1, run))
    }

    /// The span of heights that nearly all of the land lies in, and at least a metre.
    pub fn relief_m(&self) -> f32 {
        (self.land_heights.at(99) - self.land_heights.at(1)).max(1.0)
    }
}

fn sea_codes(heights: &[f32], seas: &[Vec<Run>]) -> Vec<u8> {
    let code = |height: &f32| if height.is_nan() { Water::Outside } else { Water::Land } as u8;
    let mut codes: Vec<_> = heights.iter().map(code).collect();
    seas.iter().flatten().for_each(|run| codes[run.cells()].fill(Water::Sea as u8));
    codes
}

/// Cells spread evenly by area over the runs.
pub(super) fn samples(grid: &Grid, runs: &[Run]) -> Vec<usize> {
    // An irrational step cannot fall into line with the rows.
    let step_m2 = area_m2(grid, runs) / (SAMPLES + std::f64::consts::SQRT_2);
    let (mut cells, mut ahead_m2) = (Vec::new(), step_m2 / 2.0);
    for run in runs {
        let cell_m2 = grid.cell_area_m2(grid.xy(run.start as usize).1);
        let run_m2 = cell_m2 * f64::from(run.length);
        while ahead_m2 < run_m2 {
            cells.push((run.start + ((ahead_m2 / cell_m2) as u32).min(run.length - 1)) as usize);
            ahead_m2 += step_m2;
        }
        ahead_m2 -= run_m2;
    }
    cells
}

/// What turns differences over two cells into slopes. Slivers near a pole would magnify noise.
fn per_metre(grid: &Grid, y: usize) -> [f32; 2] {
    let steps = grid.steps_m(y);
    let across = if grid.wraps() { steps[0].max(steps[2] / 4.0) } else { steps[0] };
    [0.5 / across, 0.5 / steps[2]]
}

#[inline(always)]
fn steepness([east, north]: [f32; 2]) -> f32 {
    (east * east + north * north).sqrt()
}

/// The rise eastwards and northwards, from the cells to the east, north, west and south. The sea
/// counts as level.
#[inline(always)]
fn gradient(centre: f32, around: [f32; 4], shore_m: f32, per_metre: [f32; 2]) -> [f32; 2] {
    let centre = if centre.is_nan() { 0.0 } else { centre };
    let level = |height: f32| {
        let height = if height.is_nan() { centre } else { height };
        if height > shore_m { height } else { shore_m }
    };
    let [east, north, west, south] = around;
    [(level(east) - level(west)) * per_metre[0], (level(north) - level(south)) * per_metre[1]]
}

/// A function of each cell's gradient.
pub(super) fn gradients(
    grid: &Grid,
    heights: &[f32],
    shore_m: f32,
    value: impl Fn([f32; 2]) -> f32,
) -> Vec<f32> {
    let mut values = vec![0.0; grid.cells()];
    let mut window = Window::new(grid, heights, f32::NAN);
    for (y, row) in values.chunks_exact_mut(grid.width()).enumerate() {
        let (ring, per_metre) = (window.advance(), per_metre(grid, y));
        vectorised!({
            let (centre, [east, _, north, _, west, _, south, _]) = ring.cut(row.len());
            for x in 0..row.len() {
                let around = [east[x], north[x], west[x], south[x]];
                row[x] = value(gradient(centre[x], around, shore_m, per_metre));
            }
        });
    }
    values
}
