//! Cells and their true sizes, on a globe or a flat map.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use crate::season::text_enum;

/// The most cells that a heightmap may have.
pub const MAX_CELLS: usize = 1 << 27;

/// The step of each direction as (east, south): E, NE, N, NW, W, SW, S, SE. Ties break in this
/// order, and direction `d ^ 4` leads back.
pub const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)];

text_enum! {
    /// How a map's edges meet.
    pub enum Topology {
        /// It wraps east to west, and nothing crosses a pole.
        Globe = "globe",
        /// It has an open border.
        Flat = "flat",
    }
}

/// The edges of a map, in degrees. `east` is greater than `west`, and may pass 180.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The longitude of the first column's west edge.
    pub west: f64,
    /// The latitude of the last row's south edge.
    pub south: f64,
    /// The longitude of the last column's east edge.
    pub east: f64,
    /// The latitude of the first row's north edge.
    pub north: f64,
}

/// The cells of a map. Cell `y × width + x` is in row `y`, and row 0 is north.
#[derive(Clone, Debug)]
pub struct Grid {
    width: usize,
    height: usize,
    bounds: Bounds,
    radius_m: Option<f64>,
    rows: Vec<Row>,
    /// The cosine and sine of each column's longitude, on a globe.
    meridians: Vec<[f64; 2]>,
}

#[derive(Clone, Debug)]
struct Row {
    area_m2: f64,
    steps_m: [f32; 8],
    /// The cosine and sine of its latitude, on a globe.
    parallel: [f64; 2],
}

fn steps_m(width: f64, width_north: f64, width_south: f64, height: f64) -> [f32; 8] {
    let diagonal = |other: f64| libm::hypot((width + other) / 2.0, height);
    let (north, south) = (diagonal(width_north), diagonal(width_south));
    [width, north, height, north, width, south, height, south].map(|metres| metres as f32)
}

impl Grid {
    /// A whole sphere, whose first column starts at the longitude `west`.
    pub fn globe(width: usize, height: usize, radius_m: f64, west: f64) -> Self {
        let (across, down) = (TAU / width as f64, PI / height as f64);
        let latitude = |y: f64| PI / 2.0 - (y + 0.5) * down;
        let cell_width = |y: f64| radius_m * across * libm::cos(latitude(y)).max(0.0);
        let row = |y: f64| {
            let (sin, cos) = libm::sincos(latitude(y));
            Row {
                area_m2: radius_m * radius_m * across * 2.0 * libm::sin(down / 2.0) * cos,
                steps_m: steps_m(
                    cell_width(y),
                    cell_width(y - 1.0),
                    cell_width(y + 1.0),
                    radius_m * down,
                ),
                parallel: [cos, sin],
            }
        };
        let meridian = |x: usize| {
            let (sin, cos) = libm::sincos(west.to_radians() + (x as f64 + 0.5) * across);
            [cos, sin]
        };
        Self {
            width,
            height,
            bounds: Bounds { west, south: -90.0, east: west + 360.0, north: 90.0 },
            radius_m: Some(radius_m),
            rows: (0..height).map(|y| row(y as f64)).collect(),
            meridians: (0..width).map(meridian).collect(),
        }
    }

