//! What the layout's shapes make of each cell. Shape by shape, the cells near it are measured abreast.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use seasonc_runtime::noise::Fractal;

use crate::atlas::cells::{each_where, vectorised};
use crate::genesis::Order;
use crate::genesis::document::CountKind;
use crate::genesis::layout::{Basin, Continent, Layout, Limb, Range};
use crate::genesis::level::{Level, noise, noise_at};
use crate::genesis::line::{Abreast, Beside, Line, bell, ease, mix, soft_max, unit};

/// Beyond this distance from any land the sea is at its full depth.
const OPEN_SEA: f32 = 0.3;
/// Foothills reach this many times as far as a range's high part.
const FOOTHILLS: f32 = 2.4;
/// A thread takes this many rows at a time, which stay in its cache.
const BAND_ROWS: usize = 16;
const ABREAST: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub shore: f32,
    pub jaggedness: f32,
    pub uplift_m: f32,
    /// The uplift that age has left.
    pub worn_m: f32,
    pub margin: f32,
    pub plateau: f32,
    pub graben: f32,
    pub basin: f32,
    pub closed: f32,
    pub rim_m: f32,
    /// The nearest continent, and its terrane.
    pub terrane: Option<(u8, u16)>,
}

pub(super) fn samples(order: &Order, layout: &Layout, level: &Level) -> Vec<Sample> {
    let (width, peaks) = (level.grid.width(), noise(order.seed.named("peaks"), 1.0, 3));
    let mut samples = vec![Sample { shore: -OPEN_SEA, ..Sample::default() }; level.grid.cells()];
    samples.par_chunks_mut(BAND_ROWS * width).enumerate().for_each(|(band, samples)| {
        let rows = (band * BAND_ROWS..).take(samples.len() / width);
        let mut points = Vec::with_capacity(samples.len());
        for y in rows {
            let [east, north, up] = level.noise_row(layout.warp.noises.each_ref(), y);
            let shift = |x: usize| Vec3::new(east[x], north[x], up[x]) * layout.warp.reach;
            points.extend((0..width).map(|x| level.point_xy(x, y) + shift(x)));
        }
        for (on, continent) in (0..).zip(&layout.continents) {
            vectorised!(Patch::new(continent, &points, samples, &peaks).add(on, continent));
        }
    });
    fray_shores(order, level, &mut samples);
    samples
}

/// Adds bays and capes, and keeps the land off a flat map's edge.
fn fray_shores(order: &Order, level: &Level, samples: &mut [Sample]) {
    let (seed, jaggedness) = (order.seed.named("shore"), order.recipe.coast.jaggedness.0);
    let octaves = (0.5 / (4.0 * level.cell_size())).max(1.0) as u32;
    let (bays, broken) = (noise(seed.at(0), 4.0, octaves.ilog2() + 1), noise(seed.at(1), 2.0, 2));
    let is_drawn = order.outline.is_some();
    level.each_row(samples, |y, row| {
        let [bays, broken] = level.noise_row([&bays, &broken], y);
        for (x, sample) in row.iter_mut().enumerate() {
            sample.jaggedness = (0.25 + jaggedness)
                * mix(0.3, 1.25, ease(-0.35, 0.35, broken[x]))
                * (1.0 - 0.6 * sample.margin);
            sample.shore += if is_drawn { 0.06 } else { 0.15 } * sample.jaggedness * bays[x];
            if !is_drawn && !level.grid.wraps() {
                let room = level.room_to_edge(level.point_xy(x, y));
                sample.shore = -soft_max(-sample.shore, 0.04 - room, 0.1);
            }
        }
    });
}

/// A band of cells, as one continent sees it.
struct Patch<'a> {
    /// Each cell's place in the continent's plane.
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// About each cell's distance inside this continent's shore.
    shores: Vec<f32>,
    samples: &'a mut [Sample],
    peaks: &'a Fractal,
}

