//! From the crust to finished heights. Valleys are cut on the first level, and each finer level
//! inherits them and adds their tributaries.

mod incision;
mod pipes;

pub(super) use incision::{Bedrock, incise};
use seasonc_runtime::Seed;

use super::Order;
use super::crust::Crust;
use super::level::{Level, noise};
use super::line::{ease, mix, unit};
use super::resample::{Bend, enlarged, resampled};
use crate::atlas::cells::vectorised;

/// The softness of rock of middling hardness, under middling rain.
const SOFTNESS: f32 = 4.0;
/// The share of a valley's depth that the next level may fill again, so that it stays wide.
const REFILL: f32 = 0.8;
/// How far the ground is shaken before it is drained, in its own relief over two cells.
const SHAKE: f32 = 0.7;

/// The fields of one level.
struct Land {
    shore: Vec<f32>,
    jaggedness: Vec<f32>,
    summits_m: Vec<f32>,
    softness: Vec<f32>,
    heights: Vec<f32>,
    terranes: Vec<u8>,
}

/// The heights and terranes of the last level. `floors` are where closed basins are deepest.
pub(super) fn erode(
    order: &Order,
    levels: &[Level],
    crust: &Crust,
    rain: &[f32],
    floors: &[glam::Vec3],
) -> (Vec<f32>, Vec<u8>) {
    let (seed, strength) = (order.seed.named("erosion"), order.recipe.surface.erosion.0);
    let softness = |at: usize| {
        let wet = mix(0.55, 1.2, unit(rain[at] * 1.3));
        SOFTNESS * strength * wet * (1.45 - crust.hardness[at]) * (1.0 - 0.85 * crust.plateau[at])
    };
    let mut land = Land {
        shore: crust.shore.clone(),
        jaggedness: crust.jaggedness.clone(),
        summits_m: crust.summits_m.clone(),
        softness: (0..rain.len()).map(softness).collect(),
        heights: crust.summits_m.clone(),
        terranes: crust.terranes.clone(),
    };
    for (at, level) in levels.iter().enumerate() {
        if at > 0 {
            land = land.enlarged(&levels[at - 1], level, seed.nth(at));
        }
        if strength == 0.0 {
            land.heights.clone_from(&land.summits_m);
            continue;
        }
        // Coarse levels are cheap, and decide where the great rivers run.
        for round in 0..(levels.len() - at).min(2) + usize::from(at == 0) {
            land.cut(level, floors, seed.nth(at).nth(round));
        }
    }
    let last = &levels[levels.len() - 1];
    let Land { shore, summits_m, mut heights, terranes, .. } = land;
    if strength > 0.0 {
        let [rain, hardness] = [rain, &crust.hardness].map(|field| enlarged(field, levels));
        heights = pipes::weather(last, &heights, &rain, &hardness);
    }
    flood(order, levels, crust, &shore, &summits_m, &mut heights);
    (heights, terranes)
}

impl Land {
    /// Carries it to the next level, with one more octave of detail.
    fn enlarged(self, from: &Level, to: &Level, seed: Seed) -> Self {
        let (heights, terranes) =
            Bend::new(from, to, seed.named("bend")).enlarge(&self.heights, &self.terranes);
        let [mut shore, jaggedness, mut summits_m, softness] =
            [self.shore, self.jaggedness, self.summits_m, self.softness]
                .map(|field| resampled(&field, from, to));
        let size = to.cell_size();
        let [coves, crests] =
            ["coves", "crests"].map(|purpose| noise(seed.named(purpose), 0.28 / size, 1));
        to.each_row(&mut shore, |y, row| {
            let [coves] = to.noise_row([&coves], y);
            for ((shore, jaggedness), cove) in row.iter_mut().zip(to.row(&jaggedness, y)).zip(coves)
            {
                *shore += 4.2 * size * jaggedness * cove;
            }
        });
        let rough = 2.0 * size.sqrt();
        to.each_row(&mut summits_m, |y, row| {
            let [crests] = to.noise_row([&crests], y);
            for ((summit, &height), crest) in row.iter_mut().zip(to.row(&heights, y)).zip(crests) {
                *summit = mix(height.min(*summit), *summit, REFILL) * (1.0 + rough * crest);
            }
        });
        Self { shore, jaggedness, summits_m, softness, heights, terranes }
    }

    /// Shakes the ground a little, so that no river follows the grid, and cuts it again.
    fn cut(&mut self, level: &Level, floors: &[glam::Vec3], seed: Seed) {
        let mut outlets: Vec<bool> = self.shore.iter().map(|&shore| shore <= 0.0).collect();
        let (before, bumps) = (self.heights.clone(), noise(seed, 0.45 / level.cell_size(), 1));
        let (width, last) = (level.grid.width(), level.grid.height() - 1);
        level.each_row(&mut self.heights, |y, row| {
            let [bumps] = level.noise_row([&bumps], y);
            let [north, here, south] =
                [y.saturating_sub(1), y, last.min(y + 1)].map(|y| level.row(&before, y));
            let shore = level.row(&self.shore, y);
            vectorised!(for x in 0..width {
                let across = here[(x + 1).min(width - 1)] - here[x.saturating_sub(1)];
                let relief_m = across.abs() + (north[x] - south[x]).abs() + 0.5;
                row[x] = if shore[x] > 0.0 {
                    (here[x] + SHAKE * relief_m * bumps[x]).max(0.01)
                } else {
                    0.0
                };
            });
        });
        for floor in floors.iter().filter_map(|&floor| level.cell(floor)) {
            if !std::mem::replace(&mut outlets[floor], true) {
                self.heights[floor] = 0.5 * self.summits_m[floor].min(before[floor] * 2.0);
            }
        }
        incise(
            level,
            &mut self.heights,
            &outlets,
            Bedrock { summits_m: &self.summits_m, softness: &self.softness },
        );
    }
}

/// Lets the sea in: over its floor, up the valleys that ice has gouged, and sinks the rifts.
fn flood(
    order: &Order,
    levels: &[Level],
    crust: &Crust,
    shore: &[f32],
    summits_m: &[f32],
    heights: &mut [f32],
) {
    let level = &levels[levels.len() - 1];
    let [deep_m, trough_m] = [&crust.deep_m, &crust.trough_m].map(|field| enlarged(field, levels));
    let (fjords, size) = (order.recipe.coast.fjords.0, level.cell_size());
    let hills = noise(order.seed.named("sea floor"), 0.04 / size, 3);
    level.each_row(heights, |y, row| {
        let [hills] = level.noise_row([&hills], y);
        let ice = fjords * ease(38.0, 58.0, level.grid.latitude(y).abs() as f32);
        let [shore, summits_m, deep_m, trough_m] =
            [shore, summits_m, &deep_m, &trough_m].map(|field| level.row(field, y));
        vectorised!(for x in 0..row.len() {
            let valley = ease(0.5, 1.0, 1.0 - row[x] / summits_m[x]);
            let gouge_m =
                ice * valley * 0.5 * (summits_m[x] - 150.0).max(0.0) * ease(0.16, 0.02, shore[x]);
            let land = row[x] - gouge_m - trough_m[x] * unit(row[x] / 900.0) * 0.9;
            let out = unit(-shore[x] / 0.08);
            let sea = (deep_m[x] - 110.0 * out) * (1.0 + 0.07 * hills[x])
                - (1.0 + 18.0 * (1.0 + hills[x]) * unit(-shore[x] / size));
            row[x] = if shore[x] > 0.0 { land } else { sea };
        });
    });
}
