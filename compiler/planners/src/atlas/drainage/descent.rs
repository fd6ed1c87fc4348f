//! Steepest descent on the ground as it is, and the cells where basins may meet.

use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Grid;

use super::directions::{Directions, TERMINAL};
use crate::atlas::cells::{Ring, Window, positions, vectorised};

/// The code of a cell with no lower neighbour.
pub(super) const PIT: u8 = TERMINAL + 1;
/// The code of such a cell with a level neighbour, until its flat is resolved.
const FLAT: u8 = TERMINAL + 2;
/// A flat is spread over from any of so many cells that are next in turn.
const SHUFFLED: usize = 256;

/// Each cell's way down, and for each a bit for every neighbour that may lie in another basin and
/// is no higher.
///
/// Only a saddle can join two basins at their lowest pass: elsewhere a cell's lower neighbours
/// already touch each other. Of equal heights, the earlier cell counts as lower.
pub(super) fn descend(grid: &Grid, heights: &[f32], outlets: &[bool]) -> (Directions, Vec<u8>) {
    let width = grid.width();
    let (mut codes, mut probes) = (vec![0; grid.cells()], vec![0; grid.cells()]);
    let mut ground = Window::new(grid, heights, f32::NAN);
    let mut exits = Window::new(grid, outlets, true);
    let rows = codes.chunks_exact_mut(width).zip(probes.chunks_exact_mut(width));
    for (y, (codes, probes)) in rows.enumerate() {
        let (ground, exits) = (ground.advance(), exits.advance());
        let per_metre = grid.steps_m(y).map(|metres| 1.0 / metres);
        vectorised!({
            steepest(&ground, per_metre, codes, probes);
            saddles(&exits, codes, probes);
        });
    }
    resolve_flats(grid, heights, &mut codes);
    for cell in seam(grid) {
        if codes[cell] < TERMINAL {
            codes[cell] = Directions::code(grid, grid.xy(cell).0, codes[cell].into());
        }
        probes[cell] = 0;
    }
    (Directions::new(grid, codes), probes)
}

/// The cells of a globe's first and last column, where "earlier" does not follow direction. All
/// their neighbours must be probed.
pub(super) fn seam(grid: &Grid) -> impl Iterator<Item = usize> + '_ {
    let rows = if grid.wraps() { grid.height() } else { 0 };
    (0..rows).flat_map(|y| [y * grid.width(), (y + 1) * grid.width() - 1])
}

#[inline(always)]
fn steepest(ground: &Ring<f32>, per_metre: [f32; 8], codes: &mut [u8], lower: &mut [u8]) {
    let (centre, around) = ground.cut(codes.len());
    let lower = &mut lower[..codes.len()];
    for x in 0..codes.len() {
        let height = centre[x];
        let (mut best, mut code, mut bits, mut is_level) = (0.0, u32::from(PIT), 0_u32, false);
        for direction in 0..8 {
            let other = around[direction][x];
            let slope = (height - other) * per_metre[direction];
            code = if slope > best { direction as u32 } else { code };
            best = if slope > best { slope } else { best };
            let is_earlier = matches!(direction, 1..=4);
            bits |=
                u32::from(if is_earlier { other <= height } else { other < height }) << direction;
            is_level |= other == height;
        }
        codes[x] = (code + u32::from(is_level & (code == u32::from(PIT)))) as u8;
        lower[x] = bits as u8;
    }
}

/// Turns each cell's lower neighbours into those to probe, and ends the way at outlets.
#[inline(always)]
fn saddles(exits: &Ring<bool>, codes: &mut [u8], probes: &mut [u8]) {
    const CARDINAL: u8 = 0b0101_0101;
    let (is_outlet, around) = exits.cut(codes.len());
    let probes = &mut probes[..codes.len()];
    // Branches here would keep the loop from being vectorised.
    let mask = |holds: bool| u8::from(holds).wrapping_neg();
    for x in 0..codes.len() {
        let (lower, code, mut outlets) = (probes[x], codes[x], 0);
        for (direction, row) in around.iter().enumerate() {
            outlets |= mask(row[x]) & 1 << direction;
        }
        // Two cardinal neighbours touch each other, whatever lies in the corner between them.
        let corners = (lower & CARDINAL).rotate_left(1) & (lower & CARDINAL).rotate_right(1);
        let arcs = lower | corners;
        let starts = arcs & !arcs.rotate_left(1);
        let (is_end, is_outlet) = (mask(code >= TERMINAL), mask(is_outlet[x]));
        let probe = starts & mask(starts & starts.wrapping_sub(1) != 0) & !is_end | lower & is_end;
        probes[x] = probe & !is_outlet | lower & !outlets & is_outlet;
        codes[x] = code & !is_outlet | TERMINAL & is_outlet;
    }
}

/// Leads each flat to where it drains. One that does not gets a single pit.
fn resolve_flats(grid: &Grid, heights: &[f32], codes: &mut [u8]) {
    let flats = positions(codes, |code| code == FLAT);
    let level_with = |cell: usize| {
        grid.neighbours(cell).filter(move |&(_, other)| heights[other] == heights[cell])
    };
    let spread = |queue: &mut Vec<u32>, codes: &mut [u8]| {
        let mut next = 0;
        while next < queue.len() {
            // In strict order the ways would run side by side like furrows. A little out of order,
            // they wander and gather into streams.
            let ahead =
                Seed::new(queue[next].into()).below((queue.len() - next).min(SHUFFLED) as u32);
            queue.swap(next, next + ahead as usize);
            let cell = queue[next];
            for (direction, other) in level_with(cell as usize) {
                if codes[other] == FLAT {
                    codes[other] = direction as u8 ^ 4;
                    queue.push(other as u32);
                }
            }
            next += 1;
        }
        queue.clear();
    };

    let edge = |&cell: &u32| {
        let drains = level_with(cell as usize).filter(|&(_, other)| codes[other] != FLAT);
        Some((cell, drains.min_by_key(|(direction, _)| direction % 2)?.0 as u8))
    };
    let edges: Vec<_> = flats.iter().filter_map(edge).collect();
    edges.iter().for_each(|&(cell, code)| codes[cell as usize] = code);
    let mut queue = edges.into_iter().map(|(cell, _)| cell).collect();
    spread(&mut queue, codes);
    for cell in flats {
        if codes[cell as usize] == FLAT {
            codes[cell as usize] = PIT;
            queue.push(cell);
            spread(&mut queue, codes);
        }
    }
}
