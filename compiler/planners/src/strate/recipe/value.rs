//! The small values of a recipe, each of which checks itself as it is read.

use std::borrow::Cow;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// A number from `LEAST` to `MOST`. A recipe may give `"$name"` instead, for a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Within<const LEAST: i32, const MOST: i32>(pub f32);

pub type Share = Within<0, 1>;
pub type Metres = Within<0, 512>;
pub type Size = Within<1, 512>;
pub type Ratio = Within<-16, 16>;

impl<const LEAST: i32, const MOST: i32> Within<LEAST, MOST> {
    pub fn count(self) -> usize {
        self.0.round() as usize
    }

    pub fn one() -> Self {
        Self(1.0)
    }
}

impl<const LEAST: i32, const MOST: i32> Deref for Within<LEAST, MOST> {
    type Target = f32;

    fn deref(&self) -> &f32 {
        &self.0
    }
}

impl<'de, const LEAST: i32, const MOST: i32> Deserialize<'de> for Within<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f32::deserialize(deserializer)? {
            number if (LEAST as f32..=MOST as f32).contains(&number) => Ok(Self(number)),
            number => Err(D::Error::custom(format!("{number} is not from {LEAST} to {MOST}"))),
        }
    }
}

impl<const LEAST: i32, const MOST: i32> JsonSchema for Within<LEAST, MOST> {
    fn schema_name() -> Cow<'static, str> {
        format!("From{LEAST}To{MOST}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["number", "string"], "minimum": LEAST, "maximum": MOST, "pattern": "^\\$"})
    }
}

/// The least and the greatest of something that is rolled for each thing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Span(pub [Size; 2]);

impl Span {
    /// That share of the way from the least to the greatest.
    pub fn at(self, share: f32) -> f32 {
        let [least, most] = self.0;
        *least + (*most - *least) * share
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match <[Size; 2]>::deserialize(deserializer)? {
            [least, most] if *least <= *most => Ok(Self([least, most])),
            [least, most] => Err(D::Error::custom(empty_range(*least, *most))),
        }
    }
}

pub(super) fn empty_range<T: std::fmt::Display>(least: T, most: T) -> String {
    format!("the range from {least} to {most} is empty")
}

/// An sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Rgb(#[schemars(with = "String", pattern(r"^(#[0-9a-fA-F]{6}$|\$)"))] pub [u8; 3]);

impl<'de> Deserialize<'de> for Rgb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let digits = text.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
        match digits.map(|digits| u32::from_str_radix(digits, 16).map(u32::to_be_bytes)) {
            Some(Ok([_, channels @ ..])) => Ok(Self(channels)),
            _ => Err(D::Error::custom(format!("`{text}` is not a colour such as #80a0c0"))),
        }
    }
}
