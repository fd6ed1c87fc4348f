//! Roofs, raised over each building from the distance to its walls.

use seasonc_runtime::city::{Ground, Plot};

use super::light::sunlight;
use super::palette;
use super::site::{Site, Spot};
use crate::export::draw::{Colour, spread};

/// A pitched roof is level beyond this many tiles from its eaves.
const DEEPEST_PITCH: f32 = 13.0;
const STOREY_TILES: f32 = 3.6;

pub struct Roofs {
    width: usize,
    /// From one of its tiles to the next.
    stride: usize,
    /// Tiles from the nearest wall, by rows. It is 0 outside buildings.
    depths: Vec<f32>,
}

impl Roofs {
    pub fn new(site: &Site, stride: usize) -> Self {
        let width = site.bounds.columns.len().div_ceil(stride);
        // A lot's variant and height tell it from its neighbours.
        let buildings = site.sampled(stride, |Spot { ground, plot, .. }| {
            u16::from(ground == Ground::Floor)
                * u16::from_le_bytes([plot.variant, plot.storeys.max(1)])
        });
        let mut depths = vec![0.0; buildings.len()];
        for at in width..buildings.len().saturating_sub(width) {
            let is_own = |near: usize| buildings[near] == buildings[at];
            let is_inner =
                is_own(at - 1) & is_own(at + 1) & is_own(at - width) & is_own(at + width);
            depths[at] = if is_inner & (buildings[at] != 0) { f32::INFINITY } else { 0.0 };
        }
        spread(&mut depths, width);
        for (depth, building) in depths.iter_mut().zip(buildings) {
            *depth = if building == 0 { 0.0 } else { (*depth + 1.0) * stride as f32 };
        }
        Self { width, stride, depths }
    }

    /// The lit colour and the height of the roof over a tile, counted from the site's corner.
    pub fn over(&self, column: usize, row: usize, plot: Plot, setting: &str) -> (Colour, f32) {
        let index = row / self.stride * self.width + column / self.stride;
        let (colour, is_pitched) = palette::roof(plot, setting);
        let (depth, eaves) = (self.depths[index], f32::from(plot.storeys) * STOREY_TILES);
        if !is_pitched {
            let light = match depth {
                ..1.5 => 1.1,
                ..2.5 => 0.82,
                // A skylight runs round a deep roof.
                9.0..11.0 => return (colour.mix(Colour::hex(0xa9cbd8), 0.55), eaves),
                11.0.. => 1.04,
                _ => 0.97,
            };
            return (colour.scaled(light), eaves);
        }
        let rise = |offset: isize| {
            self.depths
                .get(index.wrapping_add_signed(offset))
                .map_or(0.0, |depth| depth.min(DEEPEST_PITCH))
        };
        let slope = |along: isize, across: isize| {
            let sum: f32 = [-across, 0, 0, across]
                .iter()
                .map(|side| rise(side + along) - rise(side - along))
                .sum();
            sum / 8.0 * 0.62 / self.stride as f32
        };
        let row = self.width as isize;
        let light = sunlight(slope(1, row), slope(row, 1)) * if depth < 1.2 { 0.92 } else { 1.06 };
        (colour.scaled(light), eaves + 0.4 * depth.min(DEEPEST_PITCH))
    }
}
