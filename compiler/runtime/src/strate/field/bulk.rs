//! Points in any order: they are grouped by their cell of the index, and each group is one batch.

use std::borrow::Cow;

use fearless_simd::dispatch;
use glam::Vec3;

use super::batch::{BATCH, Batch};
use super::index::Cell;
use super::tape::Tape;
use super::{BRICK_METRES, Field, RANGE, in_range};
use crate::real::{Interval, Real};
use crate::strate::Bounds;

/// So many points and their groups stay in the second-level cache.
const GROUPED_AT_ONCE: usize = 1 << 15;
/// With fewer points in a cell than this, setting up vectors costs more than it saves.
const FEWEST_IN_BATCH: usize = 4;
/// From so many points that lie close together, culling again costs less than it saves.
const FEWEST_TO_CULL: usize = 64;

impl Field {
    /// The field at many points, in any order, with the same bits as one at a time.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn densities(&self, points: &[Vec3], densities: &mut [f32]) {
        assert_eq!(points.len(), densities.len(), "lengths differ");
        let mut batch = Batch::new(self);
        for (points, densities) in
            points.chunks(GROUPED_AT_ONCE).zip(densities.chunks_mut(GROUPED_AT_ONCE))
        {
            let mut cells = vec![0; points.len()];
            dispatch!(self.level, _simd => self.find_cells(points, &mut cells));
            let (groups, order) = grouped(cells);
            let mut start = 0;
            for (cell, end) in groups {
                for members in order[start..end].chunks(BATCH) {
                    self.run_group(&mut batch, self.tape(cell), members, points, densities);
                }
                start = end;
            }
        }
    }

    /// The compiler makes vectors of this.
    #[inline(always)]
    fn find_cells(&self, points: &[Vec3], cells: &mut [Cell]) {
        for (cell, point) in cells.iter_mut().zip(points) {
            *cell = self.index.cell(in_range(*point));
        }
    }

    #[inline]
    fn run_group(
        &self,
        batch: &mut Batch,
        tape: &Tape,
        members: &[u16],
        points: &[Vec3],
        densities: &mut [f32],
    ) {
        let (count, members) = (members.len(), members.iter().map(|&at| usize::from(at)));
        if tape.steps.is_empty() {
            return members.for_each(|at| densities[at] = tape.start + 0.0);
        }
        if count < FEWEST_IN_BATCH {
            return members.for_each(|at| densities[at] = self.density(points[at]));
        }
        let [xs, ys, zs] = batch.axes().map(|axis| &mut axis[..count]);
        for (lane, at) in members.clone().enumerate() {
            [xs[lane], ys[lane], zs[lane]] = points[at].to_array();
        }
        for axis in [&mut *xs, &mut *ys, &mut *zs] {
            axis.iter_mut().for_each(|at| *at = at.within(-RANGE, RANGE));
        }
        let mut tape = Cow::Borrowed(tape);
        if count >= FEWEST_TO_CULL && tape.steps.len() > 3 {
            let bounds = |count: usize| {
                let [x, y, z] = [&xs, &ys, &zs].map(|axis| hull(&axis[..count]));
                Bounds {
                    min: Vec3::new(x.low, y.low, z.low),
                    max: Vec3::new(x.high, y.high, z.high),
                }
            };
            let is_small = |area: &Bounds| area.size().element_sum() < BRICK_METRES * 1.5;
            // A few of its points show that a group is too wide.
            if let Some(area) = is_small(&bounds(8)).then(|| bounds(count)).filter(is_small) {
                tape = Cow::Owned(self.narrow(&tape, area));
            }
        }
        members.zip(batch.run(&tape, count)).for_each(|(at, value)| densities[at] = value + 0.0);
    }
}

fn hull(values: &[f32]) -> Interval {
    values.iter().copied().map(Interval::exactly).fold(Interval::EMPTY, Interval::hull)
}

/// A counting sort through a hash table. Gives each cell with the end of its run, and the positions
/// in runs.
fn grouped(mut cells: Vec<Cell>) -> (Vec<(Cell, usize)>, Vec<u16>) {
    const FREE: u16 = u16::MAX;
    let mut table = vec![FREE; (cells.len() * 2).next_power_of_two().max(2)];
    let (shift, mask) = (32 - table.len().ilog2(), table.len() - 1);
    let mut groups = Vec::<(Cell, usize)>::with_capacity(64);
    for cell in &mut cells {
        let mut slot = (cell.wrapping_mul(0x9e37_79b1) >> shift) as usize;
        // From here on it holds the group's number.
        *cell = loop {
            let group = table[slot];
            match groups.get_mut(usize::from(group)) {
                Some((other, count)) if other == cell => {
                    *count += 1;
                    break group.into();
                }
                Some(_) => slot = (slot + 1) & mask,
                None => {
                    table[slot] = groups.len() as u16;
                    groups.push((*cell, 0));
                }
            }
        };
    }
    groups.iter_mut().fold(0, |start, (_, count)| start + std::mem::replace(count, start));
    let mut order = vec![0; cells.len()];
    for (at, group) in cells.into_iter().enumerate() {
        let end = &mut groups[group as usize].1;
        order[*end] = at as u16;
        *end += 1;
    }
    (groups, order)
}
