//! Islands that float in open space, and the arched bridges between them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{Finish, HALF_SIDE, Keep};
use serde::{Deserialize, Serialize};

use super::network::{ENTRANCE, EXIT, Network, Node, fits};
use crate::strate::Refusal;
use crate::strate::geometry::{Disc, Roll, blob, capsule, legs};
use crate::strate::recipe::{PATH, Share, Span, Within};
use crate::strate::trail::{Tread, Waypoint};
use crate::strate::works::{Place, Skin, Works};

/// Floating islands on a hashed grid. An `open` step must make room for them first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Islands {
    /// What they are made of.
    material: String,
    /// The distance between them.
    pitch: Within<20, 80>,
    /// An island's radius. None is over a third of the pitch.
    radius: Span,
    /// An island's depth over its width.
    depth: Within<0, 4>,
    /// How much of the strate's height their tops spread over.
    spread: Share,
    /// The share of the islands off the route that have a bridge.
    bridges: Share,
}

impl Islands {
    pub fn build(&self, works: &mut Works, seed: Seed) -> Result<(), Refusal> {
        let (site, gauge) = (works.site, works.site.gauge);
        let mut network = Network::new(site, seed, &self.discs(works, seed))?;
        let wanted =
            |id: usize| site.level(0.68 + seed.nth(id).roll("height", -0.6, 0.45) * *self.spread);
        network.settle(gauge.grade * 0.55, |_, id| wanted(id));
        for id in (0..network.nodes.len()).filter(|id| !network.way.contains(id)) {
            if seed.nth(id).share("bridge") >= *self.bridges {
                network.nodes[id].at.z = wanted(id);
            }
        }

        network
            .built()
            .filter(|(id, _)| *id > EXIT)
            .for_each(|(id, node)| self.island(works, node, seed.nth(id)));
        for (gate, id) in site.gates.iter().zip([ENTRANCE, EXIT]) {
            let top = network.nodes[id].at.z;
            let discs = gate
                .discs()
                .map(|disc| Node { at: disc.centre.extend(top), radius: disc.radius + 2.0 });
            let nodes = (0..).zip(discs.chain([network.nodes[id]]));
            nodes.for_each(|(at, node)| self.island(works, node, seed.nth(id).at(at)));
        }
        let (line, paving) =
            (|link| network.line(link, seed, 0.0, gauge.grade), works.skin(PATH).exact());
        let is_built = works.is_built(PATH);
        let side_links = network.tree.iter().filter(|link| !network.way.contains(&link[1]));
        for &link in side_links.filter(|link| network.is_walkable(**link, gauge.grade)) {
            let bridge: Vec<Waypoint> = Tread::Ground.through(line(link)).collect();
            legs(&bridge).for_each(|leg| works.fill(paving, gauge.deck(leg, is_built)));
            works.byways.extend(legs(&line(link)));
        }
        works.route = network.route(Tread::Bridge, line);
        Ok(())
    }

    fn discs(&self, works: &Works, seed: Seed) -> Vec<Disc> {
        let side = (HALF_SIDE * 2.0 / *self.pitch) as i32;
        let disc = |cell: i32| {
            let (seed, place) = (
                seed.named("cell").at(cell),
                Vec2::new((cell % side) as f32, (cell / side) as f32),
            );
            // Staggered rows hide the grid.
            let stray = seed.in_disc("stray") * 0.15 + Vec2::X * (place.y % 2.0 - 0.5) * 0.5;
            let centre = (place - (side - 1) as f32 * 0.5 + stray) * *self.pitch;
            Disc { centre, radius: self.radius.at(seed.share("size")).min(*self.pitch / 3.0) }
        };
        (0..side * side).map(disc).filter(|disc| fits(works.site, *disc)).collect()
    }

    /// Three or four roots that taper from under a flat, lobed top.
    fn island(&self, works: &mut Works, Node { at, radius }: Node, seed: Seed) {
        let skin = works.skin(&self.material);
        let bare = Skin { finish: Finish { floor: skin.finish.wall, ..skin.finish }, ..skin };
        let (depth, lobes) =
            ((radius * 2.0 * *self.depth).min(at.z - 8.0), seed.named("lobes").between(3, 4));
        let bearing = |lobe: i32| {
            let turn = (lobe as f32 + seed.at(lobe).roll("turn", -0.2, 0.2)) / lobes as f32;
            seed.heading("lobes").rotate(Vec2::from_angle(turn * TAU))
        };
        let thickness = (radius * 0.55).min(6.5);
        for lobe in 0..lobes {
            let reach = if lobe == 0 { 1.0 } else { seed.at(lobe).roll("root", 0.55, 0.9) };
            let aside = bearing(lobe) * radius * if lobe == 0 { 0.12 } else { 0.42 };
            let ends =
                [at + aside.extend(-thickness - 1.2), at + (aside * 0.9).extend(-depth * reach)];
            works.fill(bare, capsule(ends, [thickness * reach, 0.35]));
        }
        let top = |centre: Vec2, radius: f32| {
            blob(
                centre.extend(at.z - 0.4),
                Vec3::new(radius, radius, (radius * 0.8).min(11.0)),
                Keep::Below(at.z.into()),
            )
        };
        works.fill(skin.unblended(), top(at.xy(), radius * 0.88));
        for lobe in 0..lobes {
            let size = seed.at(lobe).roll("lobe", 0.45, 0.62);
            works.fill(
                skin.unblended(),
                top(at.xy() + bearing(lobe) * radius * (1.08 - size), radius * size),
            );
        }
        works.places.push(Place { centre: at + Vec3::Z * 2.0, radius: radius * 0.9, reach: 4.0 });
    }
}
