//! One brick: intervals cull it down to leaves of 8³ cells, and each leaf finds its own crossings.

use glam::{IVec3, Vec3};

use super::cell::Cells;
use super::crossing::{Crossing, settle};
use super::quilt::Quilt;
use super::site::{Crop, Probes, Site};
use super::{Brick, BrickId, LATTICE, Mesh, place};
use crate::real::negatives;
use crate::strate::field::BATCH;
use crate::strate::rock::Layer;
use crate::strate::{BRICK, Bounds};

/// Cells along a leaf's side, samples along it, and samples in a layer of it.
const LEAF: usize = 8;
const SIDE: usize = LEAF + 1;
const LAYER: usize = SIDE * SIDE;

struct Contour<'a> {
    site: Site<'a>,
    cell: f32,
    densities: [f32; BATCH],
    probes: Probes,
    crossings: Vec<Crossing>,
}

pub(in crate::strate) fn brick(layers: &[Layer], id: BrickId) -> Brick {
    let (site, cell) = (Site::new(layers, id), id.cell());
    let mut contour =
        Contour { site, cell, densities: [0.0; _], probes: Probes::BLANK, crossings: Vec::new() };
    let crop = contour.site.crop(contour.area(IVec3::ZERO, BRICK));
    contour.visit(&crop, IVec3::ZERO, BRICK);
    contour.finish(id)
}

impl Contour<'_> {
    /// All that is sampled for a cube of cells.
    fn area(&self, corner: IVec3, side: usize) -> Bounds {
        let min = LATTICE + corner.as_vec3() * self.cell;
        Bounds { min, max: min + side as f32 * self.cell }
            .grown(Vec3::splat(self.site.nudge(self.cell, false) * 1.5))
    }

    fn visit(&mut self, crop: &Crop, corner: IVec3, side: usize) {
        if crop.is_uniform() {
            return;
        }
        if side == LEAF {
            return self.leaf(crop, corner.to_array().map(|at| at as usize));
        }
        for octant in 0..8 {
            let corner =
                corner + IVec3::new(octant & 1, octant >> 1 & 1, octant >> 2) * (side / 2) as i32;
            let crop = self.site.narrow(crop, self.area(corner, side / 2));
            self.visit(&crop, corner, side / 2);
        }
    }

    fn leaf(&mut self, crop: &Crop, corner: [usize; 3]) {
        let steps = |axis: usize| -> [f32; SIDE] {
            std::array::from_fn(|at| LATTICE[axis] + (corner[axis] + at) as f32 * self.cell)
        };
        self.site.sample(crop, [steps(0), steps(1), steps(2)], &mut self.densities);
        let first = self.crossings.len();
        self.find_crossings(corner);
        settle(&mut self.site, crop, self.cell, &mut self.probes, &mut self.crossings[first..]);
    }

    /// An edge on a leaf's far faces is left to the next leaf, if the brick has one.
    fn find_crossings(&mut self, corner: [usize; 3]) {
        let signs = negatives::<{ BATCH / 64 + 2 }>(&self.densities).map(u64::to_le_bytes);
        let layers: [u128; SIDE] = std::array::from_fn(|z| {
            let bytes = signs.as_flattened()[z * LAYER / 8..].first_chunk();
            bytes.map_or(0, |bytes| u128::from_le_bytes(*bytes)) >> (z * LAYER % 8)
        });
        for (axis, stride) in [1, SIDE, LAYER].into_iter().enumerate() {
            let [wide, deep, tall] =
                [0, 1, 2].map(|at| LEAF + usize::from(at != axis && corner[at] + LEAF == BRICK));
            let own = (0..deep).fold(0_u128, |own, _| own << SIDE | ((1 << wide) - 1));
            for z in 0..tall {
                let beside = if axis == 2 { layers[z + 1] } else { layers[z] >> stride };
                let mut changes = (layers[z] ^ beside) & own;
                while changes != 0 {
                    let at = changes.trailing_zeros() as usize;
                    changes &= changes - 1;
                    let end = [corner[0] + at % SIDE, corner[1] + at / SIDE, corner[2] + z];
                    let at = z * LAYER + at;
                    let ends = [self.densities[at], self.densities[at + stride]];
                    self.crossings.push(Crossing::between(
                        end.map(|at| at as u8),
                        axis as u8,
                        ends,
                    ));
                }
            }
        }
    }

    fn finish(mut self, id: BrickId) -> Brick {
        let rim_crossings: Vec<_> = self.crossings.extract_if(.., |one| one.is_on_rim()).collect();
        if self.crossings.is_empty() && rim_crossings.is_empty() {
            return Brick { id, mesh: Mesh::default(), rim_crossings, rim_cells: Vec::new() };
        }
        let Cells { keys, vertices, inner, quads } =
            Cells::new(&self.site, self.cell, &self.crossings, &rim_crossings);
        let is_outer = |key: &u16| {
            place(*key).min_element() == 0 || place(*key).max_element() == BRICK as i32 - 1
        };
        let outer = keys.iter().zip(&vertices).filter(|(key, _)| is_outer(key));
        let mut rim_cells: Vec<_> = outer.map(|(key, cell)| (*key, *cell)).collect();
        rim_cells.sort_unstable_by_key(|(key, _)| *key);
        let mut quilt = Quilt::new(&vertices[..inner], quads.len());
        self.crossings
            .iter()
            .zip(quads)
            .for_each(|(crossing, corners)| quilt.add(crossing, corners));
        Brick { id, mesh: quilt.mesh, rim_crossings, rim_cells }
    }
}
