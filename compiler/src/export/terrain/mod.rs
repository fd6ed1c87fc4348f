//! A body's terrain for engines and inspection: channels as tiles, a mesh and a heightmap.

pub mod channels;
pub mod heightmap;
pub mod mesh;
pub mod tiles;
