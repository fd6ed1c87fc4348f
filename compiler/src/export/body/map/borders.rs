//! The borders of locations, provinces and realms.

use super::chains::{chains, smoothed};
use super::{Layer, Map};
use crate::export::draw::{Canvas, Colour, Pen, Point};

pub const PROVINCE_PEN: Pen = Pen::new(Colour::hex(0x4a3340).alpha(0.34), 0.9);
pub const REALM_PEN: Pen = Pen::new(Colour::hex(0x43283a).alpha(0.85), 1.5).dashed(6.0, 4.0);
const LOCATION_PEN: Pen = Pen::new(Colour::hex(0x4a3340).alpha(0.16), 0.6);
/// Smoothing moves a line by what lies so many steps along it.
const MARGIN: i64 = 4;

pub fn draw(map: &Map, layers: &[Layer], canvas: &mut Canvas) {
    let mut draw = |layer, pen: Pen, areas: &dyn Fn() -> Vec<u16>| {
        if layers.contains(&layer) {
            canvas.lines(lines(map, &areas()), Pen { width: pen.width * map.view.weight(), ..pen });
        }
    };
    draw(Layer::Locations, LOCATION_PEN, &|| (0..=u16::MAX).collect());
    draw(Layer::Provinces, PROVINCE_PEN, &|| map.by_location(0, |province| province as u16 + 1));
    if map.atlas.plan().realms.len() > 1 {
        draw(Layer::Realms, REALM_PEN, &|| {
            map.by_location(0, |at| map.realm_of(at).map_or(0, |realm| realm as u16 + 1))
        });
    }
}

/// The lines between areas, which are given for each number of the `location` raster. Zero is none.
fn lines(map: &Map, areas: &[u16]) -> Vec<Vec<Point>> {
    // A grid that is finer than the picture is sampled.
    let stride = (1.5 / map.view.cell_pixels()).max(1.0) as usize;
    let (width, locations) = (map.grid.width(), &map.rasters.locations);
    let counts = [width, map.grid.height()].map(|cells| cells.div_ceil(stride));
    let [columns, rows] = map.view.covered([1.0 / stride as f64; 2], counts, MARGIN);
    let column = |x: i64| (x * stride as i64).rem_euclid(width as i64) as usize;
    let (left, columns) = (columns.start as i32, Vec::from_iter(columns.map(column)));
    let (mut edges, mut above) = (Vec::new(), Vec::new());
    for y in rows.start as i32..rows.end as i32 {
        let numbers = &locations[y as usize * stride * width..][..width];
        let row: Vec<_> = columns.iter().map(|&x| areas[usize::from(numbers[x])]).collect();
        let differ = |(_, (a, b)): &(i32, (&u16, &u16))| a != b && **a != 0 && **b != 0;
        let upright = (left + 1..).zip(row.iter().zip(&row[1..])).filter(differ);
        edges.extend(upright.map(|(x, _)| [[x, y], [x, y + 1]]));
        let level = (left..).zip(row.iter().zip(&above)).filter(differ);
        edges.extend(level.map(|(x, _)| [[x, y], [x + 1, y]]));
        above = row;
    }
    let line = |chain: Vec<[i32; 2]>| {
        let points = chain.into_iter().map(|corner| corner.map(|at| f64::from(at) * stride as f64));
        let points = smoothed(points.collect(), 2, |_| true);
        points.into_iter().map(|point| map.view.pixel(point)).collect()
    };
    chains(&edges, |_| false).into_iter().map(line).collect()
}
