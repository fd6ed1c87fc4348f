//! One conformance suite for every block, and the route prover's controls.

mod conformance;
mod route_law;

use super::*;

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
