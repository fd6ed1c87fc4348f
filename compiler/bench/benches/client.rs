//! What a game asks of the runtime, against a frame.
//!
//! `cargo bench -p seasonc-bench --bench client -- PLANS.DB`

use seasonc_bench::{fastest, report_row};
use seasonc_runtime::city::City;
use seasonc_runtime::loader::{Budgets, Loader};
use seasonc_runtime::season::Error;
use seasonc_runtime::{Season, Seed};

const FRAME_S: f64 = 1.0 / 60.0;
const CHUNKS_A_CITY: usize = 40;

fn main() -> Result<(), Error> {
    let path =
        std::env::args().skip(1).find(|word| !word.starts_with('-')).expect("name a plan file");
    let season = Season::open(&path, None)?;
    let (world, rules) = (season.world()?, season.city_rules()?);
    let atlases: Vec<_> = world
        .bodies
        .iter()
        .take(24)
        .map(|body| season.atlas(&body.body_id))
        .collect::<Result<_, _>>()?;
    let largest =
        atlases.iter().max_by_key(|atlas| atlas.size_bytes()).expect("the season has a body");
    let body_id = &largest.plan().body.body_id;

    let report = |work: &str, seconds: f64| {
        println!(
            "{work:<44}{:>10.1} µs{:>10.3} frames{:>10.0} a frame",
            seconds * 1e6,
            seconds / FRAME_S,
            FRAME_S / seconds
        );
    };
    let opening = fastest(20, || Season::open(&path, None)?.atlas(body_id));
    report("open the season and load its largest body", opening);
    report(
        "start a loader",
        fastest(20, || Loader::new(Season::open(&path, None)?, Budgets::default())),
    );
    let place = |at: i32| {
        (Seed::new(1).at(at).uniform(-90.0, 90.0), Seed::new(2).at(at).uniform(-180.0, 180.0))
    };
    let places: Vec<_> = (0..10_000).map(place).collect();
    let look = || places.iter().filter(|&&(lat, lon)| largest.at(lat, lon).is_ok()).count();
    report("look up a place", fastest(5, look) / places.len() as f64);

    let rows: Vec<_> = atlases.iter().flat_map(|atlas| &atlas.plan().settlements).collect();
    let lay_out = || rows.iter().map(|row| City::new(row, &rules)).collect::<Result<Vec<_>, _>>();
    report("lay out a city", fastest(3, lay_out) / rows.len() as f64);
    let cities = lay_out()?;
    // Outskirts are nearly free, so only chunks inside districts count.
    let chunks: Vec<_> = (cities.iter())
        .flat_map(|city| {
            let is_built = |at: &seasonc_runtime::city::ChunkPos| {
                city.districts().iter().any(|district| district.block(at.first_tile()).is_some())
            };
            let built: Vec<_> = city.chunk_positions().filter(is_built).collect();
            let step = built.len().div_ceil(CHUNKS_A_CITY).max(1);
            built.into_iter().step_by(step).map(move |at| (city, at))
        })
        .collect();
    let derive =
        || chunks.iter().filter(|(city, at)| std::hint::black_box(city.chunk(*at)).is_ok()).count();
    let deriving = fastest(5, derive) / chunks.len() as f64;
    report(&format!("derive a chunk ({} of {} cities)", chunks.len(), cities.len()), deriving);

    report_row("open", opening * 1e3, FRAME_S * 1e3, "ms");
    report_row("chunk", deriving * 1e3, FRAME_S * 1e3, "ms");
    Ok(())
}
