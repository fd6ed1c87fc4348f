//! The drainage as trees that share no cell, so that threads can work on them side by side.

use rayon::prelude::*;
use seasonc_runtime::atlas::Grid;

use super::directions::{Directions, TERMINAL, WRAPS};
use crate::atlas::cells::{Ring, Window, each_where, vectorised};

/// A forest grows from the terminals among so many cells.
const CELLS_A_FOREST: usize = 1 << 13;

/// Some terminals and all that drains to them: the terminals first, then each cell after its receiver.
#[derive(Debug, Default)]
pub(crate) struct Forest {
    pub cells: Vec<u32>,
    /// The position of each cell's receiver. A terminal has its own.
    pub receivers: Vec<u32>,
    pub terminals: usize,
}

impl Directions {
    /// Works on every forest, on all threads. A terminal that nothing drains to is in none.
    pub(crate) fn each_forest<T: Send>(
        &self,
        grid: &Grid,
        work: impl Fn(Forest) -> T + Sync,
    ) -> Vec<T> {
        let mut donors = vec![0; grid.cells()];
        let mut window = Window::new(grid, &self.codes, TERMINAL);
        for row in donors.chunks_exact_mut(grid.width()) {
            let ring = window.advance();
            vectorised!(mark_donors(&ring, row));
        }
        let climber = Climber::new(self, grid, &donors);
        let parts = self.codes.par_chunks(CELLS_A_FOREST).zip(donors.par_chunks(CELLS_A_FOREST));
        let grow = |(part, (codes, donors)): (usize, (&[u8], &[u8]))| {
            let mut terminals = Vec::new();
            let is_root = |code, donors| (code >= TERMINAL) & (donors != 0);
            let add = |at| terminals.push((part * CELLS_A_FOREST + at) as u32);
            vectorised!(each_where(codes, donors, is_root, add));
            work(vectorised!(climber.climb(terminals)))
        };
        parts.enumerate().with_max_len(1).map(grow).collect()
    }
}

/// Sets a bit for each direction from which a neighbour drains into the cell.
#[inline(always)]
fn mark_donors(ring: &Ring<u8>, donors: &mut [u8]) {
    let (_, around) = ring.cut(donors.len());
    for (x, bits) in donors.iter_mut().enumerate() {
        *bits = 0;
        for (direction, row) in around.iter().enumerate() {
            *bits |= u8::from(row[x] & !WRAPS == direction as u8 ^ 4) << direction;
        }
    }
}

struct Climber<'a> {
    donors: &'a [u8],
    /// For each set of donors, what to add to a cell to reach them. Writing all eight and keeping some
    /// avoids a branch that cannot be predicted.
    steps: [[u32; 8]; 256],
    grid: &'a Grid,
}

impl<'a> Climber<'a> {
    fn new(directions: &Directions, grid: &'a Grid, donors: &'a [u8]) -> Self {
        let steps = std::array::from_fn(|bits| {
            let mut ways = (0..8).filter(|direction| bits >> direction & 1 == 1);
            [(); 8].map(|()| ways.next().map_or(0, |way| directions.step(0, way) as u32))
        });
        Self { donors, steps, grid }
    }

    #[inline(always)]
    fn climb(&self, mut cells: Vec<u32>) -> Forest {
        let (terminals, mut next) = (cells.len(), 0);
        let mut receivers = Vec::from_iter(0..terminals as u32);
        while let Some(&cell) = cells.get(next) {
            let bits = self.donors[cell as usize];
            let mut donors = self.steps[usize::from(bits)].map(|step| cell.wrapping_add(step));
            if self.is_by_the_seam(cell) {
                let around = self.grid.neighbours(cell as usize);
                let draining = around.filter(|(direction, _)| bits >> direction & 1 == 1);
                donors.iter_mut().zip(draining).for_each(|(at, (_, donor))| *at = donor as u32);
            }
            let end = cells.len() + bits.count_ones() as usize;
            for (list, added) in [(&mut cells, donors), (&mut receivers, [next as u32; 8])] {
                list.extend_from_slice(&added);
                list.truncate(end);
            }
            next += 1;
        }
        Forest { cells, receivers, terminals }
    }

    /// There the steps do not hold.
    #[inline(always)]
    fn is_by_the_seam(&self, cell: u32) -> bool {
        self.grid.wraps() && (cell + 1) % (self.grid.width() as u32) < 2
    }
}
