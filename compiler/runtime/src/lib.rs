//! What a game links: it opens a compiled season, verifies it and evaluates it.
//!
//! Every global decision was made by the compiler. The runtime only derives what follows from
//! them, to the same bits on every machine, and starts no thread.

pub mod atlas;
pub mod city;
pub mod loader;
pub mod noise;
pub mod rules;
pub mod season;
pub mod strate;

mod random;
mod real;

pub use random::Seed;
pub use real::vector_levels;
pub use season::{Error, Season};

/// The BLAKE3 of this crate's source, which is part of every cache key.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
