//! What each released format left behind must open in every later release, and give the same answers.
//!
//! A folder of `tests/frozen` is a whole project, with an edit log, a save and the answers beside it.
//! None is ever changed. After raising `FORMAT`, `SEASONC_REGENERATE=1 cargo test frozen` adds the next.

use std::fmt::Write;
use std::path::PathBuf;

use seasonc_runtime::city::{Changes, City, Fixture, Fortunes, Ground, Tile};
use seasonc_runtime::season::FORMAT;
use seasonc_runtime::strate::{Author, Brush, Edit, Edited, Join};
use seasonc_runtime::{Season, Seed};

use crate::harness::{Project, SEASON_FILE, globe};

const APPROVED: &str = "seasons/season-7/approved.db";
const SAVED_CITY: &str = "terra/haven";

fn folder(format: u32) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("tests/frozen/format-{format}"))
}

/// A copy of each format's project, up to today's.
fn thawed() -> impl Iterator<Item = Project> {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        if std::env::var_os("SEASONC_REGENERATE").is_some() && !folder(FORMAT).exists() {
            freeze();
        }
    });
    (1..=FORMAT).map(|format| {
        let project = Project::blank();
        for (path, bytes) in project.files(folder(format).to_str().unwrap()) {
            project.write(&path, bytes);
        }
        project
    })
}

#[test]
fn clients_get_the_same_answers_from_a_frozen_season_edit_log_and_save() {
    for project in thawed() {
        project.ok(&format!("verify {APPROVED}"));
        let (now, then) = (answers(&project), project.read("answers.txt"));
        now.lines().zip(then.lines()).for_each(|(now, then)| assert_eq!(now, then));
        assert_eq!(now.lines().count(), then.lines().count());
    }
}

/// Its bodies use every bundled world recipe, so this also holds those to what they rolled.
#[test]
fn under_a_frozen_lock_a_build_breaks_no_save() {
    for project in thawed() {
        project.ok("build season-7");
        project.ok("diff season-7 --deny breaking");
    }
}

#[test]
fn a_frozen_database_is_migrated_with_its_rows() {
    for project in thawed() {
        assert_eq!(project.codes("migrate"), [""; 0]);
        let database = rusqlite::Connection::open(project.path("systems.db")).unwrap();
        let terra = "SELECT data, (SELECT population FROM cities WHERE name = 'Haven') \
                     FROM atlas_body_heightmaps WHERE body_id = 'terra'";
        let kept: (Vec<u8>, i64) = database.query_one(terra, [], |row| row.try_into()).unwrap();
        assert!(kept == (project.files("content/bodies")["Terra.f32"].clone(), 900_000));
    }
}

fn answers(project: &Project) -> String {
    let season = Season::open(project.path(APPROVED), None).unwrap();
    let mut lines = format!("season {}\n", season.manifest().hash);
    let mut answer = |question: String, text: String| {
        writeln!(lines, "{question} {:.16}", blake3::hash(text.as_bytes()).to_hex()).unwrap();
    };
    let read = |path: &str| std::fs::read(project.path(path)).unwrap();

    for body in season.world().unwrap().bodies {
        let atlas = season.atlas(&body.body_id).unwrap();
        let place = |at: i32| {
            let [lat, lon] = [(0, 90.0), (1, 180.0)]
                .map(|(axis, most)| Seed::new(axis).at(at).uniform(-most, most));
            let place = atlas.at(lat, lon).unwrap()?;
            let ids = (place.water_body_id, place.province.map(|province| province.province_id));
            Some(format!("{:?}", (place.height_m, &place.biome.biome_id, place.variant, ids)))
        };
        answer(format!("places {}", body.body_id), (0..500).filter_map(place).collect());
        for row in &atlas.plan().settlements {
            let city = season.city(&row.settlement_id).unwrap();
            answer(format!("tiles {}", row.settlement_id), tiles(&city, &Changes::new(&city)));
        }
    }
    let city = season.city(SAVED_CITY).unwrap();
    answer(
        "saved tiles".into(),
        tiles(&city, &Changes::decode(&read("city.save"), &city).unwrap()),
    );

    let mut edited = Edited::from(season.strates());
    edited.apply(&read("edits.log")).unwrap();
    for (name, strates) in [("rock", &season.strates()), ("edited rock", &*edited)] {
        for depth in 0..strates.count() {
            let beside = |(at, feet): (i32, [f64; 3])| {
                let point = [0, 1, 2]
                    .map(|axis| feet[axis as usize] + Seed::new(axis).at(at).uniform(-6.0, 6.0));
                let water = strates.water(point).unwrap().map(|water| water.body);
                format!("{} {water:?} ", strates.density(point).unwrap())
            };
            let route = Vec::from_iter(strates.get(depth).unwrap().route());
            let points = (0..4000).zip(route.into_iter().cycle());
            answer(format!("{name} {depth}"), points.map(beside).collect());
        }
    }
    answer("edit digest".into(), format!("{:?}", edited.digest()));
    lines
}

