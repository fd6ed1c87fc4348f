//! The compiler: everything that reads a project, writes a file or prints.

pub mod ingest;
