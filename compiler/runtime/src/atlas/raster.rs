//! Rasters as compressed tiles.
//!
//! A tile decodes to its cells, north row first, as planes of little-endian bytes: every cell's
//! first byte, then every cell's second, and so on.

use std::ops::Range;

use super::Grid;
use crate::season::{Compressed, Error, table, text_enum};

/// The columns and rows of a tile. Those at the east and south edges may have fewer.
pub const TILE_SIZE: usize = 256;

const ZSTD_LEVEL: i32 = 1;

text_enum! {
    /// What a raster holds.
    pub enum Channel {
        /// Metres as `f32`, NaN outside the map.
        Height = "height",
        /// The codes of [`Water`](super::Water), as `u8`.
        Water = "water",
        /// The codes of the body's biomes as `u8`, 0 outside the map.
        Biome = "biome",
        /// Positions among all provinces' locations as `u16`, from 1; 0 where there is no land.
        Location = "location",
        /// Positions among the body's influences as `u8`, from 1. Only stored if it has any.
        Override = "override",
    }
}

table! {
    /// A square of one raster.
    pub struct RasterTile in "raster_tiles" {
        /// Its body.
        body_id: String,
        /// What it holds.
        channel: Channel,
        /// Its column among the tiles.
        tile_x: u32,
        /// Its row among the tiles.
        tile_y: u32,
        /// The hash of the decoded bytes.
        blake3: blake3::Hash,
        /// One zstd frame.
        data: Compressed,
    }
}

/// A type that a raster's cells may have.
pub trait Sample: Copy + Default {
    /// Its size in bytes.
    const BYTES: usize = size_of::<Self>();
    /// Its bits, the same on every machine.
    fn to_word(self) -> u32;
    /// The value with those bits.
    fn from_word(word: u32) -> Self;
}

macro_rules! sample {
    ($($type:ty: |$value:ident| $to:expr, |$word:ident| $from:expr;)+) => {$(
        impl Sample for $type {
            #[inline]
            fn to_word(self) -> u32 {
                let $value = self;
                $to
            }

            #[inline]
            fn from_word($word: u32) -> Self {
                $from
            }
        }
    )+};
}

sample! {
    u8: |value| value.into(), |word| word as u8;
    u16: |value| value.into(), |word| word as u16;
    u32: |value| value, |word| word;
    f32: |value| if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() }, |word| f32::from_bits(word);
}

impl Channel {
    fn bytes(self) -> usize {
        match self {
            Self::Height => 4,
            Self::Location => 2,
            Self::Water | Self::Biome | Self::Override => 1,
        }
    }
}

/// The columns and rows of each tile, north row first.
pub(super) fn tile_windows(grid: &Grid) -> impl Iterator<Item = [Range<usize>; 2]> + use<> {
    windows(grid.width(), grid.height())
}

fn windows(width: usize, height: usize) -> impl Iterator<Item = [Range<usize>; 2]> {
    let spans = |count: usize| {
        (0..count).step_by(TILE_SIZE).map(move |start| start..(start + TILE_SIZE).min(count))
    };
    spans(height).flat_map(move |rows| spans(width).map(move |cols| [cols, rows.clone()]))
}

/// Each tile of a raster so many columns wide: its column and row, the hash of its planes, and those
/// planes compressed.
#[inline(always)]
pub fn cut_into_tiles<T: Sample>(
    width: usize,
    cells: &[T],
) -> Vec<([u32; 2], blake3::Hash, Vec<u8>)> {
    let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL).expect("the level is valid");
    let (mut tiles, mut bytes) = (Vec::new(), Vec::new());
    for [columns, rows] in windows(width, cells.len() / width) {
        bytes.clear();
        for plane in 0..T::BYTES {
            for y in rows.clone() {
                let row = &cells[y * width..][columns.clone()];
                let start = bytes.len();
                bytes.resize(start + row.len(), 0);
                for (byte, cell) in bytes[start..].iter_mut().zip(row) {
                    *byte = (cell.to_word() >> (8 * plane)) as u8;
                }
            }
        }
        let place = [columns.start, rows.start].map(|start| (start / TILE_SIZE) as u32);
        tiles.push((
            place,
            blake3::hash(&bytes),
            compressor.compress(&bytes).expect("any bytes compress"),
        ));
    }
    tiles
}

impl RasterTile {
    /// Cuts a raster into tiles.
    #[inline(always)]
    pub fn encode<T: Sample>(
        body_id: &str,
        channel: Channel,
        grid: &Grid,
        cells: &[T],
    ) -> Vec<Self> {
        assert_eq!((T::BYTES, cells.len()), (channel.bytes(), grid.cells()));
        let tile = |([tile_x, tile_y], blake3, data): ([u32; 2], _, _)| Self {
            body_id: body_id.to_owned(),
            channel,
            tile_x,
            tile_y,
            blake3,
            data: Compressed(data),
        };
        cut_into_tiles(grid.width(), cells).into_iter().map(tile).collect()
    }

    /// The planes of a tile of so many cells, checked against its hash.
    pub(super) fn decode(&self, cells: usize) -> Result<Vec<u8>, Error> {
        let length = cells * self.channel.bytes();
        let bytes = zstd::bulk::decompress(&self.data.0, length).ok();
        let is_sound =
            |bytes: &Vec<u8>| bytes.len() == length && blake3::hash(bytes) == self.blake3;
        bytes.filter(is_sound).ok_or_else(|| {
            let Self { body_id, channel, tile_x, tile_y, .. } = self;
            Error::damaged(format_args!(
                "the {channel} tile {tile_x},{tile_y} of `{body_id}` does not match its hash"
            ))
        })
    }
}

/// Cells of a decoded tile that lie side by side, from that one on.
pub(super) fn read_row<T: Sample>(planes: &[u8], first: usize, cells: &mut [T]) {
    let mut words = [0_u32; TILE_SIZE];
    for (plane, bytes) in planes.chunks_exact(planes.len() / T::BYTES).enumerate() {
        let (bytes, shift) = (&bytes[first..][..cells.len()], 8 * plane as u32);
        words.iter_mut().zip(bytes).for_each(|(word, &byte)| *word |= u32::from(byte) << shift);
    }
    cells.iter_mut().zip(words).for_each(|(cell, word)| *cell = T::from_word(word));
}

/// One cell of a decoded tile.
#[inline]
pub(super) fn sample<T: Sample>(planes: &[u8], index: usize) -> T {
    let cells = planes.len() / T::BYTES;
    let byte = |plane: usize| u32::from(planes[plane * cells + index]) << (8 * plane);
    T::from_word((0..T::BYTES).map(byte).sum())
}
