//! Many points at once: each channel and each step is one vector loop over all of them.

use std::cell::RefCell;

use fearless_simd::{Simd, dispatch};
use glam::Vec3;

use super::channel::{Channel, GIVEN, SLOTS, Slot};
use super::domain::{Mover, warp};
use super::solid::Solid;
use super::step::Step;
use super::tape::Tape;
use super::{Field, REACH};
use crate::real::{LANES, Lanes};

/// The most points in a batch: 9³, in whole vectors. Its channels stay in the first-level cache.
pub(in crate::strate) const BATCH: usize = 736;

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
        Self { field, channels, known: GIVEN, length: 0 }
    }

    /// Where the caller puts the points' coordinates.
    #[inline]
    pub fn axes(&mut self) -> [&mut [f32]; 3] {
        let [xs, ys, zs] = self.channels.first_chunk_mut().expect("the position is given");
        [xs, ys, zs]
    }

    /// The field at the first `count` points, which lie in the tape's box. A zero has either sign.
    pub fn run(&mut self, tape: &Tape, count: usize) -> &[f32] {
        let level = self.field.level;
        self.each_step(tape, count, |_, step, reads, densities| {
            dispatch!(level, simd => apply(simd, step, reads, densities));
        });
        &self.channels[SLOTS][..count]
    }

    /// The feature that makes the surface at each of the first `count` points, which lie on it.
    pub fn features(&mut self, tape: &Tape, count: usize) -> Vec<Option<u16>> {
        let (level, mut features) = (self.field.level, vec![None; count]);
        let (mut before, mut distances) = ([0.0; BATCH], [0.0; BATCH]);
        self.each_step(tape, count, |id, step, reads, densities| {
            before[..densities.len()].copy_from_slice(densities);
            dispatch!(level, simd => measure(simd, step, reads, densities, &mut distances));
            for ((feature, before), distance) in features.iter_mut().zip(&before).zip(&distances) {
                if *distance < REACH && step.claims(*before, *distance) {
                    *feature = Some(id);
                }
            }
        });
        features
    }

    /// Gives `work` each step with its id, the channels that it reads, and the field so far.
    #[inline(always)]
    fn each_step(
        &mut self,
        tape: &Tape,
        count: usize,
        mut work: impl FnMut(u16, &Step, [&[f32]; 6], &mut [f32]),
    ) {
        (self.known, self.length) = (GIVEN, count.next_multiple_of(LANES));
        for axis in &mut self.channels[..3] {
            let first = axis[0];
            axis[count..self.length].fill(first);
        }
        self.channels[SLOTS][..self.length].fill(tape.start);
        for &id in &tape.steps {
            let step = &self.field.steps[usize::from(id)];
            let ([x, y, z], [first, second]) = (step.position, step.inputs);
            let slots = [x, y, z, first, second, step.noise];
            while let Some(slot) = Slot::first_of(step.reads & !self.known) {
                self.work_out(slot);
            }
            let (channels, densities) = self.channels.split_at_mut(SLOTS);
            let reads = slots.map(|slot| &channels[slot.index()][..self.length]);
            work(id, step, reads, &mut densities[0][..self.length]);
        }
    }

    #[inline]
    fn require(&mut self, slot: Slot) {
        if self.known & slot.bit() == 0 {
            self.work_out(slot);
        }
    }

    fn work_out(&mut self, slot: Slot) {
        let field = self.field;
        match slot.channel() {
            Channel::Axis(_) | Channel::Zero => {}
            Channel::Height | Channel::Crag => {
                self.write(Channel::Height, |batch, [heights, crags]| {
                    let Some(terrain) = &field.terrain else { return };
                    let ([xs, ys, _], mut reader) = (batch.position(), terrain.reader());
                    for at in 0..batch.length {
                        [heights[at], crags[at]] = reader.at(xs[at], ys[at]);
                    }
                })
            }
            channel @ Channel::Beyond(side) => self.write(channel, |batch, [densities]| {
                let Some(other) = &field.neighbours[side as usize] else {
                    return densities.fill(-REACH);
                };
                let [xs, ys, zs] = batch.position();
                let point = |at: usize| Vec3::new(xs[at], ys[at], zs[at]) + other.shift;
                other.field.densities(&Vec::from_iter((0..batch.length).map(point)), densities);
            }),
            channel @ Channel::Noise(noise) => self.write(channel, |batch, [values]| {
                field.noises[usize::from(noise)].fill_at(field.level, batch.position(), values);
            }),
            Channel::Moved(domain, _) => {
                let mover = &field.movers[usize::from(domain)];
                let noises = match mover {
                    Mover::Warp { noises, .. } => *noises,
                    Mover::Lattice(_) => [Channel::Zero.slot(); 2],
                };
                noises.into_iter().for_each(|slot| self.require(slot));
                self.write(Channel::Moved(domain, 0), |batch, moved| {
                    let (axes, push) = (batch.position(), noises.map(|slot| batch.read(slot)));
                    dispatch!(field.level, simd => displace(simd, mover, axes, push, moved));
                });
            }
        }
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

/// Each kind of solid gets its own loop, which then has no jump and loads only what it reads.
#[inline(always)]
fn apply<S: Simd>(simd: S, step: &Step, reads: [&[f32]; 6], densities: &mut [f32]) {
    macro_rules! by_kind {
        ($($kind:ident),+) => {
            match step.solid {
                $(solid @ Solid::$kind { .. } => apply_solid(simd, &Step { solid, ..*step }, reads, densities),)+
                _ => apply_solid(simd, step, reads, densities),
            }
        };
    }
    by_kind!(Capsule, Blob, Block, Column, Crystal, Way)
}

#[inline(always)]
fn apply_solid<S: Simd>(simd: S, step: &Step, reads: [&[f32]; 6], densities: &mut [f32]) {
    let (length, width) = (densities.len(), Lanes::<S>::WIDTH);
    let reads = reads.map(|channel| &channel[..length]);
    let mut at = 0;
    while at + width <= length {
        let [x, y, z, first, second, noise, before] = load(simd, reads, densities, at);
        step.apply(before, [x, y, z], [first, second], noise).store(densities, at);
        at += width;
    }
}

/// Like [`apply`], and keeps the step's own distances.
#[inline(always)]
fn measure<S: Simd>(
    simd: S,
    step: &Step,
    reads: [&[f32]; 6],
    densities: &mut [f32],
    distances: &mut [f32],
) {
    for at in (0..densities.len()).step_by(Lanes::<S>::WIDTH) {
        let [x, y, z, first, second, noise, before] = load(simd, reads, densities, at);
        let distance =
            step.roughen(step.solid.distance([x, y, z], [first, second]), [first, second], noise);
        distance.store(distances, at);
        step.merged(before, distance, first).store(densities, at);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, reads: [&[f32]; 6], densities: &[f32], at: usize) -> [Lanes<S>; 7] {
    let mut read = [Lanes::load(simd, densities, at); 7];
    for (lanes, channel) in read.iter_mut().zip(reads) {
        *lanes = Lanes::load(simd, channel, at);
    }
    read
}

#[inline(always)]
fn displace<S: Simd>(
    simd: S,
    mover: &Mover,
    [xs, ys, zs]: [&[f32]; 3],
    push: [&[f32]; 2],
    mut moved: [&mut [f32]; 3],
) {
    for at in (0..xs.len()).step_by(Lanes::<S>::WIDTH) {
        let point =
            [Lanes::load(simd, xs, at), Lanes::load(simd, ys, at), Lanes::load(simd, zs, at)];
        let point = match mover {
            Mover::Warp { reach, .. } => warp(
                point,
                [Lanes::load(simd, push[0], at), Lanes::load(simd, push[1], at)],
                *reach,
            ),
            Mover::Lattice(cells) => cells.local(point),
        };
        for (lanes, channel) in point.into_iter().zip(&mut moved) {
            lanes.store(channel, at);
        }
    }
}
