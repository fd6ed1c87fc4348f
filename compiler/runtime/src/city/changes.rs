//! The layer of changed tiles: all that a save holds of a city.
//!
//! ```text
//! "SCTL"  version (1 byte)  geometry hash (32)  postcard([(place, tile)])  BLAKE3 of all before (32)
//! ```

use std::collections::BTreeMap;

use super::shape::Bounds;
use super::{Chunk, ChunkPos, City, CityError, Tile, TilePos};

const MAGIC: &[u8; 4] = b"SCTL";
const VERSION: u8 = 1;

/// The tiles of one city that differ from the derived ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    geometry: blake3::Hash,
    bounds: Bounds,
    tiles: BTreeMap<ChunkPos, BTreeMap<TilePos, Tile>>,
}

impl Changes {
    /// No changes yet.
    pub fn new(city: &City) -> Self {
        Self {
            geometry: city.geometry_hash(),
            bounds: city.bounds().clone(),
            tiles: BTreeMap::new(),
        }
    }

    /// Records a changed tile. Players may do anything, even wall up a street.
    pub fn set(&mut self, at: TilePos, tile: Tile) -> Result<(), CityError> {
        if !self.bounds.contains(at) {
            return Err(CityError::Outside(at));
        }
        self.tiles.entry(at.chunk()).or_default().insert(at, tile);
        Ok(())
    }

    /// Lets a tile be as derived again.
    pub fn revert(&mut self, at: TilePos) {
        if let Some(tiles) = self.tiles.get_mut(&at.chunk()) {
            tiles.remove(&at);
        }
    }

    /// Puts the changes into the chunk at that position.
    pub fn apply(&self, position: ChunkPos, chunk: &mut Chunk) {
        for (&at, &tile) in self.tiles.get(&position).into_iter().flatten() {
            chunk.set(at, tile);
        }
    }

    /// The bytes for a save. Equal layers give equal bytes.
    pub fn encode(&self) -> Vec<u8> {
        let tiles: Vec<_> = self.tiles.values().flatten().collect();
        let header = [MAGIC.as_slice(), &[VERSION], self.geometry.as_bytes()].concat();
        let mut bytes = postcard::to_extend(&tiles, header).expect("tiles are plain data");
        bytes.extend(blake3::hash(&bytes).as_bytes());
        bytes
    }

    /// Reads a save, whole or not at all.
    pub fn decode(bytes: &[u8], city: &City) -> Result<Self, CityError> {
        let (body, checksum) = bytes.split_last_chunk().ok_or(CityError::DamagedSave)?;
        let intact = body.strip_prefix(MAGIC).filter(|_| blake3::hash(body) == *checksum);
        let (&version, rest) =
            intact.and_then(<[u8]>::split_first).ok_or(CityError::DamagedSave)?;
        if version != VERSION {
            return Err(CityError::NewerSave(version));
        }
        let (geometry, tiles) = rest.split_first_chunk().ok_or(CityError::DamagedSave)?;
        let mut changes = Self::new(city);
        if changes.geometry != *geometry {
            return Err(CityError::OtherGeometry);
        }
        for (at, tile) in
            postcard::from_bytes::<Vec<_>>(tiles).map_err(|_| CityError::DamagedSave)?
        {
            changes.set(at, tile).map_err(|_| CityError::DamagedSave)?;
        }
        Ok(changes)
    }
}
