//! What an engine waits for, on one thread, in each strate of a season: `-- PLANS.DB`.
//! `compiler/capi/examples/bench.c` does the same through C.

use seasonc_bench::{FRAME_MS, fastest, report_row};
use seasonc_runtime::Season;
use seasonc_runtime::strate::{
    Author, Brush, Capsule, Edit, Edited, Join, Rock, Scenery, Sight, View,
};

/// Places along each route.
const STOPS: usize = 8;

/// Takes every piece that is due, and counts their triangles.
fn draw(scenery: &mut Scenery, rock: &Edited) -> usize {
    std::iter::from_fn(|| scenery.next(rock).unwrap()).map(|piece| piece.rock.triangles.len()).sum()
}

/// Milliseconds for collision in a strate that was only just loaded, and for an edit remeshed.
fn spawn_and_dig(season: &Season, [x, y, z]: [f64; 3]) -> [f64; 2] {
    let (mut rock, mut scenery) = (Edited::from(season.strates()), Scenery::default());
    rock.at_height(z).unwrap();
    let mut look = |radius| {
        scenery.look(View::new(Sight::collision([x, y, z + 1.0], radius)).unwrap());
        draw(&mut scenery, &rock)
    };
    let collision = fastest(1, || look(4.0));
    look(12.0);
    let brush =
        Brush::Sphere { centre: [x, y, z].map(|axis| (axis * 1000.0) as i32), radius: 1000 };
    let edit = Edit { brush, join: Join::Carve, blend: 0, material: 0, author: Author::Player };
    let remesh = fastest(1, || {
        scenery.touch(&rock.propose(edit).unwrap().1);
        draw(&mut scenery, &rock)
    });
    [collision * 1e3, remesh * 1e3]
}

fn main() {
    let path = std::env::args().nth(1).expect("give the path of a plans.db");
    let season = Season::open(path, None).unwrap();
    println!(
        "| Strate | Collision, ms | Worst | Edit, ms | Worst | View, ms | Triangles | Ray, µs | Sweep, µs |"
    );
    let mut worst = [0.0_f64; 2];
    for depth in 0..season.strates().count() {
        let rock = Edited::from(season.strates());
        let strate = rock.get(depth).unwrap();
        let (row, route) = (&strate.plan().strate, Vec::from_iter(strate.route()));
        let stops =
            Vec::from_iter((0..STOPS).map(|at| route[route.len() * (2 * at + 1) / (2 * STOPS)]));
        let best_of_three = |stop: &[f64; 3]| {
            let runs = [(); 3].map(|()| spawn_and_dig(&season, *stop));
            [0, 1].map(|work| runs.iter().map(|run| run[work]).fold(f64::MAX, f64::min))
        };
        let times: Vec<[f64; 2]> = stops.iter().map(best_of_three).collect();
        let [collision, remesh] = [0, 1].map(|work| {
            let times = times.iter().map(|times| times[work]);
            let longest = times.clone().fold(0.0, f64::max);
            worst[work] = worst[work].max(longest);
            format!("{:.1} | {longest:.1}", times.sum::<f64>() / STOPS as f64)
        });

        let heights = [row.bottom_mm, row.top_mm].map(|height| height as f64 / 1000.0);
        let (mut triangles, sight) =
            (0, Sight { eye: stops[STOPS / 2], near: 16.0, far: 512.0, heights });
        let view = fastest(1, || {
            let mut scenery = Scenery::default();
            scenery.look(View::new(sight).unwrap());
            triangles = draw(&mut scenery, &rock);
        });

        let aims = [[1.0, 0.0, -0.1], [0.0, 1.0, 0.1], [-1.0, 0.3, 0.0], [-0.3, -1.0, -0.4]];
        let each = |ask: &dyn Fn([f64; 3], [f64; 3]) -> bool| {
            let hits = || {
                stops
                    .iter()
                    .flat_map(|stop| aims.map(|aim| ask(*stop, aim)))
                    .filter(|hit| *hit)
                    .count()
            };
            fastest(3, hits) * 1e6 / (STOPS * aims.len()) as f64
        };
        let ray = each(&|[x, y, z], aim| rock.ray([x, y, z + 1.6], aim, 50.0).unwrap().is_some());
        let player = |[x, y, z]: [f64; 3]| Capsule::upright([x, y, z + 0.25], 0.34, 1.76);
        let sweep = each(&|feet, aim| rock.sweep(player(feet), aim).unwrap().is_some());
        println!(
            "| {} | {collision} | {remesh} | {:.0} | {triangles} | {ray:.0} | {sweep:.0} |",
            row.recipe,
            view * 1e3
        );
    }
    report_row("collision", worst[0], FRAME_MS, "ms");
    report_row("edit", worst[1], FRAME_MS, "ms");
}
