//! Intents: named requests for a landform or a place.

use schemars::JsonSchema;
use seasonc_runtime::atlas::Priority;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::values::{Fault, SchemaVersion, Span, Within};

const MOST_INTENTS: usize = 256;
const MOST_POINTS: usize = 4096;

/// A file of intents. Each is applied to the land that those before it have left.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Intents {
    /// For editors.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The version of this format.
    pub schema_version: SchemaVersion,
    /// A title, which affects nothing.
    pub display_name: Option<String>,
    /// The requests.
    pub intents: Vec<Intent>,
}

/// A request for a landform or a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Intent {
    /// What reports, later intents and a city's `site` call it.
    pub id: String,
    /// What players read. A lake, sink, river or range takes it in place of a generated name.
    pub name: Option<String>,
    /// What is wanted.
    pub kind: IntentKind,
    /// What happens when it is not met. The default is `soft`.
    #[serde(default = "soft")]
    #[schemars(with = "String", extend("enum" = ["hard", "soft", "suggest"]))]
    pub priority: Priority,
    /// Where it is wanted.
    #[serde(default)]
    pub placement: Placement,
    /// How far from a point or a line it may lie.
    pub within_km: Option<Within<0, 20000>>,
    /// Its length or diameter, or an isthmus's width. The default suits the map.
    pub size_km: Option<Within<0, 20000>>,
    /// What a `named-feature` names.
    pub feature: Option<Feature>,
    /// What its ground must be like.
    #[serde(default)]
    pub terrain: TerrainWishes,
    /// The water that it must have.
    #[serde(default)]
    pub water: WaterWishes,
}

fn soft() -> Priority {
    Priority::Soft
}

/// What an intent asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum IntentKind {
    /// A lowland with a rim, which drains.
    Basin,
    /// A trough that a river follows.
    Valley,
    /// A saddle across a range.
    Pass,
    /// A line of hills.
    Ridge,
    /// A high plain.
    Plateau,
    /// Standing fresh water.
    Lake,
    /// Where a river meets the sea.
    RiverMouth,
    /// A closed basin with little or no water.
    DrySink,
    /// A neck of land between two seas.
    Isthmus,
    /// Low, level land by the sea.
    CoastalPlain,
    /// A good place for a town. It changes no land.
    SettlementCandidate,
    /// Gentle, watered country for players to begin in. It changes no land.
    StartingZone,
    /// A name for something that is there. It changes no land.
    NamedFeature,
}

impl IntentKind {
    /// Whether it only chooses or names a place.
    pub fn only_chooses(self) -> bool {
        matches!(self, Self::SettlementCandidate | Self::StartingZone | Self::NamedFeature)
    }
}

/// What can be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Feature {
    Sea,
    Lake,
    Basin,
    River,
    Range,
}

/// Where an intent is wanted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    /// Near a point.
    Near(Anchor),
    /// Between two points. A ridge, valley or isthmus runs from one to the other.
    Between([Anchor; 2]),
    /// Along a line. A ridge, valley or isthmus follows it.
    Along(Vec<Anchor>),
    /// Inside a polygon.
    Inside(Vec<Anchor>),
    /// Wherever it fits best.
    #[default]
    Derived,
}

impl Placement {
    /// Its points.
    pub fn anchors(&self) -> &[Anchor] {
        match self {
            Self::Near(anchor) => std::slice::from_ref(anchor),
            Self::Between(anchors) => anchors,
            Self::Along(anchors) | Self::Inside(anchors) => anchors,
            Self::Derived => &[],
        }
    }
}

/// A point.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(untagged)]
pub enum Anchor {
    /// The id of an earlier intent, for the place that it took.
    Intent(String),
    /// A place.
    Place(Place),
}

impl<'de> Deserialize<'de> for Anchor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Anchor;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("a place, or the id of an earlier intent")
            }

            fn visit_str<E>(self, id: &str) -> Result<Anchor, E> {
                Ok(Anchor::Intent(id.to_owned()))
            }

            fn visit_map<Map: MapAccess<'de>>(self, map: Map) -> Result<Anchor, Map::Error> {
                Place::deserialize(MapAccessDeserializer::new(map)).map(Anchor::Place)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// A place on the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Coordinates")]
pub enum Place {
    /// Latitude and longitude.
    Degrees([f32; 2]),
    /// East and south of a flat map's north-west corner.
    Kilometres([f32; 2]),
}

