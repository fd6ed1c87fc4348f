//! The channels beside the density: feature, surface class and material.

use glam::Vec3;

use super::channel::Channels;
use super::solid::Solid;
use super::tape::Tape;
use super::{Field, in_range};
use crate::strate::Finish;

/// A surface is a floor up to a slope of 45°, and a ceiling likewise.
const LEVEL_ENOUGH: f32 = 0.707;

/// A point farther from a surface than this has no feature.
const BESIDE: f32 = 1.0;

/// What the nearest surface is, for a point on or beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// The feature that made it, unless the point is a metre or more from any.
    pub feature: Option<u16>,
    /// The unit vector out of the rock.
    pub normal: Vec3,
    /// Which way it faces.
    pub facing: Facing,
    /// An index into the strate's materials.
    pub material: u8,
}

/// The class of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// Up.
    Floor,
    /// Sideways.
    Wall,
    /// Down.
    Ceiling,
}

impl Facing {
    #[inline]
    pub(in crate::strate) fn of(normal: Vec3) -> Self {
        match normal.z {
            LEVEL_ENOUGH.. => Self::Floor,
            up if up <= -LEVEL_ENOUGH => Self::Ceiling,
            _ => Self::Wall,
        }
    }
}

impl Finish {
    #[inline]
    pub(in crate::strate) fn facing(self, facing: Facing) -> u8 {
        if facing == Facing::Floor { self.floor } else { self.wall }
    }
}

impl Field {
    /// The direction in which the field grows, or up where it is flat.
    pub fn normal(&self, point: Vec3) -> Vec3 {
        let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        let pull = |corner: Vec3| corner * self.density(point + corner * 0.02);
        corners.map(Vec3::from).map(pull).into_iter().sum::<Vec3>().normalize_or(Vec3::Z)
    }

    /// The feature, class and material of the surface at a point.
    pub fn surface(&self, point: Vec3) -> Surface {
        self.surface_facing(point, self.normal(in_range(point)))
    }

    /// Like [`Field::surface`], for a caller that has the normal already.
    pub fn surface_facing(&self, point: Vec3, normal: Vec3) -> Surface {
        let point = in_range(point);
        let feature = self.feature_at(point);
        let facing = Facing::of(normal);
        Surface { feature, normal, facing, material: self.finish(feature, point).facing(facing) }
    }

    /// What a feature is made of at a point.
    #[inline]
    pub(in crate::strate) fn finish(&self, feature: Option<u16>, point: Vec3) -> Finish {
        let finish =
            feature.map(usize::from).map(|id| match (&self.steps[id].solid, &self.terrain) {
                (Solid::Terrain, Some(terrain)) => terrain.finish(point.x, point.y, point.z),
                _ => self.finishes[id],
            });
        finish.unwrap_or_default()
    }

    /// A feature whose finish all the surface in a tape's box has, if it is plain that there is one.
    pub(in crate::strate) fn typical_feature(&self, tape: &Tape) -> Option<u16> {
        let finish = |id: &u16| {
            let id = usize::from(*id);
            let varies = matches!(self.steps[id].solid, Solid::Terrain | Solid::Seam { .. });
            (!varies).then(|| self.finishes[id])
        };
        let first = tape.steps.first()?;
        let shared = Some(finish(first)?);
        tape.steps.iter().all(|id| finish(id) == shared).then_some(*first)
    }

    /// Whether a tape has a feature with sharp edges.
    pub(in crate::strate) fn has_sharp(&self, tape: &Tape) -> bool {
        tape.steps.iter().any(|id| self.steps[usize::from(*id)].is_sharp)
    }

    fn feature_at(&self, point: Vec3) -> Option<u16> {
        let tape = self.tape_at(point);
        let mut channels = Channels::new(self, point.to_array());
        let (mut density, mut feature) = (tape.start, None);
        for &id in &tape.steps {
            let step = &self.steps[usize::from(id)];
            let (at, inputs, noise) = channels.read_for(step);
            let distance = step.roughen(step.solid.distance(at, inputs), inputs, noise);
            if distance <= step.claim(density) {
                feature = Some(id);
            }
            density = step.merged(density, distance, inputs[0]);
        }
        feature.filter(|_| density.abs() < BESIDE)
    }
}
