//! The kinds of things and their fields. The reader, the JSON Schema and the field reference are
//! all made from this list.

use self::Kind::{Body, City, Corporation, System};
use self::Shape::{
    Choice, Document, Flag, Id, Kinds, Label, Names, Number, Pair, Path, Reference, References,
    Text, Token,
};

/// What a page or a row describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    System,
    Body,
    City,
    Corporation,
}

impl Kind {
    pub const ALL: [Self; 4] = [System, Body, City, Corporation];

    pub fn name(self) -> &'static str {
        ["system", "body", "city", "corporation"][self as usize]
    }

    pub fn plural(self) -> &'static str {
        ["systems", "bodies", "cities", "corporations"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

/// What a number measures, which decides the units that may follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Count,
    Years,
    Metres,
    Kilometres,
    Latitude,
    Longitude,
    /// Degrees clockwise from north, or a point of the compass.
    Bearing,
    Share,
    Plain,
}

/// The numbers that a field takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub unit: Unit,
    pub least: f64,
    pub most: f64,
}

impl Quantity {
    pub fn is_whole(self) -> bool {
        matches!(self.unit, Unit::Count | Unit::Years)
    }
}

pub const fn quantity(unit: Unit, least: f64, most: f64) -> Quantity {
    Quantity { unit, least, most }
}

const fn number(unit: Unit, least: f64, most: f64) -> Shape {
    Number(quantity(unit, least, most))
}

/// How a field's value is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Kept as typed.
    Text,
    /// Text that may be written as a link, though no page need exist.
    Label,
    /// Words, of which one may name a kind.
    Kinds,
    Id,
    Flag,
    Number(Quantity),
    Pair(Quantity),
    /// A body's own value for a row of `thresholds.csv`: a number, or a switch.
    Threshold,
    /// One of the field's rows in the table `spellings`.
    Choice,
    /// A word of a planner's vocabulary, in lower case with hyphens.
    Token,
    /// The name of another thing.
    Reference,
    References,
    /// A list of texts.
    Names,
    /// A file, by a path from the page or as `![[file]]`.
    Path,
    /// Any YAML, kept as JSON for a planner.
    Document,
}

/// A field that the compiler knows.
#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub kinds: &'static [Kind],
    pub shape: Shape,
    pub meaning: &'static str,
    pub when_missing: &'static str,
}

impl Field {
    /// Whether every kind has it, so that it says nothing about a page's kind.
    pub fn is_common(&self) -> bool {
        self.kinds.len() == Kind::ALL.len()
    }
}

const fn field(
    name: &'static str,
    kinds: &'static [Kind],
    shape: Shape,
    meaning: &'static str,
    when_missing: &'static str,
) -> Field {
    Field { name, kinds, shape, meaning, when_missing }
}

const ANY: &[Kind] = &Kind::ALL;
const HEIGHT: Quantity = quantity(Unit::Metres, -1e6, 1e6);
const LATITUDE: Quantity = quantity(Unit::Latitude, -90.0, 90.0);
const LONGITUDE: Shape = number(Unit::Longitude, -360.0, 360.0);

