//! The rule tables `city_*`, typed and checked.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::streets::Pattern;
use super::{Condition, DistrictKind, Fixture, Ground, Layout, Perimeter, Zoning};
use crate::rules::{RuleError, RuleTables};

/// Land uses that the street plans ask for, beside the zonings and the reservations.
pub(super) const BUILT_IN_USES: [&str; 5] = ["housing", "facility", "seat", "plaza", "outskirts"];

const MAX_DISTRICTS: u16 = 1024;

/// The numbers from which cities are derived. A season ships them.
#[derive(Clone, Debug)]
pub struct CityRules {
    pub(super) tiers: Vec<TierRule>,
    pub(super) sizes: Vec<SizeRule>,
    pub(super) roles: Vec<RoleRule>,
    pub(super) archetypes: Vec<ArchetypeRule>,
    pub(super) districts: Vec<DistrictRule>,
    pub(super) ages: Vec<AgeRule>,
    pub(super) settings: Vec<SettingRule>,
    pub(super) spreads: Vec<SpreadRule>,
    pub(super) conditions: Vec<ConditionRule>,
    pub(super) styles: Vec<LotStyle>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct TierRule {
    pub world_tier: String,
    pub district_cap: u16,
    pub complexity_ceiling: u8,
    pub shaped_by_age: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct SizeRule {
    pub from_population: u64,
    pub complexity: u8,
    /// At the centre, in percent.
    pub density: u8,
    /// Each is the heaviest of its alternatives.
    #[serde(deserialize_with = "alternatives")]
    pub guaranteed: Vec<Vec<DistrictKind>>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct RoleRule {
    pub role: String,
    pub prosperity_permille: i16,
    #[serde(flatten, deserialize_with = "by_heading")]
    pub weights: BTreeMap<DistrictKind, u16>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct ArchetypeRule {
    pub archetype: String,
    pub pattern: Pattern,
    pub layout: Layout,
    pub years_a_step: std::num::NonZeroU32,
    #[serde(deserialize_with = "words")]
    pub from_the_focus: Vec<DistrictKind>,
    #[serde(flatten, deserialize_with = "by_heading")]
    pub modifiers: BTreeMap<DistrictKind, i16>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct DistrictRule {
    pub district: DistrictKind,
    pub reservation: String,
    pub reserved_blocks: u8,
    pub reservation_percent: u8,
    #[serde(flatten, deserialize_with = "by_heading")]
    pub zoning: BTreeMap<Zoning, u16>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct AgeRule {
    pub from_years: u32,
    pub character: String,
    pub perimeter: Perimeter,
    pub density: i8,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct SettingRule {
    pub setting: String,
    pub storeys: u8,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct SpreadRule {
    pub distribution_index: String,
    pub spread_permille: u16,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct ConditionRule {
    pub condition: Condition,
    pub from_permille: u16,
    pub margin_permille: u16,
}

/// One way to lay out a lot. Lengths are in tiles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LotStyle {
    pub land_use: String,
    pub setting: Option<String>,
    pub weight: u16,
    pub min_density: u8,
    pub max_density: u8,
    pub frontage: u8,
    pub depth: u8,
    pub front: u8,
    pub side: u8,
    pub back: u8,
    /// The usual side of a room, or 0 for a lot without a building.
    pub room: u8,
    pub storeys_percent: u16,
    pub yard: Ground,
    pub enclosed: bool,
    #[serde(deserialize_with = "words", skip_serializing)]
    inside: Vec<String>,
    #[serde(deserialize_with = "words", skip_serializing)]
    outside: Vec<String>,
    /// Each room takes two.
    #[serde(skip_deserializing)]
    pub furniture: Vec<Prop>,
    /// The yard takes them all, in order.
    #[serde(skip_deserializing)]
    pub yard_props: Vec<Prop>,
}

/// Things of one kind, set out in rows. Lengths are in tiles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Prop {
    #[serde(skip_serializing)]
    prop: String,
    pub fixture: Option<Fixture>,
    pub ground: Option<Ground>,
    pub shape: PropShape,
    pub width: u16,
    pub length: u16,
    /// From one to the next, along the street and away from it.
    pub across: u16,
    pub along: u16,
    pub percent: u8,
    pub jitter: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PropShape {
    Box,
    Round,
    /// Two bands through the middle.
    Cross,
    /// One box in a corner.
    Corner,
}

impl CityRules {
    /// The tables that cities read have names that start with this.
    pub const TABLE_PREFIX: &str = "city_";

    /// Types and checks the tables.
    pub fn new(tables: &RuleTables) -> Result<Self, RuleError> {
        let mut rules = Self {
            tiers: tables.rows("city_tiers")?,
            sizes: tables.rows("city_sizes")?,
            roles: tables.rows("city_roles")?,
            archetypes: tables.rows("city_archetypes")?,
            districts: tables.rows("city_districts")?,
            ages: tables.rows("city_ages")?,
            settings: tables.rows("city_settings")?,
            spreads: tables.rows("city_spreads")?,
            conditions: tables.rows("city_conditions")?,
            styles: tables.rows("city_lots")?,
        };
        rules.resolve_props(&tables.rows("city_props")?)?;
        rules.check()?;
        Ok(rules)
    }

    fn resolve_props(&mut self, props: &[Prop]) -> Result<(), RuleError> {
        let crowded =
            |prop: &Prop| prop.shape != PropShape::Corner && prop.across.min(prop.along) < 2;
        require(
            "city_props",
            "across",
            props,
            |prop| !crowded(prop),
            "props stand at least 2 tiles apart",
        )?;
        for (row, style) in self.styles.iter_mut().enumerate() {
            let resolve = |column, names: &[String]| {
                let find = |name: &String| {
                    let unknown =
                        || RuleError::new("city_lots", format!("`{name}` is not in city_props"));
                    props
                        .iter()
                        .find(|prop| prop.prop == *name)
                        .cloned()
                        .ok_or_else(|| unknown().at(row, column))
                };
                names.iter().map(find).collect::<Result<Vec<_>, _>>()
            };
            style.furniture = resolve("inside", &style.inside)?;
            style.yard_props = resolve("outside", &style.outside)?;
        }
        Ok(())
    }

    fn check(&self) -> Result<(), RuleError> {
        let (styles, districts) = (&self.styles, &self.districts);
        require(
            "city_tiers",
            "district_cap",
            &self.tiers,
            |tier| tier.district_cap <= MAX_DISTRICTS,
            "the limit is 1024 districts",
        )?;
        require(
            "city_sizes",
            "guaranteed",
            &self.sizes,
            |size| !size.guaranteed.is_empty(),
            "a city needs a district",
        )?;
        require(
            "city_lots",
            "frontage",
            styles,
            |style| style.frontage.min(style.depth) >= 12,
            "a lot is at least 12 tiles each way",
        )?;
        require(
            "city_lots",
            "room",
            styles,
            |style| style.room == 0 || style.room >= 6,
            "a room is at least 6 tiles wide",
        )?;
        require(
            "city_lots",
            "yard",
            styles,
            |style| style.yard != Ground::Water,
            "a yard must be dry",
        )?;
        require(
            "city_districts",
            "district",
            districts,
            |rule| rule.zoning.values().any(|&share| share > 0),
            "it has no zoning",
        )?;

        let has_style = |land_use: &str| styles.iter().any(|style| style.land_use == land_use);
        require(
            "city_districts",
            "reservation",
            districts,
            |rule| has_style(&rule.reservation),
            "city_lots has no such land use",
        )?;
        let lacks =
            |table, what: &str| Err(RuleError::new(table, format!("it has no row for {what}")));
        if let Some(land_use) = Zoning::ALL
            .iter()
            .map(|zoning| zoning.as_str())
            .chain(BUILT_IN_USES)
            .find(|name| !has_style(name))
        {
            return lacks("city_lots", land_use);
        }
        if let Some(kind) = DistrictKind::ALL
            .iter()
            .find(|&&kind| districts.iter().all(|rule| rule.district != kind))
        {
            return lacks("city_districts", kind.as_str());
        }
        if self.sizes.iter().all(|size| size.from_population > 0) {
            return lacks("city_sizes", "a population of 0");
        }
        if self.ages.iter().all(|age| age.from_years > 0) {
            return lacks("city_ages", "an age of 0");
        }
        Ok(())
    }
}

/// The row whose key is that token.
pub(super) fn row_for<'a, Row>(
    table: &str,
    rows: &'a [Row],
    key: impl Fn(&Row) -> &String,
    token: &str,
) -> Result<&'a Row, RuleError> {
    let found = rows.iter().find(|row| key(row) == token);
    found.ok_or_else(|| RuleError::new(table, format!("it has no row for `{token}`")))
}

/// The row of the highest bracket that the value reaches. One starts at 0.
pub(super) fn bracket<Row>(rows: &[Row], from: impl Fn(&Row) -> u64, value: u64) -> &Row {
    let reached = rows.iter().filter(|row| from(row) <= value);
    reached.max_by_key(|row| from(row)).expect("checked with the rules")
}

/// Blames the first row that is not sound.
fn require<Row>(
    table: &str,
    column: &str,
    rows: &[Row],
    is_sound: impl Fn(&Row) -> bool,
    message: &str,
) -> Result<(), RuleError> {
    let unsound = rows.iter().position(|row| !is_sound(row));
    unsound.map_or(Ok(()), |row| Err(RuleError::new(table, message).at(row, column)))
}

fn word<T: DeserializeOwned, E: serde::de::Error>(text: &str) -> Result<T, E> {
    T::deserialize(serde::de::value::StrDeserializer::new(text))
}

fn words<'de, D: serde::Deserializer<'de>, T: DeserializeOwned>(
    cell: D,
) -> Result<Vec<T>, D::Error> {
    String::deserialize(cell)?.split_whitespace().map(word).collect()
}

fn alternatives<'de, D: serde::Deserializer<'de>>(
    cell: D,
) -> Result<Vec<Vec<DistrictKind>>, D::Error> {
    String::deserialize(cell)?
        .split_whitespace()
        .map(|choice| choice.split('|').map(word).collect())
        .collect()
}

/// The remaining columns, each headed by a token.
fn by_heading<'de, D, Token, Cell>(columns: D) -> Result<BTreeMap<Token, Cell>, D::Error>
where
    D: serde::Deserializer<'de>,
    Token: DeserializeOwned + Ord,
    Cell: Deserialize<'de>,
{
    let cells = BTreeMap::<String, Cell>::deserialize(columns)?;
    cells.into_iter().map(|(heading, cell)| Ok((word(&heading)?, cell))).collect()
}
