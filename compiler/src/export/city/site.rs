//! A rectangle of a city's tiles, gathered from its chunks.

use seasonc_runtime::city::{
    Bounds, CHUNK_TILES, Chunk, ChunkPos, City, Fixture, Ground, Plot, TilePos,
};

/// All that is known of one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub ground: Ground,
    pub fixture: Fixture,
    pub plot: Plot,
}

pub struct Site {
    pub bounds: Bounds,
    first: ChunkPos,
    across: usize,
    chunks: Vec<Chunk>,
}

impl Site {
    /// Beyond the city there is open terrain.
    pub fn new(city: &City, bounds: Bounds) -> Self {
        let first = TilePos { x: bounds.columns.start, y: bounds.rows.start }.chunk();
        let last = TilePos { x: bounds.columns.end - 1, y: bounds.rows.end - 1 }.chunk();
        let positions =
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ChunkPos { x, y }));
        let chunks = positions.map(|position| city.chunk(position).unwrap_or_default()).collect();
        Self { bounds, first, across: (last.x - first.x + 1) as usize, chunks }
    }

    /// A tile beyond the site answers as the nearest one within it.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> Spot {
        let Bounds { columns, rows } = &self.bounds;
        let at = TilePos {
            x: x.clamp(columns.start, columns.end - 1),
            y: y.clamp(rows.start, rows.end - 1),
        };
        let (column, row) = (
            at.x.div_euclid(CHUNK_TILES) - self.first.x,
            at.y.div_euclid(CHUNK_TILES) - self.first.y,
        );
        let chunk = &self.chunks[row as usize * self.across + column as usize];
        let tile = chunk.tile(at);
        Spot { ground: tile.ground, fixture: tile.fixture, plot: chunk.plot(at) }
    }

    /// The tiles on which such a fixture stands.
    pub fn places_of(&self, is_wanted: impl Fn(Fixture) -> bool) -> Vec<TilePos> {
        let mut places = Vec::new();
        for (at, chunk) in self.chunks.iter().enumerate() {
            let (x, y) = ((at % self.across) as i32, (at / self.across) as i32);
            let tiles = ChunkPos { x: self.first.x + x, y: self.first.y + y }.tiles();
            let found =
                tiles.zip(chunk.fixtures.iter()).filter(|(_, fixture)| is_wanted(**fixture));
            places.extend(found.map(|(tile, _)| tile).filter(|&tile| self.bounds.contains(tile)));
        }
        places.sort_unstable();
        places
    }

    /// A value for its tiles, by rows, so many apart each way.
    pub fn sampled<T>(&self, stride: usize, value: impl Fn(Spot) -> T) -> Vec<T> {
        let (Bounds { columns, rows }, mut values) = (&self.bounds, Vec::new());
        for y in rows.clone().step_by(stride) {
            values.extend(columns.clone().step_by(stride).map(|x| value(self.at(x, y))));
        }
        values
    }
}
