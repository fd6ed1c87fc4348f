//! A heightmap that Unreal and Unity import.

use anyhow::Result;
use seasonc_runtime::atlas::{Raster, mean};
use serde_json::json;

use super::channels::Channels;
use crate::export::Folder;

/// Unity takes only squares with a side of 2ⁿ + 1 between these.
const SIDES: [usize; 2] = [33, 4097];

/// Writes `height.r16`, and `height.json`, from which Unreal reads its size and people its scale.
pub fn write(Channels { atlas, grid, .. }: &Channels, folder: &Folder) -> Result<()> {
    let (mut heights, mut halvings) = (Raster { width: grid.width(), cells: atlas.heights()? }, 0);
    while heights.width.max(heights.height()) > SIDES[1] {
        (heights, halvings) = (heights.halved(mean), halvings + 1);
    }
    let (columns, rows) = (heights.width, heights.height());
    let side = ((columns.max(rows) - 1).next_power_of_two() + 1).max(SIDES[0]);
    let lowest_m = f64::from(heights.cells.iter().copied().fold(f32::MAX, f32::min)).floor();
    let highest_m = f64::from(heights.cells.iter().copied().fold(f32::MIN, f32::max))
        .ceil()
        .max(lowest_m + 1.0);
    let range_m = highest_m - lowest_m;

    // Cells keep their places, and the last column and row are repeated to fill the square.
    let code = |at: usize| {
        let height_m =
            heights.cells[(at / side).min(rows - 1) * columns + (at % side).min(columns - 1)];
        (((f64::from(height_m) - lowest_m) / range_m * 65535.0).round() as u16).to_le_bytes()
    };
    folder.write("height.r16", &Vec::from_iter((0..side * side).flat_map(code)))?;

    let [across_m, down_m] = [0, 2]
        .map(|way| f64::from(grid.steps_m(grid.height() / 2)[way]) * f64::from(1 << halvings));
    let spans = (side - 1) as f64;
    let about = json!({
        "width": side,
        "height": side,
        "bbp": 16,
        "map_size": [columns, rows],
        "cell_size_m": [across_m, down_m],
        "height_range_m": [lowest_m, highest_m],
        "unreal": {
            "scale": [100.0 * across_m, 100.0 * down_m, 100.0 * range_m / 512.0],
            "location_z": 100.0 * (lowest_m + range_m / 2.0),
        },
        "unity": {
            "terrain_size": [spans * across_m, range_m, spans * down_m],
            "position_y": lowest_m,
            "flip_vertically": true,
        },
    });
    folder.write("height.json", format!("{about:#}\n").as_bytes())
}
