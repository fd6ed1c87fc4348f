//! What a heightfield's nodes are made from: biomes on warped Voronoi cells, and level pads.

use glam::{Vec2, Vec3};

use crate::noise::Fractal;
use crate::real::Real;
use crate::strate::{Biome, Finish, Terrain};

/// A biome fades out over this much extra distance from its cell's site.
const BLEND_METRES: f32 = 56.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub height: f32,
    /// From 0 on gentle ground to 1 on cliffs, where noise may make overhangs.
    pub crag: f32,
    /// The one with the most weight.
    pub biome: u8,
}

/// The sites of a cell and of the eight round it.
struct Sites {
    cell: [f32; 2],
    xs: [f32; 9],
    ys: [f32; 9],
    biomes: [usize; 9],
}

pub(super) struct Land {
    terrain: Terrain,
    cell: f32,
    warps: [Fractal; 2],
    /// Frays the borders between materials.
    fray: Fractal,
    /// For each biome, its hills and its crests.
    shapes: Vec<[Fractal; 2]>,
}

impl Land {
    pub fn new(terrain: &Terrain) -> Self {
        let level = |name: &str, at: usize, wavelength: f32, octaves| {
            let frequency = 1.0 / wavelength.max(1.0);
            Fractal::new(terrain.seed.named(name).nth(at), [frequency, frequency, 0.0], octaves)
        };
        let shape = |(at, biome): (usize, &Biome)| {
            let wavelength = biome.wavelength.get();
            [level("hills", at, wavelength, 4), level("crests", at, wavelength * 1.3, 3)]
        };
        Self {
            terrain: terrain.clone(),
            cell: terrain.cell.get().max(64.0),
            warps: [0, 1].map(|axis| level("warp", axis, 70.0, 4)),
            fray: level("fray", 0, 7.0, 2),
            shapes: terrain.biomes.iter().enumerate().map(shape).collect(),
        }
    }

    /// Where a point reads its biome, so that borders do not follow the grid.
    pub fn frayed(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let push = |a: f32, b: f32| self.fray.at([a * 4.0, b * 4.0, 0.0]) * 3.0 + 0.5;
        [x + push(x, y), y + push(y, x)]
    }

    pub fn finish(&self, biome: u8, point: [f32; 3]) -> Finish {
        let (Terrain { shore, summit, biomes, .. }, fray) = (&self.terrain, self.fray.at(point));
        let shore = shore.filter(|(height, _)| point[2] + fray * 0.6 < height.get());
        let summit = summit.filter(|(height, _)| point[2] + fray * 3.0 > height.get());
        let finish = biomes[usize::from(biome)].finish;
        Finish { floor: shore.or(summit).map_or(finish.floor, |(_, material)| material), ..finish }
    }

    /// A square of nodes, row by row from its south-west corner.
    pub fn nodes(&self, corner: [i32; 2], side: usize) -> Vec<Node> {
        // A margin of one node gives the slopes at the edge.
        let wide = side + 2;
        let [xs, ys] =
            corner.map(|first| Vec::from_iter((0..wide).map(|at| (first - 1 + at as i32) as f32)));
        let ((heights, biomes), mut nodes) =
            (self.heights(&xs, &ys), Vec::with_capacity(side * side));
        for row in 1..=side {
            nodes.extend((row * wide + 1..=row * wide + side).map(|at| {
                let east = heights[at + 1] - heights[at - 1];
                let rise = Vec2::new(east, heights[at + wide] - heights[at - wide]);
                let crag = (rise.length() * 0.5 - 0.55).clamp(0.0, 1.0);
                Node { height: heights[at], crag, biome: biomes[at] }
            }));
        }
        nodes
    }

