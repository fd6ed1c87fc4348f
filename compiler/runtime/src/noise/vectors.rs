//! The ways to spread noise over vector lanes. All give the bits of one point.

use fearless_simd::Simd;

use super::Fractal;
use super::octave::{self, Edges, Face, Octave, Span};
use crate::real::{Bits, Exact, LANES, Lanes, Real};

/// Vectors that go through each stage together. One alone is a chain of steps that wait for each
/// other, and is too long for a processor to look past.
const ABREAST: usize = 16;

/// Stops along a line whose sums are kept at once.
const STOPS: usize = 40;

impl Fractal {
    /// One point, with an octave in each lane.
    #[inline(always)]
    pub(super) fn octaves_abreast<S: Simd>(&self, simd: S, point: [f32; 3]) -> f32 {
        let (mut octave, mut sum, width) = (self.first_octave(point), 0.0, Lanes::<S>::WIDTH);
        for first in (0..self.octaves as usize).step_by(width) {
            let (count, mut strength) = (width.min(self.octaves as usize - first), octave.strength);
            let [mut places, mut seeds] = [[[0.0; LANES]; 3]; 2];
            for lane in 0..count {
                for axis in 0..3 {
                    places[axis][lane] = octave.at[axis];
                    seeds[axis][lane] = f32::from_bits(octave.axis_seed(axis));
                }
                octave = octave.next();
            }
            let [x, y, z] = Lanes::load_point(simd, places.each_ref().map(|row| &row[..]), 0);
            let [u, v, w] = Lanes::load_point(simd, seeds.each_ref().map(|row| &row[..]), 0);
            let spans =
                [Span::new(x, 0, u.bits()), Span::new(y, 1, v.bits()), Span::new(z, 2, w.bits())];
            let mut values = [0.0; LANES];
            Edges::new(&spans).value().store(&mut values, 0);
            for value in &values[..count] {
                (sum, strength) = (sum + value * strength, strength * 0.5);
            }
        }
        sum.within(-1.0, 1.0)
    }

    /// Fills as many values as make whole vectors, and counts them.
    #[inline(always)]
    pub(super) fn scattered<S: Simd>(
        &self,
        simd: S,
        axes: [&[f32]; 3],
        values: &mut [f32],
    ) -> usize {
        let (zero, width) = (Lanes::splat(simd, 0.0), Lanes::<S>::WIDTH);
        let (vectors, mut points) = (values.len() / width, [[zero; 3]; ABREAST]);
        let mut cells = [Edges { floors: [[zero; 2]; 2], fades: [zero; 2] }; ABREAST];
        for first in (0..vectors).step_by(ABREAST) {
            let (count, mut sums) = (ABREAST.min(vectors - first), [zero; ABREAST]);
            for (at, point) in (first..).zip(&mut points[..count]) {
                *point = self.first_octave(Lanes::load_point(simd, axes, at * width)).at;
            }
            let mut origin = self.first_octave([0.0; 3]);
            for _ in 0..self.octaves {
                let Octave { seed, strength, .. } = origin;
                for (cell, point) in cells.iter_mut().zip(&mut points[..count]) {
                    let octave = Octave { at: *point, seed, strength };
                    let spans = octave.spans();
                    (*point, *cell) = (octave.next().at, Edges::new(&spans));
                }
                for (sum, cell) in sums.iter_mut().zip(&cells[..count]) {
                    *sum = *sum + cell.value() * strength;
                }
                origin = origin.next();
            }
            for (at, sum) in (first..).zip(&sums[..count]) {
                sum.within(-1.0, 1.0).store(values, at * width);
            }
        }
        vectors * width
    }

