//! A city from above: with its roofs, or cut open to show the ground floor.

use rayon::prelude::*;
use seasonc_runtime::city::{Bounds, City, Condition, Fixture, Fortunes, Ground, TilePos};

use super::light::Relief;
use super::palette::{self, RUBBLE, SOOT, WEEDS, blotches, grain};
use super::roofs::Roofs;
use super::site::{Site, Spot};
use crate::export::draw::{Canvas, Colour};

/// Shadows, crowns and roof pitches come from at most this many tiles away, or that with the roofs off.
const MARGINS: [u32; 2] = [28, 14];

/// About how many samples lie along a piece that one thread draws.
const PIECE: u32 = 640;

/// How closely a city is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// With its roofs on.
    Roofs { tiles_a_pixel: u32 },
    /// Cut open.
    Floors { pixels_a_tile: u32 },
}

/// Draws a rectangle of tiles.
pub fn draw(city: &City, fortunes: &Fortunes, window: &Bounds, view: View) -> Canvas {
    let (zoom, shrink, margin) = match view {
        View::Roofs { tiles_a_pixel } => (1, tiles_a_pixel, MARGINS[0]),
        View::Floors { pixels_a_tile } => (pixels_a_tile, 1, MARGINS[1]),
    };
    // From far away, two tiles each way stand for all that a pixel covers.
    let stride = if shrink % 2 == 0 { shrink / 2 } else { 1 };
    let (margin, samples) = (margin.next_multiple_of(stride), (shrink / stride) as usize);
    let pixels = |tiles: usize| tiles as u32 * zoom / shrink;
    let side = (PIECE * stride.min(3) / zoom).next_multiple_of(shrink) as i32;
    let starts = |tiles: &std::ops::Range<i32>| tiles.clone().step_by(side as usize);
    let corners: Vec<_> =
        starts(&window.rows).flat_map(|y| starts(&window.columns).map(move |x| (x, y))).collect();

    let piece = |&(x, y): &(i32, i32)| {
        let (columns, rows) =
            (x..window.columns.end.min(x + side), y..window.rows.end.min(y + side));
        let (width, height) = (pixels(columns.len()), pixels(rows.len()));
        let site = Site::new(city, Bounds { columns, rows }.grown(margin as i32));
        let roofs = matches!(view, View::Roofs { .. }).then(|| Roofs::new(&site, stride as usize));
        let setting = &city.settlement().setting;
        let relief = Scene { site, roofs, fortunes, setting, zoom, stride }.relief();
        let (skipped, share) =
            ((margin * zoom / stride) as usize, 1.0 / (samples * samples) as f32);
        let mean = |x: u32, y: u32| {
            let (left, top) = (x as usize * samples + skipped, y as usize * samples + skipped);
            let mut sum = [0.0; 4];
            for row in top..top + samples {
                for colour in &relief.colours[row * relief.width + left..][..samples] {
                    (0..4).for_each(|channel| sum[channel] += colour.0[channel]);
                }
            }
            Colour(sum).scaled(share)
        };
        Canvas::from_fn(width, height, mean)
    };
    let pieces: Vec<Canvas> = corners.par_iter().map(piece).collect();
    let mut canvas =
        Canvas::new(pixels(window.columns.len()), pixels(window.rows.len()), Colour::BLACK);
    for ((x, y), piece) in corners.into_iter().zip(pieces) {
        let corner = [x - window.columns.start, y - window.rows.start];
        canvas.paste(corner.map(|tiles| pixels(tiles as usize) as i32), &piece);
    }
    canvas
}

struct Scene<'a> {
    site: Site,
    roofs: Option<Roofs>,
    fortunes: &'a Fortunes,
    setting: &'a str,
    /// The samples along a tile, and the tiles from one sample to the next. One of them is 1.
    zoom: u32,
    stride: u32,
}

/// A pixel's tile, and its place in tiles.
#[derive(Clone, Copy)]
struct Pixel {
    spot: Spot,
    tile: (i32, i32),
    x: f32,
    y: f32,
    /// From 0, as new, to 1, in ruins.
    decay: f32,
}