impl<'a> Patch<'a> {
    #[inline(always)]
    fn new(
        continent: &Continent,
        points: &[Vec3],
        samples: &'a mut [Sample],
        peaks: &'a Fractal,
    ) -> Self {
        let (mut xs, mut ys) = (vec![0.0; points.len()], vec![0.0; points.len()]);
        for ((x, y), &point) in xs.iter_mut().zip(&mut ys).zip(points) {
            [*x, *y] = continent.frame.flatten(point).into();
        }
        Self { xs, ys, shores: vec![-OPEN_SEA; points.len()], samples, peaks }
    }

    #[inline(always)]
    fn add(mut self, on: u8, continent: &Continent) {
        for (cells, places) in self.near(&continent.coast, OPEN_SEA).groups() {
            for (&cell, depth) in cells.iter().zip(continent.coast.depths(places)) {
                self.shores[cell] = depth;
            }
        }
        for limb in &continent.limbs {
            self.add_limb(limb);
        }
        for (number, range) in continent.ranges.iter().enumerate() {
            let adds_land = !continent.is_drawn && range.kind.graben.0 == 0.0;
            self.add_range(range, f32::from(on) * 31.0 + number as f32 * 7.0, adds_land);
        }
        for basin in &continent.basins {
            self.add_basin(basin);
        }
        let (mut claimed, is_near) = (Vec::new(), |shore, _| shore > -OPEN_SEA);
        each_where(&self.shores, &self.shores, is_near, |cell| {
            let (shore, best) = (self.shores[cell], &mut self.samples[cell].shore);
            claimed.extend((shore > best.max(-0.5 * OPEN_SEA)).then_some(cell));
            *best = best.max(shore);
        });
        for (cells, places) in self.gathered(claimed).groups() {
            for (&cell, terrane) in cells.iter().zip(continent.nearest_terranes(places)) {
                self.samples[cell].terrane = Some((on, terrane as u16));
            }
        }
    }

    #[inline(always)]
    fn add_limb(&mut self, limb: &Limb) {
        let (mut hills, mut knots) = (Vec::new(), Vec::new());
        for (cell, beside) in self.beside(&limb.spine, limb.widths[0] + OPEN_SEA) {
            let width = mix(limb.widths[0], limb.widths[1], beside.along / limb.spine.length());
            let (shore, side) = (&mut self.shores[cell], if limb.is_land { 1.0 } else { -1.0 });
            *shore = side * soft_max(side * *shore, width - beside.distance, 0.05);
            if limb.is_land && beside.distance < 1.3 * width {
                hills.push((cell, limb.height_m * bell(beside.distance / (1.3 * width))));
                knots.push(Vec3::new(self.xs[cell] * 7.0, self.ys[cell] * 7.0, 0.5));
            }
        }
        for ((cell, height_m), knot) in
            hills.into_iter().zip(noise_at(self.peaks, knots.into_iter()))
        {
            self.samples[cell].raise(height_m * unit(0.65 + 1.3 * knot), 1.0);
        }
    }

