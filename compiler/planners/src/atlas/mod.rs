//! The planner of a body's atlas.

pub mod drainage;

mod cells;
mod decisions;
mod input;
mod sets;
#[cfg(test)]
mod tests;

pub use decisions::{Choice, Decisions, Generated, Report, Seat, Spot};
pub use input::{City, Flat, Input, Pin, Rasters, Surface, Terranes};
