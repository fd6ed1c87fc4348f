//! What the land does to its rain, beyond the slopes that the atlas allows for.

use super::Order;
use super::crust::Crust;
use super::level::{Level, noise};
use super::line::{bearing, ease, mix};
use super::resample::blur;
use crate::atlas::climate::{belt_rain, flat_rain, globe_rain};

/// The share of the usual rain that falls in a basin without an outlet.
const CLOSED_BASIN_SHARE: f32 = 0.3;

/// For each cell, the share of the atlas's rain that falls there.
pub(super) fn shares(order: &Order, level: &Level, crust: &Crust) -> Vec<f32> {
    let mut shares = if level.grid.wraps() {
        vec![1.0; level.grid.cells()]
    } else {
        shadows(order, level, crust)
    };
    let belts = if level.grid.wraps() { 0.0 } else { order.recipe.rainfall.belts.0 };
    let patches = noise(order.seed.named("rain"), 2.5, 3);
    level.each_row(&mut shares, |y, row| {
        let [patches] = level.noise_row([&patches], y);
        for ((share, &closed), patch) in
            row.iter_mut().zip(level.row(&crust.closed, y)).zip(patches)
        {
            let belt = mix(
                1.0,
                1.7 * belt_rain(level.grid.latitude(y) + 9.0 * f64::from(patch)) as f32,
                belts,
            );
            *share *= belt * (1.0 + 0.35 * patch) * mix(1.0, CLOSED_BASIN_SHARE, closed);
        }
    });
    shares
}

/// Open water evaporates where the rain is below a half. A globe's own rain is not known here, so it
/// is taken to be that of a dry coast.
pub(super) fn lake_share(order: &Order, level: &Level) -> f32 {
    0.55 / if level.grid.wraps() { 0.2 } else { order.wind.baseline.max(0.05) }
}

/// The rain that falls on the land before erosion.
pub(super) fn on_summits(order: &Order, level: &Level, crust: &Crust, shares: &[f32]) -> Vec<f32> {
    let ground = |(&height, &shore): (&f32, &f32)| if shore > 0.0 { height } else { -1.0 };
    let heights: Vec<f32> = crust.summits_m.iter().zip(&crust.shore).map(ground).collect();
    let rain = match level.grid.wraps() {
        true => globe_rain(&level.grid, &heights, 0.0, 1.0),
        false => flat_rain(&level.grid, &heights, 0.0, order.wind),
    };
    rain.iter().zip(shares).map(|(rain, share)| rain * share).collect()
}

/// Blows air over a flat map. It dries over land, and stays dry far behind a range.
fn shadows(order: &Order, level: &Level, crust: &Crust) -> Vec<f32> {
    let (grid, upwind) = (&level.grid, bearing(order.wind.from_deg as f32));
    let (east, south) = (upwind.x.abs(), upwind.y.abs());
    let step = level.cell_size() / (east + south);
    let (mut air, mut barrier_m) = (vec![1.0_f32; grid.cells()], vec![0.0_f32; grid.cells()]);
    let mut shares = vec![1.0; grid.cells()];
    let facing =
        |at: usize, count: usize, is_reversed: bool| if is_reversed { count - 1 - at } else { at };
    let cell = |x: usize, y: usize| {
        facing(y, grid.height(), upwind.y < 0.0) * grid.width()
            + facing(x, grid.width(), upwind.x > 0.0)
    };
    for (x, y) in (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| (x, y))) {
        let (here, behind) =
            (cell(x, y), [cell(x.saturating_sub(1), y), cell(x, y.saturating_sub(1))]);
        let brought =
            |field: &[f32]| mix(field[behind[0]], field[behind[1]], south / (east + south));
        let is_land = crust.shore[here] > 0.0;
        let height_m = if is_land { crust.summits_m[here] } else { 0.0 };
        air[here] = if is_land {
            mix(brought(&air), 0.0, 0.75 * step)
        } else {
            mix(brought(&air), 1.0, (4.0 * step).min(1.0))
        };
        barrier_m[here] = height_m.max(brought(&barrier_m) * (1.0 - 1.3 * step));
        let shadow = ease(200.0, 2800.0, barrier_m[here] - height_m)
            * (0.15 + 1.1 * order.wind.strength).min(0.9);
        shares[here] = (0.4 + 0.8 * air[here]) * (1.0 - shadow);
    }
    blur(level, &mut shares, 2);
    shares
}
