//! Chambers, and tunnels that wind between them.

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::Keep;
use serde::{Deserialize, Serialize};

use super::network::{EXIT, Network, Node, strew};
use crate::strate::Refusal;
use crate::strate::geometry::{Roll, blob, legs};
use crate::strate::recipe::{Metres, Share, Span, Within};
use crate::strate::trail::{Section, Tread};
use crate::strate::works::{Place, Works};

/// Rock that is left over and under every chamber.
const COVER: f32 = 6.0;

/// Chambers and winding tunnels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Caves {
    /// What they are cut in.
    material: String,
    /// How many chambers there are, if they fit.
    rooms: Within<1, 120>,
    /// A chamber's radius.
    radius: Span,
    /// A chamber's height over its radius.
    loft: Within<0, 4>,
    /// The least rock between two chambers.
    gap: Metres,
    /// A tunnel's width.
    tunnel: Span,
    /// How much tunnels wind.
    winding: Share,
    /// The share of the possible loops that are cut.
    loops: Share,
    /// How much of the strate's height the floors spread over.
    drop: Share,
    /// The depth of a hollow in each chamber's floor, which the route crosses on a causeway.
    #[serde(default)]
    basin: Within<0, 32>,
    /// The most by which chambers off the route lie lower.
    #[serde(default)]
    sink: Within<0, 64>,
}

impl Caves {
    pub fn build(&self, works: &mut Works, seed: Seed) -> Result<(), Refusal> {
        let (site, gauge) = (works.site, works.site.gauge);
        let discs = strew(site, seed, self.rooms.count(), self.radius, self.gap.max(4.0));
        let mut network = Network::new(site, seed, &discs)?;
        network.settle(gauge.grade, |network, id| {
            let stray = (0.5 - network.progress(id)) * 0.8 + seed.nth(id).roll("height", -0.3, 0.3);
            site.level(0.42 + stray * *self.drop)
        });
        let has_ramp: Vec<bool> =
            network.spare.iter().map(|&link| network.is_walkable(link, gauge.grade)).collect();
        for id in (0..network.nodes.len()).filter(|id| !network.way.contains(id)) {
            let floor = &mut network.nodes[id].at.z;
            *floor = (*floor - *self.sink * seed.nth(id).share("sink")).max(COVER + 3.0);
        }

        let (skin, line) =
            (works.skin(&self.material), |link| network.line(link, seed, *self.winding, 0.0));
        let is_cut = |&[a, b]: &[usize; 2]| seed.nth(a).nth(b).share("loop") < *self.loops;
        let loops =
            network.spare.iter().zip(has_ramp).filter(|(link, has_ramp)| *has_ramp && is_cut(link));
        for &link in network.tree.iter().chain(loops.map(|(link, _)| link)) {
            let half_width = self.tunnel.at(seed.nth(link[0]).nth(link[1]).share("width")) * 0.5;
            let section = Section { flare: 0.15, ..gauge.tunnel(half_width) };
            for leg in legs(&line(link)) {
                works.carve(skin.unblended(), section.between(leg));
                works.byways.push(leg);
            }
        }
        network.built().for_each(|(id, node)| self.chamber(works, node, id > EXIT, seed.nth(id)));
        works.route = network.route(Tread::Ground, line);
        Ok(())
    }

    /// A dome, with bays round it whose floors are shelves.
    fn chamber(&self, works: &mut Works, Node { at, radius }: Node, is_full: bool, seed: Seed) {
        let (skin, gauge) = (works.skin(&self.material), works.site.gauge);
        let height = (radius * *self.loft * seed.roll("loft", 0.8, 1.2))
            .min(works.site.height - COVER - at.z);
        let height = height.max(gauge.height + 2.5);
        let dome = |floor: Vec3, radii: Vec2, height: f32| {
            blob(
                floor + Vec3::Z * height * 0.25,
                radii.extend(height * 0.75),
                Keep::Above(floor.z.into()),
            )
        };
        let stretch = Vec2::new(seed.roll("x", 0.88, 1.08), seed.roll("y", 0.88, 1.08));
        works.carve(skin.unblended(), dome(at, stretch * radius, height));
        works.places.push(Place {
            centre: at + Vec3::Z * height * 0.35,
            radius,
            reach: height + radius,
        });
        if !is_full {
            return;
        }
        for seed in (0..seed.named("bays").between(2, 4)).map(|bay| seed.at(bay)) {
            let aside = (seed.heading("aside") * radius * 0.7).extend(seed.roll(
                "shelf",
                0.5,
                0.5 + height * 0.15,
            ));
            let radii = Vec2::splat(radius * seed.roll("size", 0.42, 0.6));
            works.carve(skin, dome(at + aside, radii, height * seed.roll("loft", 0.55, 0.85)));
        }
        let depth = self.basin.min(at.z - COVER);
        if depth > 0.5 {
            works.carve(skin, blob(at, (stretch * radius * 0.85).extend(depth), Keep::Whole));
        }
    }
}
