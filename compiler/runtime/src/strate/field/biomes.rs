//! What a heightfield's nodes are made from: biomes on warped Voronoi cells, and level pads.

use glam::Vec2;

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
        let coordinate = |axis: usize, at: usize| (corner[axis] - 1 + at as i32) as f32;
        let xs: Vec<f32> = (0..wide * wide).map(|at| coordinate(0, at % wide)).collect();
        let ys: Vec<f32> = (0..wide * wide).map(|at| coordinate(1, at / wide)).collect();
        let (heights, biomes) = self.heights(&xs, &ys);
        let node = |at: usize| {
            let at = (at / side + 1) * wide + at % side + 1;
            let rise = Vec2::new(
                heights[at + 1] - heights[at - 1],
                heights[at + wide] - heights[at - wide],
            );
            let crag = (rise.length() * 0.5 - 0.55).clamp(0.0, 1.0);
            Node { height: heights[at], crag, biome: biomes[at] }
        };
        (0..side * side).map(node).collect()
    }

    fn heights(&self, xs: &[f32], ys: &[f32]) -> (Vec<f32>, Vec<u8>) {
        let fill = |noise: &Fractal| {
            let mut values = vec![0.0; xs.len()];
            noise.fill(xs, ys, xs, &mut values);
            values
        };
        let pushes = self.warps.each_ref().map(fill);
        let mut shapes = vec![None; self.shapes.len()];
        let mut sites = None;
        let each = |at: usize| {
            let point = Vec2::new(xs[at], ys[at]);
            let warped = point + Vec2::new(pushes[0][at], pushes[1][at]) * 45.0;
            let cell = (warped / self.cell).to_array().map(|axis| Real::floor(axis) as i32);
            sites.take_if(|(last, _)| *last != cell);
            let (_, sites) = sites.get_or_insert_with(|| (cell, self.sites_round(cell)));
            let distances = sites.map(|(site, _)| site.distance(warped));
            let nearest = distances.into_iter().fold(f32::INFINITY, f32::lesser);
            let (mut sum, mut total, mut strongest) = (0.0, 0.0, 0);
            for (distance, (_, biome)) in distances.into_iter().zip(*sites) {
                if distance - nearest < BLEND_METRES {
                    let weight = smooth(1.0 - (distance - nearest) / BLEND_METRES);
                    let [hills, crests] = shapes[biome]
                        .get_or_insert_with(|| self.shapes[biome].each_ref().map(fill));
                    sum +=
                        weight * biome_height(&self.terrain.biomes[biome], hills[at], crests[at]);
                    total += weight;
                    strongest = if distance == nearest { biome as u8 } else { strongest };
                }
            }
            (self.padded(point, sum / total), strongest)
        };
        (0..xs.len()).map(each).unzip()
    }

    /// The sites of a cell and the eight round it, with their biomes.
    fn sites_round(&self, [column, row]: [i32; 2]) -> [(Vec2, usize); 9] {
        std::array::from_fn(|at| {
            let (column, row) = (column + at as i32 % 3 - 1, row + at as i32 / 3 - 1);
            let seed = self.terrain.seed.at(column).at(row);
            let offset = [0, 1].map(|axis| seed.at(axis).uniform(0.3, 0.7) as f32);
            // Dealt in turn, so that the four cells that meet in the middle differ.
            let biome = (column + 2 * row).rem_euclid(self.shapes.len() as i32) as usize;
            ((Vec2::new(column as f32, row as f32) + Vec2::from(offset)) * self.cell, biome)
        })
    }

    fn padded(&self, point: Vec2, height: f32) -> f32 {
        self.terrain.pads.iter().fold(height, |height, pad| {
            let (centre, radius) = (pad.centre.get(), pad.radius.get().max(1.0));
            let share =
                smooth((1.5 - centre.truncate().distance(point) / radius * 0.5).clamp(0.0, 1.0));
            height + (centre.z - height) * share
        })
    }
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
