//! Quads on cells, as triangles on vertices that are split along creases.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::cell::Cell;
use super::crossing::Crossing;
use super::site::Paint;
use super::{Mesh, Vertex};
use crate::real::Real;

const NONE: u32 = u32::MAX;

/// Quads at a crease share a vertex when the cosine between their normals exceeds this.
const ALIKE: f32 = 0.98;

pub(super) struct Quilt<'a> {
    pub mesh: Mesh,
    cells: &'a [Cell],
    /// For each cell, the last vertex made of it.
    latest: Vec<u32>,
    /// For each vertex, the one made of the same cell before it.
    earlier: Vec<u32>,
}

impl<'a> Quilt<'a> {
    /// With room for about that many quads.
    pub fn new(cells: &'a [Cell], quads: usize) -> Self {
        let mut vertices = Vec::with_capacity(cells.len() + cells.len() / 4);
        let own_vertex = |cell: &Cell| {
            let Some((normal, paint)) = cell.smooth else { return NONE };
            vertices.push(vertex(cell.position, normal, paint));
            vertices.len() as u32 - 1
        };
        let (latest, earlier) =
            (cells.iter().map(own_vertex).collect(), vec![NONE; vertices.len()]);
        let mesh = Mesh { vertices, triangles: Vec::with_capacity(quads * 2) };
        Self { mesh, cells, latest, earlier }
    }

    /// Adds the quad of a crossing, given the positions in `cells` of [`Crossing::cells`].
    #[inline]
    pub fn add(&mut self, crossing: &Crossing, [a, b, c, d]: [u16; 4]) {
        let (b, d) = select_unpredictable(crossing.from_rock, (b, d), (d, b));
        let ([(a, p), (b, q)], [(c, r), (d, s)]) = (
            [self.corner(a, crossing), self.corner(b, crossing)],
            [self.corner(c, crossing), self.corner(d, crossing)],
        );
        // The wrong diagonal would fold a quad that is not convex, as beside a corner.
        let (q_side, s_side) = ((q - p).cross(crossing.normal), (s - p).cross(crossing.normal));
        let (first, second, third) = (-q_side.dot(r - p), s_side.dot(r - p), s_side.dot(q - p));
        let is_better = first.lesser(second) >= third.lesser(first + second - third);
        let (far, near) = select_unpredictable(is_better, (c, a), (d, b));
        let halves = [[a, b, far], [near, c, d]];
        let is_apart = |one: Vec3, other: Vec3| one.distance_squared(other) > 0.0;
        if (first * second * third != 0.0) & is_apart(q, r) & is_apart(r, s) & is_apart(q, s) {
            return self.mesh.triangles.extend(halves);
        }
        // Beside a coarser brick, two of the four cells are one.
        let vertices = &self.mesh.vertices;
        let has_area = |corners: &[u32; 3]| {
            let [p, q, r] = corners.map(|at| vertices[at as usize].position);
            p != q && q != r && r != p
        };
        self.mesh.triangles.extend(halves.into_iter().filter(has_area));
    }

    /// A cell's vertex in the quad of a crossing, and its position.
    #[inline(always)]
    fn corner(&mut self, at: u16, crossing: &Crossing) -> (u32, Vec3) {
        let (at, cell) = (usize::from(at), &self.cells[usize::from(at)]);
        let vertex = if cell.smooth.is_some() { self.latest[at] } else { self.split(at, crossing) };
        (vertex, cell.position)
    }

    #[inline(never)]
    fn split(&mut self, at: usize, crossing: &Crossing) -> u32 {
        let (wanted, mut made) =
            (vertex(self.cells[at].position, crossing.normal, crossing.paint), self.latest[at]);
        while let Some(other) = self.mesh.vertices.get(made as usize) {
            if other.material == wanted.material && crossing.normal.dot(other.normal.into()) > ALIKE
            {
                return made;
            }
            made = self.earlier[made as usize];
        }
        self.earlier.push(self.latest[at]);
        self.latest[at] = self.mesh.vertices.len() as u32;
        self.mesh.vertices.push(wanted);
        self.latest[at]
    }
}

#[inline]
fn vertex(position: Vec3, normal: Vec3, paint: Paint) -> Vertex {
    let (depth, material) = (paint.depth, paint.material(normal));
    Vertex { position: position.into(), normal: normal.into(), depth, material }
}
