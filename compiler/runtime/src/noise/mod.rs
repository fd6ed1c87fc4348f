//! Gradient noise in three dimensions, with the same bits for one point and at every vector width.

mod octave;
mod vectors;

use fearless_simd::{Level, dispatch};

use self::octave::{Edges, GRADIENT, Octave};
use crate::Seed;
use crate::real::{Interval, LANES, Real};

/// Octaves of noise, each with twice the frequency and half the strength of the last.
///
/// Values have a mean of 0 and a deviation of about 0.3, and are clamped to ±1. Coordinates must
/// be finite, and within four million of the shortest wavelength.
#[derive(Clone, Copy, Debug)]
pub struct Fractal {
    seed: u32,
    frequency: [f32; 3],
    octaves: u32,
    /// The first octave's strength.
    strength: f32,
}

impl Fractal {
    /// `frequency` is the first octave's cells for each unit of x, y and z.
    pub fn new(seed: Seed, frequency: [f32; 3], octaves: u32) -> Self {
        let power = (0..octaves).fold(0.0, |power: f32, _| power * 0.25 + 1.0);
        let strength = 1.6 / (GRADIENT * power.max(1.0).sqrt());
        Self { seed: seed.bits() as u32, frequency, octaves, strength }
    }

    /// The value at one point.
    pub fn at(&self, point: [f32; 3]) -> f32 {
        if (2..=LANES).contains(&(self.octaves as usize)) {
            return dispatch!(Level::new(), simd => self.octaves_abreast(simd, point));
        }
        let (mut octave, mut sum) = (self.first_octave(point), 0.0);
        for _ in 0..self.octaves {
            sum += Edges::new(&octave.spans()).value() * octave.strength;
            octave = octave.next();
        }
        sum.within(-1.0, 1.0)
    }

