//! Things that are strewn over the land, and those that go on beyond it.

use glam::{Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::noise::Fractal;
use seasonc_runtime::strate::{Domain, HALF_SIDE, Join, Lattice};
use serde::{Deserialize, Serialize};

use super::parts::{Part, Stance};
use super::spots::Scout;
use crate::strate::geometry::Roll;
use crate::strate::recipe::{Level, Metres, Share, Size, Span, Within};
use crate::strate::works::{Skin, Works};

/// Tries for each thing that is wanted.
const DARTS: usize = 4;

/// Things on the rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    /// What they are. Their rolls depend on it.
    pub name: String,
    /// What they grow from.
    on: Footing,
    /// How many there are, if they find room.
    count: Within<0, 2000>,
    /// Their size. Most are small.
    size: Span,
    /// From upright to square with the rock, and a little astray.
    #[serde(default)]
    lean: Share,
    /// How strongly they gather in groves.
    #[serde(default)]
    clumps: Share,
    /// The materials that they grow on, if not any.
    #[serde(default)]
    only_on: Vec<String>,
    /// Whether they stand in water.
    #[serde(default)]
    ground: Ground,
    /// Their shapes.
    parts: Vec<Part>,
}

/// What a thing grows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Footing {
    /// It points up.
    Floor,
    /// It points down.
    Ceiling,
    /// It points out.
    Wall,
    /// It runs from the floor (0) to the ceiling (1), and its size sets only its radii.
    Span,
}

/// Whether a thing stands in water.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Ground {
    /// Never.
    #[default]
    Dry,
    /// Always, up to half its size at least.
    Wet,
    /// Either will do.
    Any,
}

impl Scatter {
    pub fn build(&self, scout: &Scout, works: &mut Works, seed: Seed) {
        let groves = Fractal::new(seed.named("groves"), [1.0 / 40.0, 1.0 / 40.0, 0.0], 1);
        let mut left = self.count.count();
        for seed in (0..left * DARTS).map(|dart| seed.nth(dart)) {
            let is_in_grove = |(at, _): &(Vec3, f32)| {
                groves.at(at.to_array()) * 3.0 + 1.2
                    > *self.clumps * 2.0 * seed.roll("grove", 0.3, 1.0)
            };
            let viewpoint = scout
                .viewpoint(works, seed)
                .filter(|point| *self.clumps == 0.0 || is_in_grove(point));
            let Some(stance) =
                viewpoint.and_then(|viewpoint| self.stance(scout, works, viewpoint, seed))
            else {
                continue;
            };
            let pieces = self.parts.iter().enumerate().flat_map(|(at, part)| {
                part.pieces(stance, seed.nth(at)).map(move |piece| (part, piece))
            });
            let pieces: Vec<_> = pieces.collect();
            // A hollow beside water would leave it standing as a wall.
            let is_clear = pieces.iter().all(|(_, piece)| {
                let (base, height) = (stance.root - Vec3::Z * stance.size, stance.size * 2.0);
                let is_dry = || scout.waters.touching(base, piece.radius, height).is_none();
                scout.route.spares(piece.ends, piece.radius)
                    && (piece.join == Join::Fill || is_dry())
            });
            if is_clear {
                for (part, piece) in pieces {
                    let skin = works.skin(&part.material);
                    works.add(piece.join, skin, piece.shape);
                }
                left -= 1;
            }
            // A field with more features than that is refused when it is made.
            if left == 0 || works.blocks.features.len() > u16::MAX.into() {
                break;
            }
        }
    }

    fn stance(
        &self,
        scout: &Scout,
        works: &Works,
        viewpoint: (Vec3, f32),
        seed: Seed,
    ) -> Option<Stance> {
        let upright = match self.on {
            Footing::Floor | Footing::Span => Vec3::Z,
            Footing::Ceiling => Vec3::NEG_Z,
            Footing::Wall => seed.heading("wall").extend(seed.roll("wall", -0.5, 0.2)).normalize(),
        };
        let root = scout.strike(works, viewpoint, -upright)?;
        let size = self.size.at(seed.share("size") * seed.share("size"));
        let is_at_home = match self.ground {
            Ground::Dry => scout.waters.touching(root - Vec3::Z * 0.9, 0.0, 1.0).is_none(),
            Ground::Wet => scout.waters.at(root + Vec3::Z * size * 0.5).is_some(),
            Ground::Any => true,
        };
        if works.site.room_at(root.xy()) < 1.0 || !is_at_home {
            return None;
        }
        let normal = scout.field.normal(root);
        let is_soil = |name: &String| {
            works.material(name) == scout.field.surface_facing(root, normal).material
        };
        if normal.dot(upright) < 0.6
            || !self.only_on.is_empty() && !self.only_on.iter().any(is_soil)
        {
            return None;
        }
        let axis = match self.on {
            Footing::Span => scout.strike(works, viewpoint, Vec3::Z)? - root,
            _ => {
                upright
                    .lerp(normal + seed.in_disc("astray").extend(0.0) * 0.6, *self.lean)
                    .normalize_or(upright)
                    * size
            }
        };
        Some(Stance { root, axis, size })
    }
}

/// One thing, repeated on a hashed grid for 8 km round the planned square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Beyond {
    /// The distance between them.
    pitch: Within<8, 512>,
    /// The share of the grid's cells that hold one.
    presence: Share,
    /// The heights of 0 and 1 on their axis.
    heights: [Level; 2],
    /// How far one may be raised or lowered.
    #[serde(default)]
    lift: Metres,
    /// The size of the widest.
    size: Size,
    /// Their shapes.
    parts: Vec<Part>,
}

impl Beyond {
    pub fn build(&self, works: &mut Works, seed: Seed) {
        let [root, tip] = self.heights.map(|level| Vec3::Z * *level * works.site.height);
        let stance = Stance { root, axis: tip - root, size: *self.size };
        let pieces: Vec<_> = self
            .parts
            .iter()
            .flat_map(|part| part.pieces(stance, seed).map(move |piece| (part, piece)))
            .collect();
        let widest = pieces
            .iter()
            .flat_map(|(_, piece)| piece.ends.map(|end| end.xy().length() + piece.radius))
            .fold(0.0, f32::max);
        let lattice = Lattice {
            seed,
            pitch: (*self.pitch).into(),
            jitter: (*self.pitch * 0.5 - widest - 3.0).max(0.0).into(),
            lift: (*self.lift).into(),
            shrink: 0.4.into(),
            presence: (*self.presence).into(),
            hole: (HALF_SIDE + *self.pitch * 0.25).into(),
        };
        let domain = Some(works.domain(Domain::Lattice(lattice)));
        for (part, piece) in pieces {
            let skin = Skin { domain, ..works.skin(&part.material) };
            works.add(piece.join, skin, piece.shape);
        }
    }
}
