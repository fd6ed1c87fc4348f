use seasonc_runtime::atlas::{Course, Fate, Outflow, WaterKind};

use super::*;

/// A valley that falls eastwards into a hollow at column 60, behind a rim that high, and on to a sea.
fn valley(rim_m: f32, rainfall: &str) -> World {
    let mut world = World::flat(120, 41, |x, y| {
        let floor = match x {
            ..60.0 => 100.0 + 0.5 * (60.0 - x),
            ..70.0 => 100.0 + rim_m * (x - 60.0) / 10.0,
            _ => (100.0 + rim_m) * (100.0 - x) / 30.0,
        };
        floor + 6.0 * (y - 20.0).abs() * f32::from(x < 100.0) + 90.0 * f32::from(x == 0.0)
    });
    world.input.rainfall = Some(rainfall.into());
    world
}

/// The same where all open water dries up.
fn desert(rim_m: f32) -> World {
    let mut world = valley(rim_m, "arid-continental");
    world.set("evaporation", 10_000.0);
    world
}

fn lakes(world: &World) -> Vec<(WaterKind, i64)> {
    let atlas = world.atlas();
    let lakes = atlas.plan().waters.bodies.iter().filter(|body| body.kind != WaterKind::Sea);
    lakes.map(|lake| (lake.kind, lake.level_mm / 1000)).collect()
}

#[test]
fn a_hollow_overflows_holds_a_salt_lake_or_is_dry_by_its_rain() {
    assert_eq!(lakes(&valley(20.0, "zonal-tropical")), [(WaterKind::Freshwater, 120)]);
    let [(WaterKind::Endorheic, 101..120)] = lakes(&valley(20.0, "arid-continental"))[..] else {
        panic!("no salt lake")
    };
    assert_eq!(lakes(&desert(20.0)), [(WaterKind::DrySink, 100)]);
}

#[test]
fn a_great_river_is_carried_over_a_low_rim_only() {
    let fate = |world: &World| {
        let river = world.atlas().plan().waters.great_rivers[0];
        (river.fate, river.way_to_sea.unwrap().rim_mm)
    };
    assert_eq!(fate(&valley(20.0, "arid-continental")), (Fate::EndsInLake, 6_000));
    let mut world = desert(31.0);
    assert_eq!(fate(&world), (Fate::Refused, 31_000));
    world.set("great_river_capped", 0.0);
    assert_eq!(fate(&world), (Fate::ToSea, 31_000));

    let atlas = desert(30.0).atlas();
    let waters = &atlas.plan().waters;
    let reach = waters.segment(waters.great_rivers[0].carried.unwrap()).unwrap();
    assert_eq!((reach.course, reach.path.start), (Course::Carried, 20 * 120 + 60));
    assert!(
        matches!(reach.outflow, Outflow::WaterBody(id) if waters.body(id).unwrap().kind == WaterKind::Sea)
    );
}

#[test]
fn orders_and_magnitudes_follow_from_the_tributaries() {
    let mut world = World::settled(0);
    world.set("river_min_cells", 3.0);
    world.set("lake_max_share_globe", 0.0);
    let atlas = world.atlas();
    let segments =
        atlas.plan().waters.segments.iter().filter(|segment| segment.course != Course::Carried);
    assert!(segments.clone().any(|segment| segment.order >= 3));
    for segment in segments.clone() {
        let feeders = segments
            .clone()
            .filter(|other| other.outflow == Outflow::Segment(segment.water_body_id));
        let highest = feeders.clone().map(|feeder| feeder.order).max().unwrap_or(1);
        let ties = feeders.clone().filter(|feeder| feeder.order == highest).count();
        assert_eq!(segment.order, highest + u8::from(ties > 1));
        assert_eq!(segment.magnitude, feeders.map(|feeder| feeder.magnitude).sum::<u32>().max(1));
    }
}

#[test]
fn a_dry_body_has_valleys_and_no_lake() {
    let mut world = valley(20.0, "zonal-tropical");
    world.input.planet_class = "barren".into();
    assert_eq!(lakes(&world), [(WaterKind::DrySink, 100)]);
    let courses =
        Vec::from_iter(world.atlas().plan().waters.segments.iter().map(|segment| segment.course));
    assert!(!courses.is_empty() && courses.iter().all(|&course| course == Course::DryValley));
}

#[test]
fn water_gathers_into_rivers_on_a_level_plain() {
    let mut world = World::flat(200, 200, |_, _| 50.0);
    world.set("river_min_cells", 150.0);
    assert!(world.atlas().plan().waters.segments.iter().any(|segment| segment.order >= 2));
}
