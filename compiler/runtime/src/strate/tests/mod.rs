//! One conformance suite for every block, the route prover's controls, meshes, traces and edits.

mod conformance;
mod edits;
mod meshes;
mod route_law;
mod traces;

use super::*;
use crate::Seed;
use crate::season::{Packed, PlayerSize};

fn point(x: f32, y: f32, z: f32) -> Point {
    Vec3::new(x, y, z).into()
}

fn feature(join: Join, shape: Shape) -> Feature {
    Feature {
        shape,
        join,
        blend: Milli(0),
        roughness: None,
        domain: None,
        finish: Finish::default(),
    }
}

fn block(join: Join, min: [f32; 3], max: [f32; 3]) -> Feature {
    let area = Bounds::spanning(min.into(), max.into());
    let (centre, half) = (area.centre().into(), (area.size() * 0.5).into());
    feature(join, Shape::Block { centre, half, round: Milli(0) })
}

fn region() -> Bounds {
    Bounds::around(Vec3::ZERO, Vec3::splat(32.0))
}

fn field_of(features: &[Feature]) -> Field {
    Field::new(&Blocks { features: features.to_vec(), ..Blocks::default() }, region()).unwrap()
}

/// A hall with a floor 4 m up, a pool, and a route along x. A shaft joins it to its neighbours.
fn hall(depth: u32, [bottom_mm, top_mm]: [i64; 2]) -> Strate {
    let roughness = Some(Roughness { noise: 0, walls: Milli(900), flats: Milli(0) });
    let shaft = Shape::Column {
        base: point(-14.0, 9.0, -40.0),
        height: Milli(150_000),
        radii: [Milli(2100); 2],
    };
    let boulder = Shape::Blob {
        centre: point(2.0, -8.0, 6.0),
        radii: point(5.0, 3.0, 4.0),
        keep: Keep::Whole,
    };
    let features = vec![
        block(Join::Carve, [-20.0, -12.0, 4.0], [20.0, 12.0, 12.0]),
        Feature { roughness, finish: Finish { floor: 1, wall: 1 }, ..feature(Join::Fill, boulder) },
        block(Join::Carve, [4.0, 4.0, 1.0], [14.0, 10.0, 5.0]),
        feature(Join::Carve, shaft),
    ];
    let noise = Noise { seed: Seed::new(3), across: Milli(2500), up: Milli(2500), octaves: 3 };
    let stop = |(seq, x_mm)| RoutePoint { depth, seq, x_mm, y_mm: 0, z_mm: bottom_mm + 4000 };
    let plan = StratePlan {
        strate: StrateRow {
            depth,
            recipe: "hall".into(),
            name: "Hall".into(),
            top_mm,
            bottom_mm,
            seed: Seed::new(1),
            boss: false,
            passage: None,
            boundary: Boundary::Hard,
        },
        route: [(0, -16_000), (1, 16_000)].map(stop).into(),
        anchors: Vec::new(),
        field: FieldRow {
            depth,
            player: Packed(PlayerSize {
                radius_mm: 340,
                height_mm: 1760,
                step_mm: 450,
                slope_mdeg: 44_000,
            }),
            approaches: Packed(Default::default()),
            look: Packed(Look { materials: vec![Material::default(); 3], ..Look::default() }),
            water: Packed(vec![WaterBody::Pool {
                corners: [point(3.0, 3.0, 0.0), point(17.0, 11.0, 3.5)],
            }]),
            probes: Packed(Vec::new()),
            blocks: Packed(Blocks { noises: vec![noise], features, ..Blocks::default() }),
        },
    };
    Strate::alone(plan).unwrap()
}

/// Two halls, whose floors are at 4 m and at −46.123 m.
fn halls() -> Strates<'static> {
    [hall(0, [0, 48_000]), hall(1, [-50_123, 0])].into_iter().collect()
}
