//! Cheap ways over the map.
//!
//! The search is A* with an estimate that is the usual cost of the distance left, not the least.
//! It looks at a narrow band of cells, and widens only before an obstacle. A search that spends its
//! budget goes on in more of a hurry, and none settles a cell twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use seasonc_runtime::atlas::{Course, DIRECTIONS, RiverSegment, Water};

use super::guide::Guide;
use crate::atlas::body::Brief;
use crate::atlas::cells::chord_m2;
use crate::atlas::geography::Geography;

/// Costs are in metres of level, open ground. A road that is already there costs this share.
const REUSE: f32 = 0.45;
const LAKE: f32 = 6.0;
const STRAIT: f32 = 12.0;
/// What the median slope adds. Steeper ones add more than in proportion.
const CLIMB: f32 = 0.9;
/// Ships keep off the shore, and away from the ice.
const OPEN_SEA: f32 = 1.3;
const INSHORE: f32 = 1.8;
const PACK_ICE: f32 = 4.0;
/// Putting to sea costs as much as so many cells, which keeps a way from hopping between islands.
const PORT: f32 = 8.0;
/// What the estimate takes a metre to cost.
const USUAL: f32 = 2.1;
/// A search may reach so many cells for each that lies between its ends, and so many more. Then
/// its estimates grow by a factor, and its budget doubles.
const BUDGET: [usize; 2] = [16, 600];
const HURRY: f32 = 1.3;
/// A search over land that spends a budget of more cells than this asks a [`Guide`].
const LOST: usize = 20_000;

/// What a cell's mark holds, above the direction that it was reached by.
const REACHED: u8 = 8;
const SETTLED: u8 = 16;
const NEAR_PASS: u8 = 32;
const BUILT: u8 = 64;

pub(super) struct Surveyor<'a> {
    brief: &'a Brief<'a>,
    land: &'a Geography<'a>,
    /// What a metre costs in each biome.
    going: [f32; 256],
    per_slope: f32,
    frozen_rows: Vec<bool>,
    marks: Vec<u8>,
    /// The least cost so far of each cell that was reached.
    costs: Vec<f32>,
    reached: Vec<u32>,
    /// An estimate's bits, then a cell.
    open: BinaryHeap<Reverse<u64>>,
}

impl<'a> Surveyor<'a> {
    pub fn new(brief: &'a Brief, land: &'a Geography) -> Self {
        let grid = land.grid();
        let mut marks = vec![0; grid.cells()];
        for pass in &land.passes {
            let near = grid.around(pass.cell as usize, brief.limits.pass_reach_cells as usize);
            near.for_each(|cell| marks[cell] = NEAR_PASS);
        }
        let mut going = [1.0; 256];
        for (cost, biome) in going[1..].iter_mut().zip(&brief.rules.biomes) {
            *cost += f32::from(biome.clearing) / 100.0;
        }
        let slopes = &land.ground.land_slopes;
        let per_slope = 1.0 / slopes.at(50).max(slopes.at(90) / 4.0).max(1e-6);
        let costs = vec![0.0; grid.cells()];
        Self {
            brief,
            land,
            going,
            per_slope,
            frozen_rows: (0..grid.height()).map(|y| brief.is_frozen(grid.latitude(y))).collect(),
            marks,
            costs,
            reached: Vec::new(),
            open: BinaryHeap::new(),
        }
    }

    /// Makes these cells cheaper for the ways that follow.
    pub fn build(&mut self, cells: &[u32]) {
        cells.iter().for_each(|&cell| self.marks[cell as usize] |= BUILT);
    }

    /// The cells of a way, both ends included, if there is one.
    pub fn way(&mut self, from: usize, to: usize, may_sail: bool) -> Option<Vec<u32>> {
        let found = self.search(from, to, may_sail).then(|| {
            let back = |&cell: &usize| {
                let step = DIRECTIONS[usize::from(self.marks[cell] & 7) ^ 4];
                self.land.grid().offset(cell, step).filter(|_| cell != from)
            };
            let mut cells: Vec<_> =
                std::iter::successors(Some(to), back).map(|cell| cell as u32).collect();
            cells.reverse();
            cells
        });
        self.open.clear();
        self.reached.drain(..).for_each(|cell| self.marks[cell as usize] &= NEAR_PASS | BUILT);
        found
    }

