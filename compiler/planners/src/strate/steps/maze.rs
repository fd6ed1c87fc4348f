//! Corridors on a lattice, and courts in which they cross as bridges.

use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use serde::{Deserialize, Serialize};

use super::cells::{Cells, Grid};
use crate::strate::Refusal;
use crate::strate::geometry::{block, legs};
use crate::strate::recipe::{PATH, Share, Within};
use crate::strate::trail::{Section, Tread};
use crate::strate::works::{Place, Works};

/// A maze of several storeys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Maze {
    /// What it is cut in.
    material: String,
    /// The distance between corridors.
    pitch: Within<7, 48>,
    /// A corridor's width.
    width: Within<3, 24>,
    /// A corridor's height.
    height: Within<3, 24>,
    /// From flat ceilings to barrel vaults.
    #[serde(default)]
    vault: Share,
    /// How many storeys there are, if they fit.
    storeys: Within<1, 6>,
    /// The share of walls that are opened beyond the spanning tree.
    loops: Share,
    /// How many open courts rise through every storey.
    courts: Within<0, 32>,
}

impl Maze {
    pub fn build(&self, works: &mut Works, seed: Seed) -> Result<(), Refusal> {
        let (gauge, skin) = (works.site.gauge, works.skin(&self.material));
        let (reach, height) =
            ((*self.width * 0.5).max(gauge.half_width), self.height.max(gauge.height));
        if reach * 2.0 + 1.5 > *self.pitch {
            return Err(Refusal::TooLarge(format!(
                "corridors {} m wide leave no walls at a pitch of {} m",
                reach * 2.0,
                *self.pitch
            )));
        }
        let (storeys, storey) = (self.storeys.count(), (height + gauge.deck + 0.6).ceil());
        let cells = Grid { pitch: *self.pitch, reach, storeys, storey, loops: *self.loops }
            .cells(works.site, seed)?;
        let porches = cells.porches.iter().flat_map(|porch| legs(porch));
        let round = reach.min(height - gauge.height + 0.5) * *self.vault;
        let section = Section { half_width: reach, height, round, ..Section::default() };
        for run in straight_runs(&cells).into_iter().chain(porches) {
            works.carve(skin, section.corridor(run));
        }
        self.courts(works, &cells, height, seed);
        let built = cells.middles.iter().zip(&cells.is_built).filter(|(_, is_built)| **is_built);
        works.places.extend(built.map(|(at, _)| Place {
            centre: *at + Vec3::Z * height * 0.6,
            radius: reach,
            reach: height,
        }));
        cells.build_stairs(works);
        works.route = cells.route(Tread::Stairs);
        Ok(())
    }

    fn courts(&self, works: &mut Works, cells: &Cells, height: f32, seed: Seed) {
        let (gauge, skin, paving) =
            (works.site.gauge, works.skin(&self.material), works.skin(PATH).exact());
        let (bottom, top) =
            (cells.middles[cells.middles.len() - 1].z, cells.middles[0].z + height + 4.0);
        let half = *self.pitch * 1.5 + 0.6;
        let mut centres: Vec<Vec2> = Vec::new();
        for centre in (0..self.courts.count() * 30)
            .filter_map(|dart| seed.named("court").nth(dart).pick(&cells.middles))
        {
            let is_apart =
                centres.iter().all(|other| (*other - centre.xy()).abs().max_element() > half * 2.4);
            let is_inside = centre.xy().abs().max_element() < cells.middles[0].x.abs() - half * 0.5;
            if centres.len() < self.courts.count()
                && is_apart
                && is_inside
                && works.site.room_at(centre.xy()) > half * 1.5
            {
                works.carve(skin, block(centre.with_z(bottom), Vec2::splat(half), top - bottom));
                centres.push(centre.xy());
            }
        }
        let is_in_court = |point: Vec3| {
            centres.iter().any(|centre| (*centre - point.xy()).abs().max_element() < half)
        };
        for line in
            cells.links.iter().map(|&link| cells.line(link)).filter(|line| line[0].z > bottom)
        {
            if line.iter().copied().chain([line[0].midpoint(line[line.len() - 1])]).any(is_in_court)
            {
                legs(&Vec::from_iter(Tread::Stairs.through(line)))
                    .for_each(|leg| works.fill(paving, gauge.deck(leg, true)));
            }
        }
        // Piers carry the bridges, at the corners between the cells.
        for (centre, corner) in centres
            .iter()
            .flat_map(|centre| [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|corner| (*centre, corner)))
        {
            for aside in [corner, -corner].map(|corner| corner * *self.pitch * 0.5) {
                works.fill(
                    skin,
                    block(
                        (centre + aside).extend(bottom - 0.5),
                        Vec2::splat(0.8),
                        top - bottom + 1.0,
                    ),
                );
            }
        }
    }
}

/// The links, with those that go straight on joined into one.
fn straight_runs(cells: &Cells) -> Vec<[Vec3; 2]> {
    let mut runs: Vec<[Vec3; 2]> = Vec::new();
    for line in cells.links.iter().map(|&link| cells.line(link)) {
        for [from, to] in legs(&line) {
            match runs.last_mut() {
                Some([start, end])
                    if *end == from && (*end - *start).cross(to - from).length() < 1e-2 =>
                {
                    *end = to
                }
                _ => runs.push([from, to]),
            }
        }
    }
    runs
}
