//! Interval arithmetic that bounds a formula as floats compute it.
//!
//! Rounding to nearest never reorders two results. So each operation, rounded on the ends, bounds
//! the same rounded operation on anything between them, and needs no outward rounding.

use std::ops::{Add, Mul, Neg, Sub};

use super::Real;

/// All values from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    /// No value is less.
    pub low: f32,
    /// No value is greater.
    pub high: f32,
}

impl Interval {
    /// Holds nothing, and so changes no [`Interval::hull`].
    pub(crate) const EMPTY: Self = Self::new(f32::INFINITY, f32::NEG_INFINITY);

    /// From the lesser end to the greater.
    #[inline(always)]
    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    /// One value alone.
    #[inline(always)]
    pub const fn exactly(value: f32) -> Self {
        Self::new(value, value)
    }

    /// Whether it holds the value.
    #[inline(always)]
    pub fn contains(self, value: f32) -> bool {
        self.low <= value && value <= self.high
    }

    /// The least interval that holds both.
    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.lesser(other.low), self.high.greater(other.high))
    }

    /// Covers the rounding of a formula whose bound was reasoned out on real numbers.
    #[inline(always)]
    pub(crate) fn widened(self, slack: f32) -> Self {
        Self::new(self.low - slack, self.high + slack)
    }

    /// Bounds `self + share × (other − self)` on real numbers, for shares from 0 to 1.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, share: Self) -> Self {
        let (lows, highs) = (share * (other.low - self.low), share * (other.high - self.high));
        Self::new(self.low + lows.low, self.high + highs.high)
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}

impl Sub for Interval {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        (self * other.low).hull(self * other.high)
    }
}

impl Neg for Interval {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.high, -self.low)
    }
}

impl Add<f32> for Interval {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: f32) -> Self {
        self + Self::exactly(other)
    }
}

impl Sub<f32> for Interval {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: f32) -> Self {
        self - Self::exactly(other)
    }
}

impl Mul<f32> for Interval {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self::exactly(self.low * factor).hull(Self::exactly(self.high * factor))
    }
}

impl Real for Interval {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::exactly(value)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::new(self.low.lesser(other.low), self.high.lesser(other.high))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::new(self.low.greater(other.low), self.high.greater(other.high))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::new(self.low.greater(-self.high).greater(0.0), self.high.greater(-self.low))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::new(self.low.sqrt(), self.high.sqrt())
    }

    #[inline(always)]
    fn floor(self) -> Self {
        Self::new(Real::floor(self.low), Real::floor(self.high))
    }

    #[inline(always)]
    fn square(self) -> Self {
        let Self { low, high } = self.abs();
        Self::new(low * low, high * high)
    }
}
