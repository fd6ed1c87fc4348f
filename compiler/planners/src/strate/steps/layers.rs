//! Steps that apply to a whole layer of the strate.

use schemars::JsonSchema;
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{RANGE, Shape, WaterBody};
use serde::{Deserialize, Serialize};

use crate::strate::geometry::slab;
use crate::strate::recipe::{Level, Metres, Within};
use crate::strate::site::Site;
use crate::strate::works::Works;

/// A water table ends this far above the strate's bottom, inside rock.
const WATER_BOTTOM: f32 = 3.5;

/// Open space between two heights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// Its floor and ceiling.
    material: String,
    /// The height of its floor.
    pub bottom: Level,
    /// The height of its ceiling.
    pub top: Level,
    /// Whether the ceiling stands for the sky. At depth 0 there is then none.
    #[serde(default)]
    sky: bool,
}

impl Open {
    pub fn build(&self, works: &mut Works) {
        let (skin, height) = (works.skin(&self.material), works.site.height);
        let top = if self.sky && works.site.is_first { RANGE } else { *self.top * height };
        works.carve(skin, slab(*self.bottom * height, top));
        works.sky = self.sky.then_some(top.min(height)).or(works.sky);
    }
}

/// Caves that wind without end between two heights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Worms {
    /// Their walls.
    material: String,
    /// About their radius.
    radius: Within<1, 8>,
    /// The lowest that they reach.
    pub bottom: Level,
    /// The highest that they reach.
    pub top: Level,
}

impl Worms {
    pub fn build(&self, works: &mut Works, seed: Seed) {
        let noises = [0, 1].map(|at| works.noise(seed.at(at), [70.0, 34.0], 1));
        let [bottom, top] =
            [self.bottom, self.top].map(|level| (*level * works.site.height).into());
        let skin = works.skin(&self.material).unblended();
        works.carve(skin, Shape::Worms { noises, radius: (*self.radius).into(), bottom, top });
    }
}

/// A water table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flood {
    /// How far its surface lies under the route's lowest point.
    below: Metres,
}

impl Flood {
    pub fn build(&self, works: &mut Works) {
        let lowest = works.route.iter().map(|corner| corner.at.z).fold(f32::INFINITY, f32::min);
        let level = lowest - self.below.max(works.site.gauge.freeboard);
        if level > WATER_BOTTOM && works.water.is_empty() {
            works.water.push(water_table(works.site, level));
        }
    }
}

/// Water up to a level, but for the well in which the way goes down.
pub fn water_table(site: &Site, level: f32) -> WaterBody {
    let disc = site.gates[1].circuit.disc;
    let well = (disc.centre.extend(0.0).into(), (disc.radius + 1.0).into());
    WaterBody::Table { level: level.into(), bottom: WATER_BOTTOM.into(), well }
}
