//! What follows from the game's economy: which settlements live, and each province's status.

use std::collections::BTreeMap;

use super::{ProvinceDetail, Settlement, SettlementClass};
use crate::season::text_enum;

/// The health, from 0 to 1, of corporations and cities, by id. What is absent has health 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Economy {
    /// By corporation id.
    pub corporations: BTreeMap<String, f32>,
    /// By the full id of a settlement.
    pub cities: BTreeMap<String, f32>,
}

text_enum! {
    /// A province's state: the first of these that holds.
    pub enum Status {
        /// It was settled, and nothing there is alive.
        Abandoned = "abandoned",
        /// It was never settled.
        Wilderness = "wilderness",
        /// It lives by mines that corporations own.
        Extractive = "extractive",
        /// Many of its people are outside its largest owner or faction.
        Contested = "contested",
        /// It has many roads, well kept.
        Core = "core",
        /// It is settled, and none of the above.
        Frontier = "frontier",
    }
}

/// Someone who lives in a province, for [`is_contested`].
#[derive(Clone, Copy, Debug)]
pub struct Holding<'a> {
    /// The settlement's owner, else its faction.
    pub holder: Option<&'a str>,
    /// Its people.
    pub population: u64,
}

/// Whether over 0.3 of these people are outside the largest holder. Those who have no owner and
/// no faction count as one holder.
pub fn is_contested<'a>(holdings: impl Iterator<Item = Holding<'a>>) -> bool {
    let shares = people_by(holdings.map(|holding| (holding.holder, holding.population)));
    let (total, largest) = (shares.values().sum::<u128>(), shares.values().max());
    (total - largest.unwrap_or(&0)) * 10 > total * 3
}

fn people_by<Key: Ord>(people: impl Iterator<Item = (Key, u64)>) -> BTreeMap<Key, u128> {
    let mut sums = BTreeMap::new();
    for (key, population) in people {
        *sums.entry(key).or_default() += u128::from(population);
    }
    sums
}

impl Economy {
    /// The corporations' health as the season was planned with it.
    pub fn as_planned(world: &crate::season::World) -> Self {
        let health = |row: &crate::season::Corporation| {
            (row.corporation_id.clone(), f32::from(row.health_permille) / 1000.0)
        };
        Self {
            corporations: world.corporations.iter().map(health).collect(),
            cities: BTreeMap::new(),
        }
    }

    fn corporation(&self, id: &str) -> f32 {
        self.corporations.get(id).copied().unwrap_or(1.0)
    }

    fn city(&self, id: &str) -> f32 {
        self.cities.get(id).copied().unwrap_or(1.0)
    }

    fn mean_health<'a>(&self, corporations: impl Iterator<Item = &'a String>) -> Option<f32> {
        let add = |(sum, count): (f32, f32), id: &String| (sum + self.corporation(id), count + 1.0);
        let (sum, count) = corporations.fold((0.0, 0.0), add);
        (count > 0.0).then(|| sum / count)
    }

    /// Whether the corporations among a province's settlements keep its villages alive.
    pub(super) fn sustains(&self, province: &[&Settlement]) -> bool {
        let owners = province.iter().filter_map(|other| other.owner.as_ref());
        self.mean_health(owners).is_none_or(|health| health > 0.5)
    }

    pub(super) fn is_alive(&self, settlement: &Settlement, is_sustained: bool) -> bool {
        match settlement.class {
            SettlementClass::NameLocked => true,
            SettlementClass::EconomicTriggered => {
                settlement.owner.as_ref().is_none_or(|owner| self.corporation(owner) > 0.4)
            }
            SettlementClass::PopulationBudget => {
                settlement.anchor.as_ref().is_none_or(|anchor| self.city(anchor) > 0.4)
            }
            SettlementClass::OrganicGrowth => is_sustained,
        }
    }

    /// The status of a province that has these settlements. Only the living ones count.
    pub fn status(&self, province: &ProvinceDetail, settlements: &[&Settlement]) -> Status {
        if settlements.is_empty() {
            return Status::Wilderness;
        }
        let is_sustained = self.sustains(settlements);
        let is_alive = |settlement: &&Settlement| self.is_alive(settlement, is_sustained);
        let alive: Vec<_> = settlements.iter().copied().filter(is_alive).collect();
        let Some(largest) = alive.iter().max_by_key(|settlement| settlement.population) else {
            return Status::Abandoned;
        };

        let roles =
            people_by(alive.iter().map(|s| ((&s.economic_role, s.extractive), s.population)));
        let main_role = roles.iter().max_by_key(|(_, people)| **people);
        let owned = alive.iter().filter(|s| s.owner.is_some()).map(|s| u128::from(s.population));
        if main_role.is_some_and(|((_, extractive), _)| *extractive)
            && owned.sum::<u128>() * 10 > roles.values().sum::<u128>() * 4
        {
            return Status::Extractive;
        }
        if is_contested(alive.iter().map(|settlement| Holding {
            holder: settlement.owner.as_deref().or(settlement.faction.as_deref()),
            population: settlement.population,
        })) {
            return Status::Contested;
        }

        let tier = f32::from(largest.economic_tier) / 5.0;
        let on_road = province.locations.iter().filter(|location| location.on_road).count();
        let infrastructure = (tier + on_road as f32 / province.locations.len() as f32) / 2.0;
        let upkeep = self.mean_health(province.road_owners.iter()).unwrap_or(tier);
        if infrastructure > 0.6 && upkeep > 0.5 { Status::Core } else { Status::Frontier }
    }
}
