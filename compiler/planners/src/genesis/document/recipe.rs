//! A world recipe: a composition of tokens, without a seed or a size.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use seasonc_runtime::atlas::Priority;
use serde::{Deserialize, Serialize};

use super::values::{Fault, LatitudeBand, SchemaVersion, Share, Whole, Within};
use super::vocabulary::{
    AgeBand, BasinKind, CratonKind, HighlandKind, IslandPolicy, IsthmusPolicy, OrogenKind, Token,
    Vocabulary,
};

/// The kind of land that is wanted. Lengths are those of a continent 2,400 km wide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recipe {
    /// For editors.
    #[serde(rename = "$schema", skip_serializing)]
    pub schema: Option<String>,
    /// The version of this format.
    #[serde(skip_serializing)]
    pub schema_version: SchemaVersion,
    /// A title, which affects nothing.
    #[serde(skip_serializing)]
    pub display_name: Option<String>,
    /// Notes, which affect nothing.
    #[serde(skip_serializing)]
    pub description: Option<String>,
    /// A file of `rules/vocabularies` whose tokens are added to the project's.
    #[serde(skip_serializing)]
    #[schemars(extend("x-tokens" = "vocabularies"))]
    pub vocabulary: Option<String>,
    /// A file of `rules/intents`, for bodies that have no `intents` of their own.
    #[serde(skip_serializing)]
    pub intents: Option<String>,
    /// A flat map's south and north edges. On a globe, where the continents lie.
    pub latitude_band: LatitudeBand,
    /// How much land a globe has.
    pub globe: Option<Globe>,
    /// The shape of the land.
    #[serde(default)]
    pub coast: Coast,
    /// Mountain belts. If `counts` asks for more, these are repeated.
    #[serde(default)]
    pub orogens: Vec<Orogen>,
    /// Old, stable crust. Every continent has each of these.
    #[serde(default)]
    pub cratons: Vec<Craton>,
    /// The kinds of the basins that `counts` asks for.
    #[serde(default)]
    pub basins: Basins,
    /// The weather.
    pub rainfall: Rainfall,
    /// What has worn and scarred the land.
    #[serde(default)]
    pub surface: Surface,
    /// How many of each landform the finished land must have.
    #[serde(default)]
    #[schemars(schema_with = "counts_schema")]
    pub counts: BTreeMap<CountKind, Count>,
    /// What happens where an intent meets the recipe's landforms.
    #[serde(default)]
    pub conflict_rule: ConflictRule,
    /// A register of `naming_registers.csv`, for bodies that name none.
    #[schemars(extend("x-tokens" = "nameStyles"))]
    pub name_style: Option<String>,
}

/// The land of a globe. Without it, one continent fills the latitude band.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Globe {
    /// How many continents are laid. Neighbours may join.
    pub continents: Whole<1, 24>,
    /// About how much of the globe they cover.
    pub land_share: Share,
}

/// The shape of a continent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Coast {
    /// From −1, long from north to south, to 1, long from west to east.
    pub stretch: Within<-1, 1>,
    /// From −1, narrowing to the north, to 1, narrowing to the south.
    pub taper: Within<-1, 1>,
    /// How broken the shore is.
    pub jaggedness: Share,
    /// How deeply ice has gouged the valleys of the colder mountains.
    pub fjords: Share,
    /// The long arms of land.
    pub peninsulas: Whole<0, 12>,
    /// The long arms of sea.
    pub gulfs: Whole<0, 12>,
    /// Its islands.
    pub islands: Token<IslandPolicy>,
    /// The lands that hang from it.
    pub isthmuses: Token<IsthmusPolicy>,
}

impl Default for Coast {
    fn default() -> Self {
        Self {
            stretch: Within(0.0),
            taper: Within(0.0),
            jaggedness: Within(0.5),
            fjords: Within(0.0),
            peninsulas: Within(1.0),
            gulfs: Within(1.0),
            islands: Token::new("sparse"),
            isthmuses: Token::new("none"),
        }
    }
}

/// A side of a continent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Compass {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

/// A mountain belt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Orogen {
    /// Its kind.
    pub kind: Token<OrogenKind>,
    /// How it lies.
    pub placement: OrogenPlacement,
    /// The side that it lies towards. Without one, that is rolled.
    pub side: Option<Compass>,
    /// Its length.
    pub length_km: Within<50, 6000>,
    /// About the height of its summits when it was young.
    pub height_m: Within<100, 20000>,
    /// Its age.
    pub age_band: Token<AgeBand>,
    /// How much wider its lee side is than the other.
    #[serde(default)]
    pub asymmetry: Share,
}

