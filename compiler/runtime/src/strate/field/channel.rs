//! The channels that steps read. Each is worked out once for a point, batch or box, when first read.

use glam::Vec3;

use super::domain::{Cells, Mover, warp};
use super::step::Step;
use super::{Field, REACH};
use crate::real::{Interval, Real};
use crate::strate::Side;

/// The most noise channels that a field may have.
pub const MAX_NOISES: usize = 24;
/// The most warps and lattices that a field may have.
pub const MAX_DOMAINS: usize = 10;

pub(super) const SLOTS: usize = 64;
const FIRST_NOISE: u8 = 8;
const FIRST_MOVED: u8 = FIRST_NOISE + MAX_NOISES as u8;

/// The slots that hold the position and zero, which are known from the start.
pub(super) const GIVEN: u64 = 0b1111;

/// A channel's place among [`SLOTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u8);

#[derive(Clone, Copy, Debug)]
pub(super) enum Channel {
    Axis(u8),
    Zero,
    Height,
    Crag,
    /// A neighbouring strate's field.
    Beyond(Side),
    Noise(u8),
    /// An axis of the position, as a domain moves it.
    Moved(u8, u8),
}

impl Channel {
    #[inline]
    pub const fn slot(self) -> Slot {
        Slot(match self {
            Self::Axis(axis) => axis,
            Self::Zero => 3,
            Self::Height => 4,
            Self::Crag => 5,
            Self::Beyond(side) => 6 + side as u8,
            Self::Noise(noise) => FIRST_NOISE + noise,
            Self::Moved(domain, axis) => FIRST_MOVED + domain * 3 + axis,
        })
    }
}

impl Slot {
    #[inline]
    pub fn first_of(bits: u64) -> Option<Self> {
        (bits != 0).then(|| Self(bits.trailing_zeros() as u8))
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % SLOTS
    }

    #[inline]
    pub fn bit(self) -> u64 {
        1 << self.index()
    }

    /// The neighbour whose field it holds.
    #[inline]
    pub fn side(self) -> Option<Side> {
        [Side::Above, Side::Below].into_iter().find(|side| Channel::Beyond(*side).slot() == self)
    }

    pub fn channel(self) -> Channel {
        match self.0 {
            axis @ 0..3 => Channel::Axis(axis),
            3 => Channel::Zero,
            4 => Channel::Height,
            5 => Channel::Crag,
            6 => Channel::Beyond(Side::Above),
            7 => Channel::Beyond(Side::Below),
            slot @ FIRST_NOISE..FIRST_MOVED => Channel::Noise(slot - FIRST_NOISE),
            slot => Channel::Moved((slot - FIRST_MOVED) / 3, (slot - FIRST_MOVED) % 3),
        }
    }
}

/// How channels come from a field: as values at a point, or as bounds over a box.
pub(super) trait Source: Real + Default {
    fn noise(field: &Field, noise: u8, at: [Self; 3]) -> Self;
    /// The terrain's height and cragginess.
    fn ground(field: &Field, at: [Self; 3]) -> [Self; 2];
    fn beyond(field: &Field, side: Side, at: [Self; 3]) -> Self;
    fn in_cell(lattice: &Cells, at: [Self; 3]) -> [Self; 3];
}

/// The channels at one point, or over one box.
pub(super) struct Channels<'a, R> {
    field: &'a Field,
    values: [R; SLOTS],
    known: u64,
}

impl<'a, R: Source> Channels<'a, R> {
    #[inline]
    pub fn new(field: &'a Field, at: [R; 3]) -> Self {
        let mut values = [R::default(); SLOTS];
        values[..3].copy_from_slice(&at);
        Self { field, values, known: GIVEN }
    }

    #[inline(always)]
    pub fn read(&mut self, slot: Slot) -> R {
        if self.known & slot.bit() == 0 {
            self.work_out(slot);
        }
        self.values[slot.index()]
    }

    #[inline(always)]
    pub fn read_all<const N: usize>(&mut self, slots: [Slot; N]) -> [R; N] {
        let mut values = [R::default(); N];
        for (value, slot) in values.iter_mut().zip(slots) {
            *value = self.read(slot);
        }
        values
    }

    /// A step's point, inputs and noise.
    #[inline(always)]
    pub fn read_for(&mut self, step: &Step) -> ([R; 3], [R; 2], R) {
        while let Some(slot) = Slot::first_of(step.reads & !self.known) {
            self.work_out(slot);
        }
        let read = |slot: Slot| self.values[slot.index()];
        (step.position.map(read), step.inputs.map(read), read(step.noise))
    }

    pub fn knows(&self, slot: Slot) -> bool {
        self.known & slot.bit() != 0
    }

    #[inline(never)]
    fn work_out(&mut self, slot: Slot) {
        let (field, at) = (self.field, [self.values[0], self.values[1], self.values[2]]);
        match slot.channel() {
            Channel::Axis(_) | Channel::Zero => {}
            Channel::Height | Channel::Crag => self.write(Channel::Height, &R::ground(field, at)),
            channel @ Channel::Beyond(side) => self.write(channel, &[R::beyond(field, side, at)]),
            channel @ Channel::Noise(noise) => self.write(channel, &[R::noise(field, noise, at)]),
            Channel::Moved(domain, _) => {
                let moved = match &field.movers[usize::from(domain)] {
                    Mover::Warp { noises, reach } => warp(at, self.read_all(*noises), *reach),
                    Mover::Lattice(cells) => R::in_cell(cells, at),
                };
                self.write(Channel::Moved(domain, 0), &moved);
            }
        }
    }

    pub fn write(&mut self, first: Channel, values: &[R]) {
        for (slot, value) in (first.slot().index()..).zip(values) {
            self.values[slot] = *value;
            self.known |= 1 << slot;
        }
    }
}

impl Source for f32 {
    fn noise(field: &Field, noise: u8, at: [f32; 3]) -> f32 {
        field.noises[usize::from(noise)].at(at)
    }

    fn ground(field: &Field, [x, y, _]: [f32; 3]) -> [f32; 2] {
        field.terrain.as_ref().map_or([0.0; 2], |terrain| terrain.reader().at(x, y))
    }

    fn beyond(field: &Field, side: Side, at: [f32; 3]) -> f32 {
        let neighbour = field.neighbours[side as usize].as_ref();
        neighbour.map_or(-REACH, |other| other.field.density(Vec3::from(at) + other.shift))
    }

    fn in_cell(cells: &Cells, at: [f32; 3]) -> [f32; 3] {
        cells.local(at)
    }
}

impl Source for Interval {
    fn noise(field: &Field, noise: u8, at: [Self; 3]) -> Self {
        field.noises[usize::from(noise)].range(at)
    }

    fn ground(field: &Field, [x, y, _]: [Self; 3]) -> [Self; 2] {
        field.terrain.as_ref().map_or([Self::default(); 2], |terrain| terrain.range(x, y))
    }

    /// Culling writes the bounds of a neighbour that is given. Any other may be anything, so what is
    /// proved here holds beside all.
    fn beyond(_: &Field, _: Side, _: [Self; 3]) -> Self {
        Self::new(-REACH, REACH)
    }

    fn in_cell(cells: &Cells, at: [Self; 3]) -> [Self; 3] {
        cells.any_local(at)
    }
}
