//! The real program, run in temporary projects. One module a topic.

mod commands;
mod fix;
mod harness;
mod migrate;
mod workbook;
