//! Built rooms, each of a kind from a short grammar, with doorways, stairs and pools.

use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::WaterBody;
use serde::{Deserialize, Serialize};

use super::cells::{Cells, Grid};
use crate::strate::Refusal;
use crate::strate::geometry::{Roll, block, distance_to_leg, legs};
use crate::strate::recipe::{PATH, Share, Within};
use crate::strate::trail::{Section, Tread};
use crate::strate::works::{Place, Works};

const WALL: f32 = 1.0;
const POOL_DEPTH: f32 = 1.6;
/// Neighbours within a square of this many cells are mostly of one kind.
const SUITE: f32 = 3.0;

/// Rooms on a grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rooms {
    /// What corridors and stairs are lined with.
    material: String,
    /// The distance between the rooms' middles.
    pitch: Within<12, 48>,
    /// A doorway's width.
    door: Within<3, 24>,
    /// From square doorways to arches.
    #[serde(default)]
    vault: Share,
    /// How many storeys there are, if they fit.
    storeys: Within<1, 4>,
    /// The share of walls that have a doorway beyond the spanning tree.
    loops: Share,
    /// What a room may be.
    pub kinds: Vec<Kind>,
}

/// A kind of room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    /// How often it comes, beside the others.
    weight: Within<0, 100>,
    /// What it is lined with.
    material: String,
    /// Its width, from a corridor's to all of its cell.
    size: Share,
    /// Its height.
    height: Within<3, 16>,
    /// Whether it is round, under a dome.
    #[serde(default)]
    round: bool,
    /// Whether it has four pillars.
    #[serde(default)]
    pillars: bool,
    /// Whether it is a pool, which walkways cross.
    #[serde(default)]
    pool: bool,
    /// The material of the panels in its ceiling.
    lamp: Option<String>,
}

impl Rooms {
    pub fn build(&self, works: &mut Works, seed: Seed) -> Result<(), Refusal> {
        let (gauge, lining) = (works.site.gauge, works.skin(&self.material));
        let (reach, door) = ((*self.pitch - WALL) * 0.5, (*self.door * 0.5).max(gauge.half_width));
        if door + 2.0 > reach {
            return Err(Refusal::TooLarge(format!(
                "doorways {} m wide leave no walls at a pitch of {} m",
                door * 2.0,
                *self.pitch
            )));
        }
        let round = door.min(2.5) * *self.vault;
        let lintel = gauge.height + 0.6 + round * 0.4;
        let tallest = self.kinds.iter().map(|kind| *kind.height).fold(lintel, f32::max);
        let (storeys, storey) =
            (self.storeys.count(), (tallest + POOL_DEPTH.max(gauge.deck) + 0.8).ceil());
        let cells = Grid { pitch: *self.pitch, reach, storeys, storey, loops: *self.loops }
            .cells(works.site, seed)?;

        let lines =
            cells.links.iter().map(|&link| cells.line(link)).chain(cells.porches.map(Vec::from));
        for way in lines.map(|line| Vec::from_iter(Tread::Stairs.through(line))) {
            for leg in legs(&way) {
                let section = Section {
                    half_width: door,
                    height: lintel,
                    round,
                    ..gauge.clearance(leg, true)
                };
                works.carve(lining, section.corridor(leg.map(|end| end.at)));
            }
        }
        let weights: Vec<u32> =
            self.kinds.iter().map(|kind| (*kind.weight * 100.0) as u32).collect();
        for (cell, &middle) in
            cells.middles.iter().enumerate().filter(|(cell, _)| cells.is_built[*cell])
        {
            let suite = (middle / *self.pitch / SUITE).floor().as_ivec3();
            let shared = seed.named("suite").at(suite.x).at(suite.y).at(middle.z as i32);
            let roll = if seed.nth(cell).share("odd") < 0.35 { seed.nth(cell) } else { shared };
            let kind = &self.kinds[roll.weighted(&weights).unwrap_or_default()];
            kind.furnish(works, &cells, cell, [door + (reach - door) * *kind.size, door], lintel);
        }
        cells.build_stairs(works);
        works.route = cells.route(Tread::Stairs);
        Ok(())
    }
}

impl Kind {
    fn furnish(
        &self,
        works: &mut Works,
        cells: &Cells,
        cell: usize,
        [half, door]: [f32; 2],
        lintel: f32,
    ) {
        let (middle, skin, height) =
            (cells.middles[cell], works.skin(&self.material), self.height.max(lintel));
        let floor = middle - Vec3::Z * if self.pool { POOL_DEPTH } else { 0.0 };
        let round = if self.round { (height - lintel).max(1.0) } else { 0.0 };
        let room = Section {
            half_width: half,
            height: middle.z + height - floor.z,
            round,
            ..Section::default()
        };
        works.carve(skin, room.corridor([floor; 2]));
        if self.pool {
            let (corner, surface) =
                (Vec3::new(half, half, 0.0), middle.z - works.site.gauge.freeboard);
            works.water.push(WaterBody::Pool {
                corners: [floor - corner, (middle + corner).with_z(surface)].map(Into::into),
            });
            let paving = works.skin(PATH).exact();
            for &[a, b] in cells.links.iter().filter(|link| link.contains(&cell)) {
                let outwards =
                    (cells.middles[a + b - cell] - middle).with_z(0.0).normalize() * half * 0.5;
                works.fill(
                    paving,
                    block(middle + outwards, outwards.xy().abs() + door, -POOL_DEPTH - 0.2),
                );
            }
        }
        let aside = (half + door) * if self.round { 0.38 } else { 0.5 };
        let quarters = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|signs| (Vec2::from(signs) * aside).extend(0.0));
        let porches = || cells.porches.iter().flat_map(|porch| legs(porch));
        let is_free = |quarter: &Vec3| {
            porches().all(|leg| distance_to_leg(middle + quarter, leg) > door + 1.0)
        };
        for quarter in
            quarters.into_iter().filter(is_free).filter(|_| self.pillars && half > door + 2.0)
        {
            works.fill(
                skin,
                block(
                    floor + quarter - Vec3::Z * 0.2,
                    Vec2::splat(0.55),
                    middle.z + height - floor.z + 0.4,
                ),
            );
        }
        if let Some(lamp) = self.lamp.as_ref().map(|lamp| works.skin(lamp).exact()) {
            works.fill(
                lamp,
                block(middle + Vec3::Z * (height - 0.15), Vec2::splat(half * 0.22), 0.5),
            );
        }
        works.places.push(Place {
            centre: middle + Vec3::Z * height * 0.5,
            radius: half,
            reach: height + half,
        });
    }
}
