//! The ground that every map is drawn on: shaded land, shores and waters.

use rayon::prelude::*;
use seasonc_runtime::noise::Fractal;

use super::texels::{HEIGHT, LAKE, LAND, OUTSIDE, Texels, WET};
use super::{Map, PAPER};
use crate::export::draw::{Canvas, Colour, Point, spread};

pub const LAKE_COLOUR: Colour = Colour::hex(0xa5cfe3);
const SHORE: Colour = Colour::hex(0x3c5d73);
const SHALLOWS: Colour = Colour::hex(0xcbe5ea);
/// By depth, in units of the land's relief.
const DEPTHS: [(f32, Colour); 4] = [
    (0.0, Colour::hex(0xb2d6e2)),
    (0.15, Colour::hex(0x9dc7db)),
    (0.7, Colour::hex(0x84b2d0)),
    (1.6, Colour::hex(0x6f9fc4)),
];
const SUNLIGHT: Colour = Colour::hex(0xfffbe6);
const SHADOW: [f32; 3] = [0.42, 0.44, 0.56];

#[derive(Clone, Copy, Default)]
struct Pixel {
    land: [f32; 3],
    height: f32,
    wet: f32,
    lake: f32,
    outside: f32,
}

/// The fields at every pixel.
pub struct Relief {
    size: [usize; 2],
    pixels: Vec<Pixel>,
    /// Pixels from the nearest land, or from the picture's edge.
    pub offshore: Vec<f32>,
    /// Pixels from the nearest land.
    from_land: Vec<f32>,
}

impl Relief {
    pub fn new(map: &Map, texels: &Texels) -> Self {
        let (view, [width, height]) = (&map.view, map.view.size.map(|side| side as usize));
        let mut pixels = vec![Pixel::default(); width * height];
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, pixels)| {
            let [[west, south], [east, _]] = [0.5, 1.5].map(|x| view.point([x, y as f32 + 0.5]));
            let (row, grain) = (texels.row(south), grain(map, [west, south], east - west, width));
            for (x, (pixel, grain)) in pixels.iter_mut().zip(grain).enumerate() {
                let at = west + (east - west) * x as f64;
                let (texel, ahead) = (row.at(at), row.at(at + 0.6 * f64::from(grain)));
                let share = 1.0 / texel[LAND].max(1e-6);
                // The grain is as rough as the ground round it, so plains stay smooth.
                let rough = (ahead[HEIGHT] - texel[HEIGHT]) * 0.5
                    + grain * 0.012 * texel[HEIGHT].clamp(0.0, 1.0);
                *pixel = Pixel {
                    land: [texel[0] * share, texel[1] * share, texel[2] * share],
                    height: texel[HEIGHT] + rough,
                    wet: texel[WET] + 0.22 * grain,
                    lake: texel[LAKE] / (1.0 - texel[LAND]).max(1e-3),
                    outside: texel[OUTSIDE],
                };
            }
        });
        let mut from_land: Vec<_> = pixels
            .iter()
            .map(|pixel| if pixel.wet < 0.0 && pixel.outside < 0.5 { 0.0 } else { 1e4 })
            .collect();
        spread(&mut from_land, width);
        let mut offshore = from_land.clone();
        for (y, row) in offshore.chunks_exact_mut(width).enumerate() {
            let ([left, right], from_pole) = (view.edges(y as f32), y.min(height - y) as f32);
            for (x, distance) in row.iter_mut().enumerate() {
                *distance =
                    distance.min(0.5 * (x as f32 - left).min(right - x as f32).min(from_pole));
            }
        }
        Self { size: [width, height], pixels, offshore, from_land }
    }

    /// Whether a sea or a lake shows there.
    pub fn is_wet(&self, [x, y]: Point) -> bool {
        self.at(x as isize, y as isize).wet > 0.0
    }

    pub fn height(&self, [x, y]: Point) -> f32 {
        self.at(x as isize, y as isize).height
    }

    #[inline]
    fn at(&self, x: isize, y: isize) -> &Pixel {
        let [width, height] = self.size.map(|side| side as isize);
        &self.pixels[(y.clamp(0, height - 1) * width + x.clamp(0, width - 1)) as usize]
    }

    /// How much the ground rises to the south-east over that reach, and how steep it is.
    #[inline]
    fn slope(&self, x: isize, y: isize, reach: isize, floor: f32) -> [f32; 2] {
        let height = |x, y| self.at(x, y).height.max(floor);
        let (east, south) = (
            height(x + reach, y) - height(x - reach, y),
            height(x, y + reach) - height(x, y - reach),
        );
        [0.7 * (east + south), (east * east + south * south).sqrt()]
    }

    /// What makes most of the land's slopes over that reach less than 1.
    fn exaggeration(&self, reach: isize, floor: f32) -> f32 {
        let (width, step) = (self.size[0], (self.pixels.len() / 30_000) | 1);
        let land = (0..self.pixels.len()).step_by(step).filter(|&at| self.pixels[at].wet < 0.0);
        let mut slopes: Vec<_> = land
            .map(|at| self.slope((at % width) as isize, (at / width) as isize, reach, floor)[1])
            .collect();
        slopes.sort_unstable_by(f32::total_cmp);
        1.0 / slopes.get(slopes.len() * 92 / 100).copied().unwrap_or(1.0).max(0.002 * reach as f32)
    }

    pub fn paint(&self, map: &Map) -> Canvas {
        let has_sea = self.pixels.iter().any(|pixel| pixel.wet > 0.0 && pixel.lake < 0.5);
        let (floor, weight) = (if has_sea { 0.0 } else { f32::MIN }, map.view.weight());
        let broad = (5.0 * weight) as isize;
        let gains = [1, broad].map(|reach| self.exaggeration(reach, floor));
        Canvas::from_fn(map.view.size[0], map.view.size[1], |x, y| {
            let (x, y) = (x as isize, y as isize);
            let pixel = self.at(x, y);
            let (east, south) = (self.at(x + 1, y), self.at(x, y + 1));
            let across = |here: f32, east: f32, south: f32| {
                here / ((east - here) * (east - here) + (south - here) * (south - here))
                    .sqrt()
                    .max(1e-4)
            };
            let from_shore = across(pixel.wet, east.wet, south.wet);
            let land = || {
                let (fine, coarse) = (self.slope(x, y, 1, floor), self.slope(x, y, broad, floor));
                let facing = 0.6 * fine[0] * gains[0] + 0.35 * coarse[0] * gains[1];
                shaded(pixel, facing, fine[1] * gains[0])
            };
            let water = || {
                let from_land = self.from_land[y as usize * self.size[0] + x as usize] / weight;
                let seabed = self.slope(x, y, 2, f32::MIN)[0] * gains[0];
                sea(pixel.height, seabed, from_land).mix(LAKE_COLOUR, 2.0 * pixel.lake - 0.5)
            };
            let colour = match from_shore {
                ..-1.5 => land(),
                1.5.. => water(),
                _ => land()
                    .mix(water(), from_shore + 0.5)
                    .mix(SHORE, 0.75 * weight * (1.0 - from_shore.abs() / 1.1)),
            };
            colour.mix(
                PAPER,
                0.5 + across(pixel.outside - 0.5, east.outside - 0.5, south.outside - 0.5),
            )
        })
    }
}

