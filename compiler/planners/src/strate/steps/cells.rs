//! A lattice of cells in storeys, with a spanning tree, some loops and ramps between the storeys.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use pathfinding::directed::bfs::bfs;
use pathfinding::undirected::kruskal::kruskal_indices;
use seasonc_runtime::Seed;

use crate::strate::Refusal;
use crate::strate::geometry::Roll;
use crate::strate::recipe::PATH;
use crate::strate::site::Site;
use crate::strate::trail::{Tread, Waypoint};
use crate::strate::works::Works;

/// The side of the square that the lattice covers.
const EXTENT: f32 = 216.0;
/// A ramp begins this far outside a cell, clear of any pool in it.
const LANDING: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub pitch: f32,
    /// From a cell's middle to its walls.
    pub reach: f32,
    pub storeys: usize,
    /// From one floor to the next.
    pub storey: f32,
    /// The share of the other neighbours that are joined too.
    pub loops: f32,
}

pub struct Cells {
    /// The middle of each one's floor, storey by storey from the top.
    pub middles: Vec<Vec3>,
    /// Those between neighbours come in rows. A ramp runs from its upper end.
    pub links: Vec<[usize; 2]>,
    /// Whether it can be reached.
    pub is_built: Vec<bool>,
    /// From each landing to the lattice.
    pub porches: [[Vec3; 3]; 2],
    way: Vec<usize>,
    reach: f32,
}

impl Grid {
    pub fn cells(self, site: &Site, seed: Seed) -> Result<Cells, Refusal> {
        let side = (EXTENT / self.pitch) as usize;
        let storeys =
            self.storeys.min(((site.levels[1] - site.levels[0]) / self.storey) as usize + 1);
        let top = (site.level(0.5) + (storeys - 1) as f32 * self.storey * 0.5)
            .floor()
            .max(site.levels[0]);
        let middle = |cell: usize| {
            let place = Vec2::new((cell % side) as f32, (cell / side % side) as f32)
                - (side - 1) as f32 * 0.5;
            (place * self.pitch).extend(top - (cell / side / side) as f32 * self.storey)
        };
        let middles: Vec<Vec3> = (0..side * side * storeys).map(middle).collect();
        let mut is_open: Vec<bool> =
            middles.iter().map(|at| site.room_at(at.xy()) > self.reach * 1.3 + 1.0).collect();
        let ramps = self.ramps(site, seed, side, &middles, &mut is_open);

        let east =
            (0..middles.len()).filter(|cell| cell % side + 1 < side).map(|cell| [cell, cell + 1]);
        let north = (0..middles.len())
            .filter(|cell| cell / side % side + 1 < side)
            .map(|cell| [cell, cell + side]);
        let level: Vec<[usize; 2]> =
            east.chain(north).filter(|link| link.iter().all(|&cell| is_open[cell])).collect();
        let weight = |[a, b]: [usize; 2]| (a, b, seed.nth(a).nth(b).bits() | 1);
        let weighted: Vec<_> = ramps
            .iter()
            .map(|&[a, b]| (a, b, 0))
            .chain(level.iter().copied().map(weight))
            .collect();
        let mut links: Vec<[usize; 2]> =
            kruskal_indices(middles.len(), &weighted).map(|(a, b, _)| [a, b]).collect();
        links.extend(level.iter().filter(|&&[a, b]| seed.nth(a).nth(b).share("loop") < self.loops));
        links.sort_by_key(|&[a, b]| (b - a, a % (b - a), a));
        links.dedup();

        let mut neighbours = vec![Vec::new(); middles.len()];
        for &[a, b] in &links {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        let door = |gate: usize, storey: usize| {
            let (landing, facing) = (site.gates[gate].landing, site.gates[gate].facing);
            let is_ahead =
                |&cell: &usize| is_open[cell] && (middles[cell].xy() - landing).dot(facing) >= 0.0;
            let cells = (storey * side * side..(storey + 1) * side * side).filter(is_ahead);
            let cell =
                cells.min_by_key(|&cell| middles[cell].xy().distance_squared(landing) as u32)?;
            let corner = landing + facing * (middles[cell].xy() - landing).dot(facing);
            Some((
                cell,
                [landing, corner, middles[cell].xy()].map(|point| point.extend(middles[cell].z)),
            ))
        };
        let routed =
            door(0, 0).zip(door(1, storeys - 1)).and_then(|((start, first), (end, last))| {
                Some((
                    bfs(&start, |&cell| neighbours[cell].clone(), |&cell| cell == end)?,
                    [first, last],
                ))
            });
        let (way, porches) =
            routed.ok_or_else(|| Refusal::Unfit("no way joins its entrance to its exit".into()))?;
        let is_built = neighbours.iter().map(|others| !others.is_empty()).collect();
        Ok(Cells { middles, links, is_built, porches, way, reach: self.reach + LANDING })
    }

    /// Ramps down from each storey. The cells that one passes through are closed on both.
    fn ramps(
        self,
        site: &Site,
        seed: Seed,
        side: usize,
        middles: &[Vec3],
        is_open: &mut [bool],
    ) -> Vec<[usize; 2]> {
        let span = ((self.storey / site.gauge.grade + (self.reach + LANDING) * 2.0) / self.pitch)
            .ceil() as i32;
        let (layer, mut is_taken, mut ramps) =
            (side * side, vec![false; middles.len()], Vec::new());
        for upper in (0..middles.len() - layer).step_by(layer) {
            let seeds = (0..200).map(|dart| seed.named("ramp").nth(upper).at(dart));
            let wanted = ramps.len() + side / 3;
            for seed in seeds {
                let start = IVec2::from([0, 1].map(|axis| seed.at(axis).below(side as u32) as i32));
                let step = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y][seed.below(4) as usize];
                let end = start + step * span;
                if ramps.len() == wanted
                    || end.min_element() < 0
                    || end.max_element() >= side as i32
                {
                    continue;
                }
                let cell =
                    |at: i32| upper + (start + step * at).dot(IVec2::new(1, side as i32)) as usize;
                let both = |at: i32| [cell(at), cell(at) + layer];
                let is_free = |cell: usize| {
                    !is_taken[cell] && site.room_at(middles[cell].xy()) > self.pitch * 2.0
                };
                if (0..=span).flat_map(both).all(is_free) {
                    (0..=span).flat_map(both).for_each(|cell| is_taken[cell] = true);
                    (1..span).flat_map(both).for_each(|cell| is_open[cell] = false);
                    ramps.push([cell(0), cell(span) + layer]);
                }
            }
        }
        ramps
    }
}