/// How a mountain belt lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OrogenPlacement {
    /// Along the shore.
    CoastParallel,
    /// Through the interior.
    InteriorAxis,
    /// Where there is most room.
    Derived,
}

/// A region of old, stable crust.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Craton {
    /// Its kind.
    pub kind: Token<CratonKind>,
    /// How it lies.
    pub placement: CratonPlacement,
    /// The side that it lies towards. Without one, that is rolled.
    pub side: Option<Compass>,
    /// Its age.
    pub age_band: Token<AgeBand>,
    /// Its share of the continent.
    pub area_share: Share,
    /// The kind of the residual highlands on it.
    pub highlands: Option<Token<HighlandKind>>,
    /// The kind of the interior basins on it.
    pub basins: Option<Token<BasinKind>>,
}

/// How a craton lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CratonPlacement {
    /// Near the middle.
    Interior,
    /// Towards a coast.
    Marginal,
    /// Where there is most room.
    Derived,
}

/// The kinds of landforms that no craton speaks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Basins {
    /// Those in the lee of a mountain belt.
    pub foreland: Token<BasinKind>,
    /// Those of the interior that drain to the sea.
    pub interior: Token<BasinKind>,
    /// Those that drain to no sea.
    pub endorheic: Token<BasinKind>,
}

impl Default for Basins {
    fn default() -> Self {
        let [foreland, interior, endorheic] = ["foredeep", "sag", "playa"].map(Token::new);
        Self { foreland, interior, endorheic }
    }
}

/// The weather. A body's own `rainfall` and `wind` come first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rainfall {
    /// A pattern of `rainfall_patterns.csv`.
    #[schemars(extend("x-tokens" = "rainfallPatterns"))]
    pub pattern: String,
    /// How much rain the mountains of a flat map catch, in place of the pattern's.
    pub orographic_strength: Option<Within<0, 2>>,
    /// Where a flat map's wind comes from, in degrees clockwise from north, in place of the west.
    pub wind_azimuth_deg: Option<Within<0, 360>>,
    /// How far a flat map follows a globe's belts: a wet equator, and dry land from 20° to 30°.
    #[serde(default)]
    pub belts: Share,
}

/// What has worn and scarred the land.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Surface {
    /// How much water has carved it.
    pub erosion: Share,
    /// How thickly craters cover it.
    pub craters: Share,
    /// Its great volcanoes.
    pub volcanoes: Whole<0, 200>,
    /// The depth of the ocean floor, or of the lowlands where there is no sea.
    pub ocean_depth_m: Within<0, 11000>,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            erosion: Within(1.0),
            craters: Within(0.0),
            volcanoes: Within(0.0),
            ocean_depth_m: Within(4000.0),
        }
    }
}

/// What can be counted.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "camelCase")]
pub enum CountKind {
    /// The great ranges.
    MountainBelts,
    /// Lesser ranges.
    SecondaryRanges,
    /// Uplands that erosion has left.
    ResidualHighlands,
    /// Lowlands in the lee of a belt.
    ForelandBasins,
    /// Lowlands with a rim, which drain to the sea.
    InteriorBasins,
    /// Basins that drain to no sea.
    EndorheicBasins,
    /// Rivers that drain a large part of the land.
    MajorRivers,
}

/// A key for each kind, which a map's own schema would leave open.
fn counts_schema(generator: &mut SchemaGenerator) -> Schema {
    let kinds = CountKind::json_schema(generator).to_value();
    let property = |kind: &serde_json::Value| {
        let mut count = generator.subschema_for::<Count>().to_value();
        count["description"] = kind["description"].clone();
        Some((kind["const"].as_str()?.to_owned(), count))
    };
    let properties = serde_json::Map::from_iter(
        kinds["oneOf"].as_array().into_iter().flatten().filter_map(property),
    );
    json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// A range or an exact number. On a smaller map a range's `min` shrinks; `exactly` never does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Count {
    /// The least.
    pub min: Option<u8>,
    /// The most.
    pub max: Option<u8>,
    /// In place of both.
    pub exactly: Option<u8>,
    /// What happens when it is not met. The default is `soft`.
    #[schemars(with = "Option<String>", extend("enum" = ["hard", "soft", "suggest"]))]
    pub priority: Option<Priority>,
}

