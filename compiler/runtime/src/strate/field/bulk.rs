//! Points in any order: they are grouped by their cell of the index, and each group is one batch.

use std::borrow::Cow;

use glam::Vec3;

use super::batch::{BATCH, Batch};
use super::index::Cell;
use super::tape::Tape;
use super::{BRICK_METRES, Field, in_range};
use crate::real::Real;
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
            let cells = points.iter().map(|point| self.index.cell(in_range(*point)));
            let (groups, order) = grouped(cells.collect());
            let mut start = 0;
            for (cell, end) in groups {
                for members in order[start..end].chunks(BATCH) {
                    self.run_group(&mut batch, self.tape(cell), members, points, densities);
                }
                start = end;
            }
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
            [xs[lane], ys[lane], zs[lane]] = in_range(points[at]).to_array();
        }
        let mut tape = Cow::Borrowed(tape);
        if count >= FEWEST_TO_CULL && tape.steps.len() > 3 {
            let ends = |pick: fn(f32, f32) -> f32| {
                Vec3::from([&xs, &ys, &zs].map(|axis| extreme(axis, pick)))
            };
            let area = Bounds { min: ends(Real::lesser), max: ends(Real::greater) };
            if area.size().element_sum() < BRICK_METRES * 1.5 {
                tape = Cow::Owned(self.narrow(&tape, area));
            }
        }
        members.zip(batch.run(&tape, count)).for_each(|(at, value)| densities[at] = value + 0.0);
    }
}

/// In eight runs, which the compiler makes vectors of.
#[inline(always)]
fn extreme(values: &[f32], pick: fn(f32, f32) -> f32) -> f32 {
    let (eights, rest) = values.as_chunks::<8>();
    let runs = eights
        .iter()
        .fold([values[0]; 8], |runs, next| std::array::from_fn(|at| pick(runs[at], next[at])));
    runs.iter().chain(rest).copied().fold(values[0], pick)
}

/// A counting sort through a hash table. Gives each cell with the end of its run, and the positions
/// in runs.
fn grouped(mut cells: Vec<Cell>) -> (Vec<(Cell, usize)>, Vec<u16>) {
    const FREE: u16 = u16::MAX;
    let mut table = vec![FREE; (cells.len() * 2).next_power_of_two()];
    let (mut groups, mask) = (Vec::<(Cell, usize)>::with_capacity(64), table.len() - 1);
    for cell in &mut cells {
        let mut slot = (cell.wrapping_mul(0x9e37_79b1) >> 16) as usize & mask;
        while groups.get(usize::from(table[slot])).is_some_and(|(other, _)| other != cell) {
            slot = (slot + 1) & mask;
        }
        if table[slot] == FREE {
            table[slot] = groups.len() as u16;
            groups.push((*cell, 0));
        }
        // From here on it holds the group's number.
        *cell = table[slot].into();
        groups[*cell as usize].1 += 1;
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
