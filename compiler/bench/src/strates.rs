//! The benchmark cave, and strates of the default recipes.

use std::collections::BTreeMap;

use seasonc_planners::strate::{Composer, Draft, Recipe, Recipes, StrateInput};
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{Blocks, Bounds, Feature, Field, Finish, Join, Milli, Shape, Vec3};

/// The cave's side in metres, from the origin.
pub const CAVE_SIDE: f32 = 64.0;

/// A point in the cave's cube.
pub fn in_cave(seed: Seed) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| seed.at(axis).unit() as f32)) * CAVE_SIDE
}

/// 50 spheres, each starting a chain of three capsules, as their ends and radii.
pub fn cave() -> Vec<([Vec3; 2], f32)> {
    let mut capsules = Vec::new();
    for seed in (0..50).map(|chain| Seed::new(1).at(chain)) {
        let mut from = in_cave(seed.named("sphere"));
        capsules.push(([from; 2], seed.uniform(2.0, 4.5) as f32));
        for seed in (0..3).map(|link| seed.at(link)) {
            let heading = (in_cave(seed) - CAVE_SIDE / 2.0).normalize();
            let to = from + heading * seed.named("length").uniform(4.0, 12.0) as f32;
            capsules.push(([from, to], seed.uniform(1.0, 2.0) as f32));
            from = to;
        }
    }
    capsules
}

/// The cave as a hard union without noise.
pub fn cave_field() -> Field {
    let carve = |(ends, radius): ([Vec3; 2], f32)| Feature {
        shape: Shape::Capsule { ends: ends.map(Into::into), radii: [radius.into(); 2] },
        join: Join::Carve,
        blend: Milli(0),
        roughness: None,
        domain: None,
        finish: Finish::default(),
    };
    let blocks = Blocks { features: cave().into_iter().map(carve).collect(), ..Blocks::default() };
    Field::new(&blocks, Bounds::spanning(Vec3::ZERO, Vec3::splat(CAVE_SIDE))).unwrap()
}

pub fn recipes() -> Recipes {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/rules/strates");
    let read = |path: std::path::PathBuf| {
        let json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), Recipe::new(json).unwrap())
    };
    std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

/// A descent of one recipe, for the `unreal` player.
pub fn descent(recipes: &Recipes, recipe: &str, count: u32, seed: u64) -> Vec<StrateInput> {
    let table = serde_json::json!({"count": count, "player": "unreal", "recipes": [recipe]});
    let descent = serde_json::from_value(table).unwrap();
    Composer { descent: &descent, seed, recipes, lock: &BTreeMap::new() }
        .compose(&Draft::survey)
        .unwrap()
}