    /// Lines along `AXIS`, by their two other coordinates, at each of some stops. There are enough
    /// lines for a vector.
    #[inline(always)]
    pub(super) fn lines<S: Simd, const AXIS: usize>(
        &self,
        simd: S,
        [xs, others, stops]: [&[f32]; 3],
        values: &mut [f32],
    ) {
        let (zero, width) = (Lanes::splat(simd, 0.0), Lanes::<S>::WIDTH);
        for (stops, values) in stops.chunks(STOPS).zip(values.chunks_mut(STOPS * xs.len())) {
            let (spans, mut sums) = (self.spans_along(AXIS, stops), [zero; STOPS]);
            // The last vector overlaps the one before it.
            for first in (0..xs.len()).step_by(width).map(|first| first.min(xs.len() - width)) {
                let other = Lanes::load(simd, others, first);
                let mut octave = self.first_octave([Lanes::load(simd, xs, first), other, other]);
                for spans in spans.chunks_exact(stops.len()) {
                    let across = [&octave.span(0), &octave.span(3 - AXIS)];
                    add_line::<_, AXIS>(across, spans, octave.strength, &mut sums);
                    octave = octave.next();
                }
                for (stop, sum) in sums[..stops.len()].iter_mut().enumerate() {
                    sum.within(-1.0, 1.0).store(values, stop * xs.len() + first);
                    *sum = zero;
                }
            }
        }
    }

    /// Where some stops lie in each octave in turn.
    #[inline(always)]
    fn spans_along(&self, axis: usize, stops: &[f32]) -> Vec<Span<f32>> {
        let mut spans = vec![Span::new(0.0, axis, 0); stops.len() * self.octaves as usize];
        for (at, stop) in stops.iter().enumerate() {
            let mut octave = self.first_octave([*stop; 3]);
            for span in spans.iter_mut().skip(at).step_by(stops.len()) {
                (*span, octave) = (octave.span(axis), octave.next());
            }
        }
        spans
    }

    #[inline(always)]
    pub(super) fn nudged<S: Simd>(&self, simd: S, axes: [&[f32]; 3], step: f32, runs: &mut [f32]) {
        let run = runs.len() / 4;
        for first in (0..run).step_by(Lanes::<S>::WIDTH) {
            let mut octave = self.first_octave(Lanes::load_point(simd, axes, first));
            // Each octave is as steep as the first: half as strong, and half as long.
            let (mut sums, steepness) = ([Lanes::splat(simd, 0.0); 4], octave.strength * step);
            for _ in 0..self.octaves {
                let [x, y, z, value] = octave::slopes_and_value(&octave.spans());
                sums = [sums[0] + x, sums[1] + y, sums[2] + z, sums[3] + value * octave.strength];
                octave = octave.next();
            }
            sums[3].within(-1.0, 1.0).store(runs, first);
            for axis in 0..3 {
                let nudged = sums[3] + sums[axis] * (steepness * self.frequency[axis]);
                nudged.within(-1.0, 1.0).store(runs, (axis + 1) * run + first);
            }
        }
    }
}

/// Adds one octave at each stop. Corners are hashed only on entering a cell.
#[inline(always)]
fn add_line<R: Exact, const AXIS: usize>(
    across: [&Span<R>; 2],
    stops: &[Span<f32>],
    strength: f32,
    sums: &mut [R],
) {
    let (zero, mut keys) = (across[0].fade.constant(0.0), stops[0].keys);
    let mut near = Face::<R, AXIS>::new(across, zero.bits().plus(keys[0]));
    let mut far = Face::<R, AXIS>::new(across, zero.bits().plus(keys[1]));
    for (sum, stop) in sums.iter_mut().zip(stops) {
        if stop.keys != keys {
            let [first, second] = stop.keys;
            near = if first == keys[1] { far } else { Face::new(across, zero.bits().plus(first)) };
            (far, keys) = (Face::new(across, zero.bits().plus(second)), stop.keys);
        }
        let [a, b] = near.edges(across[0], zero.constant(stop.offsets[0]));
        let [c, d] = far.edges(across[0], zero.constant(stop.offsets[1]));
        let (own, other) = (zero.constant(stop.fade), across[1].fade);
        let edges = match AXIS {
            1 => Edges { floors: [[a, c], [b, d]], fades: [own, other] },
            _ => Edges { floors: [[a, b], [c, d]], fades: [other, own] },
        };
        *sum = *sum + edges.value() * strength;
    }
}
