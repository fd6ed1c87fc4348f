//! Open country: a heightfield of biomes, its sea and its rivers.

use std::sync::Arc;

use glam::Vec2;
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{self as blocks, HALF_SIDE, Heightfield, Pad, Shape, Terrain};
use serde::{Deserialize, Serialize};

use super::layers::water_table;
use super::{overland, rivers};
use crate::strate::Refusal;
use crate::strate::recipe::{Level, Metres, Share, Size, Within};
use crate::strate::site::Gate;
use crate::strate::works::{Place, Works};

/// Places for scattered things are this far apart.
const PLACE_PITCH: f32 = 16.0;

/// A heightfield. An `open` step must make room for it first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Land {
    /// Its noise makes overhangs on cliffs.
    material: String,
    /// The kinds of land to pick from.
    pub biomes: Vec<Biome>,
    /// How many of them a strate has.
    pick: Within<1, 8>,
    /// The side of a biome's cell.
    cell: Within<64, 512>,
    /// The share of the land that lies under the sea.
    #[serde(default)]
    sea: Share,
    /// How many rivers there are, if the land has them.
    #[serde(default)]
    rivers: Within<0, 16>,
    /// The material of shores and river beds.
    beach: Option<String>,
    /// The material of summits.
    snow: Option<String>,
    /// How far the route strays from the easiest line.
    wander: Share,
}

/// One kind of land.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Biome {
    /// Its cliffs, and through `cover` its ground.
    material: String,
    /// Its mean height.
    level: Level,
    /// How far its hills rise, as a share of the strate's height.
    relief: Level,
    /// The distance between hills.
    wavelength: Size,
    /// From rolling to sharp crests.
    #[serde(default)]
    ridges: Share,
    /// The height of its terraces.
    #[serde(default)]
    terrace: Metres,
}

impl Land {
    pub fn build(&self, works: &mut Works, seed: Seed) -> Result<(), Refusal> {
        let (site, mut terrain) = (works.site, self.terrain(works, seed));
        let landings = level_gates(works, &mut terrain);
        let ground = Arc::new(Heightfield::new(&terrain));
        let side = (HALF_SIDE * 2.0 / PLACE_PITCH) as i32;
        let places = (0..side * side).map(|at| {
            let middle =
                (Vec2::new((at % side) as f32, (at / side) as f32) + 0.5) * PLACE_PITCH - HALF_SIDE;
            middle.extend(ground.height(middle.x, middle.y))
        });
        let mut heights: Vec<f32> = places.clone().map(|place| place.z).collect();
        heights.sort_by(f32::total_cmp);
        let quantile = |share: f32| heights[(share * (heights.len() - 1) as f32) as usize];
        let highest_sea = landings[0].min(landings[1]) - site.gauge.freeboard - 1.0;
        let sea = (*self.sea > 0.0).then(|| quantile(*self.sea).min(highest_sea));
        let beach = self.beach.as_ref().map(|name| works.material(name));
        terrain.shore = sea.zip(beach).map(|(sea, beach)| ((sea + 0.9).into(), beach));
        let snow_line = quantile(0.93).max(site.height * 0.58);
        terrain.summit = self.snow.as_ref().map(|name| (snow_line.into(), works.material(name)));
        let lifted = |place: glam::Vec3| place.with_z(place.z.max(sea.unwrap_or(0.0)) + 5.0);
        works.places.extend(places.map(|place| Place {
            centre: lifted(place),
            radius: PLACE_PITCH * 0.7,
            reach: site.height,
        }));

        let skin = works.skin(&self.material);
        works.fill(skin.unblended(), Shape::Terrain);
        works.blocks.terrain = Some(terrain);
        works.water.extend(sea.map(|level| water_table(site, level)));
        let bed = works.skin(self.beach.as_ref().unwrap_or(&self.material)).finish.floor;
        let rivers = rivers::run(works, &ground, sea, self.rivers.count(), bed);
        let country =
            overland::Country { ground: &ground, sea, rivers: &rivers, wander: *self.wander };
        country.cross(works, landings, &self.material, seed)?;
        works.ground = Some(ground);
        Ok(())
    }

    fn terrain(&self, works: &mut Works, seed: Seed) -> Terrain {
        let mut picked: Vec<_> = self.biomes.iter().enumerate().collect();
        picked.sort_by_key(|(at, _)| seed.named("biome").nth(*at));
        let height = works.site.height;
        let biomes = picked.into_iter().take(self.pick.count()).map(|(_, biome)| blocks::Biome {
            level: (*biome.level * height).into(),
            relief: (*biome.relief * height).into(),
            wavelength: (*biome.wavelength).into(),
            ridges: (*biome.ridges).into(),
            terrace: (*biome.terrace).into(),
            finish: works.skin(&biome.material).finish,
        });
        let (seed, cell) = (seed.named("terrain"), (*self.cell).into());
        Terrain {
            seed,
            cell,
            biomes: biomes.collect(),
            pads: Vec::new(),
            shore: None,
            summit: None,
        }
    }
}

/// Leads the ground to a level place round each gate, and gives the two heights.
fn level_gates(works: &Works, terrain: &mut Terrain) -> [f32; 2] {
    let (site, wild) = (works.site, Heightfield::new(terrain));
    let mean = terrain.biomes.iter().map(|biome| biome.level.get()).sum::<f32>()
        / terrain.biomes.len() as f32;
    let height = |gate: &Gate| {
        let natural = wild.height(gate.landing.x, gate.landing.y);
        ((natural + mean) * 0.5).clamp(site.levels[0], site.levels[1])
    };
    let [start, end] = site.gates.each_ref().map(height);
    let most = site.gates[0].landing.distance(site.gates[1].landing) * site.gauge.grade * 0.5;
    let heights = [start, end.clamp(start - most, start + most)];
    for (gate, height) in site.gates.iter().zip(heights) {
        let discs =
            gate.discs().map(|disc| (disc.centre, disc.radius * 0.75)).chain([(gate.landing, 5.0)]);
        terrain.pads.extend(discs.map(|(centre, radius)| Pad {
            centre: centre.extend(height).into(),
            radius: radius.into(),
        }));
    }
    heights
}
