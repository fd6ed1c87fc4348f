//! Where each cell drains, and the order that follows from it.

use std::ops::Range;

use seasonc_runtime::atlas::{DIRECTIONS, Grid};

use crate::atlas::cells::{Ring, Window, each_where, vectorised};

/// Added to a direction that crosses a globe's seam.
pub(super) const WRAPS: u8 = 8;
/// Water ends here.
pub(super) const TERMINAL: u8 = 16;

/// Cells are ordered in bands of this many sources' cells, which keeps later passes in the cache.
const BAND: usize = 1 << 15;

/// The neighbour that each cell drains to.
#[derive(Clone, Debug)]
pub struct Directions {
    pub(super) codes: Vec<u8>,
    /// What each code adds to a cell to reach its receiver.
    offsets: [u32; 32],
}

impl Directions {
    pub(super) fn new(grid: &Grid, codes: Vec<u8>) -> Self {
        let (width, mut offsets) = (grid.width() as i32, [0; 32]);
        for (direction, (east, south)) in DIRECTIONS.into_iter().enumerate() {
            offsets[direction] = (south * width + east) as u32;
            offsets[direction + usize::from(WRAPS)] = ((south - east) * width + east) as u32;
        }
        Self { codes, offsets }
    }

    /// The code of a step from a column.
    pub(super) fn code(grid: &Grid, x: usize, direction: usize) -> u8 {
        let wraps = x.checked_add_signed(DIRECTIONS[direction].0 as isize);
        direction as u8 + if wraps.is_some_and(|x| x < grid.width()) { 0 } else { WRAPS }
    }

    /// The cell that a code leads to.
    #[inline]
    pub(super) fn step(&self, cell: usize, code: u8) -> usize {
        (cell as u32).wrapping_add(self.offsets[usize::from(code & 31)]) as usize
    }

    /// The cell that this one drains to. A terminal drains to itself.
    #[inline]
    pub fn receiver(&self, cell: usize) -> usize {
        self.step(cell, self.codes[cell])
    }

    /// The position in [`DIRECTIONS`] of the way that a cell drains, unless it is a terminal.
    #[inline]
    pub fn direction(&self, cell: usize) -> Option<usize> {
        (self.codes[cell] < TERMINAL).then_some(usize::from(self.codes[cell] & 7))
    }

    /// A cell, and all that its water passes on the way to a terminal.
    pub fn downstream(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(cell), |&cell| self.direction(cell).map(|_| self.receiver(cell)))
    }

    /// Calls `visit` with each terminal whose value passes a test, in order.
    pub(crate) fn each_terminal<T: Copy>(
        &self,
        values: &[T],
        test: impl Fn(T) -> bool,
        visit: impl FnMut(usize),
    ) {
        let is_wanted = |code, value| (code >= TERMINAL) & test(value);
        vectorised!(each_where(&self.codes, values, is_wanted, visit));
    }

    /// Makes a cell drain by that code, and turns round the way that led down from it.
    pub(super) fn reverse(&mut self, mut cell: usize, mut code: u8) {
        loop {
            let old = std::mem::replace(&mut self.codes[cell], code);
            if old >= TERMINAL {
                return;
            }
            (cell, code) = (self.step(cell, old), old ^ 4);
        }
    }

    /// Every cell but the terminals, each before its receiver.
    pub(super) fn order(&self, grid: &Grid) -> Vec<u32> {
        let mut waiting = vec![0; grid.cells()];
        let mut window = Window::new(grid, &self.codes, TERMINAL);
        let mut count = 0;
        for row in waiting.chunks_exact_mut(grid.width()) {
            let ring = window.advance();
            count += vectorised!(count_donors(&ring, row));
        }

        let mut order = vec![0; count + 1];
        let (mut next, mut end) = (0, 0);
        for start in (0..grid.cells()).step_by(BAND) {
            let band = &waiting[start..grid.cells().min(start + BAND)];
            vectorised!(each_where(
                band,
                band,
                |donors, _| donors == SOURCE,
                |at| {
                    order[end] = (start + at) as u32;
                    end += 1;
                }
            ));
            end = self.follow(&mut order, next..end, &mut waiting);
            next = end;
        }
        order.truncate(end);
        order
    }

    /// Appends each cell below those of a queue once all its donors are in, and gives the new end.
    #[inline(never)]
    fn follow(&self, order: &mut [u32], queue: Range<usize>, waiting: &mut [u8]) -> usize {
        let Range { start: mut next, mut end } = queue;
        while next < end {
            let receiver = self.receiver(order[next] as usize);
            waiting[receiver] -= 1;
            // Writing always and counting sometimes avoids a branch that cannot be predicted.
            order[end] = receiver as u32;
            end += usize::from(waiting[receiver] == 0);
            next += 1;
        }
        end
    }
}

/// In place of a count, marks a cell that has no donor.
const SOURCE: u8 = 128;

/// Counts the neighbours that drain into each cell, and gives the number of cells that drain.
#[inline(always)]
fn count_donors(ring: &Ring<u8>, donors: &mut [u8]) -> usize {
    const NEVER_READY: u8 = 64;
    let (centre, around) = ring.cut(donors.len());
    let mut draining = 0_u32;
    for x in 0..donors.len() {
        let mut count = 0;
        for (direction, row) in around.iter().enumerate() {
            count += u8::from(row[x] & !WRAPS == direction as u8 ^ 4);
        }
        let count = if count == 0 { SOURCE } else { count };
        donors[x] = if centre[x] >= TERMINAL { NEVER_READY } else { count };
        draining += u32::from(centre[x] < TERMINAL);
    }
    draining as usize
}
