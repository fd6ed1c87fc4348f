//! For each recipe, on one thread: the time to compose, plan and prove a strate, and to ask it.

use seasonc_bench::{fastest, strates};
use seasonc_planners::{Stopwatch, strate};
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{BRICK_METRES, Counters, Strate, Vec3};

const STRATES: u32 = 10;
const POINTS: u32 = 200_000;

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let recipes = strates::recipes();
    println!(
        "| Recipe | Compose, ms | Plan and prove, ms | Prove, µs a metre | Point by the route, ns | In bulk, ns | Occupancy, ms | Left mixed | Truly mixed |"
    );
    for recipe in recipes.keys() {
        let (mut inputs, mut plans) = (Vec::new(), Vec::new());
        let compose = fastest(2, || inputs = strates::descent(&recipes, recipe, STRATES, 2026));
        let plan = |input| strate::plan(input, &Stopwatch::default()).unwrap().plan;
        let plan = fastest(2, || plans = inputs.iter().map(plan).collect());
        let [compose, plan] = [compose, plan].map(|seconds| seconds * 1e3 / f64::from(STRATES));

        let load = || Strate::alone(plans[1].clone()).unwrap();
        let route = plans[1].local_route();
        let metres: f32 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let prove = fastest(3, || load().prove().unwrap()) * 1e6 / f64::from(metres);

        let near = |seed: Seed| seed.pick(&route).unwrap() + (strates::in_cave(seed) - 32.0) / 4.0;
        let points: Vec<Vec3> = (0..POINTS).map(|at| near(Seed::new(3).at(at))).collect();
        let (strate, mut densities) = (load(), vec![0.0; points.len()]);
        let single =
            fastest(3, || points.iter().map(|point| strate.field().density(*point)).sum::<f32>());
        let bulk = fastest(3, || strate.field().densities(&points, &mut densities));
        let [single, bulk] = [single, bulk].map(|seconds| seconds * 1e9 / f64::from(POINTS));

        let mut counters = Counters::default();
        let occupancy = fastest(1, || counters = voxelise(&load())) * 1e3;
        let leaves = f64::from(plans[1].bounds().size().element_product()) / 8.0;
        let [unknown, mixed] =
            [counters.unknown, counters.mixed].map(|count| count as f64 * 100.0 / leaves);
        println!(
            "| {recipe} | {compose:.0} | {plan:.0} | {prove:.0} | {single:.0} | {bulk:.0} | {occupancy:.0} | {unknown:.1}% | {mixed:.1}% |"
        );
    }
}

/// Every brick of the planned square.
fn voxelise(strate: &Strate) -> Counters {
    let (area, mut sampler) = (strate.plan().bounds(), strate.field().sampler());
    let bricks = |axis: usize| {
        (area.min[axis] / BRICK_METRES) as i32..(area.max[axis] / BRICK_METRES) as i32
    };
    for z in bricks(2) {
        for y in bricks(1) {
            bricks(0).for_each(|x| drop(std::hint::black_box(sampler.occupancy([x, y, z]))));
        }
    }
    sampler.counters
}
