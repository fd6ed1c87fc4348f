use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{Audit, BRICK, BRICK_METRES, Strate, VOXEL, Walker};

use super::super::geometry::{along, legs};
use super::*;

const PRESETS: [&str; 3] = ["unreal", "unity", "godot"];

/// The route law at samples 10 cm apart, by point values alone.
fn sample_route(plan: &StratePlan) {
    let strate = Strate::alone(plan.clone()).unwrap();
    let Walker { radius, height, half_step, slope } = plan.field.player.0.into();
    let ring = |radius: f32| {
        (0..8).map(move |at| (Vec2::from_angle(at as f32 * TAU / 8.0) * radius).extend(0.0))
    };
    let heights = [radius, height * 0.5, height - radius];
    let mut body: Vec<Vec3> =
        heights.iter().flat_map(|up| ring(radius).map(move |aside| aside.with_z(*up))).collect();
    body.extend([Vec3::ZERO, Vec3::Z * height]);
    let feet: Vec<Vec3> = legs(&plan.local_route()).flat_map(|leg| along(leg, 0.1)).collect();
    let densities = |offsets: &[Vec3]| {
        let points: Vec<Vec3> =
            feet.iter().flat_map(|foot| offsets.iter().map(move |offset| foot + offset)).collect();
        let mut densities = vec![0.0; points.len()];
        strate.field().densities(&points, &mut densities);
        points.into_iter().zip(densities)
    };
    body.iter_mut().for_each(|offset| offset.z += half_step);
    assert_eq!(densities(&body).find(|(_, density)| *density < 0.0), None, "blocked");
    for aside in ring(radius * 0.75).chain([Vec3::ZERO]) {
        let deepest = half_step + aside.length() * slope + 0.01;
        let column = [0.25, 0.5, 0.75, 1.0].map(|share| aside.with_z(-deepest * share));
        let samples = Vec::from_iter(densities(&column));
        let is_hollow = |column: &&[(Vec3, f32)]| column.iter().all(|(_, density)| *density >= 0.0);
        assert_eq!(samples.chunks(column.len()).find(is_hollow), None, "unsupported");
    }
    assert_eq!(feet.iter().find(|foot| strate.waters().at(**foot).is_some()), None, "wet");
}

/// Plans a first, a middle and a last strate, and gives each first choice that was refused.
fn walk(recipe: &str, player: &Value, seed: u64) -> Vec<String> {
    let fixed = Vec::from_iter(
        (0..3).map(|depth| json!({"depth": depth, "boss": (seed + depth).is_multiple_of(4)})),
    );
    let table = json!({"count": 3, "player": player, "recipes": [recipe], "fixed": fixed});
    let planned =
        descend(table, seed).unwrap_or_else(|found| panic!("{recipe} {player} {seed}: {found:#?}"));
    assert!(planned.windows(2).all(|pair| joins(&pair[0].plan, &pair[1].plan)));
    planned.iter().for_each(|one| sample_route(&one.plan));
    let refused = |one: &PlannedStrate| match &one.report[0].fate {
        Fate::Refused(why) => {
            Some(format!("{recipe} {player} seed {seed} {}: {why}", one.report[0].rolled.candidate))
        }
        _ => None,
    };
    planned.iter().filter_map(refused).collect()
}

#[test]
fn every_family_is_walked() {
    for (index, recipe) in RECIPES.keys().enumerate() {
        assert_eq!(walk(recipe, &json!(PRESETS[index % 3]), index as u64), [""; 0]);
    }
}

#[test]
fn unusual_players_get_a_route() {
    let players = [
        [0.1, 0.3, 0.02, 30.0],
        [1.2, 4.0, 0.9, 50.0],
        [0.4, 1.2, 0.0, 12.0],
        [0.3, 1.8, 0.4, 80.0],
    ];
    for (seed, [radius, height, step, slope]) in (0..).zip(players) {
        let player =
            json!({"radius_m": radius, "height_m": height, "step_m": step, "slope_deg": slope});
        for one in descend(json!({"count": 4, "player": player}), seed).unwrap() {
            sample_route(&one.plan);
        }
    }
}

#[test]
#[ignore = "plans 5,760 strates"]
fn nearly_every_first_choice_is_proved() {
    let seeds = 64;
    let rate = |recipe: &String| {
        let cases = (0..seeds * 3).into_par_iter();
        let refused: Vec<_> = cases
            .flat_map(|case| walk(recipe, &json!(PRESETS[case as usize % 3]), case / 3))
            .collect();
        refused.iter().take(8).for_each(|why| println!("  {why}"));
        println!("{recipe}: {} of {} first choices refused", refused.len(), seeds * 9);
        1.0 - refused.len() as f64 / (seeds * 9) as f64
    };
    let worst = RECIPES.keys().map(rate).fold(1.0, f64::min);
    assert!(worst >= 0.95, "{worst}");
}

/// In bricks along the route, where blends, noise and seams all meet.
fn assert_occupancy_is_the_sign(strate: &Strate) {
    let (route, mut sampler) = (strate.plan().local_route(), strate.field().sampler());
    let voxels = Vec::from_iter(
        (0..BRICK.pow(3)).map(|at| [at % BRICK, at / BRICK % BRICK, at / BRICK / BRICK]),
    );
    for corner in route.iter().step_by(route.len() / 8).map(|foot| (foot / BRICK_METRES).floor()) {
        let occupancy = sampler.occupancy(corner.as_ivec3().to_array());
        let middle = |voxel: &[usize; 3]| {
            corner * BRICK_METRES + (Vec3::from(voxel.map(|at| at as f32)) + 0.5) * VOXEL
        };
        let mut densities = vec![0.0; voxels.len()];
        strate.field().densities(&Vec::from_iter(voxels.iter().map(middle)), &mut densities);
        assert!(
            voxels
                .iter()
                .zip(densities)
                .all(|(voxel, density)| occupancy.is_rock(*voxel) == (density < 0.0))
        );
    }
}

fn audit_each_family(seeds: u64, boxes: u32) {
    for recipe in RECIPES.keys() {
        let audit = |seed| {
            let planned =
                descend(json!({"count": 2, "player": "unity", "recipes": [recipe]}), seed).unwrap();
            let strate = Strate::alone(planned[seed as usize % 2].plan.clone()).unwrap();
            assert_occupancy_is_the_sign(&strate);
            let region = strate.plan().bounds().grown(Vec3::new(64.0, 64.0, 0.0));
            strate
                .field()
                .audit(region, Seed::new(seed), boxes)
                .unwrap_or_else(|fault| panic!("{recipe}: {fault}"))
        };
        let audits: Vec<Audit> = (0..seeds).into_par_iter().map(audit).collect();
        let [boxes, unknown, mixed] =
            [|one: &Audit| one.boxes, |one: &Audit| one.unknown, |one: &Audit| one.mixed]
                .map(|part| audits.iter().map(part).sum::<u64>());
        println!("{recipe}: {boxes} boxes, {unknown} unknown, {mixed} mixed");
        assert!(0 < mixed && mixed <= unknown && unknown < boxes / 4);
    }
}

#[test]
fn no_family_has_a_false_bound() {
    audit_each_family(1, 3000);
}

#[test]
#[ignore = "tries ten million boxes"]
fn no_family_has_a_false_bound_in_a_million_boxes() {
    audit_each_family(8, 125_000);
}
