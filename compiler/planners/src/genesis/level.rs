//! A map at one resolution, as points in the space that noise and landforms share.
//!
//! That space's unit is about a continent's radius: half a flat map's height, or half a globe's radius.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Grid;
use seasonc_runtime::noise::Fractal;

const GLOBE_RADIUS: f32 = 2.0;
/// A flat map lies aslant in space, so that the lattice of the noise does not line up with its cells.
const EAST: Vec3 = Vec3::new(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0);
const NORTH: Vec3 = Vec3::new(6.0 / 7.0, 2.0 / 7.0, -3.0 / 7.0);
/// A thread is worth waking for this many cells.
const CELLS_A_TASK: usize = 1 << 15;

#[derive(Clone, Debug)]
pub(super) struct Level {
    pub grid: Grid,
    pub unit_m: f32,
    /// Each column's point on a row that has a scale of 1 and no offset.
    columns: [Vec<f32>; 3],
    /// Each row's scale and offset.
    rows: Vec<(f32, Vec3)>,
}

impl Level {
    pub fn new(grid: Grid) -> Self {
        let (width, height) = (grid.width(), grid.height());
        let [across, down] = [0, 2].map(|direction| grid.steps_m(height / 2)[direction]);
        let (unit_m, columns, rows): (_, Vec<Vec3>, _) = match grid.radius_m() {
            Some(radius_m) => {
                let turned = |degrees: f64| {
                    let (sin, cos) = libm::sincos(degrees.to_radians());
                    Vec2::new(cos as f32, sin as f32)
                };
                let column = |x| turned(grid.degrees([x as f64 + 0.5, 0.0]).1).extend(0.0);
                let row = |y| turned(grid.latitude(y)) * GLOBE_RADIUS;
                let rows = (0..height).map(row).map(|row| (row.x, Vec3::Z * row.y));
                (radius_m as f32 / GLOBE_RADIUS, (0..width).map(column).collect(), rows.collect())
            }
            None => {
                let unit_m = (down * height as f32 * across * width as f32 * 0.75).sqrt() / 2.0;
                let from_middle = |at, count| (at as f32 + 0.5 - count as f32 / 2.0) / unit_m;
                let columns = (0..width).map(|x| EAST * from_middle(x, width) * across);
                let rows = (0..height).map(|y| (1.0, -NORTH * from_middle(y, height) * down));
                (unit_m, columns.collect(), rows.collect())
            }
        };
        let columns = [0, 1, 2].map(|axis| columns.iter().map(|point| point[axis]).collect());
        Self { grid, unit_m, columns, rows }
    }

    /// The same map with half the columns and rows.
    pub fn halved(&self) -> Self {
        let grid = &self.grid;
        let (width, height) = (grid.width().div_ceil(2), grid.height().div_ceil(2));
        let step = |direction: usize, before: usize, after: usize| {
            f64::from(grid.steps_m(0)[direction]) * before as f64 / after as f64
        };
        let cell_m = [step(0, grid.width(), width), step(2, grid.height(), height)];
        Self::new(match grid.radius_m() {
            Some(radius_m) => Grid::globe(width, height, radius_m, grid.bounds().west),
            None => Grid::flat(width, height, cell_m, grid.bounds()),
        })
    }

    /// A cell's size from north to south.
    pub fn cell_size(&self) -> f32 {
        self.grid.steps_m(0)[2] / self.unit_m
    }

    /// Its width as a share of a continent's 2,400 km. Nothing shrinks to fit a globe.
    pub fn scale(&self) -> f32 {
        if self.grid.wraps() { 1.0 } else { self.unit_m / 900e3 }
    }

    /// A flat map's north-east corner, seen from its middle.
    pub fn corner(&self) -> Vec2 {
        let (grid, steps) = (&self.grid, self.grid.steps_m(0));
        Vec2::new(steps[0] * grid.width() as f32, steps[2] * grid.height() as f32)
            / (2.0 * self.unit_m)
    }

    /// The distance from a point to a flat map's edge.
    #[inline(always)]
    pub fn room_to_edge(&self, point: Vec3) -> f32 {
        let from_middle = Vec2::new(point.dot(EAST), point.dot(NORTH)).abs();
        (self.corner() - from_middle).min_element()
    }

