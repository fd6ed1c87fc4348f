//! Stream-power incision, solved in one implicit step along the drainage.
//!
//! Going upstream, each cell closes a share of the gap to the land as it was before erosion. The
//! share falls with the square root of the area that drains through it, so great rivers stay low and
//! ridges keep their height. No river depends on another, so threads share them out.

use crate::atlas::cells::vectorised;
use crate::atlas::drainage::{Directions, Forest};
use crate::genesis::level::Level;

/// On a continent even a ridge needs this far, and a cell, to rise from its valley.
const HILLSIDE_M: f32 = 1500.0;
/// The slope of a stream that drains 1 km² and has nothing to climb.
const ALLUVIAL_SLOPE: f32 = 0.0022;

/// The land that rivers cut into.
#[derive(Clone, Copy)]
pub(in crate::genesis) struct Bedrock<'a> {
    pub summits_m: &'a [f32],
    /// How readily it is cut. At 1, a river of 100 km² closes half the gap in about 10 km.
    pub softness: &'a [f32],
}

/// Drains the heights to the outlets, which keep theirs, and cuts the bedrock along that drainage.
pub(in crate::genesis) fn incise(
    level: &Level,
    heights: &mut [f32],
    outlets: &[bool],
    bedrock: Bedrock,
) {
    let grid = &level.grid;
    let directions = Directions::of(grid, heights, outlets);
    let row = |y| (grid.cell_area_m2(y) as f32, grid.steps_m(y));
    let rows: Vec<_> = (0..grid.height()).map(row).collect();
    let hillside_m = HILLSIDE_M * level.scale().min(1.0);

    let forests = directions.each_forest(grid, |Forest { cells, receivers, terminals }| {
        let read = |field: &[f32]| Vec::from_iter(cells.iter().map(|&cell| field[cell as usize]));
        let measure = |&cell: &u32| {
            let (area_m2, steps_m) = &rows[grid.xy(cell as usize).1];
            (*area_m2, steps_m[directions.direction(cell as usize).unwrap_or(0)])
        };
        let (mut areas_m2, mut steps_m): (Vec<f32>, Vec<f32>) = cells.iter().map(measure).unzip();
        for at in (terminals..cells.len()).rev() {
            areas_m2[receivers[at] as usize] += areas_m2[at];
        }

        let mut shares = read(bedrock.softness);
        vectorised!(for ((share, step_m), area_m2) in
            shares.iter_mut().zip(&mut steps_m).zip(&areas_m2)
        {
            let (softness, width_m) = (*share, area_m2.sqrt());
            *share = *step_m / (*step_m + softness * (width_m + hillside_m));
            *step_m *= ALLUVIAL_SLOPE * 1e3 / width_m;
        });
        let least_climbs_m = steps_m;

        let mut cut_m = read(bedrock.summits_m);
        (0..terminals).for_each(|at| cut_m[at] = heights[cells[at] as usize]);
        for at in terminals..cells.len() {
            let (below_m, least_m) = (cut_m[receivers[at] as usize], least_climbs_m[at]);
            let climb_m = (cut_m[at] - below_m) * shares[at];
            cut_m[at] = below_m + if climb_m > least_m { climb_m } else { least_m };
        }
        (cells, cut_m)
    });
    for (cells, cut_m) in forests {
        cells.into_iter().zip(cut_m).for_each(|(cell, height)| heights[cell as usize] = height);
    }
}
