//! The finished land as the atlas found it, ready for questions about a place.

use glam::Vec3;
use seasonc_runtime::atlas::{Atlas, AtlasPlan, FeatureKind, Water};

use super::verdict::Verdict;
use crate::genesis::document::{Intent, IntentKind};
use crate::genesis::ground::{Ground, Heights, disc};
use crate::genesis::level::Frame;

pub(super) const SEA: u8 = 1;
pub(super) const LAKE: u8 = 2;
pub(super) const RIVER: u8 = 4;
pub(super) const NAVIGABLE: u8 = 8;
const OUTSIDE: u8 = 16;
pub(super) const FRESH: u8 = LAKE | RIVER;

pub(super) struct Survey<'a> {
    pub ground: Ground<'a>,
    pub plan: &'a AtlasPlan,
    pub passes: Vec<usize>,
    /// The kinds of water in each cell, as bits.
    water: Vec<u8>,
    biomes: Vec<u8>,
}

impl<'a> Survey<'a> {
    pub fn new(ground: Ground<'a>, plan: &'a AtlasPlan) -> Self {
        let rasters =
            Atlas::new(plan.clone()).and_then(|atlas| Ok((atlas.water()?, atlas.biomes()?)));
        let (mut water, biomes) = rasters.expect("the plan has just been made");
        for code in &mut water {
            *code = match Water::from_code(*code) {
                Some(Water::Sea) => SEA,
                Some(Water::Lake) => LAKE,
                Some(Water::Outside) => OUTSIDE,
                _ => 0,
            };
        }
        for segment in plan.waters.segments.iter() {
            let bits = if segment.navigable { RIVER | NAVIGABLE } else { RIVER };
            segment.path.cells(&ground.level.grid).for_each(|cell| water[cell] |= bits);
        }
        let passes = plan.provinces.iter().flat_map(|province| &province.detail.passes);
        Self {
            ground,
            plan,
            passes: passes.map(|pass| pass.cell as usize).collect(),
            water,
            biomes,
        }
    }

    pub fn is_dry(&self, cell: usize) -> bool {
        self.water[cell] & (SEA | LAKE | OUTSIDE) == 0
    }

    /// From 0 to 1.
    pub fn fertility(&self, cell: usize) -> f32 {
        self.plan
            .body
            .biome(self.biomes[cell])
            .map_or(0.0, |biome| f32::from(biome.fertility) / 100.0)
    }

    /// Whether any of those kinds of water lies within a distance.
    pub fn touches(&self, point: Vec3, distance: f32, kinds: u8) -> bool {
        let mut found = 0;
        self.ground.level.around(point, distance, |cell, _, _| found |= self.water[cell]);
        found & kinds != 0
    }

    pub fn share_of_disc(&self, frame: &Frame, radius: f32, test: impl Fn(usize) -> bool) -> f32 {
        let passed = disc(radius)
            .map(|at| f32::from(self.ground.level.cell(frame.lift(at)).is_some_and(&test)));
        passed.collect::<Heights>().share_above(0.5)
    }

    /// The id of a named range whose summit is within a distance.
    pub fn range_at(&self, cell: usize, distance: f32) -> Option<u32> {
        let level = self.ground.level;
        let mut ids = self
            .plan
            .names
            .iter()
            .filter(|name| name.kind == FeatureKind::Range)
            .map(|name| name.feature_id);
        ids.find(|&id| level.point(id as usize - 1).distance(level.point(cell)) <= distance)
    }

    /// Adds the constraints that any kind of intent may have.
    pub fn wishes(&self, intent: &Intent, verdict: Verdict) -> Verdict {
        let (ground, level, Some(cell)) = (self.ground, self.ground.level, verdict.cell) else {
            return verdict;
        };
        let (point, is_spot) =
            (level.point(cell), matches!(intent.kind, IntentKind::RiverMouth | IntentKind::Pass));
        let radius = if is_spot { 0.0 } else { intent.size(level) / 2.0 };
        let reach = radius * if intent.kind == IntentKind::Lake { 1.5 } else { 1.0 }
            + 1.5 * level.cell_size();
        let verdict = match intent
            .terrain
            .max_slope
            .filter(|_| intent.kind != IntentKind::SettlementCandidate)
        {
            Some(most) => {
                let frame = level.frame(point);
                let slopes: Heights = disc(0.7 * radius)
                    .filter_map(|at| level.cell(frame.lift(at)))
                    .map(|cell| ground.slope(cell))
                    .collect();
                verdict.at_most("slope of nine tenths of it", slopes.at(0.9), most.0, "")
            }
            None => verdict,
        };
        let has_pass =
            || self.passes.iter().any(|&pass| level.point(pass).distance(point) <= reach);
        verdict
            .has("a pass", intent.terrain.on_saddle, has_pass)
            .has("a river", intent.water.touches_river, || self.touches(point, reach, RIVER))
            .has("a navigable river", intent.water.navigable, || {
                self.touches(point, reach, NAVIGABLE)
            })
            .has("a seashore", intent.water.touches_sea, || self.touches(point, reach, SEA))
    }
}
