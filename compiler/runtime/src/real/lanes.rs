//! The machine's widest vector as a [`Real`].

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;

use super::{Bits, Exact, Real};

/// The widest vector of any level. Batches are padded to a multiple of it.
pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(S::f32s);

#[derive(Clone, Copy)]
pub(crate) struct Words<S: Simd>(S::u32s);

impl<S: Simd> Lanes<S> {
    pub const WIDTH: usize = S::f32s::LEN;

    #[inline(always)]
    pub fn load(simd: S, values: &[f32], start: usize) -> Self {
        Self(S::f32s::from_slice(simd, &values[start..start + Self::WIDTH]))
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32], start: usize) {
        self.0.store_slice(&mut values[start..start + Self::WIDTH]);
    }

    /// One bit for each lane, set where it is below zero.
    #[inline(always)]
    pub fn negative(self) -> u64 {
        self.0.simd_lt(0.0).to_bitmask()
    }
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

operators!(Add add, Sub sub, Mul mul);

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
        Self(S::f32s::splat(self.0.token(), value))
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
