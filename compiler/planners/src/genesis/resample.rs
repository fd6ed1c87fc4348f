//! Carrying rasters from one level to the next, and smoothing them.

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Grid;
use seasonc_runtime::noise::Fractal;

use super::level::{Level, noise};
use super::line::mix;
use crate::atlas::cells::vectorised;
use crate::atlas::climate::{blur_columns, blur_row};

/// More than a bend reaches beyond a map.
const MARGIN: usize = 3;

/// The two cells that a position lies between, and its share of the way.
fn between(at: f32, count: usize, wraps: bool) -> (usize, usize, f32) {
    let at = if wraps { at + count as f32 } else { at.max(0.0).min((count - 1) as f32) };
    let (first, share) = (at as usize, at - at as usize as f32);
    let inside = |at: usize| match wraps {
        true => at - count * (usize::from(at >= count) + usize::from(at >= 2 * count)),
        false => at.min(count - 1),
    };
    (inside(first), inside(first + 1), share)
}

/// A cell's centre, in the cells of another level.
fn centre(at: usize, ratio: f32) -> f32 {
    (at as f32 + 0.5) * ratio - 0.5
}

fn ratios(from: &Level, to: &Level) -> [f32; 2] {
    let (from, to) = (&from.grid, &to.grid);
    [from.width() as f32 / to.width() as f32, from.height() as f32 / to.height() as f32]
}

/// A raster on another level, by straight lines between its cells.
pub(super) fn resampled(cells: &[f32], from: &Level, to: &Level) -> Vec<f32> {
    let ([across, down], grid) = (ratios(from, to), &from.grid);
    let column = |x| between(centre(x, across), grid.width(), grid.wraps());
    let columns: Vec<_> = (0..to.grid.width()).map(column).collect();
    to.raster(|y, row| {
        let (north, south, share) = between(centre(y, down), grid.height(), false);
        let pairs = from.row(cells, north).iter().zip(from.row(cells, south));
        let mixed: Vec<f32> = pairs.map(|(&north, &south)| mix(north, south, share)).collect();
        for (cell, &(west, east, share)) in row.iter_mut().zip(&columns) {
            *cell = mix(mixed[west], mixed[east], share);
        }
    })
}

/// A raster of the first level on the last. Each step rounds off the corners of the one before.
pub(super) fn enlarged(cells: &[f32], levels: &[Level]) -> Vec<f32> {
    levels.windows(2).fold(cells.to_vec(), |cells, pair| resampled(&cells, &pair[0], &pair[1]))
}

/// Bends a level's cells as they are enlarged, so that its straight runs do not show on the next.
pub(super) struct Bend<'a> {
    from: &'a Level,
    to: &'a Level,
    noises: [Fractal; 2],
}

impl<'a> Bend<'a> {
    /// The most that a cell moves, in cells of the coarser level.
    const REACH: f32 = 1.5;

    pub fn new(from: &'a Level, to: &'a Level, seed: Seed) -> Self {
        Self {
            from,
            to,
            noises: [0, 1].map(|axis| noise(seed.at(axis), 0.3 / from.cell_size(), 1)),
        }
    }

    /// Enlarges heights, and labels beside them, which take the nearest cell's.
    pub fn enlarge(&self, heights: &[f32], labels: &[u8]) -> (Vec<f32>, Vec<u8>) {
        let (grid, [across, down]) = (&self.from.grid, ratios(self.from, self.to));
        let (heights, labels) = (padded(grid, heights, MARGIN), padded(grid, labels, MARGIN));
        let width = grid.width() + 2 * MARGIN;
        let columns = Vec::from_iter((0..self.to.grid.width()).map(|x| centre(x, across)));
        let both = self.to.raster(|y, row: &mut [(f32, u8)]| {
            let [mut xs, mut ys] = self.to.noise_row(self.noises.each_ref(), y);
            let (mut corners, middle) = (vec![0; row.len()], centre(y, down));
            vectorised!(for (((corner, x), y), column) in
                corners.iter_mut().zip(&mut xs).zip(&mut ys).zip(&columns)
            {
                let (west, north);
                (west, *x) = split(column + MARGIN as f32 + *x * Self::REACH);
                (north, *y) = split(middle + MARGIN as f32 + *y * Self::REACH);
                *corner = north.wrapping_mul(width as u32).wrapping_add(west);
            });
            for (((cell, corner), &x), &y) in row.iter_mut().zip(corners).zip(&xs).zip(&ys) {
                let corner = corner as usize;
                let along = |west: usize| mix(heights[west], heights[west + 1], x);
                let nearest = corner + usize::from(x >= 0.5) + width * usize::from(y >= 0.5);
                *cell = (mix(along(corner), along(corner + width), y), labels[nearest]);
            }
        });
        both.into_iter().unzip()
    }
}

/// The whole part of a number from 0 to 2²³, and the rest. A cast would not be vectorised.
#[inline(always)]
fn split(value: f32) -> (u32, f32) {
    const NO_FRACTION: f32 = 8_388_608.0;
    let whole = value.floor();
    ((whole + NO_FRACTION).to_bits().wrapping_sub(NO_FRACTION.to_bits()), value - whole)
}

/// Some whole rows with so many cells added all round: beside a globe those of its other side, and
/// elsewhere those of the edge.
pub(super) fn padded<T: Copy>(grid: &Grid, cells: &[T], margin: usize) -> Vec<T> {
    let (width, height) = (grid.width(), cells.len() / grid.width());
    let column = |x: usize| match grid.wraps() {
        true => (x + width * margin - margin) % width,
        false => x.saturating_sub(margin).min(width - 1),
    };
    let mut padded = Vec::with_capacity((width + 2 * margin) * (height + 2 * margin));
    for y in 0..height + 2 * margin {
        let row = &cells[y.saturating_sub(margin).min(height - 1) * width..][..width];
        padded.extend((0..margin).map(|x| row[column(x)]));
        padded.extend_from_slice(row);
        padded.extend((margin + width..2 * margin + width).map(|x| row[column(x)]));
    }
    padded
}

/// Averages each cell with those within so many rows, and as far to the east and west.
pub(super) fn blur(level: &Level, cells: &mut Vec<f32>, reach: usize) {
    let grid = &level.grid;
    for _ in 0..2 {
        level.each_row(cells, |y, row| {
            let columns = reach as f32 * grid.steps_m(y)[2] / grid.steps_m(y)[0];
            blur_row(row, (columns.round() as usize).min(grid.width() / 2 - 1), grid.wraps());
        });
        *cells = blur_columns(cells, grid.width(), reach);
    }
}

/// Near a pole cells are slivers. Detail finer than their length would fan out like a star.
pub(super) fn even_out_poles(level: &Level, cells: &mut [f32]) {
    let grid = &level.grid;
    level.each_row(cells, |y, row| {
        let reach = (0.45 * grid.steps_m(y)[2] / grid.steps_m(y)[0]) as usize;
        if grid.wraps() && reach > 0 {
            (0..2).for_each(|_| blur_row(row, reach.min(grid.width() / 2 - 1), true));
        }
    });
}
