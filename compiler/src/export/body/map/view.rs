//! Where the cells fall in a picture.

use seasonc_runtime::atlas::Grid;

use super::{INK, PAPER};
use crate::export::draw::{Canvas, Colour, Pen, Point};

/// Lines have their full weight in a picture of this many pixels.
const FULL_SIZE: f32 = 2400.0 * 1200.0;

/// A window on a grid, and the picture that it fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// The window's north-west corner, in cells.
    origin: [f64; 2],
    /// Pixels a cell, across and down.
    scale: [f64; 2],
    /// The columns of a globe.
    period: Option<f64>,
    /// Whether the parallels shorten towards the poles.
    is_rounded: bool,
}

impl View {
    /// The whole map as a rectangle, so many pixels on its longer side.
    pub fn whole(grid: &Grid, pixels: u32) -> Self {
        Self::window(grid, [0.0; 2], [grid.width() as f64, grid.height() as f64], pixels)
    }

    /// So many columns and rows from a corner, so many pixels on the longer side. A globe's window
    /// may pass its seam.
    pub fn window(grid: &Grid, origin: [f64; 2], cells: [f64; 2], pixels: u32) -> Self {
        let steps = grid.steps_m(0).map(f64::from);
        let cell = match grid.wraps() {
            true => [2.0 / grid.width() as f64, 1.0 / grid.height() as f64],
            false => [steps[0], steps[2]],
        };
        let lengths = [cells[0] * cell[0], cells[1] * cell[1]];
        let size = lengths.map(|length| {
            (f64::from(pixels) * length / lengths[0].max(lengths[1])).round().max(1.0)
        });
        let (scale, period) =
            ([size[0] / cells[0], size[1] / cells[1]], grid.wraps().then_some(grid.width() as f64));
        Self { size: size.map(|side| side as u32), origin, scale, period, is_rounded: false }
    }

    /// Like [`Self::whole`], but a globe is in Kavrayskiy's seventh projection, which keeps the
    /// shapes of its lands better.
    pub fn framed(grid: &Grid, pixels: u32) -> Self {
        let whole = Self::whole(grid, pixels);
        if !grid.wraps() {
            return whole;
        }
        let height = (f64::from(pixels) / 3_f64.sqrt()).round().max(1.0);
        let scale = [whole.scale[0], height / grid.height() as f64];
        Self { size: [whole.size[0], height as u32], scale, is_rounded: true, ..whole }
    }

    /// The pixel of a latitude and longitude.
    pub fn pixel_at(&self, grid: &Grid, lat: f64, lon: f64) -> Point {
        self.pixel_within(grid.point(lat, lon))
    }

    /// The pixel of a point given in cells. On a globe it is the one east of the window's west edge.
    pub fn pixel_within(&self, [x, y]: [f64; 2]) -> Point {
        let x = self
            .period
            .map_or(x, |period| self.origin[0] + (x - self.origin[0]).rem_euclid(period));
        self.pixel([x, y])
    }

    /// The point, in cells, that a pixel shows.
    #[inline]
    pub fn point(&self, [x, y]: Point) -> [f64; 2] {
        let middle = f64::from(self.size[0]) / 2.0;
        let x = middle + (f64::from(x) - middle) / self.breadth(y.into());
        [self.origin[0] + x / self.scale[0], self.origin[1] + f64::from(y) / self.scale[1]]
    }

    /// A line given in cells, in pixels: once for each time that it shows.
    pub fn lines(&self, points: &[[f64; 2]]) -> Vec<Vec<Point>> {
        let (west, east) = points
            .iter()
            .fold((f64::MAX, f64::MIN), |(west, east), &[x, _]| (west.min(x), east.max(x)));
        let window = [self.origin[0], self.origin[0] + f64::from(self.size[0]) / self.scale[0]];
        let shifts =
            self.period.map_or([Some(0.0), None, None], |period| [0.0, -period, period].map(Some));
        let shown = shifts
            .into_iter()
            .flatten()
            .filter(|shift| east + shift > window[0] && west + shift < window[1]);
        shown
            .map(|shift| points.iter().map(|&[x, y]| self.pixel([x + shift, y])).collect())
            .collect()
    }

