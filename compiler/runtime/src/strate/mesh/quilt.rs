//! Quads on cells, as triangles on vertices that are split along creases.

use glam::Vec3;

use super::cell::Cell;
use super::crossing::Crossing;
use super::{Mesh, Vertex};

const NONE: u32 = u32::MAX;

/// Quads at a crease share a vertex when the cosine between their normals exceeds this.
const ALIKE: f32 = 0.98;

pub(super) struct Quilt {
    pub mesh: Mesh,
    cells: Vec<Cell>,
    /// For each cell, the last vertex made of it.
    latest: Vec<u32>,
    /// For each vertex, the one made of the same cell before it.
    earlier: Vec<u32>,
}

impl Quilt {
    /// With room for about that many quads.
    pub fn new(cells: Vec<Cell>, quads: usize) -> Self {
        let vertices = cells.len() + cells.len() / 4;
        let mesh = Mesh {
            vertices: Vec::with_capacity(vertices),
            triangles: Vec::with_capacity(quads * 2),
        };
        Self { mesh, latest: vec![NONE; cells.len()], cells, earlier: Vec::with_capacity(vertices) }
    }

    /// Adds the quad of a crossing, given the positions in `cells` of [`Crossing::cells`].
    #[inline]
    pub fn add(&mut self, crossing: &Crossing, mut corners: [usize; 4]) {
        if !crossing.from_rock {
            corners.reverse();
        }
        let [a, b, c, d] = corners.map(|at| self.cells[at].position);
        // The wrong diagonal would fold a quad that is not convex, as beside a corner.
        let area = |p: Vec3, q: Vec3, r: Vec3| (q - p).cross(r - p).dot(crossing.normal);
        let (first, second, third) = (area(a, b, c), area(a, c, d), area(a, b, d));
        let is_better = first.min(second) >= third.min(first + second - third);
        let halves = if is_better { [[0, 1, 2], [0, 2, 3]] } else { [[0, 1, 3], [1, 2, 3]] };
        let (points, vertices) = ([a, b, c, d], corners.map(|at| self.vertex(at, crossing)));
        for [p, q, r] in halves {
            // Beside a coarser brick, two of the four cells are one.
            if points[p] != points[q] && points[q] != points[r] && points[r] != points[p] {
                self.mesh.triangles.push([vertices[p], vertices[q], vertices[r]]);
            }
        }
    }

    #[inline]
    fn vertex(&mut self, at: usize, crossing: &Crossing) -> u32 {
        let (cell, mut made) = (&self.cells[at], self.latest[at]);
        if cell.smooth.is_some() && made != NONE {
            return made;
        }
        let (normal, paint) = cell.smooth.unwrap_or((crossing.normal, crossing.paint));
        let material = paint.material(normal);
        while let Some(vertex) = self.mesh.vertices.get(made as usize) {
            if vertex.material == material && normal.dot(vertex.normal.into()) > ALIKE {
                return made;
            }
            made = self.earlier[made as usize];
        }
        let (position, normal) = (cell.position.into(), normal.into());
        self.earlier.push(self.latest[at]);
        self.latest[at] = self.mesh.vertices.len() as u32;
        self.mesh.vertices.push(Vertex { position, normal, depth: paint.depth, material });
        self.latest[at]
    }
}