    /// A plane of equal cells, `cell_m` wide and high, laid evenly over the bounds.
    pub fn flat(width: usize, height: usize, cell_m: [f64; 2], bounds: Bounds) -> Self {
        let [across, down] = cell_m;
        let steps_m = steps_m(across, across, across, down);
        let rows = vec![Row { area_m2: across * down, steps_m, parallel: [1.0, 0.0] }; height];
        Self { width, height, bounds, radius_m: None, rows, meridians: Vec::new() }
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of cells.
    #[inline]
    pub fn cells(&self) -> usize {
        self.width * self.height
    }

    /// The map's edges.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A globe's radius.
    pub fn radius_m(&self) -> Option<f64> {
        self.radius_m
    }

    /// Whether the last column touches the first.
    #[inline]
    pub fn wraps(&self) -> bool {
        self.radius_m.is_some()
    }

    /// The area of each cell in a row.
    #[inline]
    pub fn cell_area_m2(&self, y: usize) -> f64 {
        self.rows[y].area_m2
    }

    /// The area of the whole map.
    pub fn area_m2(&self) -> f64 {
        self.rows.iter().map(|row| row.area_m2).sum::<f64>() * self.width as f64
    }

    /// The distance from a cell of that row to its neighbour in each direction.
    #[inline]
    pub fn steps_m(&self, y: usize) -> &[f32; 8] {
        &self.rows[y].steps_m
    }

    /// A cell's column and row.
    #[inline]
    pub fn xy(&self, cell: usize) -> (usize, usize) {
        // Dividing 32 bits is several times faster on many processors.
        let y = (cell as u32 / self.width as u32) as usize;
        (cell - y * self.width, y)
    }

    /// The cell at a column and row, if there is one. Columns wrap on a globe.
    #[inline]
    pub fn cell(&self, x: i64, y: i64) -> Option<usize> {
        let (width, height) = (self.width as i64, self.height as i64);
        let x = match (0..width).contains(&x) {
            true => x,
            false if self.wraps() => x.rem_euclid(width),
            false => return None,
        };
        (0..height).contains(&y).then_some((y * width + x) as usize)
    }

    /// The cell so many columns east and rows south of another.
    #[inline]
    pub fn offset(&self, cell: usize, (east, south): (i32, i32)) -> Option<usize> {
        let (x, y) = self.xy(cell);
        self.cell(x as i64 + i64::from(east), y as i64 + i64::from(south))
    }

    /// The directions in which a cell has a neighbour, each with that neighbour.
    #[inline]
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let (x, y) = self.xy(cell);
        DIRECTIONS.iter().enumerate().filter_map(move |(direction, &(east, south))| {
            Some((direction, self.cell(x as i64 + i64::from(east), y as i64 + i64::from(south))?))
        })
    }