    pub(super) fn pixel(&self, [x, y]: [f64; 2]) -> Point {
        let (x, y) = ((x - self.origin[0]) * self.scale[0], (y - self.origin[1]) * self.scale[1]);
        let middle = f64::from(self.size[0]) / 2.0;
        [(middle + (x - middle) * self.breadth(y)) as f32, y as f32]
    }

    /// The share of the picture's width that the map has at that height.
    #[inline]
    fn breadth(&self, y: f64) -> f64 {
        let from_equator = (y / f64::from(self.size[1]) - 0.5).clamp(-0.5, 0.5);
        if self.is_rounded { (1.0 - 3.0 * from_equator * from_equator).sqrt() } else { 1.0 }
    }

    /// The pixels at which the map starts and ends at that height.
    pub(super) fn edges(&self, y: f32) -> [f32; 2] {
        let (middle, breadth) = (self.size[0] as f32 / 2.0, self.breadth(y.into()) as f32);
        [middle * (1.0 - breadth), middle * (1.0 + breadth)]
    }

    /// The height of a cell, in pixels.
    pub(super) fn cell_pixels(&self) -> f32 {
        self.scale[1] as f32
    }

    /// What the widths of lines are multiplied by.
    pub(super) fn weight(&self) -> f32 {
        (self.size[0] as f32 * self.size[1] as f32 / FULL_SIZE).sqrt().sqrt().clamp(0.6, 1.3)
    }

    /// The latitudes and the longitudes at which lines are drawn.
    pub(super) fn graticule(&self, grid: &Grid) -> [Vec<f64>; 2] {
        let [width, height] = self.size.map(|side| side as f32);
        let (north, south) =
            (grid.degrees(self.point([0.0, 0.0])).0, grid.degrees(self.point([0.0, height])).0);
        let [west, east] = [0.0, width].map(|x| grid.degrees(self.point([x, height / 2.0])).1);
        let steps =
            [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0];
        let lines = |low: f64, high: f64, pixels: f32| {
            let step = steps
                .into_iter()
                .find(|step| step / (high - low) * f64::from(pixels) >= 260.0)
                .unwrap_or(30.0);
            let inside = (low / step + 0.02).ceil() as i64..=(high / step - 0.02).floor() as i64;
            inside.map(|line| line as f64 * step).collect()
        };
        [lines(south, north, height), lines(west, east, width)]
    }

    /// The column, in cells, of a longitude as [`Self::graticule`] gives it.
    pub(super) fn column(grid: &Grid, lon: f64) -> f64 {
        let bounds = grid.bounds();
        (lon - bounds.west) / (bounds.east - bounds.west) * grid.width() as f64
    }

    pub(super) fn draw_graticule(&self, grid: &Grid, canvas: &mut Canvas) {
        let [latitudes, longitudes] = self.graticule(grid);
        let parallels = latitudes.into_iter().map(|lat| {
            let y = self.pixel(grid.point(lat, 0.0))[1];
            self.edges(y).map(|x| [x, y]).to_vec()
        });
        let meridians = longitudes.into_iter().map(|lon| {
            let point =
                |step: u8| [Self::column(grid, lon), f64::from(step) / 90.0 * grid.height() as f64];
            (0..=90).map(|step| self.pixel(point(step))).collect()
        });
        canvas.lines(parallels.chain(meridians), Pen::new(Colour::hex(0x28445c).alpha(0.2), 0.8));
    }

    /// Covers what was drawn beyond a rounded map's edges, and outlines it.
    pub(super) fn trim(&self, canvas: &mut Canvas) {
        if !self.is_rounded {
            return;
        }
        let [width, height] = self.size.map(|side| side as f32);
        let side = |side: usize| {
            (0..=180_u8)
                .map(|step| height * f32::from(step) / 180.0)
                .map(move |y| [self.edges(y)[side], y])
        };
        for (edge, x) in [(side(0), -1.0), (side(1), width + 1.0)] {
            canvas.polygon(&Vec::from_iter(edge.chain([[x, height], [x, 0.0]])), PAPER);
        }
        let inset = |[x, y]: Point| {
            [x.clamp(0.8, (width - 0.8).max(0.8)), y.clamp(0.8, (height - 0.8).max(0.8))]
        };
        let outline = side(0).chain(side(1).rev()).chain(side(0).take(1)).map(inset);
        canvas.line(&Vec::from_iter(outline), Pen::new(INK, 1.6));
    }
}
