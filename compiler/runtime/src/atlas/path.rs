//! Lines and areas of cells, as plans pack them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{DIRECTIONS, Grid};

/// A line of neighbouring cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellPath {
    /// The first cell.
    pub start: u32,
    /// The direction of each step, as a position in [`DIRECTIONS`].
    pub steps: Vec<u8>,
}

/// Cells side by side in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Run {
    /// The westernmost cell.
    pub start: u32,
    /// How many.
    pub length: u32,
}

impl Run {
    /// Its cells.
    #[inline]
    pub fn cells(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

impl CellPath {
    /// The line through cells of which each is a neighbour of the one before.
    pub fn through(grid: &Grid, cells: &[u32]) -> Self {
        const BY_STEP: [[u8; 3]; 3] = [[3, 2, 1], [4, 0, 0], [5, 6, 7]];
        let step = |pair: &[u32]| {
            let (east, south) = grid.span(pair[0] as usize, pair[1] as usize);
            BY_STEP[(south + 1) as usize][(east + 1) as usize]
        };
        Self { start: cells[0], steps: cells.windows(2).map(step).collect() }
    }

    /// Its cells in order, both ends included.
    pub fn cells<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = usize> + 'a {
        let mut steps = self.steps.iter();
        let start = Some(self.start as usize).filter(|&cell| cell < grid.cells());
        std::iter::successors(start, move |&cell| {
            grid.offset(cell, *DIRECTIONS.get(usize::from(*steps.next()?))?)
        })
    }

    /// Its length on the ground.
    pub fn length_m(&self, grid: &Grid) -> f64 {
        let step = |(cell, &step): (usize, &u8)| {
            f64::from(grid.steps_m(grid.xy(cell).1)[usize::from(step & 7)])
        };
        self.cells(grid).zip(&self.steps).map(step).sum()
    }

    /// The centres of its cells, in cells from the north-west corner. A line that crosses a
    /// globe's seam carries on past the edge.
    pub fn points(&self, grid: &Grid) -> Vec<[f64; 2]> {
        let mut points = vec![grid.centre(self.start as usize)];
        for step in &self.steps {
            let ([x, y], (east, south)) =
                (points[points.len() - 1], DIRECTIONS[usize::from(step & 7)]);
            points.push([x + f64::from(east), y + f64::from(south)]);
        }
        points
    }

    /// Its points after two rounds of corner cutting, with both ends fixed.
    pub fn centre_line(&self, grid: &Grid) -> Vec<[f64; 2]> {
        cut_corners(&cut_corners(&self.points(grid)))
    }
}

/// One round of Chaikin's smoothing, which keeps both ends.
pub fn cut_corners(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let [first, _, .., last] = points else { return points.to_vec() };
    let quarter = |from: [f64; 2], to: [f64; 2]| [0, 1].map(|i| 0.75 * from[i] + 0.25 * to[i]);
    let cuts = points.windows(2).flat_map(|p| [quarter(p[0], p[1]), quarter(p[1], p[0])]);
    let mut line: Vec<_> = cuts.collect();
    let end = line.len() - 1;
    (line[0], line[end]) = (*first, *last);
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_crosses_the_seam_without_a_jump() {
        let grid = Grid::globe(8, 4, 1000.0, 0.0);
        let path = CellPath::through(&grid, &[14, 15, 16, 17]);
        assert_eq!(Vec::from_iter(path.cells(&grid)), [14, 15, 16, 17]);
        let line = path.centre_line(&grid);
        assert_eq!((line[0], line[line.len() - 1]), ([6.5, 1.5], [9.5, 2.5]));
        assert!(line.is_sorted_by(|a, b| a[0] < b[0]));
    }
}
