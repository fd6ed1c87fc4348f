//! Fill, directions, accumulation and catchments on one core, beside the peers that do all four.
//!
//! `cargo bench -p seasonc-bench --bench drainage -- mars 512x24 8192x1`. As for the peers, water
//! leaves at the border and at the sea that touches it, and finding that sea is not timed. `PEERS`
//! narrows the peers.

use std::collections::BTreeMap;

use seasonc_bench::maps::{self, Map};
use seasonc_bench::{fastest, report_row};
use seasonc_planners::atlas::drainage::{Drainage, outlets, seas};
use seasonc_runtime::atlas::{Bounds, Grid};

const PEERS: &str =
    "topotoolbox,topotoolbox-lcat,fastscapelib,fastscapelib-boruvka,pyflwdir,whitebox";

fn main() {
    println!(
        "| Maps | seasonc, ns a cell | Fastest peer | Its ns a cell | Ratio |\n|---|---|---|---|---|"
    );
    let mut compared = Vec::new();
    for (name, maps) in maps::named(env!("CARGO_TARGET_TMPDIR")) {
        let count = maps.len() as f64;
        let (mut own, mut peers) = (0.0, BTreeMap::<String, f64>::new());
        for map in &maps {
            own += own_ns(map) / count;
            peers_ns(map)
                .into_iter()
                .for_each(|(peer, ns)| *peers.entry(peer).or_default() += ns / count);
        }
        match peers.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((peer, ns)) => {
                println!("| {name} | {own:.1} | {peer} | {ns:.0} | {:.1}× |", ns / own);
                compared.push((own, ns));
            }
            None => println!("| {name} | {own:.1} | | | |"),
        }
    }
    let worst = compared.into_iter().max_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    worst.into_iter().for_each(|(own, peer)| report_row("drainage", own, peer, "ns"));
}

fn sea_level(map: &Map) -> f32 {
    map.sea_level_m.unwrap_or(-1e9)
}

fn own_ns(map: &Map) -> f64 {
    let bounds = Bounds { west: 0.0, south: 0.0, east: 2.0, north: 1.0 };
    let (grid, heights) = (Grid::flat(map.width, map.width / 2, [1.0; 2], bounds), map.heights());
    let outlets = outlets(
        &grid,
        &heights,
        seas(&grid, &heights, sea_level(map), f64::INFINITY).iter().flatten(),
    );
    let seconds = fastest(map.runs(), || {
        let (drainage, filled) = Drainage::new(&grid, &heights, &outlets);
        let mut drained = vec![1.0_f32; grid.cells()];
        drainage.accumulate(&mut drained);
        (filled, drained, drainage.catchments())
    });
    seconds * 1e9 / map.cells() as f64
}

fn peers_ns(map: &Map) -> Vec<(String, f64)> {
    let peers = std::env::var("PEERS").unwrap_or(PEERS.into());
    if peers.is_empty() {
        return Vec::new();
    }
    let options = format!("--no-check --runs {} --peers {peers} --", map.runs().min(3));
    let size = format!("{} {} {}", map.width, map.width / 2, sea_level(map));
    let arguments: Vec<_> =
        options.split(' ').chain(map.path.to_str()).chain(size.split(' ')).collect();
    let report: serde_json::Value =
        serde_json::from_str(&maps::python("peers/drainage.py", &arguments)).unwrap();
    let total = |(peer, times): (&String, &serde_json::Value)| {
        let ns = times["cpu_ns_per_cell"]["total"].as_f64();
        (peer.clone(), ns.unwrap_or_else(|| panic!("{peer} failed: {times}")))
    };
    report["peers"].as_object().unwrap().iter().map(total).collect()
}
