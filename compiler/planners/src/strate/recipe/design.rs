//! What a recipe describes once its parameters have values.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ROCK;
use super::value::{Metres, Rgb, Share, Within};
use crate::strate::steps::Step;

/// Everything that a strate is built from, but for its seed and its place in the descent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Design {
    pub noises: BTreeMap<String, Grain>,
    pub materials: BTreeMap<String, Stuff>,
    pub light: Light,
    pub steps: Vec<Step>,
}

impl Design {
    /// The materials as a plan numbers them. Rock is first, since untouched rock has material 0.
    pub fn listed(&self) -> impl Iterator<Item = (&String, &Stuff)> {
        let others = self.materials.iter().filter(|(name, _)| *name != ROCK);
        self.materials.get_key_value(ROCK).into_iter().chain(others)
    }
}

/// A channel of noise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grain {
    /// The longest wavelength sideways, in metres.
    pub across: Within<1, 512>,
    /// The longest wavelength upwards. Short gives strata, long gives flutes, and 0 no change.
    pub up: Metres,
    /// Each has half the wavelength and half the strength of the last.
    pub octaves: Within<1, 6>,
}

/// What something is made of: its colour, and the shape of its surface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stuff {
    /// In daylight.
    pub colour: Rgb,
    /// The material that covers it where one could stand.
    pub cover: Option<String>,
    /// The noise that roughens it.
    pub noise: Option<String>,
    /// The most that the noise moves walls, in metres. Floors move a fifth as much.
    #[serde(default)]
    pub rough: Within<0, 16>,
    /// The width over which it melts into what was there.
    #[serde(default)]
    pub blend: Within<0, 16>,
    /// How far its outlines are pushed sideways.
    #[serde(default)]
    pub warp: Within<0, 16>,
    /// How much light it gives.
    #[serde(default)]
    pub glow: Within<0, 64>,
    /// The side of its tiles, if it is built.
    #[serde(default)]
    pub tile: Metres,
}

/// The colours of a strate's air and water.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Light {
    /// The light that is everywhere.
    pub ambient: Rgb,
    /// The distance.
    pub haze: Rgb,
    /// Deep water.
    pub water: Rgb,
    /// The lamps along the route, or the sun.
    pub lamps: Rgb,
}

/// A height, as a share of the strate's.
pub type Level = Share;
