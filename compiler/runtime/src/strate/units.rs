//! The whole numbers in which a plan holds its geometry.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Thousandths: of a metre for a length, and of one for a ratio.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Milli(pub i32);

/// Millimetres east, north and up from the middle of a strate's bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point(pub [Milli; 3]);

impl Milli {
    /// In metres, or as a ratio.
    #[inline]
    pub fn get(self) -> f32 {
        self.0 as f32 / 1000.0
    }
}

impl From<f32> for Milli {
    fn from(value: f32) -> Self {
        Self((value * 1000.0).round() as i32)
    }
}

impl Point {
    /// In metres.
    #[inline]
    pub fn get(self) -> Vec3 {
        Vec3::from(self.0.map(Milli::get))
    }
}

impl From<Vec3> for Point {
    fn from(metres: Vec3) -> Self {
        Self(metres.to_array().map(Milli::from))
    }
}