    /// The cells within so many columns and rows of one, itself included, north row first.
    pub fn around(&self, cell: usize, reach: usize) -> impl Iterator<Item = usize> + '_ {
        let ((x, y), reach) = (self.xy(cell), reach as i64);
        let (x, y) = (x as i64, y as i64);
        (y - reach..=y + reach)
            .flat_map(move |y| (x - reach..=x + reach).filter_map(move |x| self.cell(x, y)))
    }

    /// The columns east and rows south from one cell to another, the short way round.
    #[inline]
    pub fn span(&self, from: usize, to: usize) -> (i32, i32) {
        let ((from_x, from_y), (to_x, to_y)) = (self.xy(from), self.xy(to));
        let (mut east, width) = (to_x as i32 - from_x as i32, self.width as i32);
        if self.wraps() && east.abs() > width / 2 {
            east -= east.signum() * width;
        }
        (east, to_y as i32 - from_y as i32)
    }

    /// The latitude of a row's centre.
    pub fn latitude(&self, y: usize) -> f64 {
        self.degrees([0.0, y as f64 + 0.5]).0
    }

    /// The latitude and longitude of a point given in cells from the north-west corner. The
    /// longitude counts on from the west edge, so it may pass 180.
    pub fn degrees(&self, [x, y]: [f64; 2]) -> (f64, f64) {
        let Bounds { west, south, east, north } = self.bounds;
        let (across, down) = (x / self.width as f64, y / self.height as f64);
        (north + (south - north) * down, west + (east - west) * across)
    }

    /// The inverse of [`Grid::degrees`].
    pub fn point(&self, lat: f64, lon: f64) -> [f64; 2] {
        let Bounds { west, south, east, north } = self.bounds;
        let across = (lon - west).rem_euclid(360.0) / (east - west);
        [across * self.width as f64, (north - lat) / (north - south) * self.height as f64]
    }

    /// The centre of a cell, in cells from the north-west corner.
    pub fn centre(&self, cell: usize) -> [f64; 2] {
        let (x, y) = self.xy(cell);
        [x as f64 + 0.5, y as f64 + 0.5]
    }

    /// The cell that holds a latitude and longitude, if the map reaches there.
    pub fn cell_at(&self, lat: f64, lon: f64) -> Option<usize> {
        let [x, y] = self.point(lat, lon);
        let within = |at: f64, count: usize| {
            (0.0..=count as f64).contains(&at).then(|| (at as usize).min(count - 1))
        };
        Some(within(y, self.height)? * self.width + within(x, self.width)?)
    }

    /// A cell's centre in space, in metres. Nearer in space is also nearer on the ground.
    #[inline]
    pub fn position(&self, cell: usize) -> [f64; 3] {
        let (x, y) = self.xy(cell);
        self.position_xy(x, y)
    }

    /// Like [`Grid::position`], from a column and a row.
    #[inline]
    pub fn position_xy(&self, x: usize, y: usize) -> [f64; 3] {
        let Some(radius) = self.radius_m else {
            return self.plane([x as f64 + 0.5, y as f64 + 0.5]);
        };
        let ([cos_lat, sin_lat], [cos_lon, sin_lon]) = (self.rows[y].parallel, self.meridians[x]);
        [radius * cos_lat * cos_lon, radius * cos_lat * sin_lon, radius * sin_lat]
    }

    /// Like [`Grid::position`], from a latitude and longitude.
    pub fn position_at(&self, lat: f64, lon: f64) -> [f64; 3] {
        let Some(radius) = self.radius_m else {
            // West of the map is nearer to its west edge than to its east one.
            let [x, y] = self.point(lat, lon);
            let turn = self.width as f64 * 360.0 / (self.bounds.east - self.bounds.west);
            let is_west = x > (turn + self.width as f64) / 2.0;
            return self.plane([if is_west { x - turn } else { x }, y]);
        };
        let (sin_lat, cos_lat) = libm::sincos(lat.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(lon.to_radians());
        [radius * cos_lat * cos_lon, radius * cos_lat * sin_lon, radius * sin_lat]
    }

    #[inline]
    fn plane(&self, [x, y]: [f64; 2]) -> [f64; 3] {
        let steps = self.steps_m(0);
        [x * f64::from(steps[0]), y * f64::from(steps[2]), 0.0]
    }

    /// The distance on the ground between two positions.
    pub fn distance_m(&self, from: [f64; 3], to: [f64; 3]) -> f64 {
        let [x, y, z] = [from[0] - to[0], from[1] - to[1], from[2] - to[2]];
        let chord = (x * x + y * y + z * z).sqrt();
        self.radius_m.map_or(chord, |r| 2.0 * r * libm::asin((chord / (2.0 * r)).min(1.0)))
    }
}

/// A longitude within −180° to 180°.
pub fn wrap_longitude(lon: f64) -> f64 {
    (lon + 180.0).rem_euclid(360.0) - 180.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_of_a_globe_cover_its_sphere() {
        let grid = Grid::globe(64, 32, 1000.0, -180.0);
        assert!((grid.area_m2() / (4.0 * PI * 1e6) - 1.0).abs() < 1e-12);
        let (quito, north_pole) = (grid.position_at(0.0, -78.0), grid.position_at(90.0, 0.0));
        assert!((grid.distance_m(quito, north_pole) - 500.0 * PI).abs() < 1e-6);
    }

    #[test]
    fn a_globe_wraps_east_to_west_but_not_over_a_pole() {
        let grid = Grid::globe(8, 4, 1000.0, 0.0);
        assert_eq!(Vec::from_iter(grid.neighbours(0)), [(0, 1), (4, 7), (5, 15), (6, 8), (7, 9)]);
        assert_eq!(grid.span(0, 15), (-1, 1));
        assert_eq!(grid.cell_at(-90.0, -1.0), Some(31));
    }

    #[test]
    fn a_flat_map_ends_at_its_bounds() {
        let bounds = Bounds { west: 179.0, south: 10.0, east: 183.0, north: 12.0 };
        let grid = Grid::flat(4, 2, [100.0, 50.0], bounds);
        assert_eq!(grid.cell_at(10.5, -177.5), Some(7));
        assert_eq!(grid.cell_at(10.5, 178.9), None);
        assert_eq!(grid.position_at(11.0, 178.0), [-100.0, 50.0, 0.0]);
        assert_eq!(grid.neighbours(0).count(), 3);
    }
}