/// Fine noise along a row, which gives a coarse grid's shores and slopes some texture.
fn grain(map: &Map, [west, south]: [f64; 2], step: f64, count: usize) -> Vec<f32> {
    let mut values = vec![0.0; count];
    let strength = (map.view.cell_pixels() / 1.5 - 1.0).min(1.0);
    if strength > 0.0 {
        let octaves = (map.view.cell_pixels() as u32).max(2).ilog2().min(5);
        let xs: Vec<_> = (0..count).map(|x| (west + step * x as f64) as f32).collect();
        let fractal = Fractal::new(map.atlas.plan().body.seed.named("grain"), [0.7; 3], octaves);
        fractal.fill(&xs, &vec![south as f32; count], &vec![0.37; count], &mut values);
        values.iter_mut().for_each(|value| *value *= strength);
    }
    values
}

/// Lit from the north-west: warm where it faces the sun, cool in shadow, and paler with height.
#[inline]
fn shaded(pixel: &Pixel, facing: f32, steepness: f32) -> Colour {
    let ease = |value: f32| value / (1.0 + value.abs());
    let [red, green, blue] = pixel.land;
    let height = pixel.height.clamp(-0.2, 1.2);
    let ground = Colour([red, green, blue, 1.0]).mix(SUNLIGHT, 0.07 + 0.26 * height);
    let light = ease(facing - 0.12 * steepness);
    if light > 0.0 {
        return ground.mix(SUNLIGHT, 0.62 * light);
    }
    let [red, green, blue, _] = ground.0;
    ground.mix(Colour([red * SHADOW[0], green * SHADOW[1], blue * SHADOW[2], 1.0]), -1.05 * light)
}

/// Darker with depth, with the seabed faintly shaded, and paler along the shore.
#[inline]
fn sea(height: f32, facing: f32, from_land: f32) -> Colour {
    let glow = (1.0 - from_land / 14.0).max(0.0);
    Colour::ramp(&DEPTHS, -height)
        .scaled(1.0 + 0.045 * facing / (1.0 + facing.abs()))
        .mix(SHALLOWS, 0.7 * glow * glow)
}
