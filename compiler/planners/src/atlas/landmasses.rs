//! The continents and islands. Lakes count as part of the land.

use super::cells::{RunMap, area_m2, patches};
use super::ground::Ground;

/// An islet has less than this share of the land.
const ISLET_SHARE: f64 = 0.002;

pub(super) struct Landmasses {
    numbers: RunMap,
    islets: RunMap,
}

impl Landmasses {
    pub fn new(ground: &Ground) -> Self {
        let mut patches = patches(&ground.grid, &ground.land);
        let numbers = RunMap::numbering(&patches);
        patches.retain(|patch| area_m2(&ground.grid, patch) < ISLET_SHARE * ground.land_m2);
        Self { numbers, islets: RunMap::numbering(&patches) }
    }

    /// The number of the landmass of a cell of land.
    pub fn of(&self, cell: usize) -> u32 {
        self.numbers.get(cell).unwrap_or(u32::MAX)
    }

    pub fn is_islet(&self, cell: usize) -> bool {
        self.islets.get(cell).is_some()
    }
}
