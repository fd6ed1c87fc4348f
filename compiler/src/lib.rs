//! The compiler: everything that reads a project, writes a file or prints.

pub mod export;
pub mod ingest;
