use super::super::proof::prove;
use super::*;
use crate::season::PlayerSize;

const PRESETS: [[u32; 4]; 3] =
    [[340, 1760, 450, 44_000], [500, 2000, 300, 45_000], [500, 2000, 250, 45_000]];

fn walker([radius_mm, height_mm, step_mm, slope_mdeg]: [u32; 4]) -> Walker {
    PlayerSize { radius_mm, height_mm, step_mm, slope_mdeg }.into()
}

/// A walk from x = −8 to 8 at that height, in a hall whose floor is at 0, with more features.
fn walk(height: f32, extra: &[Feature], water: &[WaterBody]) -> Result<(), Unproved> {
    let hall = block(Join::Carve, [-12.0, -4.0, 0.0], [12.0, 4.0, 5.0]);
    let field = field_of(&[&[hall], extra].concat());
    let line = [Vec3::new(-8.0, 0.0, height), Vec3::new(8.0, 0.0, height)];
    prove(&field, &Waters::new(0, water), walker(PRESETS[1]), &line)
}

#[track_caller]
fn assert_fails(result: Result<(), Unproved>, fault: Fault, near_x: f32) {
    let unproved = result.unwrap_err();
    assert!(unproved.fault == fault && (unproved.at.x - near_x).abs() < 0.6, "{unproved}");
}

#[test]
fn a_level_hall_is_proved() {
    assert_eq!(walk(0.0, &[], &[]), Ok(()));
    assert_eq!(walk(0.13, &[], &[]), Ok(()));
}

#[test]
fn a_raised_route_fails_where_it_starts() {
    assert_fails(walk(0.17, &[], &[]), Fault::Unsupported, -8.0);
}

#[test]
fn a_pad_must_be_two_voxels_thick() {
    let hollow = |top| [block(Join::Carve, [2.0, -2.0, -3.0], [5.0, 2.0, top])];
    assert_fails(walk(0.0, &hollow(-0.4), &[]), Fault::Unsupported, 2.0);
    assert_eq!(walk(0.0, &hollow(-0.6), &[]), Ok(()));
}

#[test]
fn a_low_ceiling_fails_under_it() {
    let lintel = |bottom| [block(Join::Fill, [3.0, -4.0, bottom], [4.0, 4.0, 5.0])];
    assert_fails(walk(0.0, &lintel(2.1), &[]), Fault::Blocked, 3.0);
    assert_eq!(walk(0.0, &lintel(2.2), &[]), Ok(()));
}

#[test]
fn a_gap_fails_at_its_edge() {
    let gap = block(Join::Carve, [1.0, -4.0, -3.0], [1.1, 4.0, 1.0]);
    assert_fails(walk(0.0, &[gap], &[]), Fault::Unsupported, 1.0);
}

#[test]
fn a_plate_of_two_centimetres_is_found_between_samples() {
    let plate = block(Join::Fill, [5.05, -4.0, 0.0], [5.07, 4.0, 5.0]);
    assert_fails(walk(0.0, &[plate], &[]), Fault::Blocked, 5.06);
}

#[test]
fn a_puddle_fails_at_its_shore() {
    let puddle = WaterBody::Pool { corners: [point(4.0, -1.0, -1.0), point(6.0, 1.0, 0.1)] };
    assert_fails(walk(0.0, &[], &[puddle]), Fault::Wet, 3.5);
}

/// Climbs a ramp or stairs that run north-east, with the feet `lift` above the ground.
fn climb(preset: [u32; 4], grade: f32, riser: f32, lift: f32) -> Result<(), Unproved> {
    let end = Vec3::new(4.0, 3.0, 5.0 * grade);
    let way = Way {
        ends: [(-end).into(), end.into()],
        half_width: Milli(2000),
        height: Milli(6000),
        round: Milli(0),
        flare: Milli(0),
        lip: Milli(0),
        riser: riser.into(),
    };
    let field = field_of(&[feature(Join::Carve, Shape::Way(way))]);
    let line = [-0.2, 0.2].map(|share| end * share + Vec3::Z * lift);
    prove(&field, &Waters::new(0, &[]), walker(preset), &line)
}

#[test]
fn each_preset_climbs_to_its_slope_limit_and_no_further() {
    for preset in PRESETS {
        let Walker { slope, half_step, .. } = walker(preset);
        assert_eq!(climb(preset, slope, 0.0, half_step - 0.015), Ok(()), "{preset:?}");
        assert_eq!(
            climb(preset, slope * 1.02, 0.0, half_step - 0.015).unwrap_err().fault,
            Fault::Steep
        );
    }
}

#[test]
fn each_preset_climbs_stairs_but_none_above_its_step() {
    for preset in PRESETS {
        let step = walker(preset).half_step * 2.0;
        assert_eq!(climb(preset, 0.3, step * 0.7, 0.0), Ok(()), "{preset:?}");
        assert!(climb(preset, 0.3, step * 1.2, 0.0).is_err(), "{preset:?}");
    }
}
