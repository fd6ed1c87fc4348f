use glam::DVec3;

use super::*;

#[track_caller]
fn assert_stops(hit: Result<Option<Hit>, crate::Error>, distance: f64, within: f64) -> Hit {
    let hit = hit.unwrap().unwrap();
    assert!((hit.distance - distance).abs() <= within, "{hit:?}");
    hit
}

#[test]
fn a_ray_stops_at_the_first_rock_and_tells_what_it_is() {
    let strates = halls();
    let floor = assert_stops(strates.ray([-5.0, 1.0, -41.0], [0.0, 0.0, -9.0], 99.0), 5.123, 0.001);
    assert_eq!(
        (floor.depth, floor.surface.facing, floor.surface.feature),
        (1, Facing::Floor, Some(0))
    );
    assert_eq!(strates.segment([-5.0, 1.0, 9.0], [15.0, 1.0, 4.001]).unwrap(), None);
    assert_stops(strates.ray([0.0, 0.0, 2.0], [1.0, 0.0, 0.0], 5.0), 0.0, 0.0);
    // Down the shaft, through both strates.
    assert_stops(strates.ray([-14.0, 9.0, 30.0], [0.0, 0.0, -1.0], 500.0), 120.123, 0.001);
}

#[test]
fn rays_agree_with_sampling_every_millimetre() {
    let strates = halls();
    for seed in (0..60).map(Seed::new) {
        let aim =
            DVec3::from([0, 1, 2].map(|axis| seed.at(axis).uniform(-1.0, 1.0))) + DVec3::NEG_Y;
        let (from, aim) = (DVec3::new(2.0, -2.0, 7.0), aim.normalize());
        let steps = (0..).take_while(|&step| {
            strates.density((from + aim * f64::from(step) * 0.001).into()).unwrap() >= 0.0
        });
        assert_stops(
            strates.ray(from.into(), aim.into(), 200.0),
            steps.count() as f64 * 0.001,
            0.002,
        );
    }
}

#[test]
fn nothing_passes_through_a_thin_plate_or_a_needle() {
    let hall = block(Join::Carve, [-20.0; 3], [20.0; 3]);
    let plate = field_of(&[hall, block(Join::Fill, [5.0, -9.0, -9.0], [5.012, 9.0, 9.0])]);
    assert_stops(plate.segment([-15.0, 0.0, 0.0], [15.0, 0.0, 0.0]), 20.0, 0.001);
    let needle = field_of(&[hall, block(Join::Fill, [5.0, -0.01, 0.99], [9.0, 0.01, 1.01])]);
    assert_stops(needle.sweep(Capsule::upright([0.0; 3], 0.5, 2.0), [15.0, 0.0, 0.0]), 4.5, 0.01);
}

#[test]
fn a_capsule_lands_slides_and_meets_a_wall() {
    let (strates, player) = (halls(), |feet| Capsule::upright(feet, 0.34, 1.76));
    let landing = assert_stops(strates.sweep(player([0.0, 0.0, 7.0]), [0.0, 0.0, -9.0]), 3.0, 0.01);
    assert!(landing.surface.normal.z > 0.99);
    assert_stops(strates.sweep(player([0.0, 0.0, 4.02]), [30.0, 0.0, 0.0]), 19.66, 0.01);
    assert_stops(strates.sweep(player([0.0, 0.0, 5.0]), [0.0, 0.0, 30.0]), 5.24, 0.01);
    assert_stops(strates.sweep(player([0.0, 0.0, 3.9]), [0.0; 3]), 0.0, 0.0);
    assert_eq!(strates.sweep(player([0.0, 0.0, 4.02]), [-9.0, 1.0, 0.0]).unwrap(), None);
    // The rim of the pool is 0.3 m to the side of a falling ball, whose radius is 0.5 m.
    let ball = Capsule { ends: [[4.3, 7.0, 8.0]; 2], radius: 0.5 };
    assert_stops(strates.sweep(ball, [0.0, 0.0, -9.0]), 3.6, 0.015);
}

#[test]
fn what_is_not_a_number_is_refused() {
    let (strates, ball) = (halls(), Capsule { ends: [[0.0; 3]; 2], radius: 1.0 });
    for bad in [f64::NAN, f64::INFINITY, 1e30] {
        assert!(strates.segment([bad, 0.0, 0.0], [0.0; 3]).is_err());
        assert!(strates.ray([0.0; 3], [1.0, 0.0, 0.0], bad).is_err());
        assert!(strates.sweep(ball, [0.0, 0.0, bad]).is_err());
        assert!(strates.sweep(Capsule { radius: bad, ..ball }, [0.0; 3]).is_err());
    }
    assert!(strates.ray([0.0; 3], [0.0; 3], 1.0).is_err());
}
