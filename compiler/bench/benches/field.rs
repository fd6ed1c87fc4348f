//! Noise beside simdnoise, and the cave's points, occupancy and mesh beside fidget's JIT, on one thread.

use fidget_core::context::Tree;
use fidget_core::shape::EzShape;
use fidget_core::types::Interval;
use fidget_jit::JitShape;
use fidget_mesh::{Octree, Settings};
use seasonc_bench::strates::{CAVE_SIDE, cave, cave_field, in_cave};
use seasonc_bench::{fastest, report_row};
use seasonc_runtime::Seed;
use seasonc_runtime::noise::Fractal;
use seasonc_runtime::strate::{BRICK, Occupancy, REACH, Scenery, VOXEL, Vec3, View};

const VOXELS: usize = (CAVE_SIDE / VOXEL) as usize;

fn main() {
    noise();
    let peer = JitShape::from(cave_tree());
    points(&peer, 1_000);
    let [ours, theirs] = points(&peer, 1_000_000);
    report_row("points", ours, theirs, "ns");
    occupancy(&peer);
    mesh();
}

fn report(work: &str, unit: &str, [ours, peer]: [f64; 2]) {
    println!("{work}: {ours:.1} {unit}, the peer {peer:.1} {unit}, {:.1}×", peer / ours);
}

fn noise() {
    const SIDE: usize = 64;
    let count = SIDE * SIDE * SIDE;
    let [xs, ys, zs] = [1, SIDE, SIDE * SIDE]
        .map(|stride| Vec::from_iter((0..count).map(|at| (at / stride % SIDE) as f32)));
    let (fractal, mut values) = (Fractal::new(Seed::new(1), [0.05; 3], 4), vec![0.0; count]);
    let scattered = fastest(40, || fractal.fill(&xs, &ys, &zs, &mut values));
    let (east, north, heights) = (&xs[..SIDE * SIDE], &ys[..SIDE * SIDE], &xs[..SIDE]);
    let mut block = vec![0.0; count];
    let grid = fastest(40, || fractal.fill_columns(east, north, heights, &mut block));
    assert!(block == values);
    let peer = fastest(40, || {
        simdnoise::NoiseBuilder::fbm_3d(SIDE, SIDE, SIDE).with_freq(0.05).with_octaves(4).generate()
    });
    let [scattered, grid, peer] = [scattered, grid, peer].map(|time| time * 1e9 / count as f64);
    report("Four octaves of noise on the peer's grid", "ns", [grid, peer]);
    report("The same as a list of points in any order", "ns", [scattered, peer]);
    // The row compares like with like: each fills a grid.
    report_row("noise", grid, peer, "ns");
}

/// Negative is air here, as fidget has it.
fn cave_tree() -> Tree {
    let (x, y, z) = Tree::axes();
    let capsule = |([from, to], radius): ([Vec3; 2], f32)| {
        let run = to - from;
        let mut offset = [x.clone() - from.x, y.clone() - from.y, z.clone() - from.z];
        if run != Vec3::ZERO {
            let part = |axis: usize| offset[axis].clone() * (run[axis] / run.length_squared());
            let share = (part(0) + part(1) + part(2)).max(0.0).min(1.0);
            offset = [0, 1, 2].map(|axis| offset[axis].clone() - share.clone() * run[axis]);
        }
        (offset[0].square() + offset[1].square() + offset[2].square()).sqrt() - radius
    };
    cave().into_iter().map(capsule).reduce(|all, one| all.min(one)).unwrap()
}

/// Gives the nanoseconds for a point in bulk, ours and the peer's.
fn points(peer: &JitShape, count: u32) -> [f64; 2] {
    let points: Vec<Vec3> = (0..count).map(|at| in_cave(Seed::new(2).at(at))).collect();
    let [xs, ys, zs] = [0, 1, 2].map(|axis| Vec::from_iter(points.iter().map(|point| point[axis])));
    let (field, mut densities) = (cave_field(), vec![0.0; points.len()]);
    let (tape, mut evaluator) = (peer.ez_float_slice_tape(), JitShape::new_float_slice_eval());
    let runs = (3_000_000 / count).min(100);
    let theirs = fastest(runs, || evaluator.eval(&tape, &xs, &ys, &zs).unwrap().len());
    let bulk = fastest(runs, || field.densities(&points, &mut densities));
    let single = fastest(runs, || points.iter().map(|point| field.density(*point)).sum::<f32>());
    let answers = evaluator.eval(&tape, &xs, &ys, &zs).unwrap();
    assert!(
        answers
            .iter()
            .zip(&densities)
            .all(|(theirs, ours)| (theirs.clamp(-REACH, REACH) + ours).abs() < 0.005)
    );
    let [bulk, single, theirs] = [bulk, single, theirs].map(|time| time * 1e9 / f64::from(count));
    report(&format!("{count} points in bulk"), "ns", [bulk, theirs]);
    report(&format!("{count} points one at a time"), "ns", [single, theirs]);
    [bulk, theirs]
}

