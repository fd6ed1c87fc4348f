//! Two numbers as one [`Real`]. Their steps alternate, so that each runs while the other waits.

use std::ops::{Add, Mul, Neg, Sub};

use super::Real;

#[derive(Clone, Copy)]
pub(crate) struct Pair<R>(pub R, pub R);

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<R: Real> $operator for Pair<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl<R: Real> $operator<f32> for Pair<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.constant(other))
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul);

macro_rules! on_both {
    ($($method:ident($($other:ident)?)),+) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> Self {
            Self(self.0.$method($($other.0)?), self.1.$method($($other.1)?))
        }
    )+};
}

impl<R: Real> Neg for Pair<R> {
    type Output = Self;

    on_both!(neg());
}

impl<R: Real> Real for Pair<R> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(self.0.constant(value), self.1.constant(value))
    }

    on_both!(lesser(other), greater(other), abs(), sqrt(), floor());
}
