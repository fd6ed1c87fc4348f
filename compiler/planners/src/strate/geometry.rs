//! Rolls, lines and shapes that every step uses.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{Keep, Shape};

/// Rolls in the planner's own number type, each under a name.
pub trait Roll {
    fn share(self, name: &str) -> f32;
    fn roll(self, name: &str, least: f32, most: f32) -> f32;
    /// A level unit vector.
    fn heading(self, name: &str) -> Vec2;
    /// A point in the unit disc.
    fn in_disc(self, name: &str) -> Vec2;
}

impl Roll for Seed {
    fn share(self, name: &str) -> f32 {
        self.named(name).unit() as f32
    }

    fn roll(self, name: &str, least: f32, most: f32) -> f32 {
        least + (most - least) * self.share(name)
    }

    fn heading(self, name: &str) -> Vec2 {
        Vec2::from_angle(self.share(name) * TAU)
    }

    fn in_disc(self, name: &str) -> Vec2 {
        self.heading(name) * self.named(name).share("out").sqrt()
    }
}

/// A circle seen from above.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub centre: Vec2,
    pub radius: f32,
}

/// The distance from a point to a segment.
pub fn distance_to_leg(point: Vec3, [from, to]: [Vec3; 2]) -> f32 {
    let run = to - from;
    let share = (point - from).dot(run) / run.length_squared().max(1e-9);
    point.distance(from + run * share.clamp(0.0, 1.0))
}

/// Each pair of neighbours.
pub fn legs<T: Copy>(line: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    line.windows(2).map(|leg| [leg[0], leg[1]])
}

/// Points from one end to the other, both included, at most `spacing` apart.
pub fn along([from, to]: [Vec3; 2], spacing: f32) -> impl Iterator<Item = Vec3> {
    let count = (from.distance(to) / spacing).ceil().max(1.0);
    (0..=count as u32).map(move |at| from.lerp(to, at as f32 / count))
}

/// Rounds a line's corners, and holds `held` points still at each end.
pub fn relax(line: &mut [Vec2], held: usize, passes: usize) {
    for _ in 0..passes {
        let before = line.to_vec();
        for at in held..line.len().saturating_sub(held) {
            line[at] = (before[at - 1] + before[at + 1]) * 0.25 + before[at] * 0.5;
        }
    }
}

pub fn capsule(ends: [Vec3; 2], radii: [f32; 2]) -> Shape {
    Shape::Capsule { ends: ends.map(Into::into), radii: radii.map(Into::into) }
}

pub fn blob(centre: Vec3, radii: Vec3, keep: Keep) -> Shape {
    Shape::Blob { centre: centre.into(), radii: radii.into(), keep }
}

/// An upright cylinder or cone between two heights, with its radius at each.
pub fn column(centre: Vec2, [from, to]: [f32; 2], mut radii: [f32; 2]) -> Shape {
    if from > to {
        radii.reverse();
    }
    let (base, height) = (centre.extend(from.min(to)).into(), (to - from).abs().into());
    Shape::Column { base, height, radii: radii.map(Into::into) }
}

/// A box that stands on the middle of its base.
pub fn block(base: Vec3, half: Vec2, height: f32) -> Shape {
    let (centre, half) = (base + Vec3::Z * height * 0.5, half.extend(height.abs() * 0.5));
    Shape::Block { centre: centre.into(), half: half.into(), round: 0.0.into() }
}

pub fn slab(bottom: f32, top: f32) -> Shape {
    Shape::Slab { bottom: bottom.into(), top: top.into() }
}
