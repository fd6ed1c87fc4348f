//! Everything that follows from the terrain alone.

use seasonc_runtime::atlas::{Grid, Location, Pass, Water};

use super::body::Brief;
use super::features::{self, Feature};
use super::ground::Ground;
use super::landmasses::Landmasses;
use super::provinces::{Atoms, Provinces};
use super::regions::Regions;
use super::rules::BiomeToken;
use super::water::{Hydrology, Rivers, carry_great_rivers, mark_wet_ground};
use super::{biomes, climate, peaks};
use crate::Stopwatch;

pub(super) struct Geography<'a> {
    pub ground: Ground<'a>,
    pub water: Hydrology,
    pub rivers: Rivers,
    pub biomes: Vec<u8>,
    pub regions: Regions,
    /// The deepest first.
    pub passes: Vec<Pass>,
    pub landmasses: Landmasses,
    pub features: Vec<Feature>,
    pub provinces: Provinces,
}

impl<'a> Geography<'a> {
    pub fn survey(brief: &Brief<'a>, grid: Grid, stopwatch: &Stopwatch) -> Self {
        let ground = stopwatch.time("relief", || Ground::new(brief, grid));
        // The order of the stages keeps few rasters alive at once.
        let (mut passes, ranges) =
            stopwatch.time("relief", || (peaks::passes(brief, &ground), peaks::ranges(&ground)));
        let rain = stopwatch.time("climate", || climate::of_body(brief, &ground));
        let (mut water, flow) =
            stopwatch.time("drainage", || Hydrology::new(brief, &ground, &rain));
        let rain = stopwatch.time("climate", || biomes::rain_classes(rain));
        let atoms = stopwatch.time("drainage", || Atoms::cut(brief, &ground, &water, &flow));
        let mut rivers = stopwatch.time("rivers", || Rivers::trace(brief, &ground, &water, &flow));

        let slopes = stopwatch.time("relief", || ground.slopes());
        stopwatch.time("rivers", || {
            mark_wet_ground(brief, &ground, &slopes, &rain, &flow, &rivers, &mut water.codes);
        });
        let biomes = stopwatch
            .time("biomes", || biomes::choose(brief, &ground, &slopes, &rain, &water.codes));
        let regions = stopwatch.time("relief", || Regions::new(&ground, &slopes));
        stopwatch.time("rivers", || {
            carry_great_rivers(brief, &ground, &water, &flow, &mut rivers);
            rivers.flood(brief, &ground, &biomes, &mut water.codes);
        });
        drop((slopes, rain, flow));

        passes.retain(|pass| Water::is_ground(water.codes[pass.cell as usize]));
        let provinces = stopwatch.time("provinces", || Provinces::divide(brief, &ground, atoms));
        let (landmasses, features) = stopwatch.time("relief", || {
            (Landmasses::new(&ground), features::find(&ground, &water, &rivers, &ranges))
        });
        let mut geography = Self {
            ground,
            water,
            rivers,
            biomes,
            regions,
            passes,
            landmasses,
            features,
            provinces,
        };
        stopwatch.time("provinces", || geography.describe_provinces(brief));
        geography
    }

    pub fn grid(&self) -> &Grid {
        &self.ground.grid
    }

    /// Whether a settlement can stand on that cell.
    #[inline]
    pub fn is_ground(&self, cell: usize) -> bool {
        Water::is_ground(self.water.codes[cell])
    }

    pub fn has_ground(&self) -> bool {
        self.ground.land.iter().flat_map(|run| run.cells()).any(|cell| self.is_ground(cell))
    }

    /// The biome of a cell that is on the map.
    #[inline]
    pub fn biome<'rules>(&self, brief: &Brief<'rules>, cell: usize) -> &'rules BiomeToken {
        brief.rules.biome(self.biomes[cell])
    }

    /// The location of a cell of land.
    pub fn location(&self, cell: usize) -> &Location {
        let (province, location) = self.provinces.place(cell);
        &self.provinces.list[province].detail.locations[location]
    }
}
