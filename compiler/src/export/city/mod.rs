//! A city for other tools: a picture, a Tiled map and its plan.

mod light;
mod palette;
mod roofs;
mod scene;
mod sheet;
mod site;
mod tiled;

use anyhow::Result;
use seasonc_runtime::city::{City, Fortunes};

pub use self::scene::{View, draw};
pub use self::sheet::sheet;
use super::Folder;

/// Writes `city.png`, `city.tmj` with its `tiles.png`, and `plan.json`.
pub fn write(city: &City, fortunes: &Fortunes, folder: &Folder) -> Result<()> {
    let bounds = city.bounds();
    let plan = serde_json::json!({
        "settlement": city.settlement(),
        "geometry_hash": city.geometry_hash().to_string(),
        "irregularity": city.irregularity(),
        "first_tile": { "x": bounds.columns.start, "y": bounds.rows.start },
        "width": bounds.columns.len(),
        "height": bounds.rows.len(),
        "districts": city.districts(),
    });
    folder.write("plan.json", &serde_json::to_vec_pretty(&plan)?)?;
    folder.write("city.png", &sheet(city, fortunes).png())?;
    folder.write(tiled::TILESET_FILE, &tiled::tileset_picture().png())?;
    folder.write_json("city.tmj", &tiled::map(city)?)
}