impl Count {
    /// The least and the most, on a map that has that share of a continent's width.
    pub fn ends(self, scale: f32) -> [u8; 2] {
        let shrunk = |min: u8| (f32::from(min) * scale.min(1.0).sqrt()).ceil() as u8;
        let least = self.exactly.or(self.min.map(shrunk));
        [least.unwrap_or(0), self.exactly.or(self.max).unwrap_or(u8::MAX)]
    }
}

/// What happens where an intent meets the recipe's landforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ConflictRule {
    /// Hard and soft intents reshape any land.
    #[default]
    IntentsOverrideRecipe,
    /// Soft intents leave the recipe's ranges and basins as they are.
    RecipeOverridesSoftIntents,
    /// Every intent is a suggestion: it is looked for, and changes nothing.
    IntentsOnlySuggest,
    /// An intent is an error.
    NoIntents,
}

impl Recipe {
    /// Looks up its tokens, and gives all that is wrong with it.
    pub fn resolve(&mut self, words: &Vocabulary) -> Vec<Fault> {
        let mut found = Vec::new();
        let faults = &mut found;
        self.coast.islands.resolve(&words.island_policies, "/coast/islands".into(), faults);
        self.coast.isthmuses.resolve(&words.isthmus_policies, "/coast/isthmuses".into(), faults);
        let Basins { foreland, interior, endorheic } = &mut self.basins;
        for (key, basin) in
            [("foreland", foreland), ("interior", interior), ("endorheic", endorheic)]
        {
            basin.resolve(&words.interior_basins, format!("/basins/{key}"), faults);
        }
        for (at, orogen) in self.orogens.iter_mut().enumerate() {
            orogen.kind.resolve(&words.orogen_kinds, format!("/orogens/{at}/kind"), faults);
            orogen.age_band.resolve(&words.age_bands, format!("/orogens/{at}/ageBand"), faults);
        }
        for (at, craton) in self.cratons.iter_mut().enumerate() {
            let key = |key: &str| format!("/cratons/{at}/{key}");
            craton.kind.resolve(&words.craton_kinds, key("kind"), faults);
            craton.age_band.resolve(&words.age_bands, key("ageBand"), faults);
            if let Some(highlands) = &mut craton.highlands {
                highlands.resolve(&words.residual_highlands, key("highlands"), faults);
            }
            if let Some(basins) = &mut craton.basins {
                basins.resolve(&words.interior_basins, key("basins"), faults);
            }
        }
        found.extend(self.contradictions());
        found
    }

    fn contradictions(&self) -> Vec<Fault> {
        const MOST_ENTRIES: usize = 64;
        let mut faults = Vec::new();
        for (key, length) in [("orogens", self.orogens.len()), ("cratons", self.cratons.len())] {
            let fault =
                || Fault::new(format!("/{key}"), format!("the limit is {MOST_ENTRIES} {key}"));
            faults.extend((length > MOST_ENTRIES).then(fault));
        }
        if self.cratons.iter().map(|craton| craton.area_share.0).sum::<f32>() > 1.001 {
            faults.push(Fault::new("/cratons", "the cratons' shares add up to more than 1"));
        }
        for (&kind, count) in &self.counts {
            let [least, most] = count.ends(1.0);
            let has_range = count.min.is_some() || count.max.is_some();
            let lacks = |has_any: bool| least > 0 && !has_any;
            let message = match kind {
                _ if has_range == count.exactly.is_some() => "give `exactly`, or `min` and `max`",
                _ if least > most => "`min` is more than `max`",
                CountKind::MountainBelts if self.orogens.len() > most.into() => {
                    "`orogens` lists more belts than this allows"
                }
                CountKind::MountainBelts
                | CountKind::SecondaryRanges
                | CountKind::ForelandBasins
                    if lacks(!self.orogens.is_empty()) =>
                {
                    "this needs at least one entry in `orogens`"
                }
                CountKind::ResidualHighlands
                    if lacks(self.cratons.iter().any(|craton| craton.highlands.is_some())) =>
                {
                    "this needs a craton with `highlands`"
                }
                _ => continue,
            };
            faults.push(Fault::new(format!("/counts/{}", kind.key()), message));
        }
        faults
    }
}

impl CountKind {
    /// Its key in `counts`.
    pub fn key(self) -> String {
        super::word(self)
    }
}
