//! Values that refuse to be wrong as they are read, so that a fault is shown at its line.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// What is wrong with a document that has the right shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// A JSON pointer to the value.
    pub pointer: String,
    /// What is wrong.
    pub message: String,
    /// The words that could stand there, if it is a misspelt one.
    pub choices: Option<(String, Vec<String>)>,
}

impl Fault {
    pub(super) fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into(), choices: None }
    }
}

/// A number from `LOW` to `HIGH`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Within<const LOW: i32, const HIGH: i32, const IS_WHOLE: bool = false>(pub f32);

/// A whole number from `LOW` to `HIGH`.
pub type Whole<const LOW: i32, const HIGH: i32> = Within<LOW, HIGH, true>;

/// A number from 0 to 1.
pub type Share = Within<0, 1>;

impl<'de, const LOW: i32, const HIGH: i32, const IS_WHOLE: bool> Deserialize<'de>
    for Within<LOW, HIGH, IS_WHOLE>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f32::deserialize(deserializer)?;
        match (LOW as f32..=HIGH as f32).contains(&number) {
            true if IS_WHOLE && number.fract() != 0.0 => {
                Err(Error::custom(format!("{number} is not a whole number")))
            }
            // Adding zero turns −0 into 0.
            true => Ok(Self(number + 0.0)),
            false => Err(Error::custom(format!("{number} is not from {LOW} to {HIGH}"))),
        }
    }
}

impl<const LOW: i32, const HIGH: i32, const IS_WHOLE: bool> JsonSchema
    for Within<LOW, HIGH, IS_WHOLE>
{
    fn schema_name() -> Cow<'static, str> {
        "Number".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": if IS_WHOLE { "integer" } else { "number" }, "minimum": LOW, "maximum": HIGH })
    }
}

/// The version of a document's format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
#[schemars(inline, extend("const" = 1))]
pub struct SchemaVersion;

impl TryFrom<u32> for SchemaVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal = || format!("this seasonc reads `schemaVersion` 1, not {version}");
        (version == 1).then_some(Self).ok_or_else(refusal)
    }
}

/// The latitudes of the south and north edges, at least 5° apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "[Within<-90, 90>; 2]")]
#[schemars(inline)]
pub struct LatitudeBand(pub [f32; 2]);

impl TryFrom<[Within<-90, 90>; 2]> for LatitudeBand {
    type Error = String;

    fn try_from([Within(south), Within(north)]: [Within<-90, 90>; 2]) -> Result<Self, String> {
        if south > north {
            Err(format!("the south edge comes first: write [{north}, {south}]"))
        } else if north - south < 5.0 {
            Err(format!("the band from {south}° to {north}° is less than 5° wide"))
        } else {
            Ok(Self([south, north]))
        }
    }
}

/// The heights that will do, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "heights such as {\"min\": 800, \"max\": 1200}")]
pub struct Span {
    /// The least.
    pub min: Option<Within<-20000, 30000>>,
    /// The most.
    pub max: Option<Within<-20000, 30000>>,
}

impl Span {
    /// The least and the most, infinite where there is no bound.
    pub fn ends(self) -> [f32; 2] {
        [self.min.map_or(f32::NEG_INFINITY, |m| m.0), self.max.map_or(f32::INFINITY, |m| m.0)]
    }

    /// The height nearest to this one that is well inside.
    pub fn nearest(self, height_m: f32) -> f32 {
        let [min, max] = self.ends();
        let margin = ((max - min) / 2.0).min(40.0);
        height_m.max(min + margin).min(max - margin)
    }
}
