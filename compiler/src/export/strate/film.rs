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

impl Film {
    /// `trace` is given places in pixels that lie close together.
    pub fn expose(width: u32, height: u32, trace: impl Fn(&[Vec2]) -> Vec<Seen> + Sync) -> Self {
        let (width, height) = (width.max(1) as usize, height.max(1) as usize);
        let mut film = Self { width, height, pixels: vec![Seen::default(); width * height] };
        let middle = |pixel: usize| Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5;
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
        let is_inside = place.min_element() >= 0.0 && place.x < self.width as f32;
        self.pixels.get_mut(place.y as usize * self.width + place.x as usize).filter(|_| is_inside)
    }

    /// The exposure that brings its brighter parts halfway to a pleasant level.
    pub fn metered(&self) -> f32 {
        let mut levels: Vec<f32> =
            self.pixels.iter().step_by(7).map(|seen| seen.light.dot(LUMINANCE)).collect();
        let bright = levels.len() * 4 / 5;
        libm::powf(0.36 / levels.select_nth_unstable_by(bright, f32::total_cmp).1.max(0.01), 0.65)
    }

    pub fn develop(&self, exposure: f32) -> Canvas {
        let scale = self.width.div_ceil(240);
        let (bloom, columns) = self.bloom(scale, exposure);
        Canvas::from_fn(self.width as u32, self.height as u32, |x, y| {
            let place = (Vec2::new(x as f32, y as f32) + 0.5) / scale as f32 + 0.5;
            let (first, share) = (place.y as usize * columns + place.x as usize, place.fract());
            let row = |first: usize| bloom[first].lerp(bloom[first + 1], share.x);
            let own = self.pixels[y as usize * self.width + x as usize].light * exposure;
            let light = own + row(first).lerp(row(first + columns), share.y);
            // A little of each channel spills into the others, so that what is very bright is white.
            let light = light.max(Vec3::ZERO) * 0.96 + light.dot(LUMINANCE) * 0.04;
            let shown = light * (light * 1.6 + 0.42) / (light * (light * 1.55 + 0.95) + 0.52);
            Colour(shown.map(f32::sqrt).extend(1.0).to_array())
        })
    }

    /// The glare of what is bright, on cells of `scale` pixels with a margin, and its columns.
    fn bloom(&self, scale: usize, exposure: f32) -> (Vec<Vec3>, usize) {
        let (columns, rows) = (self.width / scale + 3, self.height / scale + 3);
        let mut glare = vec![Vec3::ZERO; columns * rows];
        for (pixel, seen) in self.pixels.iter().enumerate() {
            let light = seen.light * exposure;
            let cell = (pixel / self.width / scale + 1) * columns + pixel % self.width / scale + 1;
            glare[cell] +=
                light * (light.max_element() - 0.7).clamp(0.0, 1.0) / (scale * scale) as f32;
        }
        let mut sum = vec![Vec3::ZERO; glare.len()];
        for gap in [1, 2, 4, 8] {
            for (stride, count) in [(1, columns), (columns, rows)] {
                let blurred = |cell: usize| {
                    let place = cell / stride % count;
                    let sides = glare[cell - place.min(gap) * stride]
                        + glare[cell + (count - 1 - place).min(gap) * stride];
                    sides * 0.27 + glare[cell] * 0.46
                };
                glare = (0..glare.len()).map(blurred).collect();
            }
            sum.iter_mut().zip(&glare).for_each(|(sum, glare)| *sum += glare * 0.1);
        }
        (sum, columns)
    }
}
