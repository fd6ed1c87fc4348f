//! The compiler: everything that reads a project, writes a file or prints.

pub mod build;
pub mod cli;
pub mod diagnostics;
pub mod explain;
pub mod export;
pub mod fix;
pub mod ingest;
pub mod lab;
pub mod project;
pub mod publish;
pub mod review;
pub mod schema;
pub mod store;
pub mod text;
