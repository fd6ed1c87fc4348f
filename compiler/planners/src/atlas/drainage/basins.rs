//! The basins of the pits, and the tree of the lowest passes between them.

use seasonc_runtime::atlas::{Grid, Run};

use super::descent::{PIT, descend, seam};
use super::directions::{Directions, TERMINAL};
use crate::atlas::cells::{positions, runs, sort_key, vectorised};
use crate::atlas::sets::{Branch, Sets, branches};

/// The lowest way between two basins.
#[derive(Clone, Copy, Debug)]
pub struct Saddle {
    /// The higher of its two cells, in the first basin.
    pub cell: u32,
    /// The step from there into the second.
    code: u8,
    /// The height of that cell.
    pub height: f32,
    /// The two basins.
    pub basins: [u32; 2],
}

/// The ground, divided by where steepest descent leads. Basin 0 is all that reaches an outlet.
#[derive(Clone, Debug)]
pub struct Basins {
    pub(super) directions: Directions,
    /// For each cell, the number of cells plus its basin.
    labels: Vec<u32>,
    /// The cells that are not outlets.
    pub(crate) inland: Vec<Run>,
    /// Each basin's lowest cell. That of basin 0 means nothing.
    pub pits: Vec<u32>,
    /// The height of each basin's lowest cell.
    pub floors: Vec<f32>,
    /// A minimum spanning forest of the basins, the lowest saddle first.
    pub saddles: Vec<Saddle>,
}

/// How a basin's hollow ends as the water rises: by joining one with a lower floor.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    /// The basin with the higher floor.
    pub younger: u32,
    /// The lowest basin of the hollow that it joins.
    pub elder: u32,
    /// Where they join.
    pub saddle: Saddle,
}

/// The way that every basin overflows, once some are closed.
#[derive(Clone, Debug)]
pub struct Overflow {
    pub(crate) branches: Vec<Branch>,
    /// The level that each basin fills to: −∞ in those where water ends.
    pub levels: Vec<f32>,
}

impl Basins {
    /// Follows the ground down. Water leaves at the outlets, and every NaN must be one.
    pub fn find(grid: &Grid, heights: &[f32], outlets: &[bool]) -> Self {
        assert_eq!((heights.len(), outlets.len()), (grid.cells(), grid.cells()));
        let (directions, probes) = descend(grid, heights, outlets);
        let mut pits = vec![0];
        pits.extend(positions(&directions.codes, |code| code == PIT));
        let mut floors: Vec<_> = pits.iter().map(|&pit| heights[pit as usize]).collect();
        floors[0] = f32::NEG_INFINITY;
        let inland = runs(grid, outlets, |is_outlet| !is_outlet);
        let labels = label(&directions, &inland, &pits);
        let mut basins = Self { directions, labels, inland, pits, floors, saddles: Vec::new() };
        basins.saddles = basins.spanning_saddles(grid, heights, &probes);
        basins
    }

    /// The basin that a cell lies in.
    #[inline]
    pub fn of(&self, cell: usize) -> usize {
        self.labels[cell] as usize - self.directions.codes.len()
    }

    fn spanning_saddles(&self, grid: &Grid, heights: &[f32], probes: &[u8]) -> Vec<Saddle> {
        let mut found = Vec::with_capacity(self.pits.len() * 3);
        let mut probe = |cell: usize, code: u8| {
            let basins = [self.of(cell) as u32, self.of(self.directions.step(cell, code)) as u32];
            found.push(Saddle { cell: cell as u32, code, height: heights[cell], basins });
            found.truncate(found.len() - usize::from(basins[0] == basins[1]));
        };
        for cell in positions(probes, |bits| bits != 0) {
            let mut bits = probes[cell as usize];
            while bits != 0 {
                probe(cell as usize, bits.trailing_zeros() as u8);
                bits &= bits - 1;
            }
        }
        for cell in seam(grid) {
            for (direction, other) in grid.neighbours(cell) {
                if heights[other] <= heights[cell] {
                    probe(cell, Directions::code(grid, grid.xy(cell).0, direction));
                }
            }
        }

        let key =
            |(at, saddle): (usize, &Saddle)| u64::from(sort_key(saddle.height)) << 32 | at as u64;
        let mut rising: Vec<_> = found.iter().enumerate().map(key).collect();
        rising.sort_unstable();
        let mut sets = Sets::new(self.pits.len());
        let mut spanning = Vec::with_capacity(self.pits.len());
        for key in rising {
            let saddle = found[key as u32 as usize];
            spanning.push(saddle);
            let joins = sets.join(saddle.basins[0] as usize, saddle.basins[1] as usize);
            spanning.truncate(spanning.len() - usize::from(!joins));
        }
        spanning
    }

