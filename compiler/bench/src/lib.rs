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
