//! Which hollows overflow, and which are closed basins.
//!
//! Every basin has a hollow: the ground that is under water at the moment when it spills into one
//! with a lower floor, its elder. So hollows nest in a tree, and closing one bares its children.

use crate::atlas::body::Brief;
use crate::atlas::drainage::{Basins, Overflow};
use crate::atlas::ground::Ground;

/// By basin. Water is in square metres times rain.
pub(super) struct Hollows {
    /// The basins that spill, each after its elder.
    falling: Vec<usize>,
    elders: Vec<usize>,
    pub areas_m2: Vec<f64>,
    /// What the hollow would lose if it were full.
    pub evaporation: Vec<f64>,
    /// The area of the basin alone, and the rain on it.
    own: Vec<[f64; 2]>,
}

/// By basin, once the closed ones are known.
pub(super) struct Closed {
    pub overflow: Overflow,
    /// If water ends in it, the first basin of its sink. Pits that are equally low share one.
    pub sinks: Vec<Option<usize>>,
    /// The largest overflowing hollow that it is part of, or itself.
    pub hollows: Vec<usize>,
    /// The area that drains into a sink or such a hollow, and the rain on that area.
    pub inflow: Vec<[f64; 2]>,
}

impl Closed {
    pub fn has_sinks(&self) -> bool {
        self.sinks[1..].iter().any(Option::is_some)
    }
}

/// What open water loses on each row, as a function of its rain.
pub(super) fn evaporation(brief: &Brief, ground: &Ground, y: usize) -> impl Fn(f32) -> f64 + use<> {
    let warmth = 0.5 * libm::cosf(brief.coldness_deg(ground.grid.latitude(y)).to_radians());
    let rate = brief.limits.evaporation * ground.grid.cell_area_m2(y);
    move |rain| rate * f64::from((warmth - rain).max(0.0))
}

impl Hollows {
    pub fn measure(
        brief: &Brief,
        ground: &Ground,
        rain: &[f32],
        basins: &Basins,
        open: &Overflow,
    ) -> Self {
        let count = basins.pits.len();
        let (mut elders, mut brims) = (vec![0; count], vec![f32::INFINITY; count]);
        let mut falling = Vec::with_capacity(count);
        for merge in basins.merges().iter().rev() {
            let (younger, elder) = (merge.younger as usize, merge.elder as usize);
            brims[younger] = merge.saddle.height;
            // Hollows that touch only at their brims lie side by side.
            elders[younger] = if brims[elder] == brims[younger] { elders[elder] } else { elder };
            falling.push(younger);
        }

        let (mut areas_m2, mut lost) = (vec![0.0; count], vec![0.0; count]);
        let mut own = vec![[0.0; 2]; count];
        for run in &basins.inland {
            let y = ground.grid.xy(run.start as usize).1;
            let (area, evaporation) = (ground.grid.cell_area_m2(y), evaporation(brief, ground, y));
            for cell in run.cells() {
                let (mut basin, height) = (basins.of(cell), ground.heights[cell]);
                own[basin] = [own[basin][0] + area, own[basin][1] + area * f64::from(rain[cell])];
                if height < open.levels[basin] {
                    while brims[basin] <= height {
                        basin = elders[basin];
                    }
                    areas_m2[basin] += area;
                    lost[basin] += evaporation(rain[cell]);
                }
            }
        }
        for &basin in falling.iter().rev() {
            areas_m2[elders[basin]] += areas_m2[basin];
            lost[elders[basin]] += lost[basin];
        }
        Self { falling, elders, areas_m2, evaporation: lost, own }
    }

    /// Closes the large hollows that their rivers cannot fill. Each one keeps water from those
    /// below it, so this goes on until none is left.
    pub fn close(&self, brief: &Brief, ground: &Ground, basins: &Basins) -> Closed {
        let least_m2 = brief.limits.closed_basin_min_share * ground.grid.area_m2();
        let ends = basins.first_ends().into_iter().enumerate();
        let mut closed =
            self.drain(basins, ends.map(|(basin, ends)| ends.then_some(basin)).collect());
        loop {
            let mut sinks = closed.sinks.clone();
            for &basin in &self.falling {
                let elder = self.elders[basin];
                if sinks[basin].is_some() || sinks[elder].is_none() {
                    continue;
                }
                let dries = closed.hollows[basin] == basin
                    && closed.inflow[basin][1] < self.evaporation[basin];
                if basins.floors[basin] == basins.floors[elder] {
                    sinks[basin] = sinks[elder];
                } else if self.areas_m2[basin] >= least_m2.max(f64::MIN_POSITIVE)
                    && (dries || brief.is_dry())
                {
                    sinks[basin] = Some(basin);
                }
            }
            if sinks == closed.sinks {
                return closed;
            }
            closed = self.drain(basins, sinks);
        }
    }

    fn drain(&self, basins: &Basins, sinks: Vec<Option<usize>>) -> Closed {
        let overflow = basins.overflow(&Vec::from_iter(sinks.iter().map(Option::is_some)));
        let add = |a: [f64; 2], b: [f64; 2]| [a[0] + b[0], a[1] + b[1]];
        let mut passing = self.own.clone();
        for branch in &overflow.branches {
            let (child, parent) = (branch.child as usize, branch.parent as usize);
            passing[parent] = add(passing[parent], passing[child]);
        }
        let mut hollows: Vec<_> = (0..sinks.len()).collect();
        for &basin in &self.falling {
            if sinks[basin].is_none() && sinks[self.elders[basin]].is_none() {
                hollows[basin] = hollows[self.elders[basin]];
            }
        }
        let mut inflow = vec![[0.0; 2]; sinks.len()];
        for (basin, &passing) in passing.iter().enumerate() {
            match sinks[basin] {
                Some(sink) => inflow[sink] = add(inflow[sink], passing),
                // All of a hollow's water passes the basin at its outlet.
                None if passing[0] > inflow[hollows[basin]][0] => inflow[hollows[basin]] = passing,
                None => {}
            }
        }
        Closed { overflow, sinks, hollows, inflow }
    }
}