fn occupancy(peer: &JitShape) {
    let (mut our_air, mut their_air, bricks) = (0, 0, (VOXELS / BRICK) as i32);
    let ours = fastest(9, || {
        let field = cave_field();
        let mut sampler = field.sampler();
        let air = |at: i32| match sampler.occupancy([
            at % bricks,
            at / bricks % bricks,
            at / bricks / bricks,
        ]) {
            Occupancy::Rock => 0,
            Occupancy::Air => BRICK.pow(3),
            Occupancy::Mixed(rows) => rows.iter().map(|row| row.count_zeros() as usize).sum(),
        };
        our_air = (0..bricks.pow(3)).map(air).sum();
    });
    let settings: [&[usize]; 5] =
        [&[64, 16, 8], &[64, 32, 16], &[64, 32, 16, 8], &[128, 32, 8], &[32, 8]];
    let time = |tiles| fastest(2, || their_air = peer_air(peer, [0; 3], VOXELS, tiles));
    let theirs = settings.map(time).into_iter().fold(f64::INFINITY, f64::min);
    // Plans are rounded to millimetres.
    assert!(our_air.abs_diff(their_air) < our_air / 1000, "{our_air} {their_air}");
    report("Occupancy at 256³", "ms", [ours, theirs].map(|seconds| seconds * 1e3));
    report_row("occupancy", ours * 1e3, theirs * 1e3, "ms");
}

/// Counts air as fidget's renderer works: intervals and a shorter tape for each tile, then voxels.
fn peer_air(shape: &JitShape, corner: [usize; 3], side: usize, tiles: &[usize]) -> usize {
    let middle = |voxel: usize| (voxel as f32 + 0.5) * VOXEL;
    let (tile, count) = (tiles[0], side / tiles[0]);
    let (tape, mut evaluator) = (shape.ez_interval_tape(), JitShape::new_interval_eval());
    let (mut voxels, mut whole) = (JitShape::new_float_slice_eval(), None);
    let air = |at: usize| {
        let corner =
            [0, 1, 2].map(|axis| corner[axis] + at / count.pow(axis as u32) % count * tile);
        let [x, y, z] = corner.map(|first| Interval::new(middle(first), middle(first + tile - 1)));
        match evaluator.eval(&tape, x, y, z).unwrap() {
            (range, _) if range.lower() > 0.0 => 0,
            (range, _) if range.upper() <= 0.0 => tile.pow(3),
            (_, trace) if tiles.len() > 1 => {
                let shorter = trace.map(|trace| shape.ez_simplify(trace).unwrap());
                peer_air(shorter.as_ref().unwrap_or(shape), corner, tile, &tiles[1..])
            }
            (_, trace) => {
                // Compiling a shorter tape pays only for a large tile.
                let own = trace
                    .filter(|_| tile > 8)
                    .map(|trace| shape.ez_simplify(trace).unwrap().ez_float_slice_tape());
                let tape = own
                    .as_ref()
                    .unwrap_or_else(|| whole.get_or_insert_with(|| shape.ez_float_slice_tape()));
                let axis = |axis: usize| {
                    (0..tile.pow(3)).map(move |at| {
                        middle(corner[axis] + (at >> (tile.ilog2() as usize * axis) & (tile - 1)))
                    })
                };
                let [xs, ys, zs] = [0, 1, 2].map(|index| Vec::from_iter(axis(index)));
                voxels
                    .eval(tape, &xs, &ys, &zs)
                    .unwrap()
                    .iter()
                    .filter(|value| **value <= 0.0)
                    .count()
            }
        }
    };
    (0..count.pow(3)).map(air).sum()
}

/// The cave at 256³, with seams, normals and materials on our side.
fn mesh() {
    let (mut our_triangles, mut their_triangles) = (0, 0);
    let ours = fastest(7, || {
        let (field, mut scenery) = (cave_field(), Scenery::default());
        scenery
            .look(View::graded([[0.0; 3], [CAVE_SIDE.into(); 3]], 1.0, 0, &|_| Some(0.0)).unwrap());
        let pieces = std::iter::from_fn(|| scenery.next(&field).unwrap());
        our_triangles = pieces.map(|piece| piece.rock.triangles.len()).sum();
    });
    // The peer meshes the cube from −1 to 1.
    let widened = |axis: Tree| (axis + 1.0) * (CAVE_SIDE / 2.0);
    let tree = cave_tree().remap_xyz(widened(Tree::x()), widened(Tree::y()), widened(Tree::z()));
    let shape = JitShape::from(tree).try_into().unwrap();
    let settings = Settings { depth: VOXELS.ilog2() as u8, threads: None, ..Settings::default() };
    let theirs = fastest(1, || {
        their_triangles = Octree::build(&shape, &settings).unwrap().walk_dual().triangles.len()
    });
    report(
        &format!("A mesh of {our_triangles} triangles, the peer's of {their_triangles}"),
        "ms",
        [ours, theirs].map(|seconds| seconds * 1e3),
    );
    report_row("mesh", ours * 1e3, theirs * 1e3, "ms");
}