    /// The height and the biome where some coordinates cross, row by row.
    fn heights(&self, xs: &[f32], ys: &[f32]) -> (Vec<f32>, Vec<u8>) {
        let count = xs.len() * ys.len();
        let fill = |noise: &Fractal| {
            let mut values = vec![0.0; count];
            noise.fill_rows(xs, ys, &mut values);
            values
        };
        let (pushes, mut shapes) = (self.warps.each_ref().map(fill), vec![None; self.shapes.len()]);
        let pads = self.pads_between([0, xs.len() - 1].map(|at| Vec2::new(xs[at], ys[at])));
        let (mut heights, mut biomes) = (vec![0.0; count], vec![0; count]);
        let mut sites = self.sites_round([0.0; 2]);
        let points = ys.iter().flat_map(|y| xs.iter().map(|x| Vec2::new(*x, *y)));
        for (at, point) in points.enumerate() {
            let warped = point + Vec2::new(pushes[0][at], pushes[1][at]) * 45.0;
            let cell = (warped / self.cell).to_array().map(Real::floor);
            if cell != sites.cell {
                sites = self.sites_round(cell);
            }
            let squares: [f32; 9] = std::array::from_fn(|at| {
                Vec2::new(sites.xs[at], sites.ys[at]).distance_squared(warped)
            });
            let nearest = squares.into_iter().fold(f32::INFINITY, f32::lesser).sqrt();
            let (mut sum, mut total, reach) = (0.0, 0.0, (nearest + BLEND_METRES).square() * 1.001);
            for (square, &biome) in
                squares.iter().zip(&sites.biomes).filter(|(at, _)| **at <= reach)
            {
                let farther = square.sqrt() - nearest;
                if farther < BLEND_METRES {
                    let weight = smooth(1.0 - farther / BLEND_METRES);
                    let [hills, crests] = shapes[biome]
                        .get_or_insert_with(|| self.shapes[biome].each_ref().map(fill));
                    sum +=
                        weight * biome_height(&self.terrain.biomes[biome], hills[at], crests[at]);
                    total += weight;
                    biomes[at] = if farther == 0.0 { biome as u8 } else { biomes[at] };
                }
            }
            heights[at] = padded(&pads, point, sum / total);
        }
        (heights, biomes)
    }

    fn sites_round(&self, cell: [f32; 2]) -> Sites {
        let mut sites = Sites { cell, xs: [0.0; 9], ys: [0.0; 9], biomes: [0; 9] };
        for at in 0..9 {
            let (column, row) =
                (cell[0] as i32 + at as i32 % 3 - 1, cell[1] as i32 + at as i32 / 3 - 1);
            let seed = self.terrain.seed.at(column).at(row);
            let offset = [0, 1].map(|axis| seed.at(axis).uniform(0.3, 0.7) as f32);
            let site = (Vec2::new(column as f32, row as f32) + Vec2::from(offset)) * self.cell;
            // Dealt in turn, so that the four cells that meet in the middle differ.
            let biome = (column + 2 * row).rem_euclid(self.shapes.len() as i32) as usize;
            (sites.xs[at], sites.ys[at], sites.biomes[at]) = (site.x, site.y, biome);
        }
        sites
    }

    /// The middles and radii of the pads that reach into a rectangle.
    fn pads_between(&self, [min, max]: [Vec2; 2]) -> Vec<(Vec3, f32)> {
        let pads =
            self.terrain.pads.iter().map(|pad| (pad.centre.get(), pad.radius.get().max(1.0)));
        let reaches = |(centre, radius): &(Vec3, f32)| {
            centre.truncate().clamp(min, max).distance(centre.truncate()) < radius * 3.01
        };
        pads.filter(reaches).collect()
    }
}

fn padded(pads: &[(Vec3, f32)], point: Vec2, height: f32) -> f32 {
    pads.iter().fold(height, |height, (centre, radius)| {
        let share =
            smooth((1.5 - centre.truncate().distance(point) / radius * 0.5).clamp(0.0, 1.0));
        height + (centre.z - height) * share
    })
}

fn biome_height(biome: &Biome, hills: f32, crests: f32) -> f32 {
    let crest = (1.0 - crests.abs() * 2.0).at_least(0.0).square() * 1.7 - 0.8 + hills * 0.9;
    let shape = hills * 1.8 + (crest - hills * 1.8) * biome.ridges.get();
    let (height, terrace) = (biome.level.get() + biome.relief.get() * shape, biome.terrace.get());
    if terrace <= 0.0 {
        return height;
    }
    let step = Real::floor(height / terrace);
    let part = height / terrace - step;
    (step + smooth(((part - 0.4) * 5.0).clamp(0.0, 1.0)) * 0.85 + part * 0.15) * terrace
}

fn smooth(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
