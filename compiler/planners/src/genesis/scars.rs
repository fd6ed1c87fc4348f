//! Craters and volcanoes, which are younger than the valleys.

use glam::Vec3;
use seasonc_runtime::Seed;

use super::Order;
use super::level::{Level, noise, noise_at};
use super::line::{bell, ease, mix, roll};

/// The craters of a world that has all it can hold, for each cell.
const CRATERS_A_CELL: f32 = 0.03;

pub(super) fn add(order: &Order, level: &Level, heights: &mut [f32]) {
    let (surface, size) = (order.recipe.surface, level.cell_size());
    let seed = order.seed.named("crater");
    let count = surface.craters.0 * CRATERS_A_CELL * level.grid.cells() as f32;
    // The largest are the oldest, and sizes fall as real ones do, with the square root of rank.
    for rank in 0..count as usize {
        let radius =
            0.75 * (surface.craters.0 / (rank as f32 + roll(seed.nth(rank), 0.8, 2.0))).sqrt();
        crater(
            level,
            heights,
            level.anywhere(seed.nth(rank)),
            radius.max(1.1 * size),
            seed.nth(rank),
        );
    }
    let seed = order.seed.named("volcano");
    for rank in 0..surface.volcanoes.0 as usize {
        let seed = seed.nth(rank);
        let height = |point: &Vec3| level.cell(*point).map_or(f32::MIN, |cell| heights[cell]);
        let centre = (0..3)
            .map(|at| level.anywhere(seed.at(at)))
            .max_by(|a, b| height(a).total_cmp(&height(b)));
        let greatness = 1.0 / (1.0 + 0.35 * rank as f32).sqrt();
        let radius =
            (0.3 * greatness * if level.grid.wraps() { 1.0 } else { 0.35 }).max(3.0 * size);
        let height_m =
            (9000.0 * greatness * roll(seed, 0.7, 1.1)).min(0.12 * radius * level.unit_m);
        volcano(level, heights, centre.unwrap_or_default(), radius, height_m, seed);
    }
}

fn crater(level: &Level, heights: &mut [f32], centre: Vec3, radius: f32, seed: Seed) {
    let Some(middle) = level.cell(centre) else { return };
    // Wide craters are hardly deeper than narrow ones: their floors have slumped and flooded.
    let width_km = 2.0 * radius * level.unit_m / 1e3;
    let depth_m = (650.0 * libm::powf(width_km, 0.3)).min(200.0 * width_km)
        * roll(seed.named("wear"), 0.35, 1.0);
    let (ground_m, cells) = (heights[middle], radius / level.cell_size());
    let (floor, ragged) = (mix(0.0, 0.7, ease(2.0, 12.0, cells)), noise(seed, 2.0 / radius, 3));
    let has_peak = f32::from((4.0..16.0).contains(&cells) && seed.named("peak").chance(60));
    let mut near = Vec::new();
    level.around(centre, 1.95 * radius, |cell, point, distance| near.push((cell, point, distance)));
    let ragged = match cells > 4.0 {
        true => noise_at(&ragged, near.iter().map(|&(_, point, _)| point)),
        false => vec![0.0; near.len()],
    };
    for ((cell, _, distance), ragged) in near.into_iter().zip(ragged) {
        let out = distance / radius * (1.0 + 0.13 * ragged);
        let bowl = ease(1.0, floor, out);
        let rim = if out < 1.0 {
            ease(0.7, 1.0, out)
        } else {
            bell((out - 1.0) / 0.7) * (0.4 + 0.6 * ease(1.3, 1.0, out))
        };
        let buried = mix(heights[cell], ground_m, 0.85 * ease(1.15, 0.7, out));
        heights[cell] =
            buried + depth_m * (0.3 * rim - 0.75 * bowl + 0.4 * has_peak * bell(out / 0.22));
    }
}

fn volcano(
    level: &Level,
    heights: &mut [f32],
    centre: Vec3,
    radius: f32,
    height_m: f32,
    seed: Seed,
) {
    let mut near = Vec::new();
    level.around(centre, 1.3 * radius, |cell, point, distance| near.push((cell, point, distance)));
    // Flows run straight downhill, so their noise changes faster round the cone than down it.
    let round =
        near.iter().map(|&(_, point, distance)| (point - centre) / (distance + 0.35 * radius));
    let flows = noise_at(&noise(seed, 3.0, 4), round);
    for ((cell, _, distance), flow) in near.into_iter().zip(flows) {
        let out = distance / radius * (1.0 + 0.22 * flow);
        let rest = (1.0 - out).max(0.0);
        heights[cell] +=
            height_m * (rest * rest * 1.25).min(0.95) - 0.3 * height_m * ease(0.13, 0.06, out);
    }
}