    /// The values at many points, several times faster than one at a time.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn fill(&self, xs: &[f32], ys: &[f32], zs: &[f32], values: &mut [f32]) {
        self.fill_at(Level::new(), [xs, ys, zs], values);
    }

    /// The values at each place at each height, a height at a time. Points above one another share
    /// most of their work, so this is several times faster again.
    ///
    /// # Panics
    /// Unless there is a y for each x, and a value for each place and height.
    pub fn fill_columns(&self, xs: &[f32], ys: &[f32], heights: &[f32], values: &mut [f32]) {
        self.fill_columns_at(Level::new(), [xs, ys, heights], values);
    }

    /// The values where at least [`LANES`] xs cross some ys at the height 0, a row at a time.
    pub(crate) fn fill_rows(&self, xs: &[f32], ys: &[f32], values: &mut [f32]) {
        let axes = [xs, &vec![0.0; xs.len()], ys];
        dispatch!(Level::new(), simd => self.lines::<_, 1>(simd, axes, values));
    }

    pub(crate) fn fill_at(&self, level: Level, axes: [&[f32]; 3], values: &mut [f32]) {
        assert!(axes.iter().all(|axis| axis.len() == values.len()), "lengths differ");
        let done = dispatch!(level, simd => self.scattered(simd, axes, values));
        (done..values.len()).for_each(|at| values[at] = self.at(axes.map(|axis| axis[at])));
    }

    pub(crate) fn fill_columns_at(&self, level: Level, axes: [&[f32]; 3], values: &mut [f32]) {
        let ([xs, ys, heights], places) = (axes, axes[0].len());
        assert!(ys.len() == places && values.len() == places * heights.len(), "lengths differ");
        if self.frequency[2] == 0.0 && heights.len() > 1 {
            self.fill_columns_at(level, [xs, ys, &heights[..1]], &mut values[..places]);
            return (1..heights.len())
                .for_each(|layer| values.copy_within(..places, layer * places));
        }
        if places >= LANES {
            return dispatch!(level, simd => self.lines::<_, 2>(simd, axes, values));
        }
        for (at, value) in values.iter_mut().enumerate() {
            *value = self.at([xs[at % places], ys[at % places], heights[at / places]]);
        }
    }

    /// Fills four runs of whole vectors: the values at the points, and then nearly those at a short
    /// `step` from them along x, y and z.
    pub(crate) fn fill_nudged(&self, level: Level, axes: [&[f32]; 3], step: f32, runs: &mut [f32]) {
        dispatch!(level, simd => self.nudged(simd, axes, step, runs));
    }

    /// Bounds the values in a box.
    pub(crate) fn range(&self, area: [Interval; 3]) -> Interval {
        let mut sum = Interval::exactly(0.0);
        let mut octave = self.first_octave(area);
        for _ in 0..self.octaves {
            sum = sum + octave.range() * octave.strength;
            octave = octave.next();
        }
        sum.within(-1.0, 1.0)
    }

    #[inline(always)]
    fn first_octave<R: Real>(&self, [x, y, z]: [R; 3]) -> Octave<R> {
        let [fx, fy, fz] = self.frequency;
        let at = [x * fx + 0.31, y * fy + 0.57, z * fz + 0.43];
        Octave { at, seed: self.seed, strength: self.strength }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scattered(count: usize) -> [Vec<f32>; 3] {
        let axis = |axis| (0..count).map(move |at| Seed::new(axis).nth(at).uniform(-900.0, 900.0));
        [0, 1, 2].map(|index| axis(index).map(|value| value as f32).collect())
    }

    #[test]
    fn every_vector_level_gives_the_bits_of_one_point() {
        let noise = Fractal::new(Seed::new(4), [0.11, 0.07, 0.3], 4);
        let [xs, ys, zs] = scattered(1003);
        for level in crate::vector_levels() {
            let mut values = vec![0.0; xs.len()];
            noise.fill_at(level, [&xs, &ys, &zs], &mut values);
            for (at, value) in values.iter().enumerate() {
                assert_eq!(value.to_bits(), noise.at([xs[at], ys[at], zs[at]]).to_bits());
            }
        }
    }

    #[test]
    fn columns_have_the_bits_of_one_point_at_every_vector_level() {
        let noise = Fractal::new(Seed::new(4), [0.11, 0.07, 0.3], 4);
        // In one cell, on into the next, past several, and back.
        let heights = Vec::from_iter((0..70).map(|at| (at * at % 97) as f32 * 0.11 - 4.0));
        for (level, places) in crate::vector_levels().into_iter().flat_map(|at| [(at, 3), (at, 37)])
        {
            let ([xs, ys, _], mut values) = (scattered(places), vec![0.0; places * heights.len()]);
            noise.fill_columns_at(level, [&xs, &ys, &heights], &mut values);
            for (at, value) in values.iter().enumerate() {
                let point = [xs[at % places], ys[at % places], heights[at / places]];
                assert_eq!(value.to_bits(), noise.at(point).to_bits());
            }
        }
    }

    #[test]
    fn rows_have_the_bits_of_one_point() {
        let noise = Fractal::new(Seed::new(4), [0.11, 0.07, 0.3], 4);
        let ([xs, ..], ys) = (scattered(19), Vec::from_iter((0..50).map(|at| at as f32 - 9.0)));
        let mut values = vec![0.0; 19 * 50];
        noise.fill_rows(&xs, &ys, &mut values);
        for (at, value) in values.iter().enumerate() {
            assert_eq!(value.to_bits(), noise.at([xs[at % 19], ys[at / 19], 0.0]).to_bits());
        }
    }

    #[test]
    fn nudged_values_follow_the_slope() {
        let (noise, step) = (Fractal::new(Seed::new(4), [0.11, 0.07, 0.3], 3), 1.0 / 256.0);
        let [xs, ys, zs] =
            scattered(64).map(|axis| Vec::from_iter(axis.iter().map(|at| at / 64.0)));
        let mut runs = [0.0; 256];
        noise.fill_nudged(Level::new(), [&xs, &ys, &zs], step, &mut runs);
        for (at, value) in runs.into_iter().enumerate() {
            let mut point = [xs[at % 64], ys[at % 64], zs[at % 64]];
            (at / 64).checked_sub(1).into_iter().for_each(|axis| point[axis] += step);
            assert!((value - noise.at(point)).abs() < step * 0.02, "{at}");
        }
    }

    #[test]
    fn the_deviation_is_the_same_for_any_number_of_octaves() {
        let [xs, ys, zs] = scattered(20_000);
        for octaves in [1, 3, 6] {
            let mut values = vec![0.0; xs.len()];
            Fractal::new(Seed::new(1), [0.2; 3], octaves).fill(&xs, &ys, &zs, &mut values);
            let mean = values.iter().sum::<f32>() / 20_000.0;
            let deviation = (values.iter().map(|v| v * v).sum::<f32>() / 20_000.0).sqrt();
            assert!(mean.abs() < 0.01 && (deviation - 0.3).abs() < 0.04, "{mean} {deviation}");
        }
    }
}
