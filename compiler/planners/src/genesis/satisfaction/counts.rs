//! How many of each landform the finished land has.

use seasonc_runtime::atlas::{AtlasPlan, Outflow, Pass};

use super::shapes;
use super::verdict::Verdict;
use crate::genesis::document::{Count, CountKind};
use crate::genesis::ground::{Ground, Heights};
use crate::genesis::terrain::Landform;

/// The share of the land that drains into an endorheic basin, at least.
const BASIN_SHARE: f64 = 0.004;
/// The share of the land that a major river drains at least, on a flat map and on a globe.
const RIVER_SHARES: [f64; 2] = [0.025, 0.01];

pub(super) fn measure(
    kind: CountKind,
    count: Count,
    ground: Ground,
    landforms: &[Landform],
    plan: &AtlasPlan,
) -> Verdict {
    let is_share =
        |area_m2: u64, share: f64| area_m2 as f64 >= share * plan.body.land_area_m2 as f64;
    let (what, waters): (_, Vec<u32>) = match kind {
        CountKind::EndorheicBasins => {
            let sinks = plan.waters.bodies.iter().filter(|body| {
                body.sink.as_ref().is_some_and(|sink| is_share(sink.catchment_m2, BASIN_SHARE))
            });
            ("endorheic basins", sinks.map(|body| body.water_body_id).collect())
        }
        CountKind::MajorRivers => {
            let share = RIVER_SHARES[usize::from(ground.level.grid.wraps())];
            let ends_here = |outflow| match outflow {
                Outflow::WaterBody(id) => plan.waters.body(id).is_some_and(|body| {
                    body.sink.is_some() || body.kind == seasonc_runtime::atlas::WaterKind::Sea
                }),
                outflow => outflow == Outflow::Border,
            };
            let mouths =
                plan.waters.segments.iter().filter(|segment| {
                    ends_here(segment.outflow) && is_share(segment.area_m2, share)
                });
            ("major rivers", mouths.map(|segment| segment.water_body_id).collect())
        }
        CountKind::MountainBelts => ("mountain belts", Vec::new()),
        CountKind::SecondaryRanges => ("secondary ranges", Vec::new()),
        CountKind::ResidualHighlands => ("residual highlands", Vec::new()),
        CountKind::ForelandBasins => ("foreland basins", Vec::new()),
        CountKind::InteriorBasins => ("interior basins", Vec::new()),
    };
    let standing = landforms
        .iter()
        .filter(|landform| landform.role == kind && landform.stands(ground))
        .count();
    let verdict =
        Verdict::default().count(what, standing + waters.len(), count.ends(ground.level.scale()));
    waters.into_iter().fold(verdict, |verdict, id| verdict.became("water", id))
}

impl Landform {
    /// Whether erosion, the sea and the intents have left what was laid out.
    pub(in crate::genesis) fn stands(&self, ground: Ground) -> bool {
        let axis = self.points();
        let rises = |least_m: f32| {
            let sections = ground.sections(&axis, [self.width, 3.0 * self.width]);
            let reliefs: Heights =
                sections.iter().map(|s| s.middle[1] - s.sides[0][0].min(s.sides[1][0])).collect();
            reliefs.at(0.4) >= least_m
        };
        let frame = ground.level.flattened(&axis).0;
        let floor = ground.disc(&frame, 0.6 * self.width);
        match self.role {
            CountKind::MountainBelts => rises(700.0),
            CountKind::SecondaryRanges => rises(350.0),
            CountKind::ResidualHighlands => rises(200.0),
            CountKind::ForelandBasins => {
                let [_, rim] = ground.ring(&frame, [self.width, 3.0 * self.width]);
                ground.land_share(&floor) > 0.6 && rim.at(0.9) - floor.median() >= 500.0
            }
            CountKind::InteriorBasins => {
                ground.land_share(&floor) > 0.6
                    && shapes::basin(ground, &frame, self.width).relief_m >= 60.0
            }
            // These are counted from the drainage.
            CountKind::EndorheicBasins | CountKind::MajorRivers => false,
        }
    }

    /// The deepest of the atlas's passes over it: four for a belt, and two for a secondary range.
    pub(in crate::genesis) fn passes(&self, ground: Ground, plan: &AtlasPlan) -> Vec<Pass> {
        let (frame, line) = ground.level.flattened(&self.points());
        let is_on_it = |pass: &Pass| {
            line.beside(frame.flatten(ground.level.point(pass.cell as usize))).distance < self.width
        };
        let all = plan.provinces.iter().flat_map(|province| &province.detail.passes).copied();
        let mut passes: Vec<Pass> = all.filter(is_on_it).collect();
        passes.sort_by_key(|pass| (std::cmp::Reverse(pass.depth_mm), pass.cell));
        passes.truncate(match self.role {
            CountKind::MountainBelts => 4,
            CountKind::SecondaryRanges => 2,
            _ => 0,
        });
        passes
    }
}