#[rustfmt::skip]
pub const FIELDS: &[Field] = &[
    field("type", ANY, Kinds, "The kind of thing", "from a tag, or the name of the tab, sheet or folder"),
    field("tags", ANY, Kinds, "Any tags. One that names a kind gives the kind", "none"),
    field("id", ANY, Id, "What plans and saves call it. Set it before you rename a thing", "the slug of the name"),
    field("name", ANY, Text, "What players read", "a page's file name"),
    field("aliases", ANY, Names, "Other names that references may use", "none"),
    field("draft", ANY, Flag, "Leaves the thing out, errors and all", "no"),
    field("from_season", ANY, Token, "The first season that has it", "the first"),
    field("until_season", ANY, Token, "The last season that has it", "the last"),

    field("world_tier", &[System, Body], Choice, "How much it matters", "a body takes its system's; a system's comes from its population, reported"),
    field("economic_tier", &[System, Body], number(Unit::Count, 1.0, 5.0), "How rich it is", "as for `world_tier`"),
    field("distribution_index", &[System, Body], Choice, "How wealth is spread", "a body takes its system's; a system is moderate, reported"),
    field("gates", &[System], References, "The systems one jump away. A gate leads both ways", "none"),

    field("system", &[Body], Reference, "Its system", "it is a system of its own"),
    field("planet_class", &[Body], Choice, "Its climate. A gas body has no terrain, and its cities are orbital", "error"),
    field("radius_km", &[Body], number(Unit::Kilometres, 0.01, 1e6), "Its radius", "the class's, reported unless it is flat"),
    field("population", &[Body, City], number(Unit::Count, 0.0, 1e14), "Its people", "for a body, the sum of its cities; for a city, error"),
    field("economic_role", &[Body, City], Choice, "What it lives on", "a city takes its body's; error for an inhabited body"),
    field("founding_age_years", &[Body, City], number(Unit::Years, 0.0, 1e9), "How long ago it was settled", "a city takes its body's; a body's is rolled from `settlement_wave`, reported; error if it is inhabited and has neither"),
    field("settlement_wave", &[Body], number(Unit::Count, 1.0, 99.0), "Which wave settled it, 1 being the oldest", "none"),
    field("settlement_pattern", &[Body], Choice, "The street plan of its cities", "each city's archetype decides"),
    field("naming_register", &[Body], Token, "The style of generated names", "rolled"),
    field("extra_settlements", &[Body], number(Unit::Count, 0.0, 50_000.0), "How many settlements to generate besides its cities", "none, unless it has people and no city"),
    field("rainfall", &[Body], Choice, "The rainfall pattern of a flat map", "its class's"),
    field("wind", &[Body], number(Unit::Bearing, 0.0, 360.0), "Where a flat map's wind comes from, in degrees or as in `south-west`", "west"),
    field("overrides", &[Body], Document, "Influences over the biomes, each a `mask` and a `token`", "none"),
    field("sea_level_m", &[Body], Number(HEIGHT), "The height of its sea", "0 if temperate or ocean; else there is no sea"),

    field("heightmap", &[Body], Path, "Its terrain, as a file", "`recipe` is used"),
    field("topology", &[Body], Choice, "Whether the map wraps east to west", "from georeferencing; else flat if `cell_size_m` is given, or a globe if 2:1"),
    field("cell_size_m", &[Body], number(Unit::Metres, 0.001, 1e7), "The width of a flat map's cell", "from georeferencing; else error when flat"),
    field("latitude_band", &[Body], Pair(LATITUDE), "A flat map's south and north edges", "from georeferencing; else error when flat"),
    field("west_longitude", &[Body], LONGITUDE, "The map's west edge", "from georeferencing, else -180"),
    field("heightmap_size", &[Body], Text, "A raw file's columns and rows, as in `1440x720`", "2:1 or square; else error"),
    field("heightmap_encoding", &[Body], Text, "A raw file's samples, as in `f32le` or `i16be`", "from the extension; else error"),
    field("height_range_m", &[Body], Pair(HEIGHT), "The heights of the lowest and the highest code", "error for PNG and unsigned raw files"),

    field("recipe", &[Body], Path, "Its terrain, as a world recipe: one of `rules/worlds`, or a JSON file", "without a heightmap, the class's recipe, reported"),
    field("seed", &[Body], number(Unit::Count, 0.0, 9e15), "Rolls this body anew, and no other", "from the world's seed and its id"),
    field("scale", &[Body], Choice, "Makes a recipe's map flat, and so wide", "it is a globe"),
    field("size", &[Body], Text, "The columns and rows of generated terrain, as in `1024x512`", "from `scale`, or 512x256"),
    field("intents", &[Body], Document, "Named requests of the terrain: a list, one of `rules/intents`, or a JSON file", "its recipe's"),
    field("outline", &[Body], Document, "A polygon that replaces the rolled coast", "none"),

    field("body", &[City], Reference, "The body that it stands on", "the body that its folder is named after; else error"),
    field("capital", &[City], Flag, "Whether it is its body's capital", "the largest city is"),
    field("corporation", &[City], Reference, "Its owner", "none"),
    field("faction", &[City], Label, "Its allegiance", "none"),
    field("archetype", &[City], Choice, "The pattern of its districts", "from its owner, role and site"),
    field("setting", &[City], Choice, "How it is built. A station is orbital", "from the planet class and the role"),
    field("site", &[City], Token, "The kind of attractor, or the intent, that it must stand on", "the planner chooses"),
    field("lat", &[City], Number(LATITUDE), "With `lon`, pins it", "the planner places it"),
    field("lon", &[City], LONGITUDE, "With `lat`, pins it", "the planner places it"),
    field("x_km", &[City], number(Unit::Kilometres, 0.0, 1e6), "With `y_km`, pins it east of a flat map's west edge", "the planner places it"),
    field("y_km", &[City], number(Unit::Kilometres, 0.0, 1e6), "With `x_km`, pins it south of a flat map's north edge", "the planner places it"),

    field("headquarters", &[Corporation], Reference, "A city, or a body for its capital", "none"),
    field("health", &[Corporation], number(Unit::Share, 0.0, 1.0), "How well it does. Its towns die with it", "1"),
];
