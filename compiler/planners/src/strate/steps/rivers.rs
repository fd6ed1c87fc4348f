//! Rivers: the longest streams of a heightfield's drainage, cut so that they only run downhill.

use glam::{Vec2, Vec3};
use seasonc_runtime::atlas::{Bounds, Grid};
use seasonc_runtime::strate::{Finish, HALF_SIDE, Heightfield, RiverPoint, WaterBody};

use crate::atlas::drainage::{Drainage, outlets};
use crate::strate::geometry::{legs, relax};
use crate::strate::recipe::ROCK;
use crate::strate::trail::Section;
use crate::strate::works::{Skin, Works};

const CELL: f32 = 4.0;
const SIDE: usize = (HALF_SIDE * 2.0 / CELL) as usize;
/// A river starts where this many cells drain.
const SOURCE: u32 = 14;
const FEWEST_POINTS: usize = 10;
/// How far a river's surface lies under its banks.
const BANK: f32 = 0.5;

fn middle(cell: usize) -> Vec2 {
    (Vec2::new((cell % SIDE) as f32, (cell / SIDE) as f32) + 0.5) * CELL - HALF_SIDE
}

/// Cuts up to `count` rivers, and gives all their points.
pub fn run(
    works: &mut Works,
    ground: &Heightfield,
    sea: Option<f32>,
    count: usize,
    bed: u8,
) -> Vec<RiverPoint> {
    let streams = if count > 0 { streams(works, ground, sea) } else { Vec::new() };
    let courses: Vec<_> =
        streams.iter().take(count).map(|stream| course(stream, ground, sea)).collect();
    let rock = works.skin(ROCK);
    let skin = Skin { finish: Finish { floor: bed, ..rock.finish }, ..rock.exact() };
    let reaches = || courses.iter().flat_map(|course| legs(course));
    // Levees hold the water in wherever the land beside it lies lower.
    for [from, to] in
        reaches().filter(|[from, _]| sea.is_none_or(|sea| from.at.get().z > sea + 0.3))
    {
        let levee = Section {
            half_width: from.half_width.get() + 0.8,
            height: -4.0,
            flare: 1.2,
            lip: 1.0,
            ..Section::default()
        };
        works.fill(skin, levee.between([from, to].map(|end| end.at.get() + Vec3::Z * 0.15)));
    }
    for [from, to] in reaches() {
        let floor = [from, to].map(|end| end.at.get() - Vec3::Z * (from.depth.get() - 0.1));
        let height =
            floor.map(|end| ground.height(end.x, end.y) - end.z).into_iter().fold(0.0, f32::max)
                + 3.0;
        let half_width = (from.half_width.get() - from.depth.get() * 0.9).max(0.4);
        works.carve(
            skin,
            Section { half_width, height, flare: 0.8, lip: 0.3, ..Section::default() }
                .between(floor),
        );
    }
    works.water.extend(courses.iter().map(|course| WaterBody::River { course: course.clone() }));
    courses.concat()
}

/// The main stream of each catchment, from source to mouth, with the cells that drain through each
/// point. The longest come first.
fn streams(works: &Works, ground: &Heightfield, sea: Option<f32>) -> Vec<Vec<(Vec2, u32)>> {
    let is_near_gate = |cell: usize| works.site.room_at(middle(cell)) < 12.0;
    let height = |cell: usize| {
        ground.height(middle(cell).x, middle(cell).y) + if is_near_gate(cell) { 50.0 } else { 0.0 }
    };
    let heights: Vec<f32> = (0..SIDE * SIDE).map(height).collect();
    let grid = Grid::flat(
        SIDE,
        SIDE,
        [CELL.into(); 2],
        Bounds { west: 0.0, south: 0.0, east: 1.0, north: 1.0 },
    );
    let mut ends = outlets(&grid, &heights, &[]);
    ends.iter_mut()
        .zip(&heights)
        .for_each(|(end, height)| *end |= sea.is_some_and(|sea| *height < sea - 0.6));
    let (drainage, _) = Drainage::new(&grid, &heights, &ends);
    let mut areas = vec![1_u32; heights.len()];
    drainage.accumulate(&mut areas);
    let mut donors: Vec<Option<usize>> = vec![None; heights.len()];
    for cell in drainage
        .order
        .iter()
        .map(|cell| *cell as usize)
        .filter(|&cell| areas[cell] >= SOURCE && !is_near_gate(cell))
    {
        let donor = &mut donors[drainage.directions.receiver(cell)];
        *donor = donor.filter(|&other| areas[other] >= areas[cell]).or(Some(cell));
    }
    let stream = |mouth: usize| {
        let cells: Vec<usize> = std::iter::successors(Some(mouth), |&cell| donors[cell]).collect();
        cells.into_iter().rev().map(|cell| (middle(cell), areas[cell])).collect::<Vec<_>>()
    };
    let mouths = (0..ends.len()).filter(|&cell| ends[cell]);
    let mut streams: Vec<_> =
        mouths.map(stream).filter(|stream| stream.len() >= FEWEST_POINTS).collect();
    streams.sort_by_key(|stream| std::cmp::Reverse(stream.len()));
    streams
}

fn course(stream: &[(Vec2, u32)], ground: &Heightfield, sea: Option<f32>) -> Vec<RiverPoint> {
    let mut line: Vec<Vec2> = stream.iter().map(|(point, _)| *point).collect();
    relax(&mut line, 1, 2);
    let mut surface = f32::INFINITY;
    let point = |(point, (_, area)): (Vec2, &(Vec2, u32))| {
        surface = surface.min(ground.height(point.x, point.y) - BANK).max(sea.unwrap_or(f32::MIN));
        let half_width = (0.6 + (*area as f32).sqrt() * 0.14).clamp(1.0, 4.0);
        RiverPoint {
            at: point.extend(surface).into(),
            half_width: half_width.into(),
            depth: (0.45 + half_width * 0.25).into(),
        }
    };
    line.into_iter().zip(stream).map(point).collect()
}
