//! Intents that shape the land. Each takes a site, and edits a bounded window round it, so adding
//! one changes nothing farther off.

mod edit;
mod scope;
mod site;
mod window;

use std::collections::BTreeMap;

use glam::Vec3;
pub(super) use scope::Scope;
use seasonc_runtime::atlas::Priority;
use serde::{Deserialize, Serialize};

use super::document::{ConflictRule, Intent, IntentKind};
use super::ground::Ground;
use super::level::Level;
use crate::atlas::drainage::{Directions, Drainage, outlets, seas};

/// The place that an intent took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub(super) cell: usize,
    /// The points of its line, if it has one. A pass's runs across the range.
    pub(super) axis: Vec<[f32; 3]>,
}

/// By the intents' ids. One that found no place has none.
pub type Sites = BTreeMap<String, Site>;

/// The rasters that intents may change.
pub(super) struct Clay<'a> {
    pub heights: &'a mut [f32],
    pub rain_shares: &'a mut [f32],
    /// The share of the usual rain under which a lake loses no water.
    pub lake_rain_share: f32,
    /// From 0 to 1: how far the recipe's own landforms hold against soft intents.
    pub firmness: Option<&'a [f32]>,
    pub seed: seasonc_runtime::Seed,
}

/// Where the water of the land, as it stands, goes.
struct Flow {
    drainage: Drainage,
    /// In square units.
    areas: Vec<f32>,
    land_area: f32,
}

impl Intent {
    /// Its priority under a conflict rule.
    pub(super) fn priority_under(&self, rule: ConflictRule) -> Priority {
        if rule == ConflictRule::IntentsOnlySuggest { Priority::Suggest } else { self.priority }
    }

    /// Its length or diameter in units.
    pub(super) fn size(&self, level: &Level) -> f32 {
        use IntentKind::*;
        let usual = match self.kind {
            Ridge => 0.4,
            Valley => 0.32,
            Basin | Plateau | CoastalPlain => 0.28,
            DrySink | StartingZone | RiverMouth | Pass => 0.13,
            Lake => 0.105,
            Isthmus => 0.07,
            SettlementCandidate | NamedFeature => 0.015,
        };
        self.size_km.map_or(usual, |km| km.0 * 1e3 / level.unit_m).max(3.0 * level.cell_size())
    }

    /// How far it must stand above, or lie below, the land round it.
    pub(super) fn relief_m(&self) -> f32 {
        let usual = match self.kind {
            IntentKind::Ridge | IntentKind::Plateau => 400.0,
            IntentKind::Valley | IntentKind::Basin | IntentKind::Pass => 150.0,
            _ => 0.0,
        };
        self.terrain.relief_m.map_or(usual, |relief| relief.0)
    }

    /// The height nearest to this one that it will accept.
    pub(super) fn wanted_height(&self, height_m: f32) -> f32 {
        self.terrain.height_m.map_or(height_m, |span| span.nearest(height_m))
    }
}

/// Gives each intent its site and its shape, in order.
pub(super) fn shape(
    intents: &[Intent],
    rule: ConflictRule,
    level: &Level,
    sea_level_m: f32,
    mut clay: Clay,
) -> Sites {
    let mut sites = Sites::new();
    let mut flow = None;
    for (at, intent) in intents.iter().enumerate().filter(|(_, intent)| !intent.kind.only_chooses())
    {
        let ground = Ground { level, heights: clay.heights, sea_level_m };
        let water = flow.get_or_insert_with(|| Flow::over(ground));
        let Some(site) = site::choose(intent, &intents[..at], &sites, ground, water) else {
            continue;
        };
        let priority = intent.priority_under(rule);
        if priority != Priority::Suggest {
            let firmness = clay.firmness.filter(|_| priority == Priority::Soft);
            if let Some(window) =
                edit::apply(intent, &site, level, ground, water, clay.seed.named(&intent.id))
            {
                window.commit(&mut clay, firmness);
                flow = None;
            }
        }
        sites.insert(intent.id.clone(), site);
    }
    sites
}

/// Gives each intent the site that suits it best on land that nothing may change.
pub(super) fn find(intents: &[Intent], ground: Ground) -> Sites {
    let (mut sites, mut flow) = (Sites::new(), None);
    for (at, intent) in intents.iter().enumerate().filter(|(_, intent)| !intent.kind.only_chooses())
    {
        let site = site::choose(
            intent,
            &intents[..at],
            &sites,
            ground,
            flow.get_or_insert_with(|| Flow::over(ground)),
        );
        sites.extend(site.map(|site| (intent.id.clone(), site)));
    }
    sites
}

impl Flow {
    fn over(Ground { level, heights, sea_level_m }: Ground) -> Self {
        let grid = &level.grid;
        let sea = seas(grid, heights, sea_level_m, 0.0002 * grid.area_m2());
        let outlets = outlets(grid, heights, sea.iter().flatten());
        let drainage = Drainage::along(grid, Directions::of(grid, heights, &outlets));
        let mut areas = level
            .raster(|y, row| row.fill(grid.cell_area_m2(y) as f32 / (level.unit_m * level.unit_m)));
        let land = areas.iter().zip(&outlets).filter(|(_, is_outlet)| !**is_outlet);
        let land_area = land.map(|(&area, _)| f64::from(area)).sum::<f64>() as f32;
        drainage.accumulate(&mut areas);
        Self { drainage, areas, land_area }
    }

    /// The area that a river must drain to be sure to count, as an intent wants it.
    fn needed(&self, intent: &Intent, level: &Level) -> f32 {
        let share = if intent.water.navigable { 0.03 } else { 0.004 };
        (share * self.land_area).max(120.0 * level.cell_size() * level.cell_size())
    }
}

impl Site {
    pub(super) fn axis(&self) -> Vec<Vec3> {
        self.axis.iter().copied().map(Vec3::from).collect()
    }
}
