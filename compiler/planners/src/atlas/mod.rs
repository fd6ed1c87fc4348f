//! The planner of a body's atlas.

mod decisions;
mod input;

pub use decisions::{Choice, Decisions, Generated, Report, Seat, Spot};
pub use input::{City, Flat, Input, Pin, Rasters, Surface, Terranes};
