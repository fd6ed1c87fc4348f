//! A coarse grid over the map, on which roughness is ranked and sites are sought.

use std::ops::Range;

use seasonc_runtime::atlas::Grid;

use super::ground::Ground;

const MOST: [usize; 2] = [64, 32];

pub(super) struct Regions {
    /// Regions across and down.
    counts: [usize; 2],
    /// Cells across and down.
    size: [usize; 2],
    /// The percentage of land regions with a lower mean slope, for those with land.
    pub roughness: Vec<Option<u8>>,
}

impl Regions {
    pub fn new(ground: &Ground, slopes: &[f32]) -> Self {
        let size = [ground.grid.width(), ground.grid.height()];
        let counts = [0, 1].map(|axis| MOST[axis].min(size[axis].div_ceil(2)));
        let mut regions = Self { counts, size, roughness: Vec::new() };
        let mut sums = vec![(0.0, 0); counts[0] * counts[1]];
        for run in &ground.land {
            let mut cells = run.cells();
            while !cells.is_empty() {
                let region = regions.of(&ground.grid, cells.start);
                let row_start = cells.start - ground.grid.xy(cells.start).0;
                let end = cells.end.min(row_start + regions.window(region)[0].end);
                sums[region].0 += f64::from(slopes[cells.start..end].iter().sum::<f32>());
                sums[region].1 += end - cells.start;
                cells.start = end;
            }
        }
        let mean = |&(sum, count): &(f64, usize)| (count > 0).then(|| sum / count as f64);
        let mut ranked: Vec<_> = sums.iter().filter_map(mean).collect();
        ranked.sort_unstable_by(f64::total_cmp);
        let rank =
            |slope| (100 * ranked.partition_point(|&other| other < slope) / ranked.len()) as u8;
        regions.roughness = sums.iter().map(|sum| mean(sum).map(rank)).collect();
        regions
    }

    /// The region that holds a cell.
    #[inline]
    pub fn of(&self, grid: &Grid, cell: usize) -> usize {
        let (x, y) = grid.xy(cell);
        y * self.counts[1] / self.size[1] * self.counts[0] + x * self.counts[0] / self.size[0]
    }

    /// The roughness round a cell of land.
    pub fn roughness_at(&self, grid: &Grid, cell: usize) -> u8 {
        self.roughness[self.of(grid, cell)].unwrap_or(0)
    }

    /// A region's columns and rows.
    #[inline]
    pub fn window(&self, region: usize) -> [Range<usize>; 2] {
        let at = [region % self.counts[0], region / self.counts[0]];
        [0, 1].map(|axis| {
            let edge = |at: usize| (at * self.size[axis]).div_ceil(self.counts[axis]);
            edge(at[axis])..edge(at[axis] + 1)
        })
    }

    /// The roughness of the land regions that share an edge with one.
    pub fn beside<'a>(&'a self, grid: &'a Grid, region: usize) -> impl Iterator<Item = u8> + 'a {
        let [[left, right], [top, bottom]] =
            self.window(region).map(|span| [span.start as i64, span.end as i64]);
        let cells = [(left - 1, top), (right, top), (left, top - 1), (left, bottom)];
        cells.into_iter().filter_map(|(x, y)| self.roughness[self.of(grid, grid.cell(x, y)?)])
    }
}