/// Every seventh chunk.
fn tiles(city: &City, changes: &Changes) -> String {
    let (mut text, fortunes) = (String::new(), Fortunes::new(city));
    for position in city.chunk_positions().step_by(7) {
        let mut chunk = city.chunk(position).unwrap();
        changes.apply(position, &mut chunk);
        for at in position.tiles() {
            let (tile, plot) = (chunk.tile(at), chunk.plot(at));
            text.extend([tile.ground.as_str(), tile.fixture.as_str()]);
            if tile.fixture == Fixture::Door {
                write!(text, "{} {}", plot.storeys, fortunes.condition(plot)).unwrap();
            }
        }
    }
    text
}

fn freeze() {
    let project = of_every_kind();
    project.ok("approve season-7");
    let season = Season::open(project.path(APPROVED), None).unwrap();

    let city = season.city(SAVED_CITY).unwrap();
    let mut changes = Changes::new(&city);
    for position in city.chunk_positions().step_by(70) {
        let wall = Tile { ground: Ground::Floor, fixture: Fixture::Wall };
        changes.set(position.first_tile(), wall).unwrap();
    }
    project.write("city.save", changes.encode());

    let mut edited = Edited::from(season.strates());
    let route = Vec::from_iter(edited.get(1).unwrap().route());
    let [near, middle, far] =
        [1, 2, 3].map(|quarter| route[route.len() * quarter / 4].map(|axis| (axis * 1e3) as i32));
    let brushes = [
        (Brush::Sphere { centre: near, radius: 3000 }, Join::Carve),
        (Brush::Box { centre: middle, half: [2000; 3], round: 300 }, Join::Fill),
        (Brush::Capsule { ends: [far, far.map(|axis| axis - 2000)], radius: 1500 }, Join::Carve),
    ];
    for (brush, join) in brushes {
        edited
            .propose(Edit { brush, join, blend: 400, material: 0, author: Author::Player })
            .unwrap();
    }
    project.write("edits.log", edited.log().concat());
    project.write("answers.txt", answers(&project));

    let is_kept = |path: &str| {
        !path.starts_with(".seasonc") && !path.ends_with("plans.db") && !path.ends_with(".json")
    };
    for (path, bytes) in project.files("").into_iter().filter(|(path, _)| is_kept(path)) {
        project.write(folder(FORMAT).join(path).to_str().unwrap(), bytes);
    }
}

/// A tiny project with every bundled recipe and every archetype.
fn of_every_kind() -> Project {
    let project = Project::small();
    project.write("content/bodies/Terra.f32", globe(1, 64));
    project.write("content/bodies/Mars.f32", globe(2, 64));
    let rules = project.json("rules");
    let recipes = |folder: &'static str| {
        let paths = rules["rules"].as_array().unwrap().iter().map(|path| path.as_str().unwrap());
        paths.filter_map(move |path| path.strip_prefix(folder)?.strip_suffix(".json"))
    };
    for recipe in recipes("worlds/") {
        let size = if recipe.ends_with("-like") { "128x96\nscale: small" } else { "64x32" };
        let fields = format!("planet_class: temperate\nrecipe: {recipe}\nsize: {size}");
        project.page(&format!("bodies/{recipe}"), &fields);
    }
    let towns = "name,body,population,archetype,setting\n\
                 Mill,Terra,9000,company_town,\n\
                 Seat,Terra,9000,admin_capital,\n\
                 Quay,Terra,9000,free_port,\n\
                 Truce,Terra,9000,contested,\n\
                 Acre,Terra,900,organic_growth,agricultural\n\
                 Dome,Mars,900,,station\n";
    project.write("content/towns.csv", towns);

    let mut season = project.read(SEASON_FILE);
    let count = recipes("strates/").count();
    writeln!(season, "\n[strates]\ncount = {count}\nplayer = \"unreal\"").unwrap();
    for (depth, recipe) in recipes("strates/").enumerate() {
        writeln!(season, "\n[[strates.fixed]]\ndepth = {depth}\nrecipe = \"{recipe}\"").unwrap();
    }
    project.write(SEASON_FILE, season);
    project
}
