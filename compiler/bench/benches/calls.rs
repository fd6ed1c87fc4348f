//! Microseconds for each of the runtime's calls, on one thread: `-- PLANS.DB`.
//! `compiler/capi/examples/calls.c` does the same through C, and gives the names. Both use the first
//! body, and the last strate.

use std::hint::black_box;
use std::sync::Arc;

use seasonc_bench::fastest;
use seasonc_runtime::Season;
use seasonc_runtime::atlas::Settlement;
use seasonc_runtime::city::{Changes, ChunkPos, City, Fixture, Fortunes, Ground, Tile, TilePos};
use seasonc_runtime::loader::{Budgets, Loader};
use seasonc_runtime::strate::{
    Author, BRICK_METRES, BrickId, Brush, Capsule, Edit, Edited, Join, Rock, Scenery, Sight,
    Strates, View,
};

/// Prints the least mean time of three runs of at least 10 ms.
fn time<T>(name: &str, mut call: impl FnMut() -> T) {
    let mut run =
        |runs, repeats| fastest(runs, || (0..repeats).for_each(|_| _ = black_box(call())));
    let repeats =
        (0..).map(|power| 1_u32 << power).find(|repeats| run(1, *repeats) > 0.01).unwrap();
    println!("{name}\t{:.3}", run(3, repeats) * 1e6 / f64::from(repeats));
}

fn main() {
    let path = std::env::args().nth(1).expect("give the path of a plans.db");
    let bytes = std::fs::read(&path).unwrap();
    time("season_open", || Season::open(&path, None).unwrap());
    time("season_open_bytes", || Season::from_bytes(&bytes, None).unwrap());
    let season = Arc::new(Season::open(&path, None).unwrap());
    body(&season, &season.world().unwrap().bodies[0].body_id);
    strate(&season, season.strates().count() - 1);
}

fn body(season: &Arc<Season>, id: &str) {
    time("atlas_open", || season.atlas(id).unwrap());
    let atlas = season.atlas(id).unwrap();
    time("atlas_nearest_settlement", || atlas.nearest_settlement(0.0, 0.0));
    let town = atlas.nearest_settlement(0.0, 0.0).unwrap().0;
    let ((lat, lon), province) = (town.degrees().unwrap(), town.province_id.unwrap());
    time("atlas_place", || atlas.at(lat, lon).unwrap());
    time("atlas_heights", || atlas.heights().unwrap());
    time("atlas_provinces", || atlas.province_ids().unwrap());
    time("atlas_neighbours", || atlas.neighbours(province).unwrap());
    time("atlas_outline", || atlas.outline(province).unwrap());
    city(season, town);

    let open = || Loader::new(season.clone(), Budgets::default()).unwrap();
    let news = "Grain riots spread through the outer systems, and the gates are closed.";
    time("loader_open", open);
    let loader = open();
    time("loader_enter", || loader.enter(id).unwrap());
    time("loader_read", || loader.read(news));
    while loader.work().unwrap() && loader.city(&town.settlement_id).unwrap().is_none() {}
    time("loader_atlas", || loader.survey(id).unwrap());
    time("loader_city", || loader.city(&town.settlement_id).unwrap());
    time("loader_work", || open().work().unwrap());
}

fn city(season: &Season, town: &Settlement) {
    let rules = season.city_rules().unwrap();
    time("city_open", || City::new(town, &rules).unwrap());
    let city = City::new(town, &rules).unwrap();
    time("city_info", || city.geometry_hash());
    time("city_chunk", || city.chunk(ChunkPos { x: 1, y: 1 }).unwrap());
    let (mut changes, mut fortunes) = (Changes::new(&city), Fortunes::new(&city));
    let tile = Tile { ground: Ground::ALL[1], fixture: Fixture::ALL[1] };
    (0..1000).for_each(|at| changes.set(TilePos { x: at % 40, y: at / 40 }, tile).unwrap());
    time("city_set_tile", || changes.set(TilePos { x: 9, y: 9 }, tile).unwrap());
    time("city_revert_tile", || changes.revert(TilePos { x: 99, y: 99 }));
    time("city_save", || changes.encode());
    let save = changes.encode();
    time("city_restore", || Changes::decode(&save, &city).unwrap());
    time("city_set_prosperity", || fortunes.set(0, 500).unwrap());
}

fn strate(season: &Season, depth: u32) {
    time("descent_open", || season.strates());
    let rock = season.strates();
    let strate = rock.get(depth).unwrap();
    time("self_test", || strate.self_test().unwrap());
    time("strate_route", || Vec::from_iter(strate.route()));
    let feet = strate.route().nth(strate.plan().route.len() / 2).unwrap();
    time("strate_at", || season.strates().at_height(feet[2]).is_ok());
    field(&rock, feet);
    let brick = (strate.local(feet) / BRICK_METRES).floor().as_ivec3().to_array();
    time("occupancy", || strate.field().sampler().occupancy(brick));

    let heights = [feet[2] - 32.0, feet[2] + 32.0];
    let (sight, id) =
        (Sight { eye: feet, near: 16.0, far: 512.0, heights }, BrickId::holding(feet, 0));
    time("view_new", || View::new(sight).unwrap());
    let (view, brick) = (View::new(sight).unwrap(), rock.brick(id).unwrap());
    time("view_around", || view.around(id));
    time("brick_new", || rock.brick(id).unwrap());
    time("piece_new", || rock.piece(&brick, &|_| None).unwrap());
    let mut scenery = Scenery::default();
    time("scenery_look", || scenery.look(view.clone()));
    edits(season, feet);
}

fn field(rock: &Strates, feet @ [x, y, z]: [f64; 3]) {
    let (eye, ahead) = ([x, y, z + 1.6], [1.0, 0.0, -0.1]);
    let steps = (0..1000).map(|at| [at % 10, at / 10 % 10, at / 100].map(|at| f64::from(at - 5)));
    let points = Vec::from_iter(steps.map(|[east, north, up]| [x + east, y + north, z + up]));
    time("density", || rock.density(feet).unwrap());
    time("densities", || rock.densities(&points).unwrap());
    time("classify", || rock.classify([feet, [x + 1.0, y + 1.0, z + 1.6]]).unwrap());
    time("surface", || rock.at_height(z).unwrap().surface(feet));
    time("water", || rock.water(feet).unwrap());
    time("ray", || rock.ray(eye, ahead, 50.0).unwrap());
    time("segment", || rock.segment(eye, [x, y, z - 1.0]).unwrap());
    let player = Capsule { ends: [[x, y, z + 0.6], eye], radius: 0.34 };
    time("sweep", || rock.sweep(player, ahead).unwrap());
}

/// A server makes a hundred edits in a row, and a peer replays them.
fn edits(season: &Season, feet: [f64; 3]) {
    let brush = Brush::Sphere { centre: feet.map(|axis| (axis * 1000.0) as i32), radius: 1000 };
    let edit = Edit { brush, join: Join::Carve, blend: 0, material: 0, author: Author::Player };
    let serve = || {
        let mut server = Edited::from(season.strates());
        Vec::from_iter((0..100).flat_map(|_| server.propose(edit).unwrap().0))
    };
    time("edit_propose", serve);
    let log = serve();
    time("edit_apply", || Edited::from(season.strates()).apply(&log).unwrap());
}