impl Scene<'_> {
    fn relief(&self) -> Relief {
        let (Bounds { columns, rows }, zoom) = (&self.site.bounds, self.zoom as i32);
        let along = |tiles: &std::ops::Range<i32>| {
            let samples = (tiles.start * zoom..tiles.end * zoom).step_by(self.stride as usize);
            Vec::from_iter(samples.map(|at| (at.div_euclid(zoom), (at as f32 + 0.5) / zoom as f32)))
        };
        let (columns, rows) = (along(columns), along(rows));
        let count = columns.len() * rows.len();
        let mut relief = Relief {
            width: columns.len(),
            pixels_a_tile: zoom as f32 / self.stride as f32,
            colours: Vec::with_capacity(count),
            heights: Vec::with_capacity(count),
        };
        for (row, y) in rows {
            for &(column, x) in &columns {
                let spot = self.site.at(column, row);
                let (colour, height) = self.surface(Pixel {
                    spot,
                    tile: (column, row),
                    x,
                    y,
                    decay: self.decay(spot),
                });
                relief.colours.push(colour);
                relief.heights.push(height);
            }
        }
        let spreads = |fixture| matches!(fixture, Fixture::Tree | Fixture::Shrub | Fixture::Lamp);
        for TilePos { x, y } in self.site.places_of(spreads) {
            self.plant(&mut relief, x, y, self.site.at(x, y));
        }
        relief.cast_shadows();
        relief
    }

    fn decay(&self, spot: Spot) -> f32 {
        match self.fortunes.condition(spot.plot) {
            Condition::Intact => 0.0,
            Condition::Worn => 0.15,
            Condition::Cracked => 0.45,
            Condition::Broken => 1.0,
        }
    }

    fn surface(&self, pixel: Pixel) -> (Colour, f32) {
        let Pixel { spot, x, y, decay, .. } = pixel;
        let (colour, height) = self
            .roof(pixel)
            .or_else(|| self.fixture(pixel))
            .unwrap_or_else(|| (self.ground(pixel), 0.0));
        if decay == 0.0 || spot.ground == Ground::Water {
            return (colour, height);
        }
        let [red, green, blue, _] = colour.0;
        let grey = Colour::hex(0xfff6e6).scaled((red + green + blue) / 3.0);
        (colour.mix(grey, 0.4 * decay).mix(SOOT, decay.sqrt() * 0.4 * blotches(x, y, 7.0)), height)
    }

    /// Nothing where it has fallen in.
    fn roof(&self, Pixel { spot, tile, x, y, decay }: Pixel) -> Option<(Colour, f32)> {
        let roofs = self.roofs.as_ref().filter(|_| spot.ground == Ground::Floor)?;
        if decay > 0.3 {
            let soundness = 0.45 * blotches(x, y, 9.0)
                + 0.15 * blotches(x, y, 2.5)
                + 0.4 * grain(spot.plot.variant.into(), 0);
            if soundness < 0.66 * decay {
                return None;
            }
        }
        let Bounds { columns, rows } = &self.site.bounds;
        Some(roofs.over(
            (tile.0 - columns.start) as usize,
            (tile.1 - rows.start) as usize,
            spot.plot,
            self.setting,
        ))
    }

    fn fixture(&self, pixel: Pixel) -> Option<(Colour, f32)> {
        let Pixel { spot, tile, x, y, decay } = pixel;
        if matches!(spot.fixture, Fixture::None | Fixture::Tree | Fixture::Shrub | Fixture::Lamp) {
            return None;
        }
        let (mut colour, mut height) = palette::fixture(spot.fixture);
        let is_alike =
            |right, down| self.site.at(tile.0 + right, tile.1 + down).fixture == spot.fixture;
        match spot.fixture {
            Fixture::Hedge => colour = colour.scaled(0.85 + 0.3 * blotches(x, y, 0.7)),
            Fixture::Wall | Fixture::Partition | Fixture::Window if self.roofs.is_some() => {
                (colour, height) = (Colour::hex(0xd9d0c0), 2.5 * height);
            }
            Fixture::Crate | Fixture::Stall => {
                let run = |right: i32, down: i32| {
                    (1..24).take_while(|step| is_alike(-right * step, -down * step)).count() as i32
                };
                let paints = [0xb9793f, 0xb5503f, 0x4f7f9c, 0xd2ae55, 0x5f8a68];
                colour = Colour::hex(
                    paints[(grain((tile.0 - run(1, 0)) >> 3, (tile.1 - run(0, 1)) >> 3) * 4.99)
                        as usize],
                );
            }
            _ => {}
        }
        if decay > 0.3 && blotches(x, y, 3.5) < 0.42 * decay {
            return Some((
                RUBBLE.scaled(0.7 + 0.7 * blotches(x, y, 0.45)),
                0.5 * blotches(x, y, 0.45),
            ));
        }
        // A light edge towards the sun and a dark one away from it part a thing from the floor.
        let rim = (1.2 / self.zoom as f32).min(1.0);
        let (right, down) = (x - tile.0 as f32, y - tile.1 as f32);
        let is_lit = right < rim && !is_alike(-1, 0) || down < rim && !is_alike(0, -1);
        let is_shaded = right > 1.0 - rim && !is_alike(1, 0) || down > 1.0 - rim && !is_alike(0, 1);
        Some((colour.scaled(1.0 + 0.16 * f32::from(is_lit) - 0.2 * f32::from(is_shaded)), height))
    }

    fn ground(&self, Pixel { spot, tile, x, y, decay }: Pixel) -> Colour {
        let colour = palette::ground(spot.ground, spot.plot, self.setting);
        let is_joint = self.zoom > 3
            && (x - (tile.0 & !1) as f32).min(y - (tile.1 & !1) as f32) * (self.zoom as f32) < 1.0;
        let colour = match spot.ground {
            Ground::Water => {
                let near = [(2, 0), (-2, 0), (0, 2), (0, -2), (0, 5), (0, 9), (0, 14), (0, -6)];
                let shore = near.iter().filter(|(right, down)| {
                    self.site.at(tile.0 + right, tile.1 + down).ground != Ground::Water
                });
                return colour
                    .scaled(0.96 + 0.08 * blotches(x, y * 3.0, 30.0))
                    .mix(Colour::hex(0x9ccad0), 0.1 * shore.count() as f32);
            }
            Ground::Terrain => colour
                .mix(Colour::hex(0xb9b287), 0.7 * blotches(x, y, 90.0))
                .scaled(0.95 + 0.08 * blotches(x, y, 11.0)),
            Ground::Grass | Ground::Dirt => {
                colour.scaled(0.92 + 0.1 * blotches(x, y, 14.0) + 0.06 * blotches(x, y, 1.3))
            }
            Ground::Pavement | Ground::Paving | Ground::Floor | Ground::Planks if is_joint => {
                colour.scaled(0.93)
            }
            Ground::Crop => {
                let across =
                    if spot.plot.variant & 4 == 0 { 0.8 * x + 0.6 * y } else { 0.8 * y - 0.6 * x };
                let furrow = ((across / 5.0).rem_euclid(1.0) - 0.5).abs();
                colour.scaled(0.89 + 0.2 * furrow + 0.1 * blotches(x, y, 30.0))
            }
            Ground::Rail => colour.scaled(if (tile.0 + tile.1) % 2 == 0 { 1.25 } else { 1.0 }),
            _ => colour.scaled(0.97 + 0.04 * blotches(x, y, 20.0) + 0.02 * grain(tile.0, tile.1)),
        };
        if decay < 0.3 {
            return colour;
        }
        let debris = RUBBLE.scaled(0.55 + 0.8 * blotches(x, y, 0.9));
        let strewn = if spot.ground == Ground::Floor { 0.42 } else { 0.2 } * decay
            - blotches(x + 500.0, y, 4.0);
        let overgrown = 0.43 * decay - 0.65 * blotches(x, y, 23.0) - 0.35 * blotches(x, y, 2.1);
        let weeds = if self.setting == "station" { SOOT } else { WEEDS }
            .scaled(0.85 + 0.4 * blotches(x, y, 1.1));
        colour
            .mix(
                SOOT,
                if spot.ground == Ground::Floor && self.roofs.is_some() {
                    0.45 * decay
                } else {
                    0.0
                },
            )
            .mix(debris, strewn * 6.0)
            .mix(weeds, overgrown * 9.0)
    }

    /// Trees, shrubs and lamps stand on one tile and spread beyond it.
    fn plant(&self, relief: &mut Relief, x: i32, y: i32, spot: Spot) {
        let (own, zoom) = (grain(x, y), relief.pixels_a_tile);
        let (colour, height) = palette::fixture(spot.fixture);
        let (radius, colour) = match spot.fixture {
            Fixture::Tree => {
                (3.4 + 2.4 * own, colour.mix(Colour::hex(0x8a9f45), grain(y, x) * 0.8))
            }
            Fixture::Shrub if self.setting == "station" => (1.0 + 1.2 * own, RUBBLE),
            Fixture::Shrub => (1.0 + 1.2 * own, colour),
            Fixture::Lamp => (0.6, if self.fortunes.is_lit(spot.plot) { colour } else { SOOT }),
            _ => return,
        };
        let Bounds { columns, rows } = &self.site.bounds;
        let centre = [x - columns.start, y - rows.start].map(|tiles| (tiles as f32 + 0.5) * zoom);
        let colour = colour.mix(Colour::hex(0x5b5c3a), 0.5 * self.decay(spot));
        let height = if self.roofs.is_some() { height } else { height.min(3.5) };
        relief.dome(centre, radius, height, |column, row| {
            let (x, y) = (
                column as f32 / zoom + columns.start as f32,
                row as f32 / zoom + rows.start as f32,
            );
            colour.scaled(0.88 + 0.3 * blotches(x, y, 1.1))
        });
    }
}
