//! A body's atlas: its plan's rows, and what a client looks up in them.

mod grid;
mod land;
mod lookup;
mod outline;
mod path;
mod plan;
mod pyramid;
mod raster;
mod request;
mod settlement;
mod territory;
mod water;

use std::sync::OnceLock;

pub use grid::{Bounds, DIRECTIONS, Grid, MAX_CELLS, Topology, wrap_longitude};
pub use land::{FeatureKind, FeatureName, Location, Pass, Province, ProvinceDetail, Realm};
pub use lookup::Place;
pub use outline::{Corner, Polygon, outline};
pub use path::{CellPath, Run, cut_corners};
pub use plan::{AtlasPlan, Biome, Body, Influence};
pub use pyramid::{Raster, commonest, greatest, mean};
pub use raster::{Channel, RasterTile, Sample, TILE_SIZE, cut_into_tiles};
pub use request::{Priority, Request, Satisfaction};
pub use settlement::{
    Attractor, Crossing, CrossingKind, Elevation, Facing, Placement, Road, RoadClass, Settlement,
    SettlementClass, SyntheticReason,
};
pub use territory::{Economy, Holding, Status, is_contested};
pub use water::{
    Catchment, Course, Fate, GreatRiver, Outflow, RiverSegment, Sink, Water, WaterBody, WaterKind,
    Waters, WayToSea,
};

use crate::season::{Error, Season};

/// A loaded body. Tiles are decoded and indexes built when a lookup first needs them.
#[derive(Debug)]
pub struct Atlas {
    plan: AtlasPlan,
    grid: Option<Grid>,
    decoded: Vec<OnceLock<Vec<u8>>>,
    indexes: lookup::Indexes,
}

impl Season {
    /// Loads and verifies the body with that id.
    pub fn atlas(&self, body_id: &str) -> Result<Atlas, Error> {
        Atlas::new(self.load(&Body::plan_id(body_id))?)
    }
}

impl Atlas {
    /// Prepares a plan for lookups, unless its tiles do not cover its grid.
    pub fn new(plan: AtlasPlan) -> Result<Self, Error> {
        let grid = plan.body.grid();
        let channels = Channel::ALL.len() - usize::from(plan.body.overrides.is_empty());
        let expected = grid.iter().flat_map(|grid| {
            Channel::ALL[..channels].iter().flat_map(move |&channel| {
                let tile = |span: &std::ops::Range<usize>| (span.start / TILE_SIZE) as u32;
                raster::tile_windows(grid).map(move |[x, y]| (channel, tile(&x), tile(&y)))
            })
        });
        let found = plan.tiles.iter().map(|tile| (tile.channel, tile.tile_x, tile.tile_y));
        if !found.eq(expected) || grid.is_none() != (plan.body.width == 0) {
            let id = &plan.body.body_id;
            return Err(Error::damaged(format_args!("the tiles of `{id}` do not cover its grid")));
        }
        let decoded = plan.tiles.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { indexes: lookup::Indexes::new(&plan), plan, grid, decoded })
    }

    /// Its rows.
    pub fn plan(&self) -> &AtlasPlan {
        &self.plan
    }

    /// Its cells, unless it has no surface.
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// About how many bytes it takes once every tile is decoded.
    pub fn size_bytes(&self) -> usize {
        const CELL_BYTES: usize = 9;
        let compressed: usize = self.plan.tiles.iter().map(|tile| tile.data.0.len()).sum();
        let locations: usize = self.plan.provinces.iter().map(|p| p.detail.locations.len()).sum();
        compressed
            + self.grid().map_or(0, Grid::cells) * CELL_BYTES
            + locations * size_of::<Location>()
            + size_of_val(self.plan.waters.segments.as_slice())
            + size_of_val(self.plan.settlements.as_slice())
    }

    /// The height of every cell, in metres. It is NaN outside the map.
    pub fn heights(&self) -> Result<Vec<f32>, Error> {
        self.raster(Channel::Height)
    }

    /// The [`Water`] code of every cell.
    pub fn water(&self) -> Result<Vec<u8>, Error> {
        self.raster(Channel::Water)
    }

    /// The [`Biome`] code of every cell, or 0 outside the map.
    pub fn biomes(&self) -> Result<Vec<u8>, Error> {
        self.raster(Channel::Biome)
    }

    /// The position of every cell's [`Influence`] from 1, or 0 for none.
    pub fn overrides(&self) -> Result<Vec<u8>, Error> {
        self.raster(Channel::Override)
    }

    /// For every cell, the number that [`Atlas::location`] takes, or 0 where there is no land.
    pub fn locations(&self) -> Result<Vec<u16>, Error> {
        self.raster(Channel::Location)
    }

    /// The id of every cell's province, or 0 where there is no land.
    pub fn province_ids(&self) -> Result<Vec<u32>, Error> {
        let id = |number| self.location(number).map_or(0, |(province, _)| province.province_id);
        let ids: Vec<_> = (0..=u16::MAX).map(id).collect();
        Ok(self.locations()?.into_iter().map(|number| ids[usize::from(number)]).collect())
    }

    fn raster<T: Sample>(&self, channel: Channel) -> Result<Vec<T>, Error> {
        let Some(grid) = &self.grid else { return Ok(Vec::new()) };
        let mut cells = vec![T::default(); grid.cells()];
        let tiles = self.plan.tiles.iter().filter(|tile| tile.channel == channel);
        for (tile, [columns, rows]) in tiles.zip(raster::tile_windows(grid)) {
            let planes = tile.decode(columns.len() * rows.len())?;
            for (row, y) in rows.enumerate() {
                let cells = &mut cells[y * grid.width()..][columns.clone()];
                raster::read_row(&planes, row * columns.len(), cells);
            }
        }
        Ok(cells)
    }

    /// One cell of a raster.
    fn sample<T: Sample>(&self, grid: &Grid, channel: Channel, cell: usize) -> Result<T, Error> {
        let (x, y) = grid.xy(cell);
        let (across, down) = (grid.width().div_ceil(TILE_SIZE), grid.height().div_ceil(TILE_SIZE));
        let index = (channel as usize * down + y / TILE_SIZE) * across + x / TILE_SIZE;
        let Some(slot) = self.decoded.get(index) else { return Ok(T::default()) };
        let extent = |at: usize, count: usize| TILE_SIZE.min(count - at / TILE_SIZE * TILE_SIZE);
        let columns = extent(x, grid.width());
        let planes = match slot.get() {
            Some(planes) => planes,
            None => {
                let planes = self.plan.tiles[index].decode(columns * extent(y, grid.height()))?;
                slot.get_or_init(|| planes)
            }
        };
        Ok(raster::sample(planes, y % TILE_SIZE * columns + x % TILE_SIZE))
    }
}
