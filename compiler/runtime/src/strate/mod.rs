//! Strates: the voxel layers of a season's descent.
//!
//! Start from [`Season::strates`](crate::Season::strates), which answers questions about points.
//! [`Rock`] traces and meshes it, [`Scenery`] keeps the meshes of a moving view, and [`Edited`]
//! changes it. Positions are metres, with x east, y north and z up.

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

pub use blocks::Join;
pub use bounds::Bounds;
pub use edit::{Author, Brush, Edit, EditError, Edited, Record, Touched};
pub use field::{
    BRICK, BRICK_METRES, Class, Facing, Field, Occupancy, RANGE, REACH, Sampler, Surface, VOXEL,
};
pub use glam::Vec3;
pub use loaded::{HALF_SIDE, Strate, Strates};
pub use mesh::{Brick, BrickId, Mesh, Piece, Scenery, Sight, Vertex, View, WaterMesh, WaterVertex};
pub use plan::{
    Anchor, Boundary, FieldRow, Look, Material, Passage, RoutePoint, StratePlan, StrateRow,
};
pub use proof::{Fault, Unproved};
pub use rock::Rock;
pub use trace::{Capsule, Hit};
pub use units::{Milli, Point};
pub use water::Water;

// What rock and water are built from, and how they are tested. Only the planners need this.
#[doc(hidden)]
pub use {
    crate::real::Interval,
    audit::{Audit, FalseBound},
    blocks::{
        Biome, Blocks, Domain, Feature, Finish, Keep, Lattice, Noise, Pad, Roughness, Shape, Side,
        Terrain, Way,
    },
    field::{Counters, Heightfield, MAX_DOMAINS, MAX_NOISES},
    loaded::HEIGHTS,
    plan::{RiverPoint, WaterBody},
    proof::Walker,
    water::Waters,
};
