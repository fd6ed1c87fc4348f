//! Channels as pyramids of tiles, encoded as a plan's are.

use anyhow::Result;
use rayon::prelude::*;
use seasonc_runtime::atlas::{TILE_SIZE, cut_into_tiles};
use serde_json::{Value, json};

use super::channels::{Cells, Channel, Channels};
use crate::export::Folder;

/// Writes `tiles/CHANNEL/LEVEL/X_Y.zst`, and `tiles/tiles.json`, which describes them.
pub fn write(channels: &Channels, wanted: &[&Channel], folder: &Folder) -> Result<()> {
    let described: Vec<Value> = wanted
        .par_iter()
        .map(|channel| pyramid(channels, channel, folder))
        .collect::<Result<_>>()?;
    let body = &channels.atlas.plan().body;
    let index = json!({
        "body_id": body.body_id,
        "topology": body.topology,
        "bounds": channels.grid.bounds(),
        "tile_size": TILE_SIZE,
        "channels": described,
        "biomes": body.biomes,
        "overrides": body.overrides,
    });
    folder.write("tiles/tiles.json", format!("{index:#}\n").as_bytes())
}

/// Halves a channel until one tile holds it.
fn pyramid(channels: &Channels, channel: &Channel, folder: &Folder) -> Result<Value> {
    let (mut next, mut sizes, mut described) =
        (Some(channels.read(channel)?), Vec::new(), json!(channel));
    while let Some(cells) = next {
        let (kind, size, tiles) = match &cells {
            Cells::Real(raster) => (
                "f32",
                [raster.width, raster.height()],
                cut_into_tiles(raster.width, &raster.cells),
            ),
            Cells::Whole(raster) => (
                "u32",
                [raster.width, raster.height()],
                cut_into_tiles(raster.width, &raster.cells),
            ),
        };
        for ([x, y], _, bytes) in &tiles {
            folder.write(&format!("tiles/{}/{}/{x}_{y}.zst", channel.name, sizes.len()), bytes)?;
        }
        described["type"] = kind.into();
        sizes.push(size);
        next = (tiles.len() > 1).then(|| channel.halved(&cells)).flatten();
    }
    described["levels"] = json!(sizes);
    Ok(described)
}