    fn search(&mut self, from: usize, to: usize, may_sail: bool) -> bool {
        let (grid, codes) = (self.land.grid(), &self.land.water.codes);
        let (goal, cell_m) = (grid.position(to), self.land.ground.cell_m2.sqrt() as f32);
        let (land, mut guide, mut may_ask) = (self.land, None, !may_sail);
        let left_m = |guide: &Option<Guide>, cell: usize, position: [f64; 3]| match guide {
            Some(guide) => guide.left_m(land, cell, position),
            None => (chord_m2(position, goal) as f32).sqrt(),
        };
        let entry =
            |cell: usize, estimate: f32| Reverse(u64::from(estimate.to_bits()) << 32 | cell as u64);
        let allowance = |guide: &Option<Guide>| {
            BUDGET[0] * (left_m(guide, from, grid.position(from)) / cell_m) as usize + BUDGET[1]
        };
        let (mut rate, mut budget) = (USUAL, allowance(&guide));
        self.costs[from] = 0.0;
        self.reached.push(from as u32);
        self.open.push(Reverse(from as u64));
        while let Some(Reverse(best)) = self.open.pop() {
            let cell = best as u32 as usize;
            if cell == to {
                return true;
            } else if self.marks[cell] & SETTLED != 0 {
                continue;
            }
            self.marks[cell] |= SETTLED;
            let (x, y) = grid.xy(cell);
            let steps_m = grid.steps_m(y);
            let embarking = if codes[cell] == Water::Sea as u8 { 0.0 } else { PORT * cell_m };
            for (direction, (east, south)) in DIRECTIONS.into_iter().enumerate() {
                let next_y = y as i64 + i64::from(south);
                let Some(next) = grid.cell(x as i64 + i64::from(east), next_y) else { continue };
                let (mark, is_sea) = (self.marks[next], codes[next] == Water::Sea as u8);
                if mark & SETTLED != 0 || is_sea && !may_sail || codes[next] == Water::Outside as u8
                {
                    continue;
                }
                let step = match is_sea {
                    true => self.sail(next, next_y as usize) * steps_m[direction] + embarking,
                    false => self.drive(cell, next, direction, steps_m),
                };
                let cost = self.costs[cell] + step;
                if mark & REACHED == 0 {
                    self.reached.push(next as u32);
                } else if cost >= self.costs[next] {
                    continue;
                }
                (self.marks[next], self.costs[next]) =
                    (mark & !7 | REACHED | direction as u8, cost);
                let position =
                    grid.position_xy(next - next_y as usize * grid.width(), next_y as usize);
                self.open.push(entry(next, cost + rate * left_m(&guide, next, position)));
            }
            if self.reached.len() > budget {
                if budget > LOST && std::mem::take(&mut may_ask) {
                    guide = Guide::new(land, from, to);
                    budget = budget.max(allowance(&guide));
                }
                (rate, budget) = (rate * HURRY, 2 * budget);
                let estimate = |at| self.costs[at] + rate * left_m(&guide, at, grid.position(at));
                let cells = self.open.drain().map(|Reverse(old)| old as u32 as usize);
                self.open = cells.map(|at| entry(at, estimate(at))).collect();
            }
        }
        false
    }

    /// What a metre of sea costs.
    #[inline]
    fn sail(&self, cell: usize, y: usize) -> f32 {
        let (codes, width) = (&self.land.water.codes, self.land.grid().width());
        let beside = [cell.wrapping_sub(width), cell.wrapping_sub(1), cell + 1, cell + width];
        if self.frozen_rows[y] {
            PACK_ICE
        } else if beside.iter().any(|&other| codes.get(other) != Some(&(Water::Sea as u8))) {
            INSHORE
        } else {
            OPEN_SEA
        }
    }

    /// What a step on land costs.
    #[inline]
    fn drive(&self, from: usize, to: usize, direction: usize, steps_m: &[f32; 8]) -> f32 {
        let (land, length_m, mark) = (self.land, steps_m[direction], self.marks[to]);
        let rate = if land.water.codes[to] == Water::Lake as u8 {
            LAKE
        } else {
            let height = |cell: usize| land.ground.heights[cell].max(land.ground.shore_m);
            let slope = (height(to) - height(from)).abs() / length_m * self.per_slope;
            let discount =
                if mark & NEAR_PASS != 0 { self.brief.limits.pass_discount as f32 } else { 1.0 };
            self.going[usize::from(land.biomes[to])]
                + discount * CLIMB * slope * (1.0 + slope) / 2.0
        };
        let toll = river_met(land, from, to, direction)
            .map_or(0.0, |(_, river)| (river.flow_percent as f32 / 100.0).sqrt() * steps_m[2]);
        let strait = strait_met(land, from, to, direction).map_or(0.0, |_| STRAIT);
        length_m * (rate + strait) * if mark & BUILT != 0 { REUSE } else { 1.0 } + toll
    }
}

/// The two cells that a diagonal step passes between.
#[inline]
fn flanks(land: &Geography, from: usize, to: usize, direction: usize) -> Option<[usize; 2]> {
    let width = land.grid().width();
    (direction % 2 == 1)
        .then(|| if to > from { [from + width, to - width] } else { [from - width, to + width] })
}

/// A cell of the sea or the lake that a step over ground slips across, where it is narrowest.
#[inline]
pub(super) fn strait_met(
    land: &Geography,
    from: usize,
    to: usize,
    direction: usize,
) -> Option<usize> {
    let [a, b] = flanks(land, from, to, direction)?;
    let is_standing =
        |cell: usize| [Water::Sea as u8, Water::Lake as u8].contains(&land.water.codes[cell]);
    (is_standing(a) && is_standing(b) && !is_standing(from) && !is_standing(to)).then_some(a)
}

/// The river that a step enters, or slips across between two of its cells, and a cell of it.
#[inline]
pub(super) fn river_met<'a>(
    land: &'a Geography,
    from: usize,
    to: usize,
    direction: usize,
) -> Option<(usize, &'a RiverSegment)> {
    let is_river = |cell: usize| land.water.codes[cell] == Water::River as u8;
    if is_river(to) {
        return Some((to, land.rivers.at(to)?));
    }
    let [a, b] = flanks(land, from, to, direction).filter(|&[a, b]| is_river(a) && is_river(b))?;
    [(a, b), (b, a)].into_iter().find_map(|(above, below)| {
        let river = land.rivers.at(above)?;
        let flows =
            land.water.directions.receiver(above) == below || river.course == Course::Carried;
        flows.then_some((above, river))
    })
}