    /// `plane` keeps its noise apart from that of other ranges.
    #[inline(always)]
    fn add_range(&mut self, range: &Range, plane: f32, adds_land: bool) {
        let (kind, length, [left, right]) = (&range.kind, range.axis.length(), range.widths);
        let (mean, reach) = ((left + right) / 2.0, FOOTHILLS * 1.3);
        let mut slopes = Vec::new();
        for (cell, beside) in
            self.beside(&range.axis, reach * left.max(right) + OPEN_SEA * kind.margin.0)
        {
            let width = mix(right, left, ease(-0.5 * mean, 0.5 * mean, beside.left));
            let margin = kind.margin.0 * ease(width + OPEN_SEA, 2.0 * width, beside.distance);
            self.samples[cell].margin = self.samples[cell].margin.max(margin);
            if beside.distance <= reach * width {
                slopes.push((cell, beside, width));
            }
        }
        // Along a range its width swells and its summits sag; across it run folds.
        let swell = |at: Beside| Vec3::new(at.along / (7.0 * mean), plane, 0.0);
        let fold = |at: Beside| {
            Vec3::new(at.along / (3.5 * mean), at.left / (0.9 * mean).min(0.07), plane)
        };
        let swells = noise_at(self.peaks, slopes.iter().map(|slope| swell(slope.1)));
        let folds = noise_at(self.peaks, slopes.iter().map(|slope| fold(slope.1)));
        for (((cell, beside, width), swell), fold) in slopes.into_iter().zip(swells).zip(folds) {
            let taper = ease(-0.15, 0.3, beside.along.min(length - beside.along) / length);
            let width = width * (1.0 + 0.6 * swell).clamp(0.6, 1.3) * mix(0.6, 1.0, taper);
            let out = beside.distance / width;
            let profile = 0.8 * mix(bell(out / 1.25), ease(1.2, 0.5, out), kind.plateau.0)
                + 0.2 * bell(out / FOOTHILLS);
            let ridges = 1.0 + (0.3 + 0.6 * kind.folds.0) * (0.45 - 2.2 * fold.abs()).max(-0.7);
            let uplift_m =
                range.height_m * profile * mix(0.3, 1.0, taper) * (1.0 + 0.35 * swell) * ridges;
            let graben = ease(0.5, 0.15, out) * taper * (0.85 + fold).clamp(0.5, 1.0);

            let sample = &mut self.samples[cell];
            sample.raise(uplift_m, Range::kept(range.age));
            sample.plateau =
                sample.plateau.max(kind.plateau.0 * bell(out) * ease(-0.25, 0.2, swell));
            sample.graben = sample.graben.max(kind.graben.0 * graben);
            if adds_land {
                let (shore, ashore) = (&mut self.shores[cell], 1.2 * width - beside.distance);
                *shore += (ashore - *shore).max(0.0) * ease(-0.06, 0.0, ashore);
            }
        }
    }

    #[inline(always)]
    fn add_basin(&mut self, basin: &Basin) {
        for (cell, beside) in self.beside(&basin.axis, 2.0 * basin.width) {
            let (sample, out) = (&mut self.samples[cell], beside.distance / basin.width);
            sample.basin = sample.basin.max(ease(1.15, 0.1, out) * basin.depth);
            sample.rim_m = sample.rim_m.max(basin.rim_m * bell((out - 1.1) / 0.9));
            if basin.role == CountKind::EndorheicBasins {
                sample.closed = sample.closed.max(ease(1.6, 0.8, out));
            }
        }
    }

    /// The cells that may be within a distance of a line, each with where it lies beside it.
    #[inline(always)]
    fn beside(&self, line: &Line, distance: f32) -> Vec<(usize, Beside)> {
        let near = self.near(line, distance);
        let mut besides = Vec::with_capacity(near.cells.len());
        for (cells, places) in near.groups() {
            besides.extend(cells.iter().copied().zip(line.besides(places)));
        }
        besides
    }

    #[inline(always)]
    fn near(&self, line: &Line, distance: f32) -> Near {
        let (mut cells, is_near) =
            (Vec::new(), |x, y| line.may_be_within(Vec2::new(x, y), distance));
        each_where(&self.xs, &self.ys, is_near, |cell| cells.push(cell));
        self.gathered(cells)
    }

    #[inline(always)]
    fn gathered(&self, cells: Vec<usize>) -> Near {
        let mut places = vec![[[0.0; ABREAST]; 2]; cells.len().div_ceil(ABREAST)];
        for ([xs, ys], cells) in places.iter_mut().zip(cells.chunks(ABREAST)) {
            for (lane, &cell) in cells.iter().enumerate() {
                (xs[lane], ys[lane]) = (self.xs[cell], self.ys[cell]);
            }
        }
        Near { cells, places }
    }
}

/// Some cells of a patch, with their places in groups of a vector's width.
struct Near {
    cells: Vec<usize>,
    places: Vec<Abreast<ABREAST>>,
}

impl Near {
    #[inline(always)]
    fn groups(&self) -> impl Iterator<Item = (&[usize], Abreast<ABREAST>)> {
        self.cells.chunks(ABREAST).zip(self.places.iter().copied())
    }
}

impl Sample {
    /// Where ranges meet, the lower adds a little to the higher.
    #[inline(always)]
    fn raise(&mut self, uplift_m: f32, kept: f32) {
        let joined = |a: f32, b: f32| (a * a + b * b).sqrt();
        (self.uplift_m, self.worn_m) =
            (joined(self.uplift_m, uplift_m), joined(self.worn_m, uplift_m * kept));
    }
}
