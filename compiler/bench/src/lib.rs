//! What the benchmarks share: the clock, and their inputs.

pub mod maps;
pub mod strates;

use std::hint::black_box;

use cpu_time::ProcessTime;

/// The one that `seasonc` runs with.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The least CPU time of some runs, in seconds. Other programs disturb it less than the wall clock.
pub fn fastest<T>(runs: u32, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = ProcessTime::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

/// One frame at 60 Hz, the baseline of what a client does while the game runs.
pub const FRAME_MS: f64 = 1e3 / 60.0;

/// Prints one row of the speed table for `table.py`, which holds the targets. Both are times.
pub fn report_row(key: &str, ours: f64, baseline: f64, unit: &str) {
    println!("ROW\t{key}\t{ours}\t{baseline}\t{unit}");
}
