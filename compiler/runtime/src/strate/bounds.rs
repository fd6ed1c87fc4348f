//! Boxes along the axes.

use glam::Vec3;

use crate::real::Interval;

/// A box along the axes, in metres, with its faces included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    pub(super) const EVERYWHERE: Self = Self { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };

    /// The box that has these opposite corners.
    #[inline]
    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The box that reaches this far from its middle.
    #[inline]
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// Everything between two heights.
    pub(super) fn layer(bottom: f32, top: f32) -> Self {
        Self { min: Vec3::NEG_INFINITY.with_z(bottom), max: Vec3::INFINITY.with_z(top) }
    }

    /// Larger by this much on every side.
    #[inline]
    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Its middle.
    #[inline]
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The lengths of its sides.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Whether the two share a point.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether all of the other lies in it.
    #[inline]
    pub fn holds(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Its two halves along an axis.
    pub(super) fn halves(self, axis: usize) -> [Self; 2] {
        let [mut lower, mut upper] = [self; 2];
        lower.max[axis] = self.centre()[axis];
        upper.min[axis] = lower.max[axis];
        [lower, upper]
    }

    #[inline]
    pub(super) fn intervals(self) -> [Interval; 3] {
        [0, 1, 2].map(|axis| Interval::new(self.min[axis], self.max[axis]))
    }
}
