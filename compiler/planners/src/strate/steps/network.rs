//! Places joined by links that never cross, with a spanning tree that holds the route.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use seasonc_runtime::Seed;
use seasonc_runtime::strate::HALF_SIDE;

use crate::strate::Refusal;
use crate::strate::geometry::{Disc, Roll};
use crate::strate::recipe::Span;
use crate::strate::site::Site;
use crate::strate::trail::{Tread, Waypoint};

/// The nodes at the two landings.
pub const ENTRANCE: usize = 0;
pub const EXIT: usize = 1;
const LANDING_RADIUS: f32 = 5.0;
/// Ways are level this far out from a node's middle, as a share of its radius.
const LEVEL_SHARE: f32 = 0.7;
/// The tree whose route passes the most nodes is the best of so many.
const TREES: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub at: Vec3,
    pub radius: f32,
}

pub struct Network<'a> {
    site: &'a Site,
    pub nodes: Vec<Node>,
    /// Parent and child, each parent before its children. A node that it misses is not built.
    pub tree: Vec<[usize; 2]>,
    /// Links that would close a loop.
    pub spare: Vec<[usize; 2]>,
    /// The route's nodes.
    pub way: Vec<usize>,
}

/// Up to `count` discs at random, at least `gap` apart and clear of the gates.
pub fn strew(site: &Site, seed: Seed, count: usize, radius: Span, gap: f32) -> Vec<Disc> {
    let mut discs: Vec<Disc> = Vec::new();
    for seed in (0..count * 40).map(|dart| seed.named("dart").nth(dart)) {
        let radius = radius.at(seed.share("size"));
        let reach = HALF_SIDE - radius - 6.0;
        let centre = Vec2::new(seed.roll("x", -reach, reach), seed.roll("y", -reach, reach));
        let is_apart = |other: &Disc| other.centre.distance(centre) > other.radius + radius + gap;
        if discs.len() < count && fits(site, Disc { centre, radius }) && discs.iter().all(is_apart)
        {
            discs.push(Disc { centre, radius });
        }
    }
    discs
}

/// Whether a node there leaves the gates and their landings alone.
pub fn fits(site: &Site, Disc { centre, radius }: Disc) -> bool {
    let is_apart = |landing: Vec2| landing.distance(centre) > radius + LANDING_RADIUS + 6.0;
    site.room_at(centre) > radius + 5.0 && site.gates.iter().all(|gate| is_apart(gate.landing))
}

impl<'a> Network<'a> {
    /// Joins the landings and the discs. Every node starts at height zero.
    pub fn new(site: &'a Site, seed: Seed, discs: &[Disc]) -> Result<Self, Refusal> {
        let landings =
            site.gates.iter().map(|gate| Disc { centre: gate.landing, radius: LANDING_RADIUS });
        let node = |disc: Disc| Node { at: disc.centre.extend(0.0), radius: disc.radius };
        let nodes: Vec<Node> = landings.chain(discs.iter().copied()).map(node).collect();
        let apart = |a: usize, b: usize| nodes[a].at.distance_squared(nodes[b].at);
        let is_open =
            |a: usize, b: usize| site.room_along([a, b].map(|end| nodes[end].at.xy())) > 1.5;
        // The Gabriel graph has no crossings. Its relative neighbours also meet at 60° or more.
        let (mut links, mut wide) = (Vec::new(), Vec::new());
        for (a, b) in (0..nodes.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mut others = (0..nodes.len()).filter(|&c| c != a && c != b);
            if others.clone().all(|c| apart(a, c) + apart(c, b) > apart(a, b)) && is_open(a, b) {
                links.push([a, b]);
                let is_nearer = |c| {
                    apart(a, c).max(apart(c, b)) < apart(a, b) && is_open(a, c) && is_open(c, b)
                };
                wide.extend((!others.any(is_nearer)).then_some([a, b]));
            }
        }
        let trees = (0..TREES).map(|at| grow(&wide, nodes.len(), seed.named("tree").at(at)));
        let routed = trees.filter_map(|tree| Some((way_through(&tree)?, tree)));
        let (way, tree) = (routed.max_by_key(|(way, _)| way.len().min(12)))
            .ok_or_else(|| Refusal::Unfit("no way joins its entrance to its exit".into()))?;
        let is_built = |node: &usize| tree.iter().any(|link| link.contains(node));
        links.retain(|&[a, b]| {
            [a, b].iter().all(is_built) && !tree.contains(&[a, b]) && !tree.contains(&[b, a])
        });
        Ok(Self { site, nodes, tree, spare: links, way })
    }

