//! Cities down to the tile, derived in integers from one settlement's row and the rule tables.
//!
//! [`City::new`] lays out districts, blocks and streets. [`City::chunk`] cuts lots and raises
//! buildings for one chunk alone, keeps nothing, and may be called from any thread.

mod canvas;
mod changes;
mod charter;
mod district;
mod frame;
mod lots;
mod mask;
mod prosperity;
mod rules;
mod shape;
mod streets;
mod tile;
mod waterfront;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use changes::Changes;
pub use district::{Block, District, DistrictKind, Irregularity, Layout, Perimeter, Zoning};
pub use frame::LocalFrame;
pub use prosperity::{Condition, Fortunes, Prosperity};
pub use rules::CityRules;
pub use shape::Bounds;
pub use tile::{
    BLOCK_TILES, CHUNK_TILES, Chunk, ChunkPos, DISTRICT_TILES, Fixture, Ground, Plot, TILE_MM,
    Tile, TilePos,
};

use crate::atlas::Settlement;
use crate::rules::RuleError;
use crate::season::{Error, Evaluator, Season};
use canvas::Canvas;
use charter::Charter;
use lots::Surveyor;
use streets::{Outline, Patch, StreetPlan};
use waterfront::Waterfront;

/// A request that a city cannot meet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CityError {
    /// The tile is beyond the city and its outskirts.
    #[error("tile {}, {} is outside the city", .0.x, .0.y)]
    Outside(TilePos),
    /// The city has fewer districts.
    #[error("the city has no district {0}")]
    NoDistrict(usize),
    /// The save is cut short or altered.
    #[error("the saved changes are damaged")]
    DamagedSave,
    /// A later release wrote the save.
    #[error("the saved changes have version {0}: update the runtime")]
    NewerSave(u8),
    /// The save is of another city, or of this one before it was laid out anew.
    #[error("the saved changes were made in other streets")]
    OtherGeometry,
}

/// A settlement's districts and streets.
#[derive(Clone, Debug)]
pub struct City {
    settlement: Settlement,
    rules: Arc<CityRules>,
    irregularity: Irregularity,
    districts: Vec<District>,
    bounds: Bounds,
    waterfront: Option<Waterfront>,
    streets: StreetPlan,
}

impl Season {
    /// The rules from which this season's cities are derived. Keep them for the next city.
    pub fn city_rules(&self) -> Result<Arc<CityRules>, Error> {
        Ok(Arc::new(CityRules::new(&self.world()?.rule_tables())?))
    }

    /// Loads a settlement's body and derives the city with that full id, as in `mars/oxide`.
    pub fn city(&self, settlement_id: &str) -> Result<City, Error> {
        let unknown = || Error::NotFound(settlement_id.to_owned());
        let atlas = self.atlas(settlement_id.split_once('/').ok_or_else(unknown)?.0)?;
        let found = atlas.plan().settlements.iter().find(|row| row.settlement_id == settlement_id);
        Ok(City::new(found.ok_or_else(unknown)?, &self.city_rules()?)?)
    }
}

impl CityRules {
    /// Refuses a settlement whose role, archetype or tier has no row in the tables.
    pub fn admit(&self, settlement: &Settlement) -> Result<(), RuleError> {
        Charter::new(settlement, self).map(drop)
    }
}

impl City {
    /// Lays out a settlement. It asks nothing of any other.
    pub fn new(settlement: &Settlement, rules: &Arc<CityRules>) -> Result<Self, RuleError> {
        let charter = Charter::new(settlement, rules)?;
        let mix = charter.district_mix();
        let outline = Outline::new(&charter, mix.len());
        let districts = district::lay_out(&charter, &outline, mix);

        let bounds = outline.bounds.grown(BLOCK_TILES);
        let waterfront =
            Waterfront::new(settlement.facing, outline.main_edge(), charter.seed.named("water"));
        let first_dry_row = waterfront.as_ref().map_or(bounds.rows.start, |water| water.edge);
        let land = Bounds { rows: first_dry_row..bounds.rows.end, ..bounds.clone() };
        let streets = StreetPlan::new(&charter, &outline, &districts, &land);

        let (settlement, rules, irregularity) =
            (settlement.clone(), rules.clone(), charter.irregularity);
        Ok(Self { settlement, rules, irregularity, districts, bounds, waterfront, streets })
    }

    /// The row that it was derived from.
    pub fn settlement(&self) -> &Settlement {
        &self.settlement
    }

    /// How far age has bent its streets.
    pub fn irregularity(&self) -> Irregularity {
        self.irregularity
    }

    /// Its districts, from its hub, facility or middle outwards.
    pub fn districts(&self) -> &[District] {
        &self.districts
    }

    /// Its tiles: the districts, and a block of outskirts round them. It is a whole number of chunks.
    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// The positions of all its chunks, by rows.
    pub fn chunk_positions(&self) -> impl Iterator<Item = ChunkPos> + use<> {
        self.bounds.squares(CHUNK_TILES).map(|(x, y)| ChunkPos { x, y })
    }

    /// Derives one chunk.
    pub fn chunk(&self, position: ChunkPos) -> Result<Chunk, CityError> {
        if !self.bounds.contains(position.first_tile()) {
            return Err(CityError::Outside(position.first_tile()));
        }
        let mut canvas = Canvas::new(position);
        let window = canvas.window.clone();
        let patches = self.streets.touching(&window);
        patches.clone().for_each(|patch| patch.paint_roads(&mut canvas));
        patches.clone().for_each(|patch| patch.paint_street_furniture(&mut canvas));
        for patch in patches {
            Surveyor { patch, styles: &self.rules.styles, canvas: &mut canvas }.paint_lots();
        }
        if let Some(waterfront) = &self.waterfront {
            waterfront.paint(&mut canvas);
        }
        Ok(canvas.chunk)
    }

    /// Derives one tile, at the cost of its chunk.
    pub fn tile(&self, at: TilePos) -> Result<Tile, CityError> {
        self.chunk(at.chunk()).map(|chunk| chunk.tile(at)).map_err(|_| CityError::Outside(at))
    }

    /// A hash of all that its tiles follow from. Names, owners and the economy are not in it.
    pub fn geometry_hash(&self) -> blake3::Hash {
        let patch = |patch: &'_ Patch| {
            let styles: Vec<_> =
                patch.styles.iter().map(|&index| &self.rules.styles[index]).collect();
            blake3::hash(&postcard::to_stdvec(&(patch, styles)).expect("a patch is plain data"))
        };
        let patches: Vec<_> = self.streets.patches.iter().map(patch).collect();
        let geometry = (Evaluator::CURRENT.cities, &self.bounds, &self.waterfront, patches);
        blake3::hash(&postcard::to_stdvec(&geometry).expect("a layout is plain data"))
    }

    /// About how much memory it holds.
    pub(crate) fn size_in_bytes(&self) -> usize {
        const PATCH_BYTES: usize = 640;
        const DISTRICT_BYTES: usize = 1024;
        self.streets.patches.len() * PATCH_BYTES + self.districts.len() * DISTRICT_BYTES
    }
}
