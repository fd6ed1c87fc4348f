//! The atlas's rule tables, read and checked once for all bodies.

use std::collections::BTreeMap;

use seasonc_runtime::atlas::{Attractor, Influence};
use seasonc_runtime::rules::{RuleError, RuleTables};
use serde::Deserialize;
use serde::de::value::{Error, MapDeserializer};

/// The design numbers of the atlas.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) classes: Vec<PlanetClass>,
    pub(super) rainfalls: Vec<Rainfall>,
    pub(super) roles: Vec<Role>,
    pub(super) thresholds: Vec<Threshold>,
    /// A biome's code is one more than its position.
    pub(super) biomes: Vec<BiomeToken>,
    pub(super) biome_rules: Vec<BiomeRule>,
    pub(super) influences: Vec<Influence>,
    pub(super) registers: Vec<Register>,
    pub(super) patterns: Vec<Patterns>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct PlanetClass {
    pub planet_class: String,
    pub radius_km: f64,
    /// Scales a globe's rain. At 0 the body is dry.
    pub rain: f32,
    /// Its climate is that of so many degrees nearer the pole.
    pub colder_deg: f32,
    pub rainfall: String,
    pub setting: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Rainfall {
    pub rainfall: String,
    pub baseline: f32,
    pub orographic_strength: f32,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Role {
    pub role: String,
    pub tier: Tier,
    confluence: u8,
    harbor: u8,
    pass: u8,
    plain: u8,
    resource: u8,
    defensible: u8,
    barrier: u8,
    pub sector: String,
    pub setting: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum Tier {
    A,
    B,
    C,
}

impl Role {
    /// How well a kind of site suits it, from 0 to 10.
    pub fn score(&self, site: Attractor) -> u8 {
        match site {
            Attractor::Confluence => self.confluence,
            Attractor::Harbor => self.harbor,
            Attractor::Pass => self.pass,
            Attractor::Plain => self.plain,
            Attractor::Resource => self.resource,
            Attractor::Defensible => self.defensible,
            Attractor::Barrier => self.barrier,
        }
    }

    pub fn is_trade(&self) -> bool {
        self.sector == "trade"
    }

    pub fn is_extractive(&self) -> bool {
        self.sector == "extractive"
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Threshold {
    pub name: String,
    pub value: f64,
    pub minimum: f64,
    pub maximum: f64,
}

/// The rows of `thresholds.csv`, which defines each.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Limits {
    pub sea_min_share: f64,
    pub closed_basin_min_share: f64,
    pub evaporation: f64,
    pub lake_min_share_flat: f64,
    pub lake_min_share_globe: f64,
    pub lake_max_share_globe: f64,
    pub alpine_lake_m: f64,
    pub ice_latitude_deg: f64,
    pub river_flow_share: f64,
    pub river_min_cells: f64,
    pub river_base_width_m: f64,
    pub river_order_factor: f64,
    pub river_reference_km2: f64,
    pub navigable_order: f64,
    pub navigable_width_m: f64,
    pub major_river_order: f64,
    pub wetland_flow_share: f64,
    pub great_rivers: f64,
    pub great_river_rim_cap_m: f64,
    pub great_river_capped: f64,
    pub great_river_lake_targets: f64,
    pub great_river_joining: f64,
    pub province_cells: f64,
    pub max_provinces: f64,
    pub province_locations: f64,
    pub upland_m: f64,
    pub alpine_m: f64,
    pub steep_slope: f64,
    pub pass_depth_share: f64,
    pub pass_discount: f64,
    pub pass_reach_cells: f64,
    pub road_people: f64,
    pub highway_people: f64,
    pub rail_people: f64,
    pub bridge_order: f64,
    pub bridge_flow: f64,
    pub ferry_order: f64,
    pub ferry_flow: f64,
    pub poor_site_score: f64,
    pub unfit_site_score: f64,
    pub matched_cities: f64,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct BiomeToken {
    pub biome: String,
    pub name: String,
    pub group: String,
    pub colour: Rgb,
    pub surface: Cover,
    pub fertility: u8,
    pub minerals: u8,
    pub clearing: u8,
    /// Words, each perhaps followed by a colon and the sector that favours it.
    pub variants: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Cover {
    Ground,
    Water,
    Ice,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Rgb(pub [u8; 3]);

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, rgb @ ..] =
            number.ok_or_else(|| format!("`{text}` is not a colour like #7fb0cf"))?.to_be_bytes();
        Ok(Self(rgb))
    }
}

/// A biome, and the conditions that must all hold for it. An empty one always holds.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub(super) struct BiomeRule {
    pub biome: String,
    pub planet_class: Option<String>,
    pub water: Option<Wetness>,
    pub relief: Option<Relief>,
    pub terrane: Option<String>,
    pub min_latitude: Option<f32>,
    pub max_latitude: Option<f32>,
    pub min_rain: Option<f32>,
    pub max_rain: Option<f32>,
}

/// Its values are those of the `water` raster.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Wetness {
    Sea = 1,
    Lake = 2,
    Wetland = 4,
    Floodplain = 5,
}

/// Its values are bits, because a cell may be several at once.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Relief {
    Shore = 1,
    Basin = 2,
    Upland = 4,
    Alpine = 8,
}

#[derive(Deserialize)]
struct OverrideRow {
    r#override: String,
    name: String,
    colour: Rgb,
}

/// The syllables of one style of names.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Register {
    pub register: String,
    pub starts: List<' '>,
    pub middles: List<' '>,
    pub ends: List<' '>,
}

