//! Numbers for formulas that are written once: a float, a vector of floats, or an interval.
//!
//! Floats and vectors give the same bits, except that `min` and `max` may choose either zero.
//! No formula divides by a variable, so that choice never shows in anything but a zero.

mod interval;
mod lanes;
mod pair;

use std::ops::{Add, Mul, Neg, Sub};

pub use interval::Interval;
pub(crate) use lanes::{LANES, Lanes, lanes_at, negatives};
pub(crate) use pair::Pair;

/// Arithmetic that rounds alike on every machine.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// A constant of the same kind.
    fn constant(self, value: f32) -> Self;
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn abs(self) -> Self;
    /// Only for what cannot be negative.
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;

    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    #[inline(always)]
    fn at_least(self, least: f32) -> Self {
        self.greater(self.constant(least))
    }

    #[inline(always)]
    fn at_most(self, most: f32) -> Self {
        self.lesser(self.constant(most))
    }

    #[inline(always)]
    fn within(self, least: f32, most: f32) -> Self {
        self.at_least(least).at_most(most)
    }
}

/// A [`Real`] with a definite value, which can therefore be hashed.
pub(crate) trait Exact: Real {
    type Bits: Bits;
    fn bits(self) -> Self::Bits;
    /// Reads the bits as a signed integer.
    fn from_signed(bits: Self::Bits) -> Self;

    /// Distinct bits for each whole number up to 2²², by a sum that leaves it in the mantissa.
    #[inline(always)]
    fn whole_bits(self) -> Self::Bits {
        (self + 12_582_912.0).bits()
    }
}

/// Wrapping 32-bit words.
pub(crate) trait Bits: Copy {
    fn plus(self, constant: u32) -> Self;
    fn sum(self, other: Self) -> Self;
    fn times(self, constant: u32) -> Self;
    fn xor(self, other: Self) -> Self;
    fn left(self, places: u32) -> Self;
    fn right(self, places: u32) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    /// Baseline x86-64 has no such instruction, and a call would cost more than a whole block.
    #[inline(always)]
    fn floor(self) -> Self {
        const ALL_WHOLE: f32 = 8_388_608.0;
        let nearest = (self + ALL_WHOLE.copysign(self)) - ALL_WHOLE.copysign(self);
        let below = nearest - f32::from(u8::from(nearest > self));
        if f32::abs(self) < ALL_WHOLE { below } else { self }
    }
}

impl Exact for f32 {
    type Bits = u32;

    #[inline(always)]
    fn bits(self) -> u32 {
        self.to_bits()
    }

    #[inline(always)]
    fn from_signed(bits: u32) -> Self {
        bits.cast_signed() as f32
    }
}

impl Bits for u32 {
    #[inline(always)]
    fn plus(self, constant: u32) -> Self {
        self.wrapping_add(constant)
    }

    #[inline(always)]
    fn sum(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn times(self, constant: u32) -> Self {
        self.wrapping_mul(constant)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn left(self, places: u32) -> Self {
        self << places
    }

    #[inline(always)]
    fn right(self, places: u32) -> Self {
        self >> places
    }
}

/// Every vector level that this machine can run, for tests that compare them.
#[cfg(test)]
pub fn vector_levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    [Level::baseline(), best].into_iter().chain(lower.into_iter().flatten()).collect()
}
