//! A tree of shafts. A ledge winds round each, from the tunnel that enters it to one that leaves.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::Keep;
use serde::{Deserialize, Serialize};

use super::network::{ENTRANCE, EXIT, Network, Node, strew};
use crate::strate::Refusal;
use crate::strate::geometry::{Roll, blob, column, legs};
use crate::strate::recipe::{Metres, PATH, Share, Span, Within};
use crate::strate::site::Site;
use crate::strate::trail::{Tread, Waypoint};
use crate::strate::works::{Place, Works};

/// The length of a ledge's legs. Its first and last are level.
const STRIDE: f32 = 3.2;

/// Shafts, ledges and the tunnels between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shafts {
    /// What they are cut in.
    material: String,
    /// How many there are, if they fit.
    count: Within<1, 120>,
    /// A shaft's radius.
    radius: Span,
    /// The least rock between two.
    gap: Metres,
    /// The share of shafts that a natural bridge spans.
    bridges: Share,
}

impl Shafts {
    pub fn build(&self, works: &mut Works, seed: Seed) -> Result<(), Refusal> {
        let (site, skin, paving) = (works.site, works.skin(&self.material), works.skin(PATH));
        let network = Network::new(
            site,
            seed,
            &strew(site, seed, self.count.count(), self.radius, self.gap.max(4.0)),
        )?;
        let toward = |from: usize, to: usize| {
            (network.nodes[to].at - network.nodes[from].at).xy().normalize()
        };
        let mut ledges = vec![Vec::new(); network.nodes.len()];
        ledges[ENTRANCE].push(network.nodes[ENTRANCE].at.with_z(site.level(0.95)));
        for &[parent, id] in &network.tree {
            let (node, outwards) = (network.nodes[id], toward(parent, id));
            let reach = |point: &&Vec3| point.xy().dot(outwards).round() as i32;
            let is_on_route = network.way.contains(&id);
            let door = if is_on_route {
                ledges[parent].last()
            } else {
                ledges[parent].iter().max_by_key(reach)
            };
            let door = door.copied().unwrap_or_default();
            let children = network.tree.iter().filter(|link| link[0] == id).map(|link| link[1]);
            let next = children.max_by_key(|child| network.way.contains(child));
            ledges[id] = match next.map_or(outwards, |next| toward(id, next)) {
                _ if id == EXIT => vec![node.at.with_z(door.z)],
                leaving => ledge(site, node, [-outwards, leaving], door.z, seed.nth(id)),
            };
            works.carve(skin.unblended(), site.gauge.tunnel(2.2).between([door, ledges[id][0]]));
        }
        let shafts = || network.built().filter(|(id, _)| *id > EXIT);
        shafts().for_each(|(id, node)| self.sink(works, node, seed.nth(id)));
        for (id, _) in shafts().filter(|(id, _)| !network.way.contains(id)) {
            let ledge: Vec<Waypoint> = Tread::Ground.through(ledges[id].iter().copied()).collect();
            legs(&ledge).for_each(|leg| works.fill(paving.exact(), site.gauge.deck(leg, false)));
            works.byways.extend(legs(&ledges[id]));
        }
        works.route =
            Tread::Ground.through(network.way.iter().flat_map(|&id| ledges[id].clone())).collect();
        Ok(())
    }

    fn sink(&self, works: &mut Works, Node { at, radius }: Node, seed: Seed) {
        let (site, skin, centre) = (works.site, works.skin(&self.material), at.xy());
        let (bottom, top) =
            (seed.roll("floor", 6.0, 11.0), site.height - seed.roll("roof", 10.0, 12.0));
        works.carve(skin.unblended(), column(centre, [bottom, top], [radius - 0.4, radius + 0.8]));
        works.carve(
            skin,
            blob(centre.extend(top - 1.0), Vec3::new(radius, radius, 6.0), Keep::Whole),
        );
        if seed.share("bridge") < *self.bridges {
            let (across, level) = (
                seed.heading("span") * (radius + 1.0),
                seed.roll("span", bottom + 4.0, site.levels[0].max(bottom + 4.0)),
            );
            let way = Tread::Ground
                .through([centre - across, centre + across].map(|end| end.extend(level)));
            legs(&Vec::from_iter(way))
                .for_each(|leg| works.fill(skin, site.gauge.deck(leg, false)));
        }
        for share in [0.2, 0.5, 0.8] {
            works.places.push(Place {
                centre: centre.extend(bottom + (top - bottom) * share),
                radius,
                reach: site.height,
            });
        }
    }
}

/// A ledge from one bearing to another. It winds towards whichever end has more room.
fn ledge(site: &Site, node: Node, [from, to]: [Vec2; 2], start: f32, seed: Seed) -> Vec<Vec3> {
    let (radius, sense) = (
        (node.radius - 1.0).max(site.gauge.half_width * 3.0),
        if seed.chance(50) { 1.0 } else { -1.0 },
    );
    let room = site.level(f32::from(start < site.level(0.5))) - start;
    let mut sweep = (from.angle_to(to) * sense).rem_euclid(TAU);
    let lap = site.gauge.storey() * 2.6;
    if sweep < TAU * 0.6 && room.abs() > lap && TAU * radius * site.gauge.grade > lap * 0.7 {
        sweep += TAU;
    }
    let count = (sweep * radius / STRIDE).floor().max(2.0);
    let chord = 2.0 * radius * libm::sinf(sweep / count * 0.5);
    let most = (count - 2.0) * chord * site.gauge.grade;
    let point = |at: u32| {
        let bearing = from.rotate(Vec2::from_angle(sweep * sense * at as f32 / count));
        let share = ((at as f32 - 1.0) / (count - 2.0).max(1.0)).clamp(0.0, 1.0);
        (node.at.xy() + bearing * radius).extend(start + room.clamp(-most, most) * share)
    };
    (0..=count as u32).map(point).collect()
}
