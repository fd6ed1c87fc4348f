//! The machine's widest vector as a [`Real`].

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{Bits, Exact, Real};

/// The widest vector of any level.
pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(S::f32s);

#[derive(Clone, Copy)]
pub(crate) struct Words<S: Simd>(S::u32s);

impl<S: Simd> Lanes<S> {
    pub const WIDTH: usize = S::f32s::LEN;

    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(S::f32s::splat(simd, value))
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[f32], start: usize) -> Self {
        Self(S::f32s::from_slice(simd, &values[start..start + Self::WIDTH]))
    }

    #[inline(always)]
    pub fn load_point(simd: S, [xs, ys, zs]: [&[f32]; 3], start: usize) -> [Self; 3] {
        [Self::load(simd, xs, start), Self::load(simd, ys, start), Self::load(simd, zs, start)]
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32], start: usize) {
        self.0.store_slice(&mut values[start..start + Self::WIDTH]);
    }

    /// `then` in the lanes where it is at most `limit`, and `otherwise` in the rest.
    #[inline(always)]
    pub fn if_at_most(self, limit: Self, then: Self, otherwise: Self) -> Self {
        Self(self.0.simd_le(limit.0).select(then.0, otherwise.0))
    }
}

/// The width of a level's vectors.
pub(crate) fn lanes_at(level: Level) -> usize {
    fn width<S: Simd>(_: S) -> usize {
        Lanes::<S>::WIDTH
    }
    dispatch!(level, simd => width(simd))
}

/// One bit for each value in some whole vectors, set where it is below zero.
pub(crate) fn negatives<const WORDS: usize>(values: &[f32]) -> [u64; WORDS] {
    #[inline(always)]
    fn words<S: Simd, const WORDS: usize>(simd: S, values: &[f32]) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        for (word, values) in words.iter_mut().zip(values.chunks(64)) {
            for at in (0..values.len()).step_by(Lanes::<S>::WIDTH) {
                *word |= Lanes::load(simd, values, at).0.simd_lt(0.0).to_bitmask() << at;
            }
        }
        words
    }
    dispatch!(Level::new(), simd => words(simd, values))
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Simd> $operator for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $operator<f32> for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.constant(other))
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Neg for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Real for Lanes<S> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.0.token(), value)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
}

impl<S: Simd> Exact for Lanes<S> {
    type Bits = Words<S>;

    #[inline(always)]
    fn bits(self) -> Words<S> {
        Words(self.0.to_bits())
    }

    #[inline(always)]
    fn from_signed(bits: Words<S>) -> Self {
        Self(bits.0.bitcast::<S::i32s>().to_float())
    }
}

impl<S: Simd> Bits for Words<S> {
    #[inline(always)]
    fn plus(self, constant: u32) -> Self {
        Self(self.0 + constant)
    }

    #[inline(always)]
    fn sum(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn times(self, constant: u32) -> Self {
        Self(self.0 * constant)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline(always)]
    fn left(self, places: u32) -> Self {
        Self(self.0 << places)
    }

    #[inline(always)]
    fn right(self, places: u32) -> Self {
        Self(self.0 >> places)
    }
}
