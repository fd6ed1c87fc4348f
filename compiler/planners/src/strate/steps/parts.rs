//! Things that a recipe describes as a few shapes along an axis: a tree, a column, a crystal.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{Join, Keep, Shape};
use serde::{Deserialize, Serialize};

use crate::strate::geometry::{Roll, blob, block, capsule, column};
use crate::strate::recipe::{Ratio, Within};

/// One shape of a thing. Its lengths are shares of the thing's size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// Its form.
    shape: Form,
    /// What it is made of.
    pub material: String,
    /// Where it starts and ends along the axis, from 0 at the rock.
    along: [Ratio; 2],
    /// Its radius at its start and its end.
    radius: [Within<0, 16>; 2],
    /// How many there are. All but the first are smaller, and lean away from it.
    #[serde(default = "Within::<1, 12>::one")]
    copies: Within<1, 12>,
    /// How far they lean.
    #[serde(default)]
    splay: Within<0, 4>,
    /// Whether it is a hollow.
    #[serde(default)]
    hollow: bool,
}

/// The form of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Form {
    /// With round ends.
    Rod,
    /// A six-sided prism with a point.
    Crystal,
    /// An ellipsoid.
    Blob,
    /// Half of one, flat at its start.
    Dome,
    /// Upright, with flat ends.
    Cone,
    /// Upright and square.
    Box,
}

/// Where a thing stands.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub root: Vec3,
    /// From 0 to 1 along it.
    pub axis: Vec3,
    /// What radii are shares of.
    pub size: f32,
}

/// One copy of a part, and a capsule that holds it.
pub struct Piece {
    pub shape: Shape,
    pub join: Join,
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Part {
    pub fn pieces(&self, stance: Stance, seed: Seed) -> impl Iterator<Item = Piece> {
        (0..self.copies.count()).map(move |copy| {
            let Stance { root, axis, size } = stance;
            let [start, end] = self.along.map(|share| root + axis * *share);
            if copy == 0 {
                return self.piece([start, end], size);
            }
            let turn =
                (copy as f32 + seed.nth(copy).roll("turn", -0.3, 0.3)) / (*self.copies - 1.0);
            let Vec2 { x, y } = seed.heading("splay").rotate(Vec2::from_angle(turn * TAU));
            let (across, other) = axis.normalize_or(Vec3::Z).any_orthonormal_pair();
            let aside =
                (across * x + other * y) * *self.splay * seed.nth(copy).roll("lean", 0.6, 1.2);
            let (scale, start) =
                (seed.nth(copy).roll("scale", 0.45, 0.8), start + aside * *self.radius[0] * size);
            self.piece(
                [start, start + (end - start + aside * start.distance(end)) * scale],
                size * scale,
            )
        })
    }

    fn piece(&self, ends @ [start, end]: [Vec3; 2], size: f32) -> Piece {
        let radii = self.radius.map(|share| *share * size);
        let (radius, rise) = (radii[0].max(radii[1]), end.z - start.z);
        let shape = match self.shape {
            Form::Rod => capsule(ends, radii),
            Form::Crystal => {
                Shape::Crystal { root: start.into(), tip: end.into(), radius: radius.into() }
            }
            Form::Blob => blob(
                start.midpoint(end),
                Vec2::from(radii).extend(start.distance(end) * 0.5),
                Keep::Whole,
            ),
            Form::Dome => {
                let keep = if rise > 0.0 { Keep::Above } else { Keep::Below };
                blob(start, Vec2::from(radii).extend(rise.abs()), keep(start.z.into()))
            }
            Form::Cone => column(start.xy(), [start.z, end.z], radii),
            Form::Box => block(start, radii.into(), rise),
        };
        Piece { shape, join: if self.hollow { Join::Carve } else { Join::Fill }, ends, radius }
    }
}
