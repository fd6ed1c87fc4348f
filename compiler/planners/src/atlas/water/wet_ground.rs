//! Wetlands and floodplains.

use seasonc_runtime::atlas::Water;

use super::{Flow, Rivers};
use crate::atlas::biomes::RAIN_STEP;
use crate::atlas::body::Brief;
use crate::atlas::ground::Ground;

/// Wetland needs this much rain, and a slope of at most this.
const WETLAND_RAIN: f32 = 0.25;
const WETLAND_SLOPE: f32 = 0.02;

pub(in crate::atlas) fn mark_wet_ground(
    brief: &Brief,
    ground: &Ground,
    slopes: &[f32],
    rain: &[u8],
    flow: &Flow,
    rivers: &Rivers,
    codes: &mut [u8],
) {
    if brief.is_dry() {
        return;
    }
    let (grid, limits) = (&ground.grid, &brief.limits);
    let is_thawed = |y: usize| !brief.is_frozen(grid.latitude(y));

    let level = ground.land_slopes.at(12).min(WETLAND_SLOPE);
    let least_flow = limits.wetland_flow_share as f32 * flow.threshold;
    for cell in ground.land_rows().filter(|&(y, _)| is_thawed(y)).flat_map(|(_, run)| run.cells()) {
        let is_wet = (flow.drained[cell].flow >= least_flow)
            & (slopes[cell] <= level)
            & (rain[cell] >= (WETLAND_RAIN / RAIN_STEP) as u8)
            & (codes[cell] == Water::Land as u8);
        codes[cell] = if is_wet { Water::Wetland as u8 } else { codes[cell] };
    }

    // The band is measured against the spacing of rivers, so a finer grid gives the same plain.
    let cells_an_order = (flow.threshold.sqrt() / 12.0).max(0.5);
    let gentle = ground.land_slopes.at(20).min(2.0 * WETLAND_SLOPE);
    for segment in &rivers.segments {
        let rank = f32::from(segment.order) - limits.major_river_order as f32 + 1.0;
        if rank <= 0.0 {
            continue;
        }
        let reach = (rank.min(4.0) * cells_an_order).ceil() as i32;
        let flood_m = gentle * reach as f32 * grid.steps_m(0)[2];
        for river in segment.path.cells(grid).take(segment.path.steps.len()) {
            let (x, y) = grid.xy(river);
            let disc = (-reach..=reach).flat_map(|south| {
                let half = (reach * reach - south * south).isqrt();
                (-half..=half)
                    .map(move |east| (x as i64 + i64::from(east), y as i64 + i64::from(south)))
            });
            for cell in disc.filter_map(|(x, y)| grid.cell(x, y)).filter(|_| is_thawed(y)) {
                let is_low = ground.heights[cell] <= ground.heights[river] + flood_m;
                if is_low && codes[cell] == Water::Land as u8 {
                    codes[cell] = Water::Floodplain as u8;
                }
            }
        }
    }
}
