//! Passes and mountain ranges.

use std::cmp::Reverse;

use seasonc_runtime::atlas::{Pass, Run};

use super::body::{Brief, millimetres};
use super::cells::{area_m2, middle, patches, runs, sort_key};
use super::drainage::{Basins, Merge};
use super::ground::Ground;

const MOST_PASSES: usize = 4096;
const MOST_RANGES: usize = 16;
/// A range covers at least this share of the land.
const RANGE_SHARE: f64 = 0.0008;

/// A patch of the highest tenth of the land.
pub(super) struct Range {
    pub summit: usize,
    pub middle: usize,
    pub area_m2: f64,
}

/// The saddles that lie deepest below the lower of their two peaks, the deepest first.
pub(super) fn passes(brief: &Brief, ground: &Ground) -> Vec<Pass> {
    // Upside down, peaks are pits, and the drainage engine finds the saddles between them.
    let inverted: Vec<_> = ground.heights.iter().map(|height| -height).collect();
    let mut is_off_land = vec![true; inverted.len()];
    ground.land.iter().for_each(|run| is_off_land[run.cells()].fill(false));
    let peaks = Basins::find(&ground.grid, &inverted, &is_off_land);

    let least_m = (brief.limits.pass_depth_share as f32 * ground.relief_m()).max(0.001);
    let pass = |Merge { younger, elder, saddle }| {
        let depth_m = saddle.height - peaks.floors[younger as usize];
        let is_pass = elder != 0 && depth_m >= least_m;
        is_pass.then(|| Pass { cell: saddle.cell, depth_mm: millimetres(depth_m) as u32 })
    };
    let mut passes: Vec<_> = peaks.merges().into_iter().filter_map(pass).collect();
    passes.sort_unstable_by_key(|pass| (pass.cell, Reverse(pass.depth_mm)));
    passes.dedup_by_key(|pass| pass.cell);
    passes.sort_by_key(|pass| Reverse(pass.depth_mm));
    passes.truncate(MOST_PASSES);
    passes
}

/// The largest ranges, the largest first.
pub(super) fn ranges(ground: &Ground) -> Vec<Range> {
    let (grid, foot_m) = (&ground.grid, ground.land_heights.at(90).max(ground.shore_m));
    let high = patches(grid, &runs(grid, ground.heights, |height| height > foot_m));
    let mut high: Vec<_> = high.into_iter().map(|patch| (area_m2(grid, &patch), patch)).collect();
    high.retain(|(area, _)| *area >= RANGE_SHARE * ground.land_m2);
    high.sort_by(|a, b| b.0.total_cmp(&a.0));
    let range = |(area_m2, patch): (f64, Vec<Run>)| {
        let cells = patch.iter().flat_map(|run| run.cells());
        let summit = cells.max_by_key(|&cell| sort_key(ground.heights[cell]))?;
        Some(Range { summit, middle: middle(grid, &patch), area_m2 })
    };
    high.into_iter().take(MOST_RANGES).filter_map(range).collect()
}
