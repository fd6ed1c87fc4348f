//! Many points at once: each channel and each step is one vector loop over all of them.

use std::cell::RefCell;

use fearless_simd::dispatch;
use glam::Vec3;

use super::channel::{Channel, GIVEN, SLOTS, Slot};
use super::domain::Mover;
use super::loops::{apply, claim, displace};
use super::tape::Tape;
use super::{Field, RANGE, REACH};
use crate::noise::Fractal;
use crate::real::{LANES, Real, lanes_at};
use crate::strate::Side;

/// The most points in a batch: 9³, in whole vectors. Its channels stay in the first-level cache.
pub(in crate::strate) const BATCH: usize = 736;
/// The most points whose slopes one batch finds.
pub(in crate::strate) const NUDGED: usize = BATCH / 4 / LANES * LANES;
/// The longest side of a grid.
const SIDE: usize = 9;

thread_local! {
    /// The memory of batches that have ended. Getting it anew costs as much as a hundred points.
    static SPARE: RefCell<Vec<Vec<Vec<f32>>>> = const { RefCell::new(Vec::new()) };
}

/// The channels of up to [`BATCH`] points.
pub(in crate::strate) struct Batch<'a> {
    field: &'a Field,
    /// By slot, and then the densities. Each is empty until it is first written.
    channels: Vec<Vec<f32>>,
    known: u64,
    /// The number of points, rounded up to whole vectors.
    length: usize,
    /// The points in a vector.
    width: usize,
    layout: Layout,
}

/// What is known of how the points lie, which spares most of the work on noise.
#[derive(Clone, Copy)]
enum Layout {
    Scattered,
    /// A cube of `side`³, a level layer at a time.
    Grid {
        side: usize,
    },
    /// Four runs: some points, and the same a `step` farther along x, y and z.
    Nudged {
        step: f32,
    },
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        // A thread that is ending has no more use for it.
        let _ = SPARE.try_with(|spare| spare.borrow_mut().push(std::mem::take(&mut self.channels)));
    }
}

impl<'a> Batch<'a> {
    pub fn new(field: &'a Field) -> Self {
        let channel =
            |slot| vec![0.0; BATCH * usize::from(slot == SLOTS || GIVEN >> slot & 1 == 1)];
        let spare = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten();
        let channels = spare.unwrap_or_else(|| (0..=SLOTS).map(channel).collect());
        let (width, layout) = (lanes_at(field.level), Layout::Scattered);
        Self { field, channels, known: GIVEN, length: 0, width, layout }
    }

    /// Where the caller puts the points' coordinates.
    #[inline]
    pub fn axes(&mut self) -> [&mut [f32]; 3] {
        let [xs, ys, zs] = self.channels.first_chunk_mut().expect("the position is given");
        [xs, ys, zs]
    }

    /// The field at the first `count` points, which lie in the tape's box. A zero has either sign.
    pub fn run(&mut self, tape: &Tape, count: usize) -> &[f32] {
        self.begin(Layout::Scattered, count);
        &self.evaluate(tape, &mut [])[..count]
    }

    /// Like [`Batch::run`], where these coordinates along x, y and z cross. x runs fastest.
    pub fn run_grid<const N: usize>(&mut self, tape: &Tape, [xs, ys, zs]: [[f32; N]; 3]) -> &[f32] {
        const { assert!(N <= SIDE) };
        let [east, north, up] = self.axes().map(|axis| &mut axis.as_chunks_mut::<N>().0[..N * N]);
        for row in 0..N * N {
            (east[row], north[row], up[row]) = (xs, [ys[row % N]; N], [zs[row / N]; N]);
        }
        self.begin(Layout::Grid { side: N }, N * N * N);
        &self.evaluate(tape, &mut [])[..N * N * N]
    }

    /// The field at the first `count` points, and nearly that at a short `step` along x, y and z.
    /// Where a feature makes the surface at a point, its id is written to `features`, if given.
    pub fn run_nudged(
        &mut self,
        tape: &Tape,
        count: usize,
        step: f32,
        features: Option<&mut [f32; NUDGED]>,
    ) -> [&[f32]; 4] {
        self.begin(Layout::Nudged { step }, count);
        let run = self.length;
        self.length *= 4;
        for (axis, coordinates) in self.axes().into_iter().enumerate() {
            (1..4).for_each(|copy| coordinates.copy_within(..run, copy * run));
            coordinates[(axis + 1) * run..][..run].iter_mut().for_each(|at| *at += step);
        }
        let densities = self.evaluate(tape, features.map_or(&mut [], |ids| &mut ids[..run]));
        [0, 1, 2, 3].map(|copy| &densities[copy * run..][..count])
    }

    fn begin(&mut self, layout: Layout, count: usize) {
        // A width is a power of two.
        (self.layout, self.length) = (layout, (count + self.width - 1) & !(self.width - 1));
        for axis in &mut self.channels[..3] {
            let first = axis[0];
            axis[count..self.length].fill(first);
        }
    }