/// The forms of one kind of name, in which `*` stands for the rolled word.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Patterns {
    pub kind: String,
    pub group: Option<String>,
    pub patterns: List<'/'>,
}

/// At least one item.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct List<const SEPARATOR: char>(pub Vec<String>);

impl<const SEPARATOR: char> TryFrom<String> for List<SEPARATOR> {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let items = text.split(SEPARATOR).map(str::trim).filter(|item| !item.is_empty());
        let items: Vec<_> = items.map(str::to_owned).collect();
        if items.is_empty() { Err("the list is empty") } else { Ok(Self(items)) }
    }
}

/// Each rule is one bit of a mask.
pub(super) const MAX_BIOME_RULES: usize = u128::BITS as usize;

impl Rules {
    /// The tables that it reads, which belong in a body's cache key.
    pub const TABLES: [&str; 9] = [
        "biome_overrides",
        "biome_rules",
        "biomes",
        "naming_patterns",
        "naming_registers",
        "planet_classes",
        "rainfall_patterns",
        "site_scores",
        "thresholds",
    ];

    /// Reads the tables, and checks them against each other.
    pub fn new(tables: &RuleTables) -> Result<Self, RuleError> {
        let influence = |row: OverrideRow| Influence {
            override_id: row.r#override,
            name: row.name,
            colour: row.colour.0,
        };
        let rules = Self {
            classes: tables.rows("planet_classes")?,
            rainfalls: tables.rows("rainfall_patterns")?,
            roles: tables.rows("site_scores")?,
            thresholds: tables.rows("thresholds")?,
            biomes: tables.rows("biomes")?,
            biome_rules: tables.rows("biome_rules")?,
            influences: tables.rows("biome_overrides")?.into_iter().map(influence).collect(),
            registers: tables.rows("naming_registers")?,
            patterns: tables.rows("naming_patterns")?,
        };
        rules.check_cells()?;
        rules.check_tables()?;
        Ok(rules)
    }

    fn check_cells(&self) -> Result<(), RuleError> {
        fn each<Row>(
            rows: &[Row],
            [table, column, message]: [&str; 3],
            holds: impl Fn(&Row) -> bool,
        ) -> Result<(), RuleError> {
            let fault = rows.iter().position(|row| !holds(row));
            fault.map_or(Ok(()), |row| Err(RuleError::new(table, message).at(row, column)))
        }
        let fault = ["planet_classes", "rainfall", "`rainfall_patterns` has no such pattern"];
        each(&self.classes, fault, |class| self.rainfall(&class.rainfall).is_some())?;
        let fault = ["rainfall_patterns", "baseline", "a baseline must be above 0"];
        each(&self.rainfalls, fault, |rainfall| rainfall.baseline > 0.0)?;
        let fault = ["thresholds", "value", "it is outside its minimum and maximum"];
        each(&self.thresholds, fault, |row| (row.minimum..=row.maximum).contains(&row.value))?;
        let fault = ["biome_rules", "biome", "`biomes` has no such biome"];
        each(&self.biome_rules, fault, |rule| self.biome_code(&rule.biome).is_some())?;
        let fault = ["biomes", "biome", "fertility, minerals and clearing go from 0 to 100"];
        each(&self.biomes, fault, |row| row.fertility.max(row.minerals).max(row.clearing) <= 100)?;
        for &site in Attractor::ALL {
            let fault = ["site_scores", site.as_str(), "a score goes from 0 to 10"];
            each(&self.roles, fault, |role| role.score(site) <= 10)?;
        }
        let fault = ["naming_patterns", "patterns", "each pattern needs a `*` for the rolled word"];
        each(&self.patterns, fault, |row| row.patterns.0.iter().all(|form| form.contains('*')))
    }

    fn check_tables(&self) -> Result<(), RuleError> {
        let require = |holds: bool, table: &str, message: &str| {
            if holds { Ok(()) } else { Err(RuleError::new(table, message)) }
        };
        let is_bare = |rule: &BiomeRule| {
            *rule == BiomeRule { biome: rule.biome.clone(), ..Default::default() }
        };
        let message = "its last rule must have no conditions, so that every cell gets a biome";
        require(self.biome_rules.last().is_some_and(is_bare), "biome_rules", message)?;
        require(self.biome_rules.len() <= MAX_BIOME_RULES, "biome_rules", "it has over 128 rules")?;
        require(self.biomes.len() <= 255, "biomes", "it has over 255 biomes")?;
        require(!self.registers.is_empty(), "naming_registers", "it has no register")?;
        let limits = self.limits(&BTreeMap::new());
        limits.map(drop).map_err(|error| RuleError::new("thresholds", error.to_string()))
    }

    /// The thresholds, with a body's own in their place.
    pub(super) fn limits(&self, own: &BTreeMap<String, f64>) -> Result<Limits, Error> {
        let values = self.thresholds.iter();
        let values = values.map(|row| (&*row.name, *own.get(&row.name).unwrap_or(&row.value)));
        Limits::deserialize(MapDeserializer::new(values))
    }

    pub(super) fn rainfall(&self, token: &str) -> Option<&Rainfall> {
        self.rainfalls.iter().find(|row| row.rainfall == token)
    }

    pub(super) fn role(&self, token: &str) -> Option<&Role> {
        self.roles.iter().find(|row| row.role == token)
    }

    pub(super) fn biome_code(&self, token: &str) -> Option<u8> {
        self.biomes.iter().position(|row| row.biome == token).map(|at| (at + 1) as u8)
    }

    /// The biome of a cell that is on the map.
    #[inline]
    pub(super) fn biome(&self, code: u8) -> &BiomeToken {
        &self.biomes[usize::from(code) - 1]
    }
}
