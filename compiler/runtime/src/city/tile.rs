//! What a client walks on: tiles, and the chunks that hold them.

use serde::{Deserialize, Serialize};

use super::Zoning;
use crate::season::text_enum;

/// The side of a tile, in millimetres.
pub const TILE_MM: i32 = 500;
/// The side of a chunk, in tiles.
pub const CHUNK_TILES: i32 = 64;
/// The side of a block, in tiles.
pub const BLOCK_TILES: i32 = 2 * CHUNK_TILES;
/// The side of a district, in tiles.
pub const DISTRICT_TILES: i32 = 4 * BLOCK_TILES;

const SIDE: usize = CHUNK_TILES as usize;

/// A tile's place. With the city's main edge at the top, x runs right and y down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TilePos {
    /// Its column.
    pub x: i32,
    /// Its row.
    pub y: i32,
}

/// A chunk's place: chunk (0, 0) starts at tile (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChunkPos {
    /// Its column.
    pub x: i32,
    /// Its row.
    pub y: i32,
}

impl TilePos {
    /// The chunk that holds this tile.
    #[inline]
    pub fn chunk(self) -> ChunkPos {
        ChunkPos { x: self.x.div_euclid(CHUNK_TILES), y: self.y.div_euclid(CHUNK_TILES) }
    }

    /// Its position in its chunk's arrays.
    #[inline]
    pub fn index(self) -> usize {
        self.y.rem_euclid(CHUNK_TILES) as usize * SIDE + self.x.rem_euclid(CHUNK_TILES) as usize
    }
}

impl ChunkPos {
    /// Its top left tile.
    pub fn first_tile(self) -> TilePos {
        TilePos { x: self.x.saturating_mul(CHUNK_TILES), y: self.y.saturating_mul(CHUNK_TILES) }
    }

    /// Its tiles, in the order of a chunk's arrays.
    pub fn tiles(self) -> impl Iterator<Item = TilePos> {
        let first = self.first_tile();
        (0..CHUNK_TILES * CHUNK_TILES).map(move |index| TilePos {
            x: first.x + index % CHUNK_TILES,
            y: first.y + index / CHUNK_TILES,
        })
    }
}

// Saves store these by position, so new values go at the end.
text_enum! {
    /// What a tile is paved with.
    pub enum Ground {
        /// The body's own ground, unbuilt.
        Terrain = "terrain",
        /// A harbour, river or pond. It cannot be walked.
        Water = "water",
        /// A carriageway.
        Road = "road",
        /// The footway beside one.
        Pavement = "pavement",
        /// An alley between buildings.
        Lane = "lane",
        /// A walk through a park or a garden.
        Path = "path",
        /// A square or a court.
        Paving = "paving",
        /// A lawn.
        Grass = "grass",
        /// A trodden yard.
        Dirt = "dirt",
        /// A works yard.
        Concrete = "concrete",
        /// A field.
        Crop = "crop",
        /// A track bed.
        Rail = "rail",
        /// A pier.
        Planks = "planks",
        /// Inside a building. Its plot's zoning tints it.
        Floor = "floor",
    }
}

text_enum! {
    /// What stands on a tile.
    pub enum Fixture {
        /// Nothing.
        None = "none",
        /// An opening in a wall or a partition.
        Door = "door",
        /// An opening in a fence, a hedge or a yard's wall.
        Gate = "gate",
        /// A guarded opening, which a game may close.
        Checkpoint = "checkpoint",
        /// A building's outer wall.
        Wall = "wall",
        /// An outer wall that lets in light.
        Window = "window",
        /// A wall between rooms.
        Partition = "partition",
        /// Round a yard.
        Fence = "fence",
        /// Round a garden, or where none can get in.
        Hedge = "hedge",
        /// A town wall, or a yard's wall.
        Rampart = "rampart",
        /// The line between two powers.
        Barrier = "barrier",
        /// A guard's hut.
        Booth = "booth",
        /// A trunk.
        Tree = "tree",
        /// A bush or a boulder.
        Shrub = "shrub",
        /// A street light.
        Lamp = "lamp",
        /// A pillar.
        Column = "column",
        /// A bed.
        Bed = "bed",
        /// A table or a desk.
        Table = "table",
        /// A counter or a stove.
        Counter = "counter",
        /// Shelves or racks.
        Shelf = "shelf",
        /// A bench.
        Seat = "seat",
        /// A machine.
        Machine = "machine",
        /// Crates or a container.
        Crate = "crate",
        /// A tank or a silo.
        Tank = "tank",
        /// A market stall.
        Stall = "stall",
        /// A fountain.
        Fountain = "fountain",
        /// A solar panel.
        Panel = "panel",
    }
}

impl Fixture {
    /// Whether it stops a walker. It does so in every condition: a ruined wall is rubble.
    #[inline]
    pub fn blocks(self) -> bool {
        !matches!(self, Self::None | Self::Door | Self::Gate | Self::Checkpoint)
    }
}

/// Half a metre square of a city.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    /// What it is paved with.
    pub ground: Ground,
    /// What stands on it.
    pub fixture: Fixture,
}

impl Tile {
    /// Whether a walker can stand here.
    #[inline]
    pub fn is_walkable(self) -> bool {
        self.ground != Ground::Water && !self.fixture.blocks()
    }
}

/// What the tiles of one lot, or of one stretch of street, have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Plot {
    /// The district whose condition it shows, as a position in [`City::districts`](super::City::districts).
    /// The outskirts have none.
    pub district: Option<u16>,
    /// A lot's zoning. Streets have none.
    pub zoning: Option<Zoning>,
    /// The height of its building, of which only the ground floor is laid out. 0 without one.
    pub storeys: u8,
    /// Which of the city's street plans it belongs to: a contested city has two.
    pub quarter: u8,
    /// The same on all of a lot and unlike its neighbours', for picking roofs and paint.
    pub variant: u8,
}

/// 64×64 tiles, by rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// Each tile's ground.
    pub ground: Box<[Ground; SIDE * SIDE]>,
    /// Each tile's fixture.
    pub fixtures: Box<[Fixture; SIDE * SIDE]>,
    /// Each tile's position in `plots`.
    pub plot_indices: Box<[u8; SIDE * SIDE]>,
    /// The plots that the chunk touches.
    pub plots: Vec<Plot>,
}

/// Open terrain.
impl Default for Chunk {
    fn default() -> Self {
        Self {
            ground: Box::new([Ground::Terrain; _]),
            fixtures: Box::new([Fixture::None; _]),
            plot_indices: Box::new([0; _]),
            plots: vec![Plot::default()],
        }
    }
}

impl Chunk {
    /// A tile of this chunk. Only the position within the chunk is looked at.
    #[inline]
    pub fn tile(&self, at: TilePos) -> Tile {
        Tile { ground: self.ground[at.index()], fixture: self.fixtures[at.index()] }
    }

    /// That tile's plot.
    #[inline]
    pub fn plot(&self, at: TilePos) -> Plot {
        self.plots.get(usize::from(self.plot_indices[at.index()])).copied().unwrap_or_default()
    }

    /// Replaces a tile.
    pub fn set(&mut self, at: TilePos, tile: Tile) {
        (self.ground[at.index()], self.fixtures[at.index()]) = (tile.ground, tile.fixture);
    }

    /// The memory that it holds.
    pub(crate) fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + 3 * SIDE * SIDE + self.plots.capacity() * size_of::<Plot>()
    }
}
