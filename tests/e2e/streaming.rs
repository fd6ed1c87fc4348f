//! A client that streams bodies and cities from a built season.

use seasonc_runtime::Season;
use seasonc_runtime::city::{ChunkPos, CityError};
use seasonc_runtime::loader::{Budgets, Loader, Survey};
use seasonc_runtime::season::Error;

use crate::harness::Project;

/// So many bodies with a city each, in systems of three that gates join in a line.
fn galaxy(bodies: usize, size: &str, budgets: Budgets) -> (Project, Loader) {
    let project = Project::empty();
    let sheet = |name: &str, header: &str, count: usize, row: &dyn Fn(usize) -> String| {
        project.write(
            &format!("content/{name}.csv"),
            Vec::from_iter([header.to_owned()].into_iter().chain((0..count).map(row))).join("\n"),
        );
    };
    sheet("systems", "name,gates", bodies.div_ceil(3), &|at| {
        format!("Star {at},{}", if at > 0 { format!("Star {}", at - 1) } else { String::new() })
    });
    let header = "name,system,planet_class,size,economic_role,founding_age_years";
    sheet("bodies", header, bodies, &|at| {
        format!("World {at},Star {},temperate,{size},mining,100", at / 3)
    });
    sheet("cities", "name,body,population", 2 * bodies, &|at| {
        format!("{},World {},{}", ["Prime", "Second"][at % 2], at / 2, 9000 - 5000 * (at % 2))
    });
    let hash = project.json("build season-7")["hash"].as_str().unwrap().to_owned();
    let season = Season::open(project.path("seasons/season-7/plans.db"), Some(&hash)).unwrap();
    (project, Loader::new(season, budgets).unwrap())
}

fn state(loader: &Loader, body: usize) -> &'static str {
    match loader.survey(&format!("world-{body}")).unwrap() {
        Survey::Full(..) => "full",
        Survey::Terrain(_) => "terrain",
        Survey::Names(_) => "names",
        Survey::None => "none",
    }
}

fn work(loader: &Loader, steps: usize) {
    (0..steps).for_each(|_| _ = loader.work().unwrap());
}

#[test]
fn the_players_body_comes_first_then_those_named_then_those_near() {
    let (_project, loader) = galaxy(12, "64x32", Budgets::default());
    loader.enter("world-10").unwrap();
    assert_eq!(loader.read("Riots on World 4; no word from the underworld 1."), ["world-4"]);
    assert_eq!(state(&loader, 10), "none");
    work(&loader, 1);
    assert_eq!(state(&loader, 10), "terrain");
    work(&loader, 3);
    assert_eq!([10, 4].map(|body| state(&loader, body)), ["full"; 2]);
    work(&loader, 10);
    assert_eq!(
        [6, 7, 8, 9, 11, 0].map(|body| state(&loader, body)),
        ["full", "full", "full", "full", "full", "none"]
    );
}

#[test]
fn what_does_not_exist_is_a_typed_error() {
    let (_project, loader) = galaxy(1, "64x32", Budgets::default());
    assert!(matches!(loader.enter("nowhere"), Err(Error::NotFound(_))));
    assert!(loader.city("world-0/second").unwrap().is_none());
    while loader.work().unwrap() {}
    assert!(matches!(loader.city("world-0/third"), Err(Error::NotFound(_))));
    let city = loader.city("world-0/second").unwrap().unwrap();
    assert!(matches!(
        loader.chunk(&city, ChunkPos { x: i32::MAX, y: i32::MIN }),
        Err(CityError::Outside(_))
    ));
}

fn visit_all(bodies: usize, size: &str, budgets: Budgets) {
    let (_project, loader) = galaxy(bodies, size, budgets);
    for body in 0..bodies {
        loader.enter(&format!("world-{body}")).unwrap();
        std::thread::scope(|scope| {
            (0..2).for_each(|_| _ = scope.spawn(|| while loader.work().unwrap() {}))
        });
        let Survey::Full(atlas, Some(capital)) = loader.survey(&format!("world-{body}")).unwrap()
        else {
            panic!("{body}")
        };
        assert!(atlas.at(10.0, 20.0).unwrap().is_some());
        capital.chunk_positions().take(40).for_each(|at| _ = loader.chunk(&capital, at).unwrap());
        let used = loader.used();
        assert!(
            used.body_bytes <= budgets.body_bytes && used.chunk_bytes <= budgets.chunk_bytes,
            "{used:?}"
        );
    }
    assert!(loader.used().body_bytes > budgets.body_bytes / 2);
    assert_eq!(state(&loader, 0), "names");
}

#[test]
fn visiting_every_body_stays_within_a_small_budget() {
    visit_all(24, "128x64", Budgets { body_bytes: 2 << 20, chunk_bytes: 1 << 20 });
}

#[test]
#[ignore = "rolls 273 globes"]
fn visiting_273_bodies_stays_within_the_usual_budget() {
    visit_all(273, "512x256", Budgets::default());
}
