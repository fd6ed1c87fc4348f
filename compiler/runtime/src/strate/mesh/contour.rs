//! One brick: intervals cull it down to leaves of 8³ cells, and each leaf is contoured alone.

use glam::{IVec3, Vec3};

use super::cell::{Cell, Planes};
use super::crossing::{Crossing, settle};
use super::quilt::Quilt;
use super::site::{Crop, Site};
use super::{Brick, BrickId, LATTICE, Mesh, key};
use crate::strate::rock::Layer;
use crate::strate::{BRICK, Bounds};

/// Cells along a leaf's side, and samples along it.
const LEAF: usize = 8;
const SIDE: usize = LEAF + 1;
const LAST: i32 = BRICK as i32 - 1;

struct Contour<'a> {
    site: Site<'a>,
    cell: f32,
    cells: Vec<Cell>,
    /// The place in the brick of each of the cells.
    places: Vec<IVec3>,
    crossings: Vec<Crossing>,
    planes: Vec<Planes>,
}

pub(in crate::strate) fn brick(layers: &[Layer], id: BrickId) -> Brick {
    let (site, cell) = (Site::new(layers, id), id.cell());
    let mut contour =
        Contour { site, cell, cells: vec![], places: vec![], crossings: vec![], planes: vec![] };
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
            return self.leaf(crop, corner);
        }
        for octant in 0..8 {
            let corner =
                corner + IVec3::new(octant & 1, octant >> 1 & 1, octant >> 2) * (side / 2) as i32;
            let crop = self.site.narrow(crop, self.area(corner, side / 2));
            self.visit(&crop, corner, side / 2);
        }
    }

    fn leaf(&mut self, crop: &Crop, corner: IVec3) {
        let first = self.crossings.len();
        let densities = self.sample(crop, corner);
        self.find_crossings(&densities, corner);
        if self.crossings.len() == first {
            return;
        }
        settle(&mut self.site, crop, self.cell, &mut self.crossings[first..]);
        self.place_vertices(first, corner, self.site.is_sharp(crop));

        // An edge on a leaf's far faces is kept by the next leaf, if there is one.
        let next =
            (corner + LEAF as i32).to_array().map(|at| if at > LAST { u8::MAX } else { at as u8 });
        let mut kept = first;
        for at in first..self.crossings.len() {
            let crossing = self.crossings[at];
            self.crossings[kept] = crossing;
            kept += usize::from((0..3).all(|axis| crossing.corner[axis] < next[axis]));
        }
        self.crossings.truncate(kept);
    }

    fn sample(&mut self, crop: &Crop, corner: IVec3) -> [f32; SIDE * SIDE * SIDE] {
        let steps = |axis: usize| -> [f32; SIDE] {
            std::array::from_fn(|at| LATTICE[axis] + (corner[axis] + at as i32) as f32 * self.cell)
        };
        let (along_x, along_y, along_z) = (steps(0), steps(1), steps(2));
        let [xs, ys, zs] = self.site.axes.each_mut().map(|axis| axis.as_chunks_mut::<SIDE>().0);
        for row in 0..SIDE * SIDE {
            (xs[row], ys[row], zs[row]) =
                (along_x, [along_y[row % SIDE]; _], [along_z[row / SIDE]; _]);
        }
        let mut densities = [0.0; _];
        self.site.densities(crop, &mut densities);
        densities
    }

    fn find_crossings(&mut self, densities: &[f32; SIDE * SIDE * SIDE], corner: IVec3) {
        let rows = densities.as_chunks::<SIDE>().0;
        let signs: [u32; SIDE * SIDE] = std::array::from_fn(|row| {
            (0..SIDE).fold(0, |bits, x| bits | u32::from(rows[row][x] < 0.0) << x)
        });
        for (row, &bits) in signs.iter().enumerate() {
            let (y, z) = (row % SIDE, row / SIDE);
            let changes = [
                (bits ^ bits >> 1) & 0xff,
                if y < LEAF { bits ^ signs[row + 1] } else { 0 },
                if z < LEAF { bits ^ signs[row + SIDE] } else { 0 },
            ];
            for (axis, (mut changes, stride)) in
                (0..).zip(changes.into_iter().zip([1, SIDE, SIDE * SIDE]))
            {
                while changes != 0 {
                    let x = changes.trailing_zeros() as usize;
                    changes &= changes - 1;
                    let (at, end) =
                        (row * SIDE + x, corner + IVec3::new(x as i32, y as i32, z as i32));
                    let ends = [densities[at], densities[at + stride]];
                    self.crossings.push(Crossing::between(
                        end.to_array().map(|at| at as u8),
                        axis,
                        ends,
                    ));
                }
            }
        }
    }

    /// Gives a vertex to each cell of the leaf beside the crossings from `first` on.
    fn place_vertices(&mut self, first: usize, corner: IVec3, sharp: bool) {
        let (near, first_cell) = (corner.as_vec3() + LEAF as f32 / 2.0, self.places.len());
        let mut slots = [u16::MAX; LEAF * LEAF * LEAF];
        self.planes.clear();
        for crossing in &self.crossings[first..] {
            let plane = Planes::of(crossing, near);
            for place in crossing.cells() {
                let [x, y, z] = (place - corner).to_array().map(|at| at as usize);
                if x | y | z >= LEAF {
                    continue;
                }
                let slot = &mut slots[(z * LEAF + y) * LEAF + x];
                if let Some(planes) = self.planes.get_mut(usize::from(*slot)) {
                    planes.add(&plane);
                } else {
                    *slot = self.planes.len() as u16;
                    self.planes.push(plane);
                    self.places.push(place);
                }
            }
        }
        let solve = |(planes, place): (&Planes, &IVec3)| {
            planes.solve(&self.site, near, *place, self.cell, sharp)
        };
        self.cells.extend(self.planes.iter().zip(&self.places[first_cell..]).map(solve));
    }

    fn finish(self, id: BrickId) -> Brick {
        let mut brick =
            Brick { id, mesh: Mesh::default(), rim_crossings: vec![], rim_cells: vec![] };
        if self.crossings.is_empty() {
            return brick;
        }
        let mut slots = vec![0_u16; BRICK.pow(3)];
        for (slot, (place, cell)) in self.places.iter().zip(&self.cells).enumerate() {
            slots[usize::from(key(*place))] = slot as u16;
            if place.min_element() == 0 || place.max_element() == LAST {
                brick.rim_cells.push((key(*place), *cell));
            }
        }
        brick.rim_cells.sort_unstable_by_key(|(key, _)| *key);
        let mut quilt = Quilt::new(self.cells, self.crossings.len());
        for crossing in &self.crossings {
            let cells = crossing.cells();
            if cells[0].min_element() < 0 || cells[2].max_element() > LAST {
                brick.rim_crossings.push(*crossing);
            } else {
                quilt.add(crossing, cells.map(|place| slots[usize::from(key(place))].into()));
            }
        }
        Brick { mesh: quilt.mesh, ..brick }
    }
}
