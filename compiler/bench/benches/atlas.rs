//! A body's whole atlas with twelve cities, on one thread, and the least time of each stage.
//!
//! `cargo bench -p seasonc-bench --bench atlas -- mars 512x24 8192x1`

use std::collections::BTreeMap;

use seasonc_bench::fastest;
use seasonc_bench::maps::{self, Map};
use seasonc_planners::Stopwatch;
use seasonc_planners::atlas::{self, City, Input, Rasters, Rules, Surface};
use seasonc_runtime::Seed;
use seasonc_runtime::rules::RuleTables;

const ROLES: [&str; 6] =
    ["transit", "mining", "agricultural", "manufacturing", "research", "frontier"];

fn main() {
    let tables =
        RuleTables::from_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/rules"));
    let rules = Rules::new(&tables.unwrap()).unwrap();
    println!("| Maps | ms a body | ns a cell | By stage |\n|---|---|---|---|");
    for (name, maps) in maps::named(env!("CARGO_TARGET_TMPDIR")) {
        let (mut seconds, mut stages) = (0.0, BTreeMap::<&str, f64>::new());
        for (map, seed) in maps.iter().zip(0..) {
            let (input, heights) = (input(map, seed), map.heights());
            let mut least = BTreeMap::new();
            seconds += fastest(map.runs(), || {
                let (rasters, stopwatch) =
                    (Rasters { heights: &heights, ..Rasters::default() }, Stopwatch::default());
                let planned = atlas::plan(&input, rasters, &rules, &stopwatch).unwrap();
                for (stage, seconds) in stopwatch.seconds() {
                    least.insert(stage, seconds.min(*least.get(stage).unwrap_or(&seconds)));
                }
                planned
            });
            least
                .into_iter()
                .for_each(|(stage, seconds)| *stages.entry(stage).or_default() += seconds);
        }
        let ns = |seconds: f64| seconds * 1e9 / (maps.len() * maps[0].cells()) as f64;
        let stages: Vec<_> = stages
            .into_iter()
            .map(|(stage, seconds)| format!("{stage} {:.0}", ns(seconds)))
            .collect();
        let each_ms = seconds * 1e3 / maps.len() as f64;
        println!("| {name} | {each_ms:.1} | {:.0} | {} |", ns(seconds), stages.join(", "));
    }
}

fn input(map: &Map, seed: u64) -> Input {
    let city = |(rank, role): (u64, &&str)| City {
        id: format!("city-{rank}"),
        name: format!("City {rank}"),
        population: 2_000_000 / rank,
        economic_role: (*role).into(),
        ..City::default()
    };
    let width = map.width as u32;
    Input {
        body_id: "body".into(),
        seed: Seed::new(seed),
        planet_class: map.planet_class.clone(),
        surface: Some(Surface { width, height: width / 2, west_longitude: -180.0, flat: None }),
        sea_level_m: map.sea_level_m.map(f64::from),
        economic_role: Some("mining".into()),
        cities: (1..=12).zip(ROLES.iter().cycle()).map(city).collect(),
        ..Input::default()
    }
}
