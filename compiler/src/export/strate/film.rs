//! From rays to pixels: tiles, smoothed edges, bloom and exposure.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::scene::Seen;
use crate::export::draw::{Canvas, Colour};

const TILE: usize = 32;
/// More samples for a pixel on an edge, from its middle.
const EXTRA: [Vec2; 3] = [Vec2::new(-0.13, -0.38), Vec2::new(0.39, 0.08), Vec2::new(-0.27, 0.3)];
const LUMINANCE: Vec3 = Vec3::new(0.25, 0.62, 0.13);

/// A picture in linear light, row by row.
pub struct Film {
    width: usize,
    height: usize,
    pixels: Vec<Seen>,
}

fn middle(pixel: usize, width: usize) -> Vec2 {
    Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5
}

/// Values on cells of some pixels, row by row, with a margin of one cell.
pub struct Coarse {
    pub cells: Vec<Vec3>,
    pub columns: usize,
    pub scale: f32,
}

impl Coarse {
    #[inline]
    pub fn at(&self, pixel: Vec2) -> Vec3 {
        let place = pixel / self.scale + 0.5;
        let (column, row) = (place.x as usize, place.y as usize);
        let pair =
            |first: usize| self.cells[first].lerp(self.cells[first + 1], place.x - column as f32);
        let first = row * self.columns + column;
        pair(first).lerp(pair(first + self.columns), place.y - row as f32)
    }

    /// Mixes each cell with those so many away.
    pub fn blur(&mut self, gap: usize) {
        for (stride, count) in [(1, self.columns), (self.columns, self.cells.len() / self.columns)]
        {
            let blurred = |cell: usize| {
                let place = cell / stride % count;
                let sides =
                    [cell - place.min(gap) * stride, cell + (count - 1 - place).min(gap) * stride];
                (self.cells[sides[0]] + self.cells[sides[1]]) * 0.27 + self.cells[cell] * 0.46
            };
            self.cells = (0..self.cells.len()).map(blurred).collect();
        }
    }
}

impl Film {
    /// `trace` is given places in pixels that lie close together.
    pub fn expose(width: u32, height: u32, trace: impl Fn(&[Vec2]) -> Vec<Seen> + Sync) -> Self {
        let (width, height) = (width.max(1) as usize, height.max(1) as usize);
        let mut film = Self { width, height, pixels: vec![Seen::default(); width * height] };
        let middle = |pixel: usize| middle(pixel, width);
        for (pixel, seen) in film.by_tile(|tile| {
            let seen = trace(&Vec::from_iter(tile.iter().copied().map(middle)));
            tile.into_iter().zip(seen).collect()
        }) {
            film.pixels[pixel] = seen;
        }
        for (pixel, light) in film.by_tile(|mut tile| {
            tile.retain(|&pixel| film.is_edge(pixel));
            let places = tile.iter().flat_map(|&pixel| EXTRA.map(|offset| middle(pixel) + offset));
            let seen = trace(&Vec::from_iter(places));
            let mean = |(pixel, extra): (usize, &[Seen])| {
                // Weighed as they will be shown, so that one bright sample does not fill the pixel.
                let all = extra.iter().chain([&film.pixels[pixel]]);
                let weighed =
                    all.map(|seen| seen.light.extend(1.0) / (1.0 + seen.light.max_element()));
                let sum: glam::Vec4 = weighed.sum();
                (pixel, sum.truncate() / sum.w)
            };
            tile.into_iter().zip(seen.chunks(EXTRA.len())).map(mean).collect()
        }) {
            film.pixels[pixel].light = light;
        }
        film
    }

    fn by_tile<T: Send>(&self, each: impl Fn(Vec<usize>) -> Vec<T> + Sync) -> Vec<T> {
        let columns = self.width.div_ceil(TILE);
        let tile = |tile: usize| {
            let span = |first: usize, end: usize| first * TILE..end.min((first + 1) * TILE);
            let row = |y: usize| span(tile % columns, self.width).map(move |x| y * self.width + x);
            each(span(tile / columns, self.height).flat_map(row).collect())
        };
        (0..columns * self.height.div_ceil(TILE)).into_par_iter().flat_map_iter(tile).collect()
    }

    /// Whether a pixel differs from the mean of its neighbours, which one on a gradient does not.
    fn is_edge(&self, pixel: usize) -> bool {
        let tone = |pixel: usize| {
            self.pixels[pixel.min(self.pixels.len() - 1)].light.dot(LUMINANCE).min(2.0).sqrt()
        };
        let bend = |stride: usize| {
            (tone(pixel.saturating_sub(stride)) + tone(pixel + stride) - 2.0 * tone(pixel)).abs()
        };
        bend(1).max(bend(self.width)) > 0.03 + tone(pixel) * 0.16
    }

    /// The pixel at a place, if that is in the picture.
    pub fn at(&mut self, place: Vec2) -> Option<&mut Seen> {
        let [x, y] = place.to_array().map(|axis| axis as usize);
        let is_inside = place.min_element() >= 0.0 && x < self.width && y < self.height;
        is_inside.then(|| &mut self.pixels[y * self.width + x])
    }

    /// Each pixel, with its middle.
    pub fn pixels(&mut self) -> impl Iterator<Item = (Vec2, &mut Seen)> {
        let width = self.width;
        self.pixels.iter_mut().enumerate().map(move |(pixel, seen)| (middle(pixel, width), seen))
    }

    /// The exposure that brings its brighter parts most of the way to that level.
    pub fn metered(&self, level: f32) -> f32 {
        let mut levels: Vec<f32> =
            self.pixels.iter().step_by(7).map(|seen| seen.light.dot(LUMINANCE)).collect();
        let bright = levels.len() * 4 / 5;
        libm::powf(level / levels.select_nth_unstable_by(bright, f32::total_cmp).1.max(0.01), 0.7)
    }

    pub fn develop(&self, exposure: f32) -> Canvas {
        let bloom = self.bloom(exposure);
        Canvas::from_fn(self.width as u32, self.height as u32, |x, y| {
            let own = self.pixels[y as usize * self.width + x as usize].light * exposure;
            let light = own + bloom.at(Vec2::new(x as f32, y as f32) + 0.5);
            // A little of each channel spills into the others, so that what is very bright is white.
            let light = light.max(Vec3::ZERO) * 0.96 + light.dot(LUMINANCE) * 0.04;
            let shown = light * (light * 2.0 + 0.26) / (light * (light * 1.92 + 0.85) + 0.5);
            Colour(shown.map(f32::sqrt).extend(1.0).to_array())
        })
    }

    /// The glare of what is bright.
    fn bloom(&self, exposure: f32) -> Coarse {
        let scale = self.width.div_ceil(240);
        let (columns, rows) = (self.width / scale + 3, self.height / scale + 3);
        let mut glare =
            Coarse { cells: vec![Vec3::ZERO; columns * rows], columns, scale: scale as f32 };
        for (pixel, seen) in self.pixels.iter().enumerate() {
            let light = seen.light * exposure;
            let cell = (pixel / self.width / scale + 1) * columns + pixel % self.width / scale + 1;
            glare.cells[cell] +=
                light * (light.max_element() - 0.7).clamp(0.0, 1.0) / (scale * scale) as f32;
        }
        let mut cells = vec![Vec3::ZERO; glare.cells.len()];
        for gap in [1, 2, 4, 8] {
            glare.blur(gap);
            cells.iter_mut().zip(&glare.cells).for_each(|(sum, glare)| *sum += glare * 0.08);
        }
        Coarse { cells, ..glare }
    }
}