    #[inline]
    pub fn point_xy(&self, x: usize, y: usize) -> Vec3 {
        let ([xs, ys, zs], (scale, offset)) = (&self.columns, self.rows[y]);
        Vec3::new(xs[x], ys[x], zs[x]) * scale + offset
    }

    #[inline]
    pub fn point(&self, cell: usize) -> Vec3 {
        let (x, y) = self.grid.xy(cell);
        self.point_xy(x, y)
    }

    /// The point at a latitude and longitude, which may be off a flat map.
    pub fn point_at(&self, lat: f64, lon: f64) -> Vec3 {
        let [x, y, z] = self.grid.position_at(lat, lon).map(|metres| metres as f32);
        match self.grid.wraps() {
            true => Vec3::new(x, y, z) / self.unit_m,
            false => self.point_from_corner([x, y]),
        }
    }

    /// The point so many metres east and south of the north-west corner.
    pub fn point_from_corner(&self, [east_m, south_m]: [f32; 2]) -> Vec3 {
        let corner = self.corner();
        EAST * (east_m / self.unit_m - corner.x) + NORTH * (corner.y - south_m / self.unit_m)
    }

    /// A point's place in cells from the north-west corner.
    pub fn xy(&self, point: Vec3) -> [f64; 2] {
        if self.grid.wraps() {
            let lat = libm::atan2(point.z.into(), point.truncate().length().into());
            let lon = libm::atan2(point.y.into(), point.x.into());
            return self.grid.point(lat.to_degrees(), lon.to_degrees());
        }
        let share = Vec2::new(point.dot(EAST), -point.dot(NORTH)) / self.corner() * 0.5 + 0.5;
        [
            f64::from(share.x) * self.grid.width() as f64,
            f64::from(share.y) * self.grid.height() as f64,
        ]
    }

    /// The cell that holds a point, unless that is off the map.
    pub fn cell(&self, point: Vec3) -> Option<usize> {
        let [x, y] = self.xy(point).map(|at| at.floor() as i64);
        self.grid.cell(x, if self.grid.wraps() { y.min(self.grid.height() as i64 - 1) } else { y })
    }

    /// A plane that touches the map at a point, with x to the east and y to the north.
    pub fn frame(&self, centre: Vec3) -> Frame {
        if !self.grid.wraps() {
            return Frame { centre, east: EAST, north: NORTH, is_curved: false };
        }
        let up = centre.normalize_or(Vec3::X);
        let east = Vec3::Z.cross(up).normalize_or(Vec3::Y);
        Frame { centre: up * GLOBE_RADIUS, east, north: up.cross(east), is_curved: true }
    }

