//! Strates: the voxel layers of a season's descent.
//!
//! A [`StratePlan`] lists [`Blocks`], and a [`Field`] answers any question about the rock that they
//! make. Start from [`Season::strates`](crate::Season::strates). [`Rock`] meshes and traces it, and
//! [`Edited`] changes it.

mod audit;
mod blocks;
mod bounds;
mod edit;
mod field;
mod loaded;
mod mesh;
mod plan;
mod probes;
mod proof;
mod rock;
#[cfg(test)]
mod tests;
mod trace;
mod units;
mod water;

pub use audit::{Audit, FalseBound};
pub use blocks::*;
pub use bounds::Bounds;
pub use edit::{Author, Brush, Edit, EditError, Edited, Record, Touched};
pub use field::{
    BRICK, BRICK_METRES, Class, Counters, Facing, Field, Heightfield, MAX_DOMAINS, MAX_NOISES,
    Occupancy, RANGE, REACH, Sampler, Surface, VOXEL,
};
pub use glam::Vec3;
pub use loaded::{HALF_SIDE, HEIGHTS, Strate, Strates};
pub use mesh::{Brick, BrickId, Mesh, Piece, Scenery, Sight, Vertex, View, WaterMesh, WaterVertex};
pub use plan::*;
pub use proof::{Fault, Unproved, Walker, prove};
pub use rock::Rock;
pub use trace::{Capsule, Hit};
pub use units::{Milli, Point};
pub use water::{Water, Waters};

pub use crate::real::Interval;
