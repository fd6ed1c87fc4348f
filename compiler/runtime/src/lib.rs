//! What a game links: it opens a compiled season, verifies it and evaluates it.
//!
//! Every global decision was made by the compiler. The runtime only derives what follows from
//! them, to the same bits on every machine, and starts no thread.
//!
//! | Start from | For |
//! |---|---|
//! | [`Season::open`] | The manifest, checked against the hash that you expect |
//! | [`Season::atlas`] | A body's land, water, provinces and settlements: [`atlas`] |
//! | [`Season::city`] | Districts, tiles, saves and prosperity: [`city`] |
//! | [`Season::strates`] | The descent's rock, route, meshes, rays and edits: [`strate`] |
//! | [`loader::Loader`] | Bodies and cities in the background, within a budget of memory |
//!
//! ```no_run
#![doc = include_str!("../examples/first.rs")]
//! ```

#![warn(missing_docs)]

pub mod atlas;
pub mod city;
pub mod loader;
pub mod rules;
pub mod season;
pub mod strate;

// The planners roll terrain with it, and a client meets it only inside the field.
#[doc(hidden)]
pub mod noise;
mod random;
mod real;

pub use random::Seed;
#[cfg(test)]
use real::vector_levels;
pub use season::{Error, Season};

/// The BLAKE3 of this crate's source, which is part of every cache key.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
