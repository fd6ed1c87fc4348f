use glam::Vec3;
use seasonc_runtime::strate::{Strate, WaterBody};

use super::super::geometry::legs;
use super::*;

fn strates(recipe: &str, count: u32) -> impl Iterator<Item = Strate> {
    let planned = descend(json!({"count": count, "player": "unreal", "recipes": [recipe]}), 5);
    planned.unwrap().into_iter().map(|one| Strate::alone(one.plan).unwrap())
}

#[test]
fn rivers_flow_downhill_between_banks_and_some_fall() {
    let (mut reaches, mut wet, mut held, mut falls) = (0, 0, 0, 0);
    for strate in strates("surface-world", 4) {
        let bodies = &strate.plan().field.water;
        let Some(WaterBody::Table { level: sea, .. }) = bodies.first() else { panic!("no sea") };
        for body in &bodies[1..] {
            let WaterBody::River { course } = body else { panic!("{body:?}") };
            for [from, to] in legs(course).filter(|[_, to]| to.at.get().z > sea.get() + 0.3) {
                let run = to.at.get() - from.at.get();
                let middle = from.at.get() + run * 0.5 - Vec3::Z * 0.2;
                let water = strate.waters().at(middle).unwrap();
                assert!(water.flow.dot(run) > 0.0 && water.flow.z <= 0.0);
                assert!((1.0..=4.0).contains(&from.half_width.get()));
                let bank = run.cross(Vec3::Z).normalize() * (from.half_width.get() + 0.3);
                let is_rock = |point| strate.field().density(point) < 0.0;
                reaches += 1;
                wet += u32::from(!is_rock(middle));
                held += u32::from(is_rock(middle + bank) && is_rock(middle - bank));
                falls += u32::from(water.falls);
            }
        }
    }
    println!("{reaches} reaches, {wet} wet, {held} held, {falls} falls");
    assert!(reaches > 100 && wet * 100 > reaches * 95 && held * 100 > reaches * 90 && falls > 0);
}

#[test]
fn much_of_an_underwater_strate_is_flooded() {
    for strate in strates("underwater", 2) {
        let area = strate.plan().bounds();
        let point = |at: u32| {
            area.min + Vec3::new((at % 64) as f32, (at / 64 % 64) as f32, (at / 4096) as f32) * 4.0
        };
        let air = Vec::from_iter(
            (0..4096 * 15).map(point).filter(|point| strate.field().density(*point) >= 0.0),
        );
        let flooded = air.iter().filter(|point| strate.waters().at(**point).is_some()).count();
        assert!(flooded * 5 > air.len(), "{flooded} of {}", air.len());
    }
}
