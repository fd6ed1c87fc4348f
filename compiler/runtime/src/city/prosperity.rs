//! How a city looks as its fortunes move. Nothing here reaches its geometry.

use super::charter::Charter;
use super::rules::ConditionRule;
use super::{City, CityError, CityRules, Plot};
use crate::atlas::Elevation;
use crate::season::text_enum;

text_enum! {
    /// The state of a district's tiles, from the worst.
    pub enum Condition {
        /// Ruins.
        Broken = "broken",
        /// Neglected.
        Cracked = "cracked",
        /// Lived in.
        Worn = "worn",
        /// As new.
        Intact = "intact",
    }
}

/// In thousandths.
pub(super) fn baseline(charter: &Charter, rank_permille: u16) -> u16 {
    let elevation = match charter.settlement.elevation {
        Elevation::Lowest => -50,
        Elevation::Middle => 0,
        Elevation::Highest => 50,
    };
    let standing = (i32::from(rank_permille) - 500) * i32::from(charter.spread_permille) / 1000;
    let tier = i32::from(charter.settlement.economic_tier) * 200;
    (tier + i32::from(charter.role.prosperity_permille) + standing + elevation).clamp(50, 950)
        as u16
}

impl CityRules {
    /// The condition at a prosperity in thousandths.
    ///
    /// To leave `previous`, the value must pass a threshold by its margin, so a value that hovers
    /// there never flickers. A server that replicates the condition needs nothing else.
    pub fn condition(&self, prosperity: u16, previous: Option<Condition>) -> Condition {
        let is_reached = |rule: &&ConditionRule| {
            let threshold = match previous {
                Some(previous) if previous >= rule.condition => {
                    rule.from_permille.saturating_sub(rule.margin_permille)
                }
                Some(_) => rule.from_permille.saturating_add(rule.margin_permille),
                None => rule.from_permille,
            };
            prosperity >= threshold
        };
        self.conditions
            .iter()
            .filter(is_reached)
            .map(|rule| rule.condition)
            .max()
            .unwrap_or(Condition::Broken)
    }
}

/// One district's fortunes, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prosperity {
    /// What the season gave it.
    pub baseline: u16,
    /// What the game last said.
    pub current: u16,
    /// Its condition while the city lives.
    pub condition: Condition,
}

impl Prosperity {
    /// How far it has risen above its baseline.
    pub fn delta(self) -> i32 {
        i32::from(self.current) - i32::from(self.baseline)
    }
}

/// The live state of one city, which the game owns and moves.
#[derive(Clone, Debug)]
pub struct Fortunes {
    rules: std::sync::Arc<CityRules>,
    districts: Vec<Prosperity>,
    /// As [`Atlas::is_alive`](crate::atlas::Atlas::is_alive) says. A ghost town is broken and
    /// dark, and spawns nobody.
    pub is_alive: bool,
}

impl Fortunes {
    /// Every district at its baseline.
    pub fn new(city: &City) -> Self {
        let at_baseline = |baseline| Prosperity {
            baseline,
            current: baseline,
            condition: city.rules.condition(baseline, None),
        };
        let districts = city
            .districts()
            .iter()
            .map(|district| at_baseline(district.prosperity_baseline))
            .collect();
        Self { rules: city.rules.clone(), districts, is_alive: true }
    }

    /// In the order of [`City::districts`].
    pub fn districts(&self) -> &[Prosperity] {
        &self.districts
    }

    /// Moves a district's prosperity, and says whether its condition changed. Only then need the
    /// game redraw it.
    pub fn set(&mut self, district: usize, prosperity: u16) -> Result<bool, CityError> {
        let state = self.districts.get_mut(district).ok_or(CityError::NoDistrict(district))?;
        let previous = state.condition;
        state.current = prosperity.min(1000);
        state.condition = self.rules.condition(state.current, Some(previous));
        Ok(state.condition != previous)
    }

    /// Puts every district at one prosperity, as if it had always been there.
    pub fn reset(&mut self, prosperity: u16) {
        for state in &mut self.districts {
            state.current = prosperity.min(1000);
            state.condition = self.rules.condition(state.current, None);
        }
    }

    /// The condition in which to draw a plot. The outskirts of a living city are intact.
    #[inline]
    pub fn condition(&self, plot: Plot) -> Condition {
        let district = plot.district.and_then(|index| self.districts.get(usize::from(index)));
        match self.is_alive {
            true => district.map_or(Condition::Intact, |state| state.condition),
            false => Condition::Broken,
        }
    }

    /// Whether a plot's lamps and windows are lit, and people spawn on it.
    pub fn is_lit(&self, plot: Plot) -> bool {
        plot.district.is_some() && self.condition(plot) != Condition::Broken
    }
}
