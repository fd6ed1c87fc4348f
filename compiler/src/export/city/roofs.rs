//! Roofs, raised over each building from the distance to its walls.

use seasonc_runtime::city::{Ground, Plot};

use super::light::sunlight;
use super::palette;
use super::site::Site;
use crate::export::draw::Colour;

/// A pitched roof is level beyond this many tiles from its eaves.
const DEEPEST_PITCH: f32 = 13.0;
const STOREY_TILES: f32 = 3.6;

pub struct Roofs {
    width: usize,
    /// Tiles from the nearest wall, by rows. It is 0 outside buildings.
    depths: Vec<f32>,
}

impl Roofs {
    pub fn new(site: &Site) -> Self {
        let width = site.bounds.columns.len();
        let building = |(_, _, spot): (_, _, super::site::Spot)| {
            (spot.ground == Ground::Floor).then_some(spot.plot)
        };
        let buildings: Vec<Option<Plot>> = site.spots().map(building).collect();
        let mut depths: Vec<f32> =
            buildings.iter().map(|plot| plot.map_or(0.0, |_| f32::MAX)).collect();

        // A chamfer distance, in one sweep each way. Another building counts as outside.
        let row = width as isize;
        let steps = [
            (1, 1.0),
            (row, 1.0),
            (row - 1, 1.41),
            (row + 1, 1.41),
            (row - 2, 2.24),
            (row + 2, 2.24),
            (2 * row - 1, 2.24),
            (2 * row + 1, 2.24),
        ];
        let forwards = (0..depths.len()).map(|index| (index, -1));
        for (index, sign) in forwards.chain((0..depths.len()).rev().map(|index| (index, 1))) {
            for (offset, length) in steps.into_iter().take_while(|_| buildings[index].is_some()) {
                let near = index.wrapping_add_signed(sign * offset);
                let beyond =
                    if buildings.get(near) == Some(&buildings[index]) { depths[near] } else { 0.0 };
                depths[index] = depths[index].min(beyond + length);
            }
        }
        Self { width, depths }
    }

    /// The lit colour and the height of the roof over a tile, counted from the site's corner.
    pub fn over(&self, column: usize, row: usize, plot: Plot, setting: &str) -> (Colour, f32) {
        let index = row * self.width + column;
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
            sum / 8.0 * 0.62
        };
        let row = self.width as isize;
        let light = sunlight(slope(1, row), slope(row, 1)) * if depth < 1.2 { 0.92 } else { 1.06 };
        (colour.scaled(light), eaves + 0.4 * depth.min(DEEPEST_PITCH))
    }
}
