//! A chunk being painted. Whatever falls outside it is dropped, so painters need not know of chunks.

use fearless_simd::{Level, Simd, SimdMask, dispatch, mask8x64};

use super::mask::Mask;
use super::shape::{Bounds, HalfPlane};
use super::{CHUNK_TILES, Chunk, ChunkPos, Fixture, Ground, Plot, TilePos};

const SIDE: usize = CHUNK_TILES as usize;

pub struct Canvas {
    pub window: Bounds,
    pub chunk: Chunk,
}

/// One of a chunk's three layers, and the value to put in it.
#[derive(Clone, Copy)]
pub enum Paint {
    Ground(Ground),
    Fixture(Fixture),
    Plot(u8),
}

impl From<Ground> for Paint {
    fn from(ground: Ground) -> Self {
        Self::Ground(ground)
    }
}

impl From<Fixture> for Paint {
    fn from(fixture: Fixture) -> Self {
        Self::Fixture(fixture)
    }
}

impl Canvas {
    pub fn new(position: ChunkPos) -> Self {
        let TilePos { x, y } = position.first_tile();
        Self {
            window: Bounds { columns: x..x + CHUNK_TILES, rows: y..y + CHUNK_TILES },
            chunk: Chunk::default(),
        }
    }

    /// Lists a plot, and gives the paint that marks tiles as its own.
    pub fn plot(&mut self, plot: Plot) -> Paint {
        self.chunk.plots.push(plot);
        Paint::Plot(u8::try_from(self.chunk.plots.len() - 1).unwrap_or(0))
    }

    pub fn fill(&mut self, mask: &Mask, paint: impl Into<Paint>) {
        let Self { window, chunk } = self;
        match paint.into() {
            Paint::Ground(ground) => blend(&mut *chunk.ground, mask, window, ground),
            Paint::Fixture(fixture) => blend(&mut *chunk.fixtures, mask, window, fixture),
            Paint::Plot(index) => blend(&mut *chunk.plot_indices, mask, window, index),
        }
    }

    /// Paints the tiles within the bounds that lie in all the planes.
    pub fn fill_convex(
        &mut self,
        bounds: &Bounds,
        planes: impl Iterator<Item = HalfPlane>,
        paints: &[Paint],
    ) {
        if bounds.meets(&self.window) {
            let mask = Mask::new(&bounds.within(&self.window), planes);
            paints.iter().for_each(|&paint| self.fill(&mask, paint));
        }
    }

    pub fn set(&mut self, tile: TilePos, paint: impl Into<Paint>) {
        match paint.into() {
            _ if !self.window.contains(tile) => {}
            Paint::Ground(ground) => self.chunk.ground[tile.index()] = ground,
            Paint::Fixture(fixture) => self.chunk.fixtures[tile.index()] = fixture,
            Paint::Plot(index) => self.chunk.plot_indices[tile.index()] = index,
        }
    }
}

/// Puts a value in a layer wherever the mask has a tile.
fn blend<T: Copy>(layer: &mut [T], mask: &Mask, window: &Bounds, value: T) {
    #[inline(always)]
    fn blend_with<T: Copy>(
        simd: impl Simd,
        layer: &mut [T],
        mask: &Mask,
        window: &Bounds,
        value: T,
    ) {
        let ((seen, rows), layer) = (mask.seen_in(window), layer.as_chunks_mut::<SIDE>().0);
        for (tiles, &bits) in layer[rows.clone()].iter_mut().zip(&seen[rows]) {
            if bits != 0 {
                let flags: [i8; SIDE] = mask8x64::from_bitmask(simd, bits).into();
                for (tile, flag) in tiles.iter_mut().zip(flags) {
                    *tile = std::hint::select_unpredictable(flag < 0, value, *tile);
                }
            }
        }
    }
    dispatch!(Level::new(), simd => blend_with(simd, layer, mask, window, value));
}