impl Cells {
    /// A link's corners: its ends, and those of its ramp if it has one.
    pub fn line(&self, link: [usize; 2]) -> Vec<Vec3> {
        let [from, to] = link.map(|cell| self.middles[cell]);
        let landing = (to - from).with_z(0.0).normalize() * self.reach;
        if from.z == to.z { vec![from, to] } else { vec![from, from + landing, to - landing, to] }
    }

    /// Stairs on every ramp. They come last, since the level corridor at a ramp's foot cuts into it.
    pub fn build_stairs(&self, works: &mut Works) {
        let (gauge, paving) = (works.site.gauge, works.skin(PATH).exact());
        for line in self.links.iter().map(|&link| self.line(link)) {
            if let [_, top, foot, _] = line[..] {
                let flight = [top, foot].map(|at| Waypoint { at, tread: Tread::Stairs });
                works.fill(paving, gauge.deck(flight, true));
            }
        }
    }

    pub fn route(&self, tread: Tread) -> Vec<Waypoint> {
        let inside = self.way.windows(2).flat_map(|link| self.line([link[0], link[1]]));
        let [entrance, exit] = self.porches;
        let mut line: Vec<Vec3> = Vec::new();
        for point in entrance.into_iter().chain(inside).chain(exit.into_iter().rev()) {
            match line[..] {
                [.., last] if last.distance(point) < 1e-3 => continue,
                [.., before, last] if (last - before).cross(point - last).length() < 1e-2 => {
                    line.truncate(line.len() - 1)
                }
                _ => {}
            }
            line.push(point);
        }
        tread.through(line).collect()
    }
}
