//! Gradient noise in three dimensions, with the same bits for one point and at every vector width.

use fearless_simd::{Level, Simd, dispatch};

use crate::Seed;
use crate::real::{Bits, Exact, Interval, LANES, Lanes, Real};

/// Large odd numbers that spread each axis's cells over a word, and one that mixes them upwards.
const STRIDES: [u32; 3] = [0x1dde_90c9, 0x43c4_2e4d, 0x668b_6e2f];
const MIX: u32 = 0x9e37_79b1;

/// Gradients are read from hashes as whole numbers of this size.
const GRADIENT: f32 = 2_147_483_648.0;

/// Each axis's weighted offset, (1 − fade)·t + fade·(1 − t), is at most a half.
const OCTAVE_BOUND: f32 = 1.5 * GRADIENT;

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
        match self.octaves as usize {
            2..=LANES => dispatch!(Level::new(), simd => self.octaves_abreast(simd, point)),
            _ => self.value(point),
        }
    }

    /// One point, with an octave in each lane.
    #[inline(always)]
    fn octaves_abreast<S: Simd>(&self, simd: S, point: [f32; 3]) -> f32 {
        let (mut octave, mut sum, width) = (self.first_octave(point), 0.0, Lanes::<S>::WIDTH);
        for first in (0..self.octaves as usize).step_by(width) {
            let (count, mut strength) = (width.min(self.octaves as usize - first), octave.strength);
            let mut rows = [[0.0; LANES]; 6];
            for lane in 0..count {
                let seeds = axis_seeds(octave.seed).map(f32::from_bits);
                rows.iter_mut()
                    .zip(octave.at.into_iter().chain(seeds))
                    .for_each(|(row, value)| row[lane] = value);
                octave = octave.next();
            }
            let mut read = [Lanes::load(simd, &rows[0], 0); 6];
            for (lanes, row) in read.iter_mut().zip(&rows) {
                *lanes = Lanes::load(simd, row, 0);
            }
            let [x, y, z, east, north, up] = read;
            gradient_noise([x, y, z], [east.bits(), north.bits(), up.bits()])
                .store(&mut rows[0], 0);
            for value in &rows[0][..count] {
                (sum, strength) = (sum + value * strength, strength * 0.5);
            }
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

    /// Like [`Fractal::fill`], with the vector instructions of that level.
    #[doc(hidden)]
    pub fn fill_at(&self, level: Level, axes: [&[f32]; 3], values: &mut [f32]) {
        assert!(axes.iter().all(|axis| axis.len() == values.len()), "lengths differ");
        let (vectors, rest) = values.split_at_mut(values.len() / LANES * LANES);
        dispatch!(level, simd => self.fill_vectors(simd, axes, vectors));
        for (value, at) in rest.iter_mut().zip(vectors.len()..) {
            *value = self.at(axes.map(|axis| axis[at]));
        }
    }

    #[inline(always)]
    fn fill_vectors<S: Simd>(&self, simd: S, [xs, ys, zs]: [&[f32]; 3], values: &mut [f32]) {
        for at in (0..values.len()).step_by(Lanes::<S>::WIDTH) {
            let point =
                [Lanes::load(simd, xs, at), Lanes::load(simd, ys, at), Lanes::load(simd, zs, at)];
            self.value(point).store(values, at);
        }
    }

    #[inline(always)]
    fn value<R: Exact>(&self, point: [R; 3]) -> R {
        let mut sum = point[0].constant(0.0);
        let mut octave = self.first_octave(point);
        for _ in 0..self.octaves {
            sum = sum + gradient_noise(octave.at, octave.seeds(sum)) * octave.strength;
            octave = octave.next();
        }
        sum.within(-1.0, 1.0)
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

/// A place in one octave's lattice.
struct Octave<R> {
    at: [R; 3],
    seed: u32,
    strength: f32,
}

impl<R: Real> Octave<R> {
    /// The shift keeps the lattices' corners, where noise is zero, from lining up.
    #[inline(always)]
    fn next(self) -> Self {
        let [x, y, z] = self.at;
        let at = [x + x + 0.37, y + y + 0.61, z + z + 0.29];
        Self { at, seed: self.seed.times(MIX).plus(1), strength: self.strength * 0.5 }
    }
}

impl<R: Exact> Octave<R> {
    /// Its seeds, in every lane of such a number.
    #[inline(always)]
    fn seeds(&self, like: R) -> [R::Bits; 3] {
        let ([x, y, z], zero) = (axis_seeds(self.seed), like.constant(0.0).bits());
        [zero.plus(x), zero.plus(y), zero.plus(z)]
    }
}

#[inline(always)]
fn axis_seeds(seed: u32) -> [u32; 3] {
    [seed, seed.rotate_left(11), seed.rotate_left(22)]
}

/// One octave, before its strength.
#[inline(always)]
fn gradient_noise<R: Exact>([x, y, z]: [R; 3], seeds: [R::Bits; 3]) -> R {
    let cell = [x.floor(), y.floor(), z.floor()];
    let keys = corner_keys(cell, seeds);
    let [x, y, z] = [x - cell[0], y - cell[1], z - cell[2]];
    let (xs, ys, zs) = ([x, x - 1.0], [y, y - 1.0], [z, z - 1.0]);
    let fades = [fade(x), fade(y), fade(z)];
    let mut faces = [x; 2];
    for k in 0..2 {
        let mut edges = [x; 2];
        for j in 0..2 {
            let mut corners = [x; 2];
            for i in 0..2 {
                let [gx, gy, gz] = gradient::<R>([keys[0][i], keys[1][j], keys[2][k]]);
                corners[i] = xs[i] * gx + ys[j] * gy + zs[k] * gz;
            }
            edges[j] = mix(corners, fades[0]);
        }
        faces[k] = mix(edges, fades[1]);
    }
    mix(faces, fades[2])
}

impl Octave<Interval> {
    /// Bounds each lattice cell that the box meets, unless it is as wide as one.
    fn range(&self) -> Interval {
        if self.at.iter().any(|axis| axis.high - axis.low > 0.75) {
            return Interval::new(-OCTAVE_BOUND, OCTAVE_BOUND).widened(1e-4 * GRADIENT);
        }
        let cells = |axis: usize| {
            let Interval { low, high } = self.at[axis].floor();
            [low, high].into_iter().take(if low == high { 1 } else { 2 })
        };
        let mut range = Interval::EMPTY;
        for z in cells(2) {
            for y in cells(1) {
                cells(0).for_each(|x| range = range.hull(self.range_in([x, y, z])));
            }
        }
        range.widened(1e-4 * GRADIENT)
    }

    fn range_in(&self, cell: [f32; 3]) -> Interval {
        let keys = corner_keys(cell, axis_seeds(self.seed));
        let offsets = [0, 1, 2].map(|axis| (self.at[axis] - cell[axis]).within(0.0, 1.0));
        let [xs, ys, zs] = offsets.map(|offset| [offset, offset - 1.0]);
        let fades = offsets.map(|offset| Interval::new(fade(offset.low), fade(offset.high)));
        let corner = |i: usize, j: usize, k: usize| {
            let [gx, gy, gz] = gradient::<f32>([keys[0][i], keys[1][j], keys[2][k]]);
            xs[i] * gx + ys[j] * gy + zs[k] * gz
        };
        let edge = |j, k| corner(0, j, k).towards(corner(1, j, k), fades[0]);
        let face = |k| edge(0, k).towards(edge(1, k), fades[1]);
        face(0).towards(face(1), fades[2])
    }
}

/// For each axis, its part of the hash of a cell's near and far corners.
#[inline(always)]
fn corner_keys<R: Exact>(cell: [R; 3], seeds: [R::Bits; 3]) -> [[R::Bits; 2]; 3] {
    let x = cell[0].whole_bits().times(STRIDES[0]).sum(seeds[0]);
    let y = cell[1].whole_bits().times(STRIDES[1]).sum(seeds[1]);
    let z = cell[2].whole_bits().times(STRIDES[2]).sum(seeds[2]);
    [[x, x.plus(STRIDES[0])], [y, y.plus(STRIDES[1])], [z, z.plus(STRIDES[2])]]
}

/// Three runs of the hash's high bits, which are the well mixed ones.
#[inline(always)]
fn gradient<R: Exact>([x, y, z]: [R::Bits; 3]) -> [R; 3] {
    let hash = x.xor(y).xor(z).times(MIX);
    [R::from_signed(hash), R::from_signed(hash.left(5)), R::from_signed(hash.left(10))]
}

#[inline(always)]
fn fade<R: Real>(t: R) -> R {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
fn mix<R: Real>([from, to]: [R; 2], share: R) -> R {
    from + (to - from) * share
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
