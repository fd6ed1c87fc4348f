//! A settlement's row joined to the rule tables: all that the later steps read.

use super::rules::{ArchetypeRule, RoleRule, SizeRule, TierRule, bracket, row_for};
use super::{CityRules, DistrictKind, Irregularity, Layout};
use crate::Seed;
use crate::atlas::Settlement;
use crate::rules::RuleError;

const PEOPLE_A_DISTRICT: u64 = 50_000;

/// No kind of district is ever ruled out.
const LEAST_WEIGHT: i32 = 3;

pub struct Charter<'a> {
    pub settlement: &'a Settlement,
    pub rules: &'a CityRules,
    pub seed: Seed,
    pub tier: &'a TierRule,
    pub size: &'a SizeRule,
    pub role: &'a RoleRule,
    pub archetype: &'a ArchetypeRule,
    pub storeys: u8,
    pub spread_permille: u16,
    pub layout: Layout,
    pub irregularity: Irregularity,
}

impl<'a> Charter<'a> {
    pub fn new(settlement: &'a Settlement, rules: &'a CityRules) -> Result<Self, RuleError> {
        let Settlement { world_tier, economic_role, setting, distribution_index, .. } = settlement;
        let archetype = row_for(
            "city_archetypes",
            &rules.archetypes,
            |row| &row.archetype,
            &settlement.archetype,
        )?;
        let spread = row_for(
            "city_spreads",
            &rules.spreads,
            |row| &row.distribution_index,
            distribution_index,
        )?;
        let steps = (settlement.founding_age_years / archetype.years_a_step) as usize;
        let authored_layout = settlement.settlement_pattern.as_deref().and_then(Layout::parse);
        Ok(Self {
            settlement,
            rules,
            seed: settlement.seed.named("city"),
            tier: row_for("city_tiers", &rules.tiers, |row| &row.world_tier, world_tier)?,
            size: bracket(&rules.sizes, |row| row.from_population, settlement.population),
            role: row_for("city_roles", &rules.roles, |row| &row.role, economic_role)?,
            archetype,
            storeys: row_for("city_settings", &rules.settings, |row| &row.setting, setting)?
                .storeys,
            spread_permille: spread.spread_permille,
            layout: authored_layout.unwrap_or(archetype.layout),
            irregularity: Irregularity::ALL.get(steps).copied().unwrap_or(Irregularity::Organic),
        })
    }

    /// How far streets and lots stray from the square, in thousandths.
    pub fn stray_permille(&self) -> i64 {
        let by_age = [50, 250, 550, 900][self.irregularity as usize];
        match (self.layout, self.archetype.layout) {
            (Layout::Organic, _) => 400 + by_age * 2 / 3,
            (Layout::Grid, Layout::Grid) => by_age,
            (Layout::Grid, Layout::Organic) => by_age / 3,
        }
    }

    /// The kind of each district: the guaranteed ones, then those drawn by weight.
    pub fn district_mix(&self) -> Vec<DistrictKind> {
        let weight = |kind: &DistrictKind| {
            let base = self.role.weights.get(kind).copied().map_or(0, i32::from);
            let modifier = self.archetype.modifiers.get(kind).copied().map_or(0, i32::from);
            (base + modifier).max(LEAST_WEIGHT) as u32
        };
        let weights: Vec<u32> = DistrictKind::ALL.iter().map(weight).collect();
        let heaviest =
            |choices: &Vec<DistrictKind>| choices.iter().copied().rev().max_by_key(weight);
        let mut mix: Vec<DistrictKind> = self.size.guaranteed.iter().filter_map(heaviest).collect();

        let count =
            (self.settlement.population / PEOPLE_A_DISTRICT).min(self.tier.district_cap.into());
        let drawn = (mix.len()..count as usize)
            .filter_map(|index| self.seed.named("mix").nth(index).weighted(&weights));
        mix.extend(drawn.map(|position| DistrictKind::ALL[position]));
        mix
    }
}
