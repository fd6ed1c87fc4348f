//! Files for other tools.

pub mod draw;
