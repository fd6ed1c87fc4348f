//! Heightmap files, read into metres with the north row first.
//!
//! Each format's reader gives a [`Samples`]. Units, placement and voids are then settled here, once.

mod ascii;
mod geotiff;
mod placement;
mod png;
mod raw;
mod samples;
mod voids;

#[cfg(test)]
mod tests;

use std::io::{BufRead, Seek};

pub use placement::Placement;
use samples::Samples;

/// The most cells that a heightmap may have.
pub const MAX_CELLS: u64 = seasonc_runtime::atlas::MAX_CELLS as u64;

/// A heightmap file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Its extension gives the format, and the stem of a `.hgt` its place.
    pub file_name: &'a str,
    pub bytes: &'a [u8],
    /// The text of the `.prj` file beside it.
    pub projection: Option<&'a str>,
}

/// The fields of a body that say how to read its heightmap. Each overrules the file.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Description {
    /// `globe` or `flat`.
    pub topology: Option<String>,
    /// Sets the size of cells that a flat file gives in degrees.
    pub radius_km: Option<f64>,
    pub cell_size_m: Option<f64>,
    /// South, then north.
    pub latitude_band: Option<[f64; 2]>,
    pub west_longitude: Option<f64>,
    /// As in `1440x720`.
    pub heightmap_size: Option<String>,
    /// As in `i16be`.
    pub heightmap_encoding: Option<String>,
    /// The heights of the lowest and the highest code.
    pub height_range_m: Option<[f64; 2]>,
}

/// A decoded heightmap.
#[derive(Clone, Debug, PartialEq)]
pub struct Heightmap {
    pub width: u32,
    pub height: u32,
    /// By rows from the north-west. NaN is outside a flat map.
    pub metres: Vec<f32>,
    pub placement: Placement,
    /// The cells without data that were interpolated.
    pub voids_filled: u32,
    /// What was assumed about the file, for the author to read.
    pub assumed: Option<String>,
}

/// Why a heightmap cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct HeightmapError {
    /// The body's field that is wrong or missing: `heightmap` when it is the file itself.
    pub field: &'static str,
    pub message: String,
    pub hint: String,
}

type Result<T> = std::result::Result<T, HeightmapError>;

impl HeightmapError {
    fn new(field: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { field, message: message.into(), hint: hint.into() }
    }

    fn damaged(cause: impl std::fmt::Display) -> Self {
        let message = format!("the heightmap is cut short or damaged: {cause}");
        Self::new("heightmap", message, "export or copy the file again")
    }

    fn unsupported(feature: impl std::fmt::Display) -> Self {
        let hint = "save it as a north-up, one-band GeoTIFF, for instance with `gdalwarp`";
        Self::new("heightmap", format!("the heightmap cannot be read: {feature}"), hint)
    }
}

/// How a file is read, by its name in lower case.
enum Format<'a> {
    Png,
    GeoTiff,
    Ascii,
    Hgt,
    Raw { extension: &'a str },
}

impl<'a> Format<'a> {
    fn of(file_name: &'a str) -> Self {
        match file_name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "png" => Self::Png,
            "tif" | "tiff" | "geotiff" | "gtiff" => Self::GeoTiff,
            "asc" => Self::Ascii,
            "hgt" => Self::Hgt,
            extension => Self::Raw { extension },
        }
    }
}

/// Refuses a file of too many cells by its length or its header, before it is read into memory.
pub fn admit(
    file_name: &str,
    length: u64,
    file: impl BufRead + Seek,
    description: &Description,
) -> Result<()> {
    /// No format needs more for a cell, even as text.
    const WIDEST_CELL: u64 = 24;
    let (size, cell_bytes) = match Format::of(&file_name.to_lowercase()) {
        Format::Png => (png::size(file), None),
        Format::GeoTiff => (geotiff::size(file), None),
        Format::Ascii => (ascii::size(file), None),
        Format::Hgt => (None, Some(2)),
        Format::Raw { extension } => (None, raw::cell_bytes(extension, description)),
    };
    size.map(|(width, height)| Samples::sized(width, height)).transpose()?;
    if length > MAX_CELLS * cell_bytes.unwrap_or(WIDEST_CELL) {
        let message = "this file is too large for the limit of 2²⁷ cells";
        return Err(HeightmapError::new("heightmap", message, "scale it down"));
    }
    Ok(())
}

/// Decodes a heightmap.
pub fn read(source: &Source, description: &Description) -> Result<Heightmap> {
    if source.bytes.starts_with(b"version https://git-lfs") {
        let message = "the heightmap is a Git LFS pointer, not the file itself";
        return Err(HeightmapError::new("heightmap", message, "run `git lfs pull`"));
    }
    let name = source.file_name.to_lowercase();
    let mut samples = match Format::of(&name) {
        Format::Png => png::read(source.bytes)?,
        Format::GeoTiff => geotiff::read(source.bytes)?,
        Format::Ascii => ascii::read(source.bytes, source.projection)?,
        Format::Hgt => raw::read_hgt(source.bytes, &name)?,
        Format::Raw { extension } => raw::read(source.bytes, extension, description)?,
    };
    samples.convert_to_metres(description.height_range_m)?;
    let placement = placement::settle(&mut samples, description)?;
    let voids_filled = voids::fill(&mut samples, placement.is_globe)?;
    Ok(Heightmap {
        width: samples.width as u32,
        height: samples.height as u32,
        metres: samples.values,
        placement,
        voids_filled,
        assumed: samples.assumed,
    })
}