/// `lat` and `lon`, or on a flat map `xKm` and `yKm` from its north-west corner.
#[derive(Deserialize, JsonSchema)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "a place such as {\"lat\": 40, \"lon\": 12}"
)]
struct Coordinates {
    lat: Option<Within<-90, 90>>,
    lon: Option<Within<-360, 360>>,
    x_km: Option<Within<0, 100_000>>,
    y_km: Option<Within<0, 100_000>>,
}

impl TryFrom<Coordinates> for Place {
    type Error = &'static str;

    fn try_from(Coordinates { lat, lon, x_km, y_km }: Coordinates) -> Result<Self, Self::Error> {
        match (lat, lon, x_km, y_km) {
            (Some(lat), Some(lon), None, None) => Ok(Self::Degrees([lat.0, lon.0])),
            (None, None, Some(x), Some(y)) => Ok(Self::Kilometres([x.0, y.0])),
            _ => Err("a place has `lat` and `lon`, or `xKm` and `yKm`"),
        }
    }
}

/// What an intent's ground must be like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct TerrainWishes {
    /// The height of its floor, water, saddle, crest or top.
    pub height_m: Option<Span>,
    /// How far at least it stands above, or lies below, the land round it.
    pub relief_m: Option<Within<0, 20000>>,
    /// Its steepest ground, as rise over run.
    pub max_slope: Option<Within<0, 10>>,
    /// Whether it must have a pass.
    pub on_saddle: bool,
}

/// The water that an intent must have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct WaterWishes {
    /// A river.
    pub touches_river: bool,
    /// A river that ships can use.
    pub navigable: bool,
    /// The sea.
    pub touches_sea: bool,
}

impl Intents {
    /// All that is wrong with them, whatever the map.
    pub fn faults(&self) -> Vec<Fault> {
        if self.intents.len() > MOST_INTENTS {
            return vec![Fault::new("/intents", format!("the limit is {MOST_INTENTS} intents"))];
        }
        let placed = self.intents.iter().enumerate().flat_map(|(at, intent)| {
            let within = move |fault: Fault| Fault {
                pointer: format!("/intents/{at}{}", fault.pointer),
                ..fault
            };
            intent.faults(&self.intents[..at]).into_iter().map(within)
        });
        placed.collect()
    }
}

impl Intent {
    fn faults(&self, earlier: &[Self]) -> Vec<Fault> {
        let anchors = self.placement.anchors();
        let is_named_feature = self.kind == IntentKind::NamedFeature;
        let is_word = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let tests = [
            (
                self.id.is_empty() || !self.id.chars().all(is_word),
                "/id",
                "an id is made of letters, digits and hyphens",
            ),
            (
                earlier.iter().any(|other| other.id == self.id),
                "/id",
                "an earlier intent has this id",
            ),
            (
                self.name.is_some() && earlier.iter().any(|other| other.name == self.name),
                "/name",
                "an earlier intent has this name",
            ),
            (
                is_named_feature && (self.feature.is_none() || self.name.is_none()),
                "/kind",
                "a `named-feature` needs a `feature` and a `name`",
            ),
            (
                !is_named_feature && self.feature.is_some(),
                "/feature",
                "only a `named-feature` has a `feature`",
            ),
            (
                matches!(self.placement, Placement::Along(_)) && anchors.len() < 2,
                "/placement",
                "a line needs two points",
            ),
            (
                matches!(self.placement, Placement::Inside(_)) && anchors.len() < 3,
                "/placement",
                "an area needs three corners",
            ),
            (anchors.len() > MOST_POINTS, "/placement", "the limit is 4,096 points"),
            (
                self.terrain.height_m.is_some_and(|span| span.ends()[0] > span.ends()[1]),
                "/terrain/heightM",
                "`min` is more than `max`",
            ),
        ];
        let failed = tests.into_iter().filter(|test| test.0);
        let mut faults: Vec<Fault> =
            failed.map(|(_, pointer, message)| Fault::new(pointer, message)).collect();
        for anchor in anchors {
            let Anchor::Intent(id) = anchor else { continue };
            match earlier.iter().find(|other| other.id == *id) {
                None => faults.push(Fault {
                    choices: Some((id.clone(), earlier.iter().map(|other| other.id.clone()).collect())),
                    ..Fault::new("/placement", format!("no earlier intent is called `{id}`"))
                }),
                Some(other) if other.kind.only_chooses() && !self.kind.only_chooses() => faults.push(Fault::new(
                    "/placement",
                    format!("`{id}` is chosen on the finished land, so nothing that shapes the land can be placed by it"),
                )),
                Some(_) => {}
            }
        }
        faults
    }
}
