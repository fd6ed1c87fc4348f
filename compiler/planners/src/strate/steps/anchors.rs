//! Tagged places for the game's own set pieces and spawns.

use glam::{Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use seasonc_runtime::Seed;
use serde::{Deserialize, Serialize};

use super::spots::Scout;
use crate::strate::recipe::Within;
use crate::strate::works::Works;

const DARTS: usize = 40;
/// The least distance between two anchors.
const APART: f32 = 12.0;

/// Boxes of air on dry, level ground, off the route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Anchors {
    /// What the game looks them up by.
    pub tag: String,
    /// How many there are, if they find room.
    count: Within<0, 64>,
    /// The length of each side.
    size: Within<1, 12>,
}

impl Anchors {
    pub fn build(&self, scout: &Scout, works: &mut Works, seed: Seed) {
        let (size, wanted) = (*self.size, works.anchors.len() + self.count.count());
        for seed in (0..self.count.count() * DARTS).map(|dart| seed.nth(dart)) {
            let base = scout
                .viewpoint(works, seed)
                .and_then(|viewpoint| scout.strike(works, viewpoint, Vec3::NEG_Z));
            let Some(base) = base.map(|base| base + Vec3::Z * 0.15) else { continue };
            let middle = base + Vec3::Z * size * 0.5;
            let is_fit = scout.field.normal(base).z > 0.9
                && scout.field.density(middle) > (size * 0.4).min(2.0)
                && scout.waters.touching(base - Vec3::Z * 0.3, size * 0.75, size).is_none()
                && scout.route.spares([base - Vec3::Z, middle], size)
                && works.site.room_at(base.xy()) > size + 5.0
                && works.anchors.iter().all(|(_, other, _)| other.distance(base) > APART + size);
            works.anchors.extend(is_fit.then(|| (self.tag.clone(), base, size)));
            if works.anchors.len() == wanted {
                break;
            }
        }
    }
}
