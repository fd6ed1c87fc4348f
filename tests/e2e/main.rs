//! The real program, run in temporary projects. One module a topic.

mod atlas;
mod builds;
mod commands;
#[cfg(unix)]
mod confinement;
mod content;
mod damage;
mod diagnostics;
mod engines;
mod explain;
mod faults;
mod fix;
mod frozen;
mod generated;
mod genesis;
mod harness;
mod intents;
#[cfg(target_os = "linux")]
mod limits;
mod migrate;
mod portable;
mod real_content;
mod reingest;
mod review;
mod strates;
mod streaming;
mod terrain_exports;
mod workbook;
