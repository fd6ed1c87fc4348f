//! The `[strates]` table of `season.toml`.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use seasonc_runtime::season::PlayerSize;
use seasonc_runtime::strate::{Boundary, Passage};
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A season's stack of strates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Descent {
    /// How many strates there are, up to 1,000.
    pub count: u32,
    /// Who must be able to walk every route.
    pub player: Player,
    /// Roll only from these recipes.
    #[serde(default)]
    pub recipes: Vec<String>,
    /// Roll only from recipes that have one of these tags.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Every so many strates, one has an arena. 0 means that none has.
    #[serde(default = "every_fifth")]
    pub boss_every: u32,
    /// The ids of candidates that must not be chosen, as in `3.1`.
    #[serde(default)]
    pub veto: Vec<String>,
    /// What is settled by hand.
    #[serde(default)]
    pub fixed: Vec<Fixed>,
}

fn every_fifth() -> u32 {
    5
}

/// What an author settles for one strate. The composer decides the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fixed {
    /// Which strate, from 0 at the top.
    pub depth: u32,
    /// The name of its recipe.
    pub recipe: Option<String>,
    /// Rolls it from this seed, whatever the season's is.
    pub seed: Option<u64>,
    /// What players read.
    pub name: Option<String>,
    /// From its bottom to its top: 64 unless given.
    pub height_m: Option<f64>,
    /// Values for parameters of its recipe.
    #[serde(default)]
    pub params: BTreeMap<String, Setting>,
    /// The way down from it.
    pub passage: Option<Passage>,
    /// How its rock meets that of the strate below.
    pub boundary: Option<Boundary>,
    /// Whether it has an arena.
    pub boss: Option<bool>,
}

/// The value of a recipe's parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number, or one of the parameter's choices")]
pub enum Setting {
    /// For a range.
    Number(f64),
    /// For a choice.
    Word(String),
}

impl Setting {
    pub(super) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => write!(formatter, "`{word}`"),
        }
    }
}

/// The capsule that walks the routes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Player {
    /// An engine's default character.
    Preset(Preset),
    /// The game's own.
    Measured(PlayerMeasures),
}

/// An engine's default character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Unreal Engine's.
    Unreal,
    /// Unity's.
    Unity,
    /// Godot's.
    Godot,
}

/// A character's capsule and what it can climb.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerMeasures {
    /// The capsule's radius.
    pub radius_m: f64,
    /// The capsule's whole height.
    pub height_m: f64,
    /// The highest step that it climbs.
    pub step_m: f64,
    /// The steepest slope that it climbs.
    pub slope_deg: f64,
}

impl Player {
    /// The capsule in whole units, as the manifest holds it.
    pub fn size(self) -> PlayerSize {
        let measures = match self {
            Self::Preset(Preset::Unreal) => [0.34, 1.76, 0.45, 44.0],
            Self::Preset(Preset::Unity) => [0.5, 2.0, 0.3, 45.0],
            Self::Preset(Preset::Godot) => [0.5, 2.0, 0.25, 45.0],
            Self::Measured(own) => [own.radius_m, own.height_m, own.step_m, own.slope_deg],
        };
        let [radius_mm, height_mm, step_mm, slope_mdeg] =
            measures.map(|measure| (measure * 1000.0).round() as u32);
        PlayerSize { radius_mm, height_mm, step_mm, slope_mdeg }
    }
}

/// Written out because an untagged enum would hide which word or field is wrong.
impl<'de> Deserialize<'de> for Player {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Player;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter
                    .write_str("unreal, unity, godot, or { radius_m, height_m, step_m, slope_deg }")
            }

            fn visit_str<E: Error>(self, word: &str) -> Result<Player, E> {
                let word = word.trim().to_lowercase();
                Preset::deserialize(StrDeserializer::new(&word)).map(Player::Preset)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Player, A::Error> {
                PlayerMeasures::deserialize(MapAccessDeserializer::new(map)).map(Player::Measured)
            }
        }

        deserializer.deserialize_any(Either)
    }
}
