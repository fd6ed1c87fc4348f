//! What game engines take from planned strates: meshes, edits and the glTF export.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use seasonc_runtime::strate::{
    Author, Brush, Edit, EditError, Edited, Join, Rock, Scenery, Sight, View,
};
use seasonc_runtime::{Season, Seed};
use serde_json::Value;

use crate::harness::Project;
use crate::strates::{built, descent};

/// One strate of each of those recipes.
fn season_of(recipes: &[&str]) -> (Project, Season) {
    let fixed =
        |(depth, recipe)| format!("[[strates.fixed]]\ndepth = {depth}\nrecipe = \"{recipe}\"\n");
    let tables: String = recipes.iter().enumerate().map(fixed).collect();
    let project = descent(&format!("count = {}\nplayer = \"unity\"\n{tables}", recipes.len()));
    let season = built(&project);
    (project, season)
}

const FAMILIES: [&str; 9] = [
    "surface-world",
    "tunnel-network",
    "flat-plain",
    "crystal-chamber",
    "maze",
    "vertical-shafts",
    "floating-islands",
    "underwater",
    "liminal",
];

/// An end of each edge that is not run along as often in one direction as in the other.
fn open_edges<T: Ord + Copy>(triangles: impl Iterator<Item = [T; 3]>) -> Vec<T> {
    let mut balance = BTreeMap::new();
    for (from, to) in triangles.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
    }
    balance.into_iter().filter(|(_, balance)| *balance != 0).map(|((end, _), _)| end).collect()
}

/// A view with four levels must be closed inside its far distance.
fn assert_closed(rock: &impl Rock, eye: [f64; 3]) {
    let sight = Sight { near: 3.0, ..Sight::collision(eye, 44.0) };
    let (mut scenery, mut triangles) = (Scenery::default(), Vec::new());
    scenery.look(View::new(sight).unwrap());
    while let Some(piece) = scenery.next(rock).unwrap() {
        let bits = |at: u32| {
            let position = Vec3::from(piece.rock.vertices[at as usize].position).as_dvec3();
            (position + DVec3::from(piece.id.origin())).to_array().map(f64::to_bits)
        };
        triangles.extend(piece.rock.triangles.iter().map(|corners| corners.map(bits)));
    }
    assert!(triangles.len() > 2000);
    for end in open_edges(triangles.into_iter()).into_iter().map(|end| end.map(f64::from_bits)) {
        assert!(DVec3::from(end).distance(eye.into()) > 32.0, "open at {end:?}, seen from {eye:?}");
    }
}

#[test]
fn automatic_edits_keep_every_route_and_views_stay_closed() {
    let (_project, season) = season_of(&FAMILIES);
    let (mut server, mut refused) = (Edited::from(season.strates()), 0);
    let routes =
        Vec::from_iter((0..9).map(|depth| Vec::from_iter(server.get(depth).unwrap().route())));
    // From a route's end, a view takes in the boundary with the next strate.
    let eyes = || routes.iter().flat_map(|route| [route[route.len() / 2], route[route.len() - 1]]);
    eyes().for_each(|eye| assert_closed(&server, eye));
    for seed in (0..3600).map(Seed::new) {
        let corner = seed.named("corner").pick(seed.pick(&routes).unwrap()).unwrap();
        let size = |axis: usize| seed.named("size").nth(axis).between(200, 1600);
        let centre = [0, 1, 2]
            .map(|axis| (corner[axis] * 1000.0) as i32 + seed.nth(axis).between(-4000, 4000));
        let brushes = [
            Brush::Sphere { centre, radius: size(0) },
            Brush::Capsule {
                ends: [centre, [0, 1, 2].map(|axis| centre[axis] + size(axis))],
                radius: size(3),
            },
            Brush::Box { centre, half: [0, 1, 2].map(size), round: 0 },
        ];
        let edit = Edit {
            brush: *seed.named("brush").pick(&brushes).unwrap(),
            join: *seed.named("join").pick(&[Join::Carve, Join::Fill]).unwrap(),
            blend: *seed.named("blend").pick(&[0, 0, 800]).unwrap(),
            material: 0,
            author: Author::Automatic,
        };
        match server.propose(edit) {
            Err(EditError::BreaksRoute(_)) => refused += 1,
            other => drop(other.unwrap()),
        }
    }
    assert!((300..1800).contains(&refused), "{refused}");
    let mut joiner = Edited::from(season.strates());
    joiner.apply(server.log().as_flattened()).unwrap();
    for depth in 0..9 {
        joiner.get(depth).unwrap().prove().unwrap();
        joiner.get(depth).unwrap().self_test().unwrap();
    }
    let bits = |rock: &Edited| {
        Vec::from_iter(rock.densities(&routes.concat()).unwrap().into_iter().map(f32::to_bits))
    };
    assert_eq!(bits(&joiner), bits(&server));
    eyes().for_each(|eye| assert_closed(&joiner, eye));
}

#[test]
fn the_exported_rock_is_one_welded_mesh_on_the_field() {
    let (project, season) = season_of(&["maze", "underwater", "maze"]);
    project.ok("export season-7 --strate 1 --out cave");
    let glb = std::fs::read(project.path("cave/strate.glb")).unwrap();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let scene: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    assert_eq!([0, 1].map(|at| &scene["meshes"][at]["name"]), ["rock", "water"]);
    let read = |accessor: &Value| -> Vec<[u32; 3]> {
        let view = &scene["bufferViews"][accessor.as_u64().unwrap() as usize];
        let [start, bytes] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        bytemuck::pod_collect_to_vec(&glb[28 + length + start..][..bytes])
    };
    let rock = &scene["meshes"][0]["primitives"][0];
    let upright = |bits: [u32; 3]| {
        let [x, y, z] = bits.map(|bits| f64::from(f32::from_bits(bits)));
        [x, -z, y]
    };
    let points: Vec<[f64; 3]> =
        read(&rock["attributes"]["POSITION"]).into_iter().map(upright).collect();

    let strate = season.strate(1).unwrap();
    let astray = points.iter().filter(|point| strate.density(**point).abs() > 0.1).count();
    assert!(points.len() > 50_000 && astray < points.len() / 100, "{astray} of {}", points.len());
    let inside = strate.plan().bounds().grown(Vec3::splat(-1.0));
    for end in open_edges(read(&rock["indices"]).into_iter()) {
        let at = strate.local(points[end as usize]);
        assert!(at.clamp(inside.min, inside.max) != at, "open at {at}");
    }
}
