//! The drainage engine: exact fill, D8 directions, topological order, accumulation and catchments.
//!
//! It follows steepest descent to the pits, finds the lowest saddle between their basins, and
//! joins basins in order of height. It knows nothing of rain or rivers.
//!
//! ```
//! use seasonc_planners::atlas::drainage::{Drainage, outlets};
//! use seasonc_runtime::atlas::Grid;
//!
//! let grid = Grid::globe(4, 2, 1000.0, 0.0);
//! let heights = [-1.0, 5.0, 2.0, 6.0, 7.0, 8.0, 9.0, 7.0];
//! let sea = seasonc_runtime::atlas::Run { start: 0, length: 1 };
//! let (drainage, filled) = Drainage::new(&grid, &heights, &outlets(&grid, &heights, &[sea]));
//! assert_eq!(filled[2], 5.0);
//!
//! let mut cells = [1; 8];
//! drainage.accumulate(&mut cells);
//! assert_eq!(cells[0], 8);
//! ```

mod basins;
mod descent;
mod directions;
mod forest;
#[cfg(test)]
mod tests;

use std::ops::AddAssign;

pub use basins::{Basins, Merge, Overflow, Saddle};
pub use directions::Directions;
pub(crate) use forest::Forest;
use seasonc_runtime::atlas::{Grid, Run};

use super::cells::{area_m2, patches, runs};

/// Where every cell drains, and an order in which to visit them.
#[derive(Clone, Debug)]
pub struct Drainage {
    /// Each cell's receiver.
    pub directions: Directions,
    /// Every cell but the terminals, each before its receiver.
    pub order: Vec<u32>,
}

impl Drainage {
    /// Drains a map to its outlets, or to its lowest cells if it has none. Also gives the filled
    /// heights. To close basins as well, take the same steps on [`Basins`].
    pub fn new(grid: &Grid, heights: &[f32], outlets: &[bool]) -> (Self, Vec<f32>) {
        let basins = Basins::find(grid, heights, outlets);
        let overflow = basins.overflow(&basins.first_ends());
        let filled = basins.fill(heights, &overflow);
        let directions = basins.route(grid, heights, &overflow);
        drop(basins);
        (Self::along(grid, directions), filled)
    }

    /// Orders the cells along their directions.
    pub fn along(grid: &Grid, directions: Directions) -> Self {
        Self { order: directions.order(grid), directions }
    }

    /// Adds to each cell's value those of all the cells upstream.
    pub fn accumulate<T: Copy + AddAssign>(&self, values: &mut [T]) {
        for &cell in &self.order {
            let value = values[cell as usize];
            values[self.directions.receiver(cell as usize)] += value;
        }
    }

    /// The terminal that each cell drains to.
    pub fn catchments(&self) -> Vec<u32> {
        let mut terminals: Vec<u32> = (0..self.directions.codes.len() as u32).collect();
        for &cell in self.order.iter().rev() {
            terminals[cell as usize] = terminals[self.directions.receiver(cell as usize)];
        }
        terminals
    }
}

impl Directions {
    /// Those of [`Drainage::new`], without its order and filled heights.
    pub fn of(grid: &Grid, heights: &[f32], outlets: &[bool]) -> Self {
        let basins = Basins::find(grid, heights, outlets);
        basins.route(grid, heights, &basins.overflow(&basins.first_ends()))
    }
}

/// The seas: 8-connected patches at or below sea level that have that area, or touch the edge of a
/// flat map.
pub fn seas(grid: &Grid, heights: &[f32], sea_level_m: f32, min_area_m2: f64) -> Vec<Vec<Run>> {
    let at_edge = |cell: usize| {
        grid.neighbours(cell).filter(|&(_, other)| !heights[other].is_nan()).count() < 8
    };
    let mut seas = patches(grid, &runs(grid, heights, |height| height <= sea_level_m));
    seas.retain(|sea| {
        area_m2(grid, sea) >= min_area_m2
            || !grid.wraps() && sea.iter().flat_map(|run| run.cells()).any(at_edge)
    });
    seas
}

/// Where water leaves the land: the sea, a flat map's border, no-data and the cells beside it.
pub fn outlets<'a>(
    grid: &Grid,
    heights: &[f32],
    sea: impl IntoIterator<Item = &'a Run>,
) -> Vec<bool> {
    let (width, mut outlets) = (grid.width(), vec![false; grid.cells()]);
    sea.into_iter().for_each(|run| outlets[run.cells()].fill(true));
    for run in runs(grid, heights, f32::is_nan) {
        let (x, y) = grid.xy(run.start as usize);
        for y in y.saturating_sub(1)..grid.height().min(y + 2) {
            outlets[y * width + x..][..run.length as usize].fill(true);
            let ends = [x as i64 - 1, x as i64 + i64::from(run.length)];
            ends.iter().filter_map(|&x| grid.cell(x, y as i64)).for_each(|end| outlets[end] = true);
        }
    }
    if !grid.wraps() {
        outlets[..width].fill(true);
        outlets[grid.cells() - width..].fill(true);
        outlets.chunks_exact_mut(width).for_each(|row| (row[0], row[width - 1]) = (true, true));
    }
    outlets
}