    /// Finds the features of as many points as `features` has room for.
    fn evaluate(&mut self, tape: &Tape, features: &mut [f32]) -> &[f32] {
        let (level, claimed) = (self.field.level, features.len());
        // A vector past the end may be worked on too, and is never read.
        let end = self.length + ((self.length - claimed) & self.width);
        self.known = GIVEN;
        self.channels[SLOTS][..end].fill(tape.start);
        for &id in &tape.steps {
            let step = &self.field.steps[usize::from(id)];
            while let Some(slot) = Slot::first_of(step.reads & !self.known) {
                self.work_out(slot, tape);
            }
            let ([x, y, z], [first, second]) = (step.position, step.inputs);
            let slots = [x, y, z, first, second, step.noise];
            let (channels, densities) = self.channels.split_at_mut(SLOTS);
            let (head, tail) = densities[0][..end].split_at_mut(claimed);
            let reads = |from: usize| {
                let mut reads = [&[][..]; 6];
                for (read, slot) in reads.iter_mut().zip(&slots) {
                    *read = &channels[slot.index()][from..];
                }
                reads
            };
            if claimed > 0 {
                let reads = reads(0);
                dispatch!(level, simd => claim(simd, id, step, reads, head, features));
            }
            let reads = reads(claimed);
            dispatch!(level, simd => apply(simd, step, reads, tail));
        }
        &self.channels[SLOTS][..self.length]
    }

    fn work_out(&mut self, slot: Slot, tape: &Tape) {
        let field = self.field;
        match slot.channel() {
            Channel::Axis(_) | Channel::Zero => {}
            Channel::Height | Channel::Crag => self.write(Channel::Height, Self::ground),
            channel @ Channel::Beyond(side) => {
                self.write(channel, |batch, [densities]| batch.beyond(side, tape, densities));
            }
            channel @ Channel::Noise(noise) => self.write(channel, |batch, [values]| {
                batch.noise(&field.noises[usize::from(noise)], values);
            }),
            Channel::Moved(domain, _) => {
                let mover = &field.movers[usize::from(domain)];
                let noises = match mover {
                    Mover::Warp { noises, .. } => *noises,
                    Mover::Lattice(_) => [Channel::Zero.slot(); 2],
                };
                for slot in noises {
                    if self.known & slot.bit() == 0 {
                        self.work_out(slot, tape);
                    }
                }
                self.write(Channel::Moved(domain, 0), |batch, moved| {
                    let (axes, push) = (batch.position(), noises.map(|slot| batch.read(slot)));
                    dispatch!(field.level, simd => displace(simd, mover, axes, push, moved));
                });
            }
        }
    }

    fn ground(&self, [heights, crags]: [&mut [f32]; 2]) {
        let Some(terrain) = &self.field.terrain else { return };
        let ([xs, ys, _], mut reader) = (self.position(), terrain.reader());
        let (places, layers) = match self.layout {
            Layout::Grid { side } => (side * side, side),
            _ => (self.length, 1),
        };
        for at in 0..places {
            [heights[at], crags[at]] = reader.at(xs[at], ys[at]);
        }
        for layer in 1..layers {
            heights.copy_within(..places, layer * places);
            crags.copy_within(..places, layer * places);
        }
    }

    fn noise(&self, noise: &Fractal, values: &mut [f32]) {
        let (level, [xs, ys, zs]) = (self.field.level, self.position());
        match self.layout {
            Layout::Grid { side } if side * side >= LANES => {
                let places = side * side;
                let heights: [f32; SIDE] = std::array::from_fn(|at| zs[at.min(side - 1) * places]);
                let axes = [&xs[..places], &ys[..places], &heights[..side]];
                noise.fill_columns_at(level, axes, &mut values[..places * side]);
            }
            Layout::Nudged { step } => noise.fill_nudged(level, [xs, ys, zs], step, values),
            _ => noise.fill_at(level, [xs, ys, zs], values),
        }
    }

    fn beyond(&self, side: Side, tape: &Tape, densities: &mut [f32]) {
        let Some(other) = &self.field.neighbours[side as usize] else {
            return densities.fill(-REACH);
        };
        let Some(tape) = &tape.beyond[side as usize] else {
            let [xs, ys, zs] = self.position();
            let point = |at: usize| Vec3::new(xs[at], ys[at], zs[at]) + other.shift;
            return other.field.densities(&Vec::from_iter((0..self.length).map(point)), densities);
        };
        let mut batch = Batch::new(&other.field);
        (batch.layout, batch.length) = (self.layout, self.length);
        for (axis, (own, given)) in batch.axes().into_iter().zip(self.position()).enumerate() {
            let shift = other.shift[axis];
            own.iter_mut()
                .zip(given)
                .for_each(|(own, at)| *own = (at + shift).within(-RANGE, RANGE));
        }
        densities.copy_from_slice(batch.evaluate(tape, &mut []));
    }

    fn read(&self, slot: Slot) -> &[f32] {
        &self.channels[slot.index()][..self.length]
    }

    fn position(&self) -> [&[f32]; 3] {
        [0, 1, 2].map(|axis| self.read(Channel::Axis(axis).slot()))
    }

    /// Fills `N` channels in a row from those that are known.
    fn write<const N: usize>(&mut self, first: Channel, fill: impl FnOnce(&Self, [&mut [f32]; N])) {
        let first = first.slot().index();
        let mut taken: [Vec<f32>; N] =
            std::array::from_fn(|at| std::mem::take(&mut self.channels[first + at]));
        taken.iter_mut().for_each(|values| values.resize(BATCH, 0.0));
        fill(self, taken.each_mut().map(|values| &mut values[..self.length]));
        for (slot, values) in (first..).zip(taken) {
            self.channels[slot] = values;
            self.known |= 1 << slot;
        }
    }
}
