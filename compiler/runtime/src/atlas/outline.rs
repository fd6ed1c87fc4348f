//! The outlines of sets of cells.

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
    let (mut exits, mut rings) = (boundary(grid, runs), Vec::new());
    for start in 0..exits.len() {
        while exits[start].headings != 0 {
            trace(&mut exits, start, &mut rings);
        }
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

/// A corner on the outline.
struct Exit {
    corner: Corner,
    /// A bit for each heading in which an edge still leaves it, with the cells on its left.
    headings: u8,
    /// Its place on the trail that is being followed.
    on_trail: Option<u32>,
}

/// In the order of their corners.
fn boundary(grid: &Grid, runs: &[Run]) -> Vec<Exit> {
    let uncovered = |Range { start, end }: Range<usize>| {
        let later = &runs[runs.partition_point(|run| run.cells().end <= start)..];
        let covered = later.iter().map(|run| run.cells()).take_while(move |run| run.start < end);
        let mut from = start;
        covered
            .chain(std::iter::once(end..end))
            .flat_map(move |run| std::mem::replace(&mut from, run.end)..run.start)
    };
    let (width, mut exits) = (grid.width(), Vec::new());
    let mut open = |heading: u8, corner: [usize; 2]| {
        exits.push(Exit {
            corner: [corner[0] as u32, corner[1] as u32],
            headings: 1 << heading,
            on_trail: None,
        });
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
    exits.sort_unstable_by_key(|exit| key(exit.corner));
    exits.dedup_by(|exit, kept| {
        kept.headings |= if exit.corner == kept.corner { exit.headings } else { 0 };
        exit.corner == kept.corner
    });
    exits
}

fn key([x, y]: Corner) -> u64 {
    u64::from(x) << 32 | u64::from(y)
}

/// Follows edges from a corner until they close, and gives off a ring whenever it meets itself.
fn trace(exits: &mut [Exit], start: usize, rings: &mut Vec<Vec<Corner>>) {
    let (mut at, mut trail) = (start, Vec::<usize>::new());
    let mut heading = exits[start].headings.trailing_zeros() as usize;
    loop {
        if let Some(place) = exits[at].on_trail {
            let ring = trail.drain(place as usize..).map(|at| {
                exits[at].on_trail = None;
                exits[at].corner
            });
            rings.push(turning_corners(&Vec::from_iter(ring)));
            if trail.is_empty() {
                return;
            }
        }
        let exit = &mut exits[at];
        if !trail.is_empty() {
            let mut turns = [1, 0, 3].into_iter().map(|turn| (heading + turn) % 4);
            let Some(turn) = turns.find(|turn| exit.headings >> turn & 1 == 1) else { break };
            heading = turn;
        }
        (exit.headings, exit.on_trail) =
            (exit.headings & !(1 << heading), Some(trail.len() as u32));
        trail.push(at);
        let ([x, y], [east, south]) = (exit.corner, HEADINGS[heading]);
        let next = key([x.wrapping_add_signed(east), y.wrapping_add_signed(south)]);
        let Ok(next) = exits.binary_search_by_key(&next, |exit| key(exit.corner)) else { break };
        at = next;
    }
    // Only runs that overlap or are out of order leave a trail open.
    trail.into_iter().for_each(|at| exits[at].on_trail = None);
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
