//! The dual-contouring mesher, which serves rock, collision and every level of detail.
//!
//! Each edge of a lattice that runs from rock to air has a crossing, with the surface's normal.
//! Each cell with crossings has one vertex, where their planes meet, which keeps corners sharp.
//! Each crossing becomes a quad on the four cells round its edge. An edge inside a brick goes into
//! the brick's mesh, and one on its faces into a seam.

mod cell;
mod contour;
mod crossing;
mod quilt;
mod scenery;
mod seam;
mod site;
mod view;
mod water;

use glam::{DVec3, IVec3, Vec3};

use self::cell::Cell;
pub(super) use self::contour::brick;
use self::crossing::Crossing;
pub use self::scenery::{Piece, Scenery};
pub(super) use self::seam::seam;
pub use self::view::{Sight, View};
pub(super) use self::water::water;
pub use self::water::{WaterMesh, WaterVertex};
use super::{BRICK, VOXEL};

/// Where the lattice of every level starts in a brick. Walls at round numbers then run through the
/// middle of cells, and no plane at a whole millimetre holds a sample, as where two blocks abut.
const LATTICE: Vec3 = Vec3::splat(VOXEL / 2.0 + 1.0 / 2048.0);

/// A cube of 32³ cells. At level 0 a cell is a voxel, and each further level doubles its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BrickId {
    /// From 0 to [`BrickId::COARSEST`].
    pub level: u8,
    /// Its least corner in the season's frame, in its own sides.
    pub at: [i32; 3],
}

impl BrickId {
    /// The last level, whose bricks are 256 m wide.
    pub const COARSEST: u8 = 5;

    /// The brick of that level that holds a point.
    pub fn holding(point: [f64; 3], level: u8) -> Self {
        let side = Self { level, at: [0; 3] }.side();
        Self { level, at: point.map(|axis| (axis / side).floor() as i32) }
    }

    /// Those of that level that meet the box between two corners.
    pub fn within([min, max]: [[f64; 3]; 2], level: u8) -> impl Iterator<Item = Self> {
        let [first, last] = [min, max].map(|corner| Self::holding(corner, level).at);
        let along = move |axis: usize| first[axis]..=last[axis];
        let row = move |z| move |y| along(0).map(move |x| Self { level, at: [x, y, z] });
        along(2).flat_map(move |z| along(1).flat_map(row(z)))
    }

    /// A cell's side, in metres.
    pub fn cell(self) -> f32 {
        VOXEL * (1_u32 << self.level.min(Self::COARSEST)) as f32
    }

    /// Its side, in metres.
    pub fn side(self) -> f64 {
        f64::from(self.cell()) * BRICK as f64
    }

    /// Its least corner, from which its meshes are measured.
    pub fn origin(self) -> [f64; 3] {
        self.at.map(|at| f64::from(at) * self.side())
    }

    /// Its least and its greatest corner. Its meshes may overhang them by two cells.
    pub fn corners(self) -> [[f64; 3]; 2] {
        [self.origin(), self.origin().map(|axis| axis + self.side())]
    }

    /// The distance from a point to its nearest part.
    pub fn distance(self, point: [f64; 3]) -> f64 {
        let ([min, max], point) = (self.corners().map(DVec3::from), DVec3::from(point));
        point.distance(point.max(min).min(max))
    }

    /// Itself and the coarser bricks that hold it.
    fn lineage(self) -> impl Iterator<Item = Self> {
        let up = move |level| Self { level, at: self.at.map(|at| at >> (level - self.level)) };
        (self.level..=Self::COARSEST).map(up)
    }

    fn beside(self, step: IVec3) -> Self {
        Self { at: IVec3::from(self.at).wrapping_add(step).into(), ..self }
    }
}

/// A corner of a triangle. On a sharp edge several have one position, each with its own normal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Vertex {
    /// Metres from the brick's origin. Added to that, the same point has the same bits in every mesh.
    pub position: [f32; 3],
    /// The unit vector out of the rock.
    pub normal: [f32; 3],
    /// The strate that it lies in.
    pub depth: u16,
    /// An index into that strate's materials.
    pub material: u16,
}

/// Triangles that turn anticlockwise when seen from the air.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Their corners.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// With a mesh that has the same origin.
    pub fn joined(&self, other: &Self) -> Self {
        let first = self.vertices.len() as u32;
        let mut triangles = [&self.triangles[..], &other.triangles].concat();
        triangles[self.triangles.len()..].as_flattened_mut().iter_mut().for_each(|at| *at += first);
        Self { vertices: [&self.vertices[..], &other.vertices].concat(), triangles }
    }
}

/// A meshed brick, with what seams need of it.
#[derive(Clone, Debug)]
pub struct Brick {
    /// Which it is.
    pub id: BrickId,
    /// All but its outermost half cell, which is left to seams.
    pub mesh: Mesh,
    /// The crossings on its faces.
    rim_crossings: Vec<Crossing>,
    /// The cells at its faces, in the order of their keys.
    rim_cells: Vec<(u16, Cell)>,
}

/// A cell's place in its brick, as one number.
#[inline]
fn key(place: IVec3) -> u16 {
    ((place.z * BRICK as i32 + place.y) * BRICK as i32 + place.x) as u16
}

/// The inverse of [`key`].
#[inline]
fn place(key: u16) -> IVec3 {
    let (key, side) = (i32::from(key), BRICK as i32);
    IVec3::new(key % side, key / side % side, key / side / side)
}