    /// The nodes that the tree reaches, from the entrance outwards.
    pub fn built(&self) -> impl Iterator<Item = (usize, Node)> + '_ {
        let ids = [ENTRANCE].into_iter().chain(self.tree.iter().map(|link| link[1]));
        ids.map(|id| (id, self.nodes[id]))
    }

    /// From 0 at the entrance to 1 at the exit, along the straight line between them.
    pub fn progress(&self, id: usize) -> f32 {
        let [from, to, at] = [ENTRANCE, EXIT, id].map(|id| self.nodes[id].at.xy());
        ((at - from).dot(to - from) / from.distance_squared(to).max(1.0)).clamp(0.0, 1.0)
    }

    /// The level length of a link's sloping part.
    pub fn run(&self, link: [usize; 2]) -> f32 {
        let [a, b] = link.map(|id| self.nodes[id]);
        (a.at.xy().distance(b.at.xy()) - (a.radius + b.radius) * LEVEL_SHARE).max(0.0)
    }

    pub fn is_walkable(&self, link: [usize; 2], grade: f32) -> bool {
        (self.nodes[link[0]].at.z - self.nodes[link[1]].at.z).abs() <= self.run(link) * grade + 1e-3
    }

    /// Brings each node as near to the height that it wants as a ramp from its parent allows.
    pub fn settle(&mut self, grade: f32, wanted: impl Fn(&Self, usize) -> f32) {
        self.nodes[ENTRANCE].at.z = wanted(self, ENTRANCE);
        for [parent, child] in self.tree.clone() {
            let (from, most) = (self.nodes[parent].at.z, self.run([parent, child]) * grade);
            self.nodes[child].at.z = wanted(self, child).clamp(from - most, from + most);
        }
    }

    /// A link's sloping part. It swings aside by up to `winding`, and arches as far as `grade` allows.
    pub fn line(&self, link: [usize; 2], seed: Seed, winding: f32, grade: f32) -> Vec<Vec3> {
        let ([a, b], seed) =
            (link.map(|id| self.nodes[id]), seed.named("link").nth(link[0]).nth(link[1]));
        let (heading, run) = ((b.at - a.at).xy().normalize_or(Vec2::X), self.run(link));
        let from = a.at + (heading * a.radius * LEVEL_SHARE).extend(0.0);
        let to = b.at - (heading * b.radius * LEVEL_SHARE).extend(0.0);
        let swing = winding * (run * 0.17).min(8.0);
        let (waves, phase) = ((run / 22.0).min(3.0) * PI, seed.share("phase") * TAU);
        let arch = (run * grade - (to.z - from.z).abs()).max(0.0);
        let count = (run / if grade > 0.0 { 2.2 } else { 3.5 }).ceil().max(1.0);
        let point = |at: u32, swing: f32| {
            let share = at as f32 / count;
            let aside = swing * libm::sinf(share * PI) * libm::sinf(share * waves + phase);
            from + (to - from) * share
                + (heading.perp() * aside).extend(arch * share * (1.0 - share))
        };
        let line = |swing| (0..count as u32).map(move |at| point(at, swing)).chain([to]);
        let is_clear = |&swing: &f32| line(swing).all(|point| self.site.room_at(point.xy()) > 4.0);
        line([swing, -swing].into_iter().find(is_clear).unwrap_or(0.0)).collect()
    }

    /// The route: each link's line, and a level curve through each node.
    pub fn route(&self, tread: Tread, line: impl Fn([usize; 2]) -> Vec<Vec3>) -> Vec<Waypoint> {
        let mut route: Vec<Waypoint> = Tread::Ground.through([self.nodes[ENTRANCE].at]).collect();
        for link in self.way.windows(2) {
            let line = line([link[0], link[1]]);
            let (from, middle, to) = (route[route.len() - 1].at, self.nodes[link[0]].at, line[0]);
            let bend = |share| {
                from.lerp(middle, share).lerp(middle.lerp(to, share), share).with_z(middle.z)
            };
            route.extend(
                Tread::Ground.through([0.25, 0.5, 0.75].map(bend)).filter(|_| link[0] != ENTRANCE),
            );
            route
                .extend(Tread::Ground.through([to]).chain(tread.through(line.into_iter().skip(1))));
        }
        route.extend(Tread::Ground.through([self.nodes[EXIT].at]));
        route
    }
}

/// Prim's tree from the entrance, on random weights.
fn grow(links: &[[usize; 2]], count: usize, seed: Seed) -> Vec<[usize; 2]> {
    let (mut links, mut reached, mut tree) = (links.to_vec(), vec![false; count], Vec::new());
    links.sort_by_key(|&[a, b]| seed.nth(a).nth(b));
    reached[ENTRANCE] = true;
    while let Some(&[a, b]) = links.iter().find(|&&[a, b]| reached[a] != reached[b]) {
        tree.push(if reached[a] { [a, b] } else { [b, a] });
        (reached[a], reached[b]) = (true, true);
    }
    tree
}

fn way_through(tree: &[[usize; 2]]) -> Option<Vec<usize>> {
    let parent = |node: &usize| tree.iter().find(|link| link[1] == *node).map(|link| link[0]);
    let mut way: Vec<usize> = std::iter::successors(Some(EXIT), parent).collect();
    way.reverse();
    (way[0] == ENTRANCE).then_some(way)
}
