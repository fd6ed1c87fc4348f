//! The real program, run in temporary projects. One module a topic.

mod commands;
mod content;
mod diagnostics;
mod explain;
mod fix;
mod generated;
mod harness;
mod limits;
mod migrate;
mod real_content;
mod reingest;
mod strates;
mod workbook;
