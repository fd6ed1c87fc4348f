//! Divides: the ridges that join the summits of the ranges, which erosion must leave standing.

use super::crust::Crust;
use super::level::Level;
use super::resample::blur;
use crate::atlas::drainage::{Basins, Merge};

/// A ridge is kept if its saddle lies this share of the highest summit below its lower peak.
const PERSISTENCE: f32 = 0.05;

/// For each cell, from 0 to 1, how near it is to a ridge traced uphill from a deep saddle.
pub(super) fn trace(level: &Level, crust: &Crust) -> Vec<f32> {
    let (grid, relief) = (&level.grid, &crust.relief_m);
    let highest = relief.iter().copied().fold(1.0, f32::max);
    // Upside down, peaks are pits, and the drainage engine finds the saddles between them.
    let inverted: Vec<f32> = relief.iter().map(|height| -height).collect();
    let is_low: Vec<bool> = relief.iter().map(|&height| height <= PERSISTENCE * highest).collect();
    let peaks = Basins::find(grid, &inverted, &is_low);

    let uphill = |&cell: &usize| {
        let others = grid.neighbours(cell).map(|(_, other)| other);
        others
            .max_by(|&a, &b| relief[a].total_cmp(&relief[b]))
            .filter(|&top| relief[top] > relief[cell])
    };
    let mut divides = vec![0.0; grid.cells()];
    for Merge { younger, elder, saddle } in peaks.merges() {
        if elder == 0 || saddle.height - peaks.floors[younger as usize] < PERSISTENCE * highest {
            continue;
        }
        let near = saddle.cell as usize;
        let far =
            grid.neighbours(near).find(|&(_, other)| peaks.of(other) == saddle.basins[1] as usize);
        for start in [Some(near), far.map(|(_, other)| other)] {
            std::iter::successors(start, uphill).for_each(|cell| divides[cell] = 3.0);
        }
    }
    blur(level, &mut divides, 1);
    divides.iter_mut().for_each(|divide| *divide = divide.min(1.0));
    divides
}
