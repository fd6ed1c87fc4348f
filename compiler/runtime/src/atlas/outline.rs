//! The outlines of sets of cells.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Grid, Run};

/// A corner of a cell: its column and row, counted from the map's north-west corner.
pub type Corner = [u32; 2];

/// A piece of an outline. Its rings list the corners where they turn, and repeat the first.
///
/// No ring touches itself, and none crosses a globe's seam. Seen with north up, the outer ring
/// runs counter-clockwise and the holes clockwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polygon {
    /// The outer ring.
    pub exterior: Vec<Corner>,
    /// The holes.
    pub holes: Vec<Vec<Corner>>,
}

/// East, north, west, south: each is a left turn from the one before.
const HEADINGS: [[i32; 2]; 4] = [[1, 0], [0, -1], [-1, 0], [0, 1]];

/// The outline of these cells, which must be in order. Cells that meet only at a corner are in
/// separate pieces.
pub fn outline(grid: &Grid, runs: &[Run]) -> Vec<Polygon> {
    let mut exits = boundary(grid, runs);
    let mut rings = Vec::new();
    while let Some((&start, &headings)) = exits.first_key_value() {
        trace(&mut exits, start, headings.trailing_zeros() as usize, &mut rings);
    }
    let (exteriors, holes): (Vec<_>, Vec<_>) = rings.into_iter().partition(|r| double_area(r) > 0);
    let mut polygons: Vec<_> =
        exteriors.into_iter().map(|exterior| Polygon { exterior, holes: Vec::new() }).collect();
    // The smallest ring round a hole is its own.
    polygons.sort_by_cached_key(|polygon| double_area(&polygon.exterior));
    for hole in holes {
        let inside = hole.iter().copied().min().unwrap_or_default();
        let size = -double_area(&hole);
        let surrounds = |ring: &[Corner]| holds(ring, inside) && double_area(ring) > size;
        if let Some(polygon) = polygons.iter_mut().find(|polygon| surrounds(&polygon.exterior)) {
            polygon.holes.push(hole);
        }
    }
    polygons.reverse();
    polygons
}

/// For each corner on the outline, the headings in which an edge leaves it with the cells on its
/// left.
fn boundary(grid: &Grid, runs: &[Run]) -> BTreeMap<Corner, u8> {
    let uncovered = |Range { start, end }: Range<usize>| {
        let later = &runs[runs.partition_point(|run| run.cells().end <= start)..];
        let covered = later.iter().map(|run| run.cells()).take_while(move |run| run.start < end);
        let mut from = start;
        covered
            .chain(std::iter::once(end..end))
            .flat_map(move |run| std::mem::replace(&mut from, run.end)..run.start)
    };
    let (width, mut exits) = (grid.width(), BTreeMap::new());
    let mut open = |heading: u8, corner: [usize; 2]| {
        *exits.entry(corner.map(|at| at as u32)).or_default() |= 1 << heading;
    };
    for Range { start, end } in
        runs.iter().map(|run| run.cells()).filter(|run| run.end <= grid.cells())
    {
        let (west, y) = grid.xy(start);
        let east = west + (end - start);
        let is_free = |cell: usize| uncovered(cell..cell + 1).next().is_some();
        uncovered(start + width..end + width)
            .for_each(|cell| open(0, [cell - (y + 1) * width, y + 1]));
        if east == width || is_free(end) {
            open(1, [east, y + 1]);
        }
        match y {
            0 => (west..east).for_each(|x| open(2, [x + 1, 0])),
            _ => uncovered(start - width..end - width)
                .for_each(|cell| open(2, [cell - (y - 1) * width + 1, y])),
        }
        if west == 0 || is_free(start - 1) {
            open(3, [west, y]);
        }
    }
    exits
}

/// Follows edges from a corner until they close, and gives off a ring whenever it meets itself.
fn trace(
    exits: &mut BTreeMap<Corner, u8>,
    start: Corner,
    mut heading: usize,
    rings: &mut Vec<Vec<Corner>>,
) {
    let (mut corner, mut trail) = (start, Vec::new());
    let mut seen: BTreeMap<Corner, usize> = BTreeMap::new();
    loop {
        if let Some(&position) = seen.get(&corner) {
            let ring: Vec<_> = trail.split_off(position);
            ring.iter().for_each(|corner| _ = seen.remove(corner));
            rings.push(turning_corners(&ring));
            if trail.is_empty() {
                return;
            }
        }
        let Some(headings) = exits.get_mut(&corner) else { return };
        if !trail.is_empty() {
            let turns = [1, 0, 3].map(|turn| (heading + turn) % 4);
            heading = turns.into_iter().find(|turn| *headings >> turn & 1 == 1).unwrap_or(heading);
        }
        *headings &= !(1 << heading);
        if *headings == 0 {
            exits.remove(&corner);
        }
        seen.insert(corner, trail.len());
        trail.push(corner);
        corner = [0, 1].map(|axis| corner[axis].wrapping_add_signed(HEADINGS[heading][axis]));
    }
}

fn turning_corners(ring: &[Corner]) -> Vec<Corner> {
    let turns = |&at: &usize| {
        let (before, after) =
            (ring[(at + ring.len() - 1) % ring.len()], ring[(at + 1) % ring.len()]);
        before[0] != after[0] && before[1] != after[1]
    };
    let mut corners: Vec<_> = (0..ring.len()).filter(turns).map(|at| ring[at]).collect();
    corners.extend(corners.first().copied());
    corners
}

/// Positive when the ring runs counter-clockwise with north up.
fn double_area(ring: &[Corner]) -> i64 {
    let cross = |pair: &[Corner]| {
        let [[x0, y0], [x1, y1]] = [pair[0].map(i64::from), pair[1].map(i64::from)];
        x1 * y0 - x0 * y1
    };
    ring.windows(2).map(cross).sum()
}

/// Whether the ring surrounds the cell whose north-west corner this is.
fn holds(ring: &[Corner], [x, y]: Corner) -> bool {
    let crosses = |pair: &&[Corner]| pair[0][0] <= x && (pair[0][1] <= y) != (pair[1][1] <= y);
    ring.windows(2).filter(crosses).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline_of(rows: &[&str]) -> Vec<Polygon> {
        let grid = Grid::globe(rows[0].len(), rows.len(), 1.0, 0.0);
        let cells = rows.concat().into_bytes().into_iter().zip(0..).filter(|&(c, _)| c == b'#');
        outline(&grid, &Vec::from_iter(cells.map(|(_, start)| Run { start, length: 1 })))
    }

    #[test]
    fn a_hole_that_touches_the_outside_at_a_corner_is_a_ring_of_its_own() {
        let polygons = outline_of(&["###.", "#.#.", "##..", "...#"]);
        let areas = |polygon: &Polygon| {
            (
                double_area(&polygon.exterior),
                Vec::from_iter(polygon.holes.iter().map(|h| double_area(h))),
            )
        };
        assert_eq!(Vec::from_iter(polygons.iter().map(areas)), [(16, vec![-2]), (2, vec![])]);
    }

    #[test]
    fn an_island_in_a_hole_keeps_its_own_hole() {
        let polygons = outline_of(&[
            "#######", "#.....#", "#.###.#", "#.#.#.#", "#.###.#", "#.....#", "#######",
        ]);
        let holes = polygons.iter().map(|polygon| double_area(&polygon.holes[0]));
        assert_eq!(Vec::from_iter(holes), [-50, -2]);
    }
}
