//! Which way a settlement faces, in degrees clockwise from north.

use seasonc_runtime::atlas::{Attractor, Grid};

use crate::atlas::cells::sort_key;
use crate::atlas::geography::Geography;

/// So many cells round a site tell which way it faces.
const REACH: usize = 2;

pub(super) fn towards(grid: &Grid, from: usize, to: usize) -> u16 {
    along(grid, from, grid.span(from, to))
}

fn along(grid: &Grid, from: usize, (east, south): (i32, i32)) -> u16 {
    let steps = grid.steps_m(grid.xy(from).1);
    let radians = libm::atan2f(east as f32 * steps[0], -south as f32 * steps[2]);
    (radians.to_degrees().round() as i32).rem_euclid(360) as u16
}

pub(super) fn of_site(land: &Geography, kind: Attractor, cell: usize) -> u16 {
    let (grid, heights) = (land.grid(), land.ground.heights);
    let around =
        || grid.around(cell, REACH).filter(|&other| other != cell && !heights[other].is_nan());
    let downstream = || land.water.directions.downstream(cell).take(REACH + 2).last();
    let target = match kind {
        Attractor::Harbor => {
            let waters = around().filter(|&other| !land.is_ground(other));
            let spans = waters.map(|water| grid.span(cell, water));
            match spans.fold((0, 0), |sum, span| (sum.0 + span.0, sum.1 + span.1)) {
                (0, 0) => downstream(),
                open_water => return along(grid, cell, open_water),
            }
        }
        Attractor::Confluence => downstream(),
        Attractor::Plain => {
            around().min_by_key(|&other| sort_key((heights[other] - heights[cell]).abs()))
        }
        Attractor::Resource => around().max_by_key(|&other| sort_key(heights[other])),
        Attractor::Pass | Attractor::Defensible | Attractor::Barrier => {
            around().min_by_key(|&other| sort_key(heights[other]))
        }
    };
    target.map_or(0, |target| towards(grid, cell, target))
}