    /// Every merge of two hollows as the water rises, the lowest first.
    pub fn merges(&self) -> Vec<Merge> {
        let mut sets = Sets::new(self.pits.len());
        let mut lowest: Vec<u32> = (0..self.pits.len() as u32).collect();
        let merge = |&saddle: &Saddle| {
            let [a, b] = saddle.basins.map(|basin| sets.find(basin as usize));
            let key = |basin: u32| {
                u64::from(sort_key(self.floors[basin as usize])) << 32 | u64::from(basin)
            };
            let (first, second) = (key(lowest[a]), key(lowest[b]));
            let (elder, younger) = (first.min(second) as u32, first.max(second) as u32);
            sets.join(a, b);
            lowest[a.min(b)] = elder;
            Merge { younger, elder, saddle }
        };
        self.saddles.iter().map(merge).collect()
    }

    /// The basins where water ends before any is closed: basin 0, and on a map without outlets
    /// those with the lowest floor.
    pub fn first_ends(&self) -> Vec<bool> {
        let inland: usize = self.inland.iter().map(|run| run.length as usize).sum();
        let lowest = match inland == self.directions.codes.len() {
            true => self.floors[1..].iter().copied().fold(f32::INFINITY, f32::min),
            false => f32::NEG_INFINITY,
        };
        self.floors.iter().map(|&floor| floor <= lowest).collect()
    }

    /// How the basins overflow when water ends in those given.
    pub fn overflow(&self, ends: &[bool]) -> Overflow {
        let all = self.saddles.iter().zip(0..).map(|(saddle, edge)| (edge, saddle.basins));
        let branches = if ends.iter().filter(|&&end| end).count() == 1 {
            branches(ends, all)
        } else {
            // With every end in one set, no saddle joins two of them.
            let mut sets = Sets::new(ends.len());
            (0..ends.len()).filter(|&basin| ends[basin]).for_each(|end| _ = sets.join(0, end));
            branches(ends, all.filter(|&(_, [a, b])| sets.join(a as usize, b as usize)))
        };
        let mut levels = vec![f32::NEG_INFINITY; ends.len()];
        for branch in branches.iter().rev() {
            let saddle = self.saddles[branch.edge as usize].height;
            levels[branch.child as usize] = saddle.max(levels[branch.parent as usize]);
        }
        Overflow { branches, levels }
    }

    /// Each cell raised to the lowest level from which it can reach a terminal.
    pub fn fill(&self, heights: &[f32], overflow: &Overflow) -> Vec<f32> {
        let mut filled = heights.to_vec();
        for run in &self.inland {
            for (height, cell) in filled[run.cells()].iter_mut().zip(run.cells()) {
                let level = overflow.levels[self.of(cell)];
                *height = if level > *height { level } else { *height };
            }
        }
        filled
    }

    /// Steepest descent, except that the way from each hollow's saddle to its pit runs backwards:
    /// water crosses a filled hollow along its lowest ground.
    pub fn route(&self, grid: &Grid, heights: &[f32], overflow: &Overflow) -> Directions {
        let mut directions = self.directions.clone();
        for branch in &overflow.branches {
            let Saddle { cell, code, basins, .. } = self.saddles[branch.edge as usize];
            let inward = (directions.step(cell as usize, code), code ^ 4);
            let (cell, code) =
                if basins[0] == branch.child { (cell as usize, code) } else { inward };
            directions.reverse(cell, code);
        }
        // Where water ends, it ends on all of the lowest ground.
        let ends = (1..self.pits.len()).filter(|&end| overflow.levels[end] == f32::NEG_INFINITY);
        let mut floor: Vec<_> = ends.map(|end| self.pits[end] as usize).collect();
        while let Some(cell) = floor.pop() {
            for (_, other) in grid.neighbours(cell) {
                if heights[other] == heights[cell] && directions.codes[other] < TERMINAL {
                    directions.codes[other] = TERMINAL;
                    floor.push(other);
                }
            }
        }
        directions
    }
}

/// Follows every cell down to its pit. The raster is lengthened by one entry for each basin, which
/// points to itself, so that the sweeps need no test for the end of a way.
fn label(directions: &Directions, inland: &[Run], pits: &[u32]) -> Vec<u32> {
    let cells = directions.codes.len();
    let mut labels = vec![cells as u32; cells + pits.len()];
    for run in inland {
        let (labels, codes) = (&mut labels[run.cells()], &directions.codes[run.cells()]);
        vectorised!(for ((label, &code), cell) in labels.iter_mut().zip(codes).zip(run.cells()) {
            *label = directions.step(cell, code) as u32;
        });
    }
    for (basin, &pit) in pits.iter().enumerate().skip(1) {
        labels[pit as usize] = (cells + basin) as u32;
        labels[cells + basin] = (cells + basin) as u32;
    }
    for run in inland {
        run.cells().for_each(|cell| labels[cell] = labels[labels[cell] as usize]);
    }
    // Each sweep at least halves what is left of every way.
    loop {
        let mut lowest = u32::MAX;
        for run in inland.iter().rev() {
            for cell in run.cells().rev() {
                labels[cell] = labels[labels[labels[cell] as usize] as usize];
            }
        }
        for run in inland {
            for cell in run.cells() {
                labels[cell] = labels[labels[labels[cell] as usize] as usize];
                lowest = lowest.min(labels[cell]);
            }
        }
        if lowest as usize >= cells {
            return labels;
        }
    }
}
