//! A body's rasters as GeoTIFFs, in longitude and latitude.

use anyhow::Result;
use seasonc_planners::atlas::drainage_of;
use seasonc_runtime::atlas::{Atlas, Grid, Water};
use tiff::encoder::colortype::{ColorType, Gray8, Gray32, Gray32Float};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, TiffValue};
use tiff::tags::Tag;

use super::longitudes::{Strip, strips};
use crate::export::Folder;

/// A header, then: the model is geographic, pixels are areas, and the system is EPSG:4326.
const GEO_KEYS: [u16; 16] = [1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326];
const NO_DIRECTION: u8 = 255;

/// The usual D8 code of a direction: 1 is east, and they double clockwise.
pub fn d8_code(direction: usize) -> u8 {
    1 << ((8 - direction) % 8)
}

struct Writer<'a> {
    grid: &'a Grid,
    strip: Strip,
    folder: &'a Folder,
}

pub fn write(atlas: &Atlas, folder: &Folder) -> Result<()> {
    let Some(grid) = atlas.grid() else { return Ok(()) };
    let start = if grid.wraps() { strips(grid)[0].columns.start } else { 0 };
    let writer = Writer {
        grid,
        strip: Strip { columns: start..start + grid.width() as i64, turn: 0.0 },
        folder,
    };

    let (heights, water) = (atlas.heights()?, atlas.water()?);
    let (drainage, filled) = drainage_of(grid, &heights, &atlas.plan().waters);
    writer.write::<Gray32Float>("height", &heights, Some("nan"))?;
    writer.write::<Gray32Float>("filled", &filled, Some("nan"))?;
    drop((heights, filled));

    let is_outside = |cell: usize| water[cell] == Water::Outside as u8;
    let code = |cell: usize| match drainage.directions.direction(cell) {
        _ if is_outside(cell) => NO_DIRECTION,
        direction => direction.map_or(0, d8_code),
    };
    writer.write::<Gray8>(
        "flow_direction",
        &Vec::from_iter((0..grid.cells()).map(code)),
        Some("255"),
    )?;
    let mut areas = Vec::with_capacity(grid.cells());
    for (y, row) in water.chunks_exact(grid.width()).enumerate() {
        let km2 = grid.cell_area_m2(y) / 1e6;
        areas.extend(
            row.iter().map(|&code| if code == Water::Outside as u8 { f64::NAN } else { km2 }),
        );
    }
    drainage.accumulate(&mut areas);
    let areas: Vec<_> = areas.into_iter().map(|area| area as f32).collect();
    writer.write::<Gray32Float>("drainage_area", &areas, Some("nan"))?;
    drop((areas, drainage));

    writer.write::<Gray8>("water", &water, Some("255"))?;
    writer.write::<Gray32>("province", &atlas.province_ids()?, None)?;
    writer.write::<Gray8>("biome", &atlas.biomes()?, Some("0"))?;
    if !atlas.plan().body.overrides.is_empty() {
        writer.write::<Gray8>("override", &atlas.overrides()?, None)?;
    }
    Ok(())
}

impl Writer<'_> {
    fn write<Band: ColorType<Inner: Copy>>(
        &self,
        name: &str,
        cells: &[Band::Inner],
        no_data: Option<&str>,
    ) -> Result<()>
    where
        [Band::Inner]: TiffValue,
    {
        let (grid, bounds) = (self.grid, self.grid.bounds());
        let [west, north] = self.strip.position(grid, [0.0, 0.0]);
        let across = (bounds.east - bounds.west) / grid.width() as f64;
        let down = (bounds.north - bounds.south) / grid.height() as f64;

        // Deflate makes fine heights no smaller, and would take longer than all else.
        let compression = match ["height", "filled"].contains(&name) {
            true => Compression::Uncompressed,
            false => Compression::Deflate(DeflateLevel::Fast),
        };
        self.folder.write_with(&format!("{name}.tif"), |file| {
            let mut encoder = TiffEncoder::new(file)?.with_compression(compression);
            let mut image = encoder.new_image::<Band>(grid.width() as u32, grid.height() as u32)?;
            let tags = image.encoder();
            tags.write_tag::<&[f64]>(Tag::ModelPixelScaleTag, &[across, down, 0.0])?;
            tags.write_tag::<&[f64]>(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, west, north, 0.0])?;
            tags.write_tag::<&[u16]>(Tag::GeoKeyDirectoryTag, &GEO_KEYS)?;
            if let Some(value) = no_data {
                tags.write_tag(Tag::GdalNodata, value)?;
            }
            Ok(image.write_data(&self.strip.cut(grid, cells))?)
        })
    }
}
