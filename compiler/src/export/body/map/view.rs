//! Where the cells fall in a picture.

use std::ops::Range;

use seasonc_runtime::atlas::Grid;

use super::{INK, PAPER};
use crate::export::draw::{Canvas, Pen, Point};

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

    /// The columns and the rows that it shows.
    pub(super) fn cells(&self) -> [Range<f64>; 2] {
        let span = |axis: usize| f64::from(self.size[axis]) / self.scale[axis];
        [0, 1].map(|axis| self.origin[axis]..self.origin[axis] + span(axis))
    }

    /// The columns and rows that it shows of a coarser grid, with so many of them to a cell, and a
    /// margin. Only a globe's columns may pass the edges, at so many.
    pub(super) fn covered(
        &self,
        density: [f64; 2],
        counts: [usize; 2],
        margin: i64,
    ) -> [Range<i64>; 2] {
        let cells = self.cells();
        [0, 1].map(|axis| {
            let first = (cells[axis].start * density[axis]).floor() as i64 - margin;
            let end = (cells[axis].end * density[axis]).ceil() as i64 + margin;
            let last = counts[axis] as i64 - 1;
            match axis == 0 && self.period.is_some() {
                true => first..end,
                false => first.clamp(0, last)..end.clamp(1, last + 1),
            }
        })
    }

    /// Whether a point is within so many columns and rows of what it shows.
    pub(super) fn is_near(&self, [x, y]: [f64; 2], reach: f64) -> bool {
        let [columns, rows] = self.cells().map(|cells| cells.start - reach..cells.end + reach);
        let x =
            self.period.map_or(x, |period| columns.start + (x - columns.start).rem_euclid(period));
        columns.contains(&x) && rows.contains(&y)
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
