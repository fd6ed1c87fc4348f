//! Stream-power incision, solved in one implicit step along the drainage.
//!
//! Going upstream, each cell closes a share of the gap to the land as it was before erosion. The
//! share falls with the square root of the area that drains through it, so great rivers stay low and
//! ridges keep their height.

use crate::atlas::cells::vectorised;
use crate::atlas::drainage::Drainage;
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
/// Gives the area that drains through each cell, in m².
pub(in crate::genesis) fn incise(
    level: &Level,
    heights: &mut [f32],
    outlets: &[bool],
    bedrock: Bedrock,
) -> Vec<f32> {
    let grid = &level.grid;
    let drainage = Drainage::of(grid, heights, outlets);
    let mut areas = level.raster(|y, row| row.fill(grid.cell_area_m2(y) as f32));
    drainage.accumulate(&mut areas);

    let hillside_m = HILLSIDE_M * level.scale().min(1.0);
    let climbs = level.raster(|y, row: &mut [Climb]| {
        let (steps_m, first) = (grid.steps_m(y), y * grid.width());
        for (climb, cell) in row.iter_mut().zip(first..) {
            climb.share = steps_m[drainage.directions.direction(cell).unwrap_or(0)];
        }
        let inputs = level.row(&areas, y).iter().zip(level.row(bedrock.softness, y));
        vectorised!(for (climb, (area, softness)) in row.iter_mut().zip(inputs) {
            let (step_m, width_m) = (climb.share, area.sqrt());
            climb.share = step_m / (step_m + softness * (width_m + hillside_m));
            climb.least_m = step_m * ALLUVIAL_SLOPE * 1e3 / width_m;
        });
    });
    for &cell in drainage.order.iter().rev() {
        let cell = cell as usize;
        let (below, Climb { share, least_m }) =
            (heights[drainage.directions.receiver(cell)], climbs[cell]);
        let climb_m = (bedrock.summits_m[cell] - below) * share;
        heights[cell] = below + if climb_m > least_m { climb_m } else { least_m };
    }
    areas
}

#[derive(Clone, Copy, Default)]
struct Climb {
    share: f32,
    least_m: f32,
}
