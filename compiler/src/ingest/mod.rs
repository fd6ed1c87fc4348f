//! Reading a project's content into `systems.db`.

pub mod heightmap;
