//! Composing, planning and proving a strate, beside Recast only building its navmesh.
//! It needs a C++ compiler and Debian's `librecast-dev`.

use std::io::Write;
use std::process::{Command, Stdio};

use seasonc_bench::{fastest, report_row, strates};
use seasonc_planners::{Stopwatch, strate};
use seasonc_runtime::strate::{HALF_SIDE, Scenery, Strate, View};

const PEER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/recast");
const STRATES: u32 = 4;

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let compiler =
        Command::new("c++").args(["-O2", "peers/recast.cpp", "-lRecast", "-o", PEER]).status();
    assert!(compiler.unwrap().success());
    let recipes = strates::recipes();
    println!("| Recipe | Ours, ms | Recast, ms | Ratio | Its triangles | Its polygons |");
    let mut worst = [0.0, 1.0];
    for recipe in recipes.keys() {
        let mut plans = Vec::new();
        let all = fastest(2, || {
            let plan = |input| strate::plan(input, &Stopwatch::default()).unwrap().plan;
            plans = strates::descent(&recipes, recipe, STRATES, 11).iter().map(plan).collect();
        });
        let ours = all * 1e3 / f64::from(STRATES);
        let triangles = triangles(&Strate::alone(plans.swap_remove(1)).unwrap());
        let [seconds, polygons] = recast(&triangles);
        let (theirs, count) = (seconds * 1e3, triangles.len() / 36);
        println!(
            "| {recipe} | {ours:.0} | {theirs:.0} | {:.1}× | {count} | {polygons} |",
            theirs / ours
        );
        if ours / theirs > worst[0] / worst[1] {
            worst = [ours, theirs];
        }
    }
    report_row("strate", worst[0], worst[1], "ms");
}

/// The planned square in cells of half a metre, which is coarser than collision and spares the peer.
fn triangles(strate: &Strate) -> Vec<u8> {
    let (row, half) = (&strate.plan().strate, f64::from(HALF_SIDE));
    let region =
        [[-half, -half, row.bottom_mm as f64 / 1000.0], [half, half, row.top_mm as f64 / 1000.0]];
    let (mut scenery, mut bytes) = (Scenery::default(), Vec::new());
    scenery.look(View::graded(region, 0.0, 1, &|_| Some(1.0)).unwrap());
    while let Some(piece) = scenery.next(strate).unwrap() {
        for corner in piece.rock.triangles.as_flattened() {
            let position = piece.rock.vertices[*corner as usize].position;
            let [x, y, z] = [0, 1, 2].map(|axis| piece.id.origin()[axis] as f32 + position[axis]);
            bytes.extend([x, z, -y].map(f32::to_ne_bytes).as_flattened());
        }
    }
    bytes
}

/// Its seconds and its polygons.
fn recast(triangles: &[u8]) -> [f64; 2] {
    let mut peer = Command::new(PEER).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    peer.stdin.take().unwrap().write_all(triangles).unwrap();
    let answer = String::from_utf8(peer.wait_with_output().unwrap().stdout).unwrap();
    let (seconds, polygons) = answer.trim().split_once(' ').expect("Recast gave up");
    [seconds, polygons].map(|number| number.parse().unwrap())
}
