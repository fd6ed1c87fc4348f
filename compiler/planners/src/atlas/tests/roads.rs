use seasonc_runtime::atlas::{CrossingKind, RoadClass};

use super::*;

fn bell(distance: f32, width: f32) -> f32 {
    libm::expf(-(distance / width) * (distance / width))
}

#[test]
fn most_roads_over_a_range_take_a_pass() {
    let gaps = [20.0, 60.0, 100.0];
    let range = World::flat(100, 120, |x, y| {
        let crest = 2000.0 - 700.0 * gaps.iter().map(|gap| bell(y - gap, 5.0)).sum::<f32>();
        let hills = 25.0 * libm::sinf(0.9 * x + 2.0 * libm::sinf(0.4 * y)) * libm::sinf(0.7 * y);
        200.0 + hills + crest * bell(x - 50.0, 7.0) * (y.min(119.0 - y) / 4.0).min(1.0)
    });
    let through_a_pass = |discount: f64| {
        let takes_one = |&y: &u8| {
            let mut world = range.clone();
            world.set("pass_discount", discount);
            world.pin("west", [15, y]);
            world.pin("east", [85, y]);
            let atlas = world.atlas();
            let mut cells = atlas.plan().roads[0].path.cells(atlas.grid().unwrap());
            cells.any(|cell| {
                cell % 100 == 50 && gaps.iter().any(|gap| ((cell / 100) as f32 - gap).abs() <= 3.0)
            })
        };
        (24..=96).step_by(6).filter(takes_one).count()
    };
    let (with, without) = (through_a_pass(0.25), through_a_pass(1.0));
    assert!(with >= 10 && with >= without, "{with} and {without} of 13");
}

#[test]
fn every_river_on_the_way_is_crossed_by_what_its_size_needs() {
    let mut world = World::flat(90, 60, |x, y| 500.0 - y + 4.0 * (x % 30.0 - 15.0).abs());
    world.set("river_min_cells", 200.0);
    world.pin("west", [2, 50]);
    world.pin("east", [87, 50]);
    for (bridge, ferry, kind) in [
        (1e3, 1e3, CrossingKind::Ford),
        (1.0, 1e3, CrossingKind::Bridge),
        (1.0, 1.0, CrossingKind::Ferry),
    ] {
        world.set("bridge_flow", bridge);
        world.set("ferry_flow", ferry);
        let atlas = world.atlas();
        let mut found = Vec::from_iter(
            atlas.plan().roads[0].crossings.iter().map(|one| (one.cell % 90, one.kind)),
        );
        found.sort();
        assert_eq!(found, [15, 45, 75].map(|x| (x, kind)));
    }
}

#[test]
fn a_road_that_slips_between_two_cells_of_a_river_crosses_it() {
    let mut world = World::flat(60, 60, |x, y| 500.0 - x - y + 4.0 * (x - y).abs());
    world.set("river_min_cells", 100.0);
    world.pin("north", [41, 40]);
    world.pin("south", [40, 41]);
    let atlas = world.atlas();
    assert_eq!(
        (atlas.plan().roads[0].path.steps.len(), atlas.plan().roads[0].crossings.len()),
        (1, 1)
    );
}

#[test]
fn a_strait_between_two_corners_is_bridged() {
    let mut world = World::flat(20, 20, |x, y| if x == y { -5.0 } else { 50.0 });
    world.pin("north", [14, 6]);
    world.pin("south", [6, 14]);
    let atlas = world.atlas();
    let found = atlas.plan().roads[0].crossings.iter().map(|one| (one.kind, one.water_body_id));
    assert!(found.eq([(CrossingKind::Bridge, atlas.plan().waters.bodies[0].water_body_id)]));
}

#[test]
fn islands_are_joined_by_a_sea_lane_and_classes_follow_the_people() {
    let mut world = World::flat(100, 40, |x, y| {
        300.0 * (bell(x - 20.0, 14.0) + bell(x - 80.0, 14.0)) * bell(y - 20.0, 14.0) - 100.0
    });
    for (id, x, population) in [("a", 10, 300), ("b", 22, 2_000_000), ("c", 80, 150_000)] {
        world.pin(id, [x, 20]);
        world.input.cities.last_mut().unwrap().population = population;
    }
    let atlas = world.atlas();
    let classes = Vec::from_iter(atlas.plan().roads.iter().map(|road| road.class));
    assert_eq!(
        classes,
        [RoadClass::Track, RoadClass::Highway, RoadClass::SeaLane, RoadClass::Highway]
    );
}

#[test]
fn a_road_round_a_long_gulf_is_little_longer_than_it_must_be() {
    let is_gulf = |x: f32, y: f32| (x - 128.0).abs() < 10.0 && y < 600.0;
    let mut world = World::flat(256, 700, |x, y| if is_gulf(x, y) { -5.0 } else { 900.0 - y });
    world.pin("west", [100, 10]);
    world.pin("east", [156, 10]);
    let length_km = world.atlas().plan().roads[0].length_m / 1000;
    assert!((1180..1350).contains(&length_km), "{length_km}");
}

#[test]
fn land_that_no_data_cuts_off_is_left_unjoined() {
    let mut world = World::flat(30, 10, |x, _| if x == 15.0 { f32::NAN } else { 50.0 + x });
    world.pin("west", [5, 5]);
    world.pin("east", [25, 5]);
    assert!(world.atlas().plan().roads.is_empty());
}