    /// Fills a raster row by row, on all threads.
    pub fn raster<T: Copy + Default + Send>(
        &self,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Vec<T> {
        let mut cells = vec![T::default(); self.grid.cells()];
        self.each_row(&mut cells, fill);
        cells
    }

    /// Changes a raster row by row, on all threads.
    pub fn each_row<T: Send>(&self, cells: &mut [T], change: impl Fn(usize, &mut [T]) + Sync) {
        let width = self.grid.width();
        let rows = cells.par_chunks_exact_mut(width).with_min_len(CELLS_A_TASK.div_ceil(width));
        rows.enumerate().for_each(|(y, row)| change(y, row));
    }

    /// One row of a raster.
    #[inline(always)]
    pub fn row<'a, T>(&self, cells: &'a [T], y: usize) -> &'a [T] {
        &cells[y * self.grid.width()..][..self.grid.width()]
    }

    /// Each noise along a row.
    pub fn noise_row<const N: usize>(&self, noises: [&Fractal; N], y: usize) -> [Vec<f32>; N] {
        let (scale, offset) = self.rows[y];
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let offset = offset[axis];
            Vec::from_iter(self.columns[axis].iter().map(move |at| at * scale + offset))
        });
        noises.map(|noise| {
            let mut values = vec![0.0; xs.len()];
            noise.fill(&xs, &ys, &zs, &mut values);
            values
        })
    }

    /// The columns and rows that hold every point within a distance of one. Columns may need wrapping.
    pub fn span_around(&self, centre: Vec3, distance: f32) -> [std::ops::Range<i64>; 2] {
        let (grid, [x, y]) = (&self.grid, self.xy(centre));
        let (width, height) = (grid.width() as i64, grid.height() as i64);
        let cells = |step_m: f32| f64::from(distance * self.unit_m / step_m).min(1e9) + 1.0;
        let down = cells(grid.steps_m(0)[2]);
        let rows =
            ((y - down) as i64).clamp(0, height - 1)..((y + down) as i64 + 1).clamp(1, height);
        let narrowest = [rows.start, rows.end - 1].map(|y| grid.steps_m(y as usize)[0]);
        let across = cells(narrowest[0].min(narrowest[1]));
        let columns = (x - across).floor() as i64..(x + across) as i64 + 1;
        let columns = match grid.wraps() {
            true if columns.end - columns.start > width => {
                x as i64 - width / 2..x as i64 + (width + 1) / 2
            }
            true => columns,
            false => columns.start.clamp(0, width - 1)..columns.end.clamp(1, width),
        };
        [columns, rows]
    }

    /// Visits the cells within a distance of a point, each with its own point and distance.
    #[inline]
    pub fn around(&self, centre: Vec3, distance: f32, mut visit: impl FnMut(usize, Vec3, f32)) {
        let ([columns, rows], width) = (self.span_around(centre, distance), self.grid.width());
        let first = columns.start.rem_euclid(width as i64) as usize;
        for y in rows.start as usize..rows.end as usize {
            for x in (first..width).chain(0..first).take((columns.end - columns.start) as usize) {
                let point = self.point_xy(x, y);
                let squared = point.distance_squared(centre);
                if squared <= distance * distance {
                    visit(y * width + x, point, squared.sqrt());
                }
            }
        }
    }

    /// A point drawn evenly from the whole map.
    pub fn anywhere(&self, seed: Seed) -> Vec3 {
        let [a, b] = [0, 1].map(|axis| seed.at(axis).uniform(-1.0, 1.0));
        match self.grid.wraps() {
            true => self.point_at(libm::asin(a).to_degrees(), b * 180.0),
            false => self.frame(Vec3::ZERO).lift(Vec2::new(a as f32, b as f32) * self.corner()),
        }
    }
}

/// Noise with so many lattice cells to the unit in its first octave.
pub(super) fn noise(seed: Seed, frequency: f32, octaves: u32) -> Fractal {
    Fractal::new(seed, [frequency; 3], octaves)
}

/// A noise at many points.
pub(super) fn noise_at(noise: &Fractal, points: impl Iterator<Item = Vec3>) -> Vec<f32> {
    let (xs, ys, zs): (Vec<f32>, Vec<f32>, Vec<f32>) =
        points.map(|at| (at.x, at.y, at.z)).collect();
    let mut values = vec![0.0; xs.len()];
    noise.fill(&xs, &ys, &zs, &mut values);
    values
}

/// A plane in which shapes are drawn. On a globe it is a stereographic one, which keeps angles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub centre: Vec3,
    east: Vec3,
    north: Vec3,
    is_curved: bool,
}

impl Frame {
    #[inline(always)]
    pub fn flatten(&self, point: Vec3) -> Vec2 {
        let offset = point - self.centre;
        let plane = Vec2::new(offset.dot(self.east), offset.dot(self.north));
        if !self.is_curved {
            return plane;
        }
        let cosine = point.dot(self.centre) / (GLOBE_RADIUS * point.length());
        // The far pole has no direction, and must not fall on the centre.
        if cosine < -0.99 { Vec2::splat(60.0) } else { plane * (2.0 / (1.0 + cosine)) }
    }

    pub fn lift(&self, at: Vec2) -> Vec3 {
        let plane = self.east * at.x + self.north * at.y;
        if !self.is_curved {
            return self.centre + plane;
        }
        let bend = at.length_squared() / (4.0 * GLOBE_RADIUS * GLOBE_RADIUS);
        (self.centre * (1.0 - bend) + plane) / (1.0 + bend)
    }
}
