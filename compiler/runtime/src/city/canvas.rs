//! A chunk being painted. Whatever falls outside it is dropped, so painters need not know of chunks.

use std::ops::Range;

use super::mask::Mask;
use super::shape::{Bounds, HalfPlane};
use super::{CHUNK_TILES, Chunk, ChunkPos, Fixture, Ground, Plot, TilePos};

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
        let paint = paint.into();
        mask.for_each_run(&self.window.clone(), |row, columns| self.run(row, columns, paint));
    }

    /// Paints the tiles within the bounds that lie in all the planes.
    pub fn fill_convex(
        &mut self,
        bounds: &Bounds,
        planes: impl Iterator<Item = HalfPlane>,
        paints: &[Paint],
    ) {
        bounds.within(&self.window).for_each_span(planes, |row, columns| {
            paints.iter().for_each(|&paint| self.run(row, columns.clone(), paint));
        });
    }

    pub fn set(&mut self, tile: TilePos, paint: impl Into<Paint>) {
        if self.window.contains(tile) {
            self.run(tile.y, tile.x..tile.x + 1, paint.into());
        }
    }

    #[inline]
    fn run(&mut self, row: i32, columns: Range<i32>, paint: Paint) {
        let first = TilePos { x: columns.start, y: row }.index();
        let tiles = first..first + columns.len();
        match paint {
            Paint::Ground(ground) => self.chunk.ground[tiles].fill(ground),
            Paint::Fixture(fixture) => self.chunk.fixtures[tiles].fill(fixture),
            Paint::Plot(index) => self.chunk.plot_indices[tiles].fill(index),
        }
    }
}
