//! Cheap ways over the map.
//!
//! The search is A* with an estimate that is the usual cost of the distance left, not the least.
//! It looks at a narrow band of cells, and widens only before an obstacle. It settles no cell twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use seasonc_runtime::atlas::{Course, DIRECTIONS, RiverSegment, Water};

use crate::atlas::body::Brief;
use crate::atlas::cells::chord_m2;
use crate::atlas::geography::Geography;

/// Costs are in metres of level, open ground. A road that is already there costs this share.
const REUSE: f32 = 0.45;
const LAKE: f32 = 6.0;
/// What the median slope adds. Steeper ones add more than in proportion.
const CLIMB: f32 = 0.9;
/// Ships keep off the shore, and away from the ice.
const INSHORE: f32 = 1.5;
const PACK_ICE: f32 = 3.0;

/// What a cell's mark holds, above the direction that it was reached by.
const REACHED: u8 = 8;
const SETTLED: u8 = 16;
const NEAR_PASS: u8 = 32;
const BUILT: u8 = 64;

/// Where a way may run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    Land,
    Sea,
    Either,
}

pub(super) struct Surveyor<'a> {
    brief: &'a Brief<'a>,
    land: &'a Geography<'a>,
    /// What a metre costs in each biome.
    going: [f32; 256],
    per_slope: f32,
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
    pub fn way(&mut self, from: usize, to: usize, medium: Medium) -> Option<Vec<u32>> {
        let found = self.search(from, to, medium).then(|| {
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

    fn search(&mut self, from: usize, to: usize, medium: Medium) -> bool {
        let (grid, codes) = (self.land.grid(), &self.land.water.codes);
        let (goal, usual) = (grid.position(to), if medium == Medium::Sea { 1.3 } else { 2.0 });
        self.costs[from] = 0.0;
        self.reached.push(from as u32);
        self.open.push(Reverse(from as u64));
        while let Some(Reverse(entry)) = self.open.pop() {
            let cell = entry as u32 as usize;
            if cell == to {
                return true;
            } else if self.marks[cell] & SETTLED != 0 {
                continue;
            }
            self.marks[cell] |= SETTLED;
            let (x, y) = grid.xy(cell);
            let steps_m = grid.steps_m(y);
            for (direction, (east, south)) in DIRECTIONS.into_iter().enumerate() {
                let next_y = y as i64 + i64::from(south);
                let Some(next) = grid.cell(x as i64 + i64::from(east), next_y) else { continue };
                let (mark, is_sea) = (self.marks[next], codes[next] == Water::Sea as u8);
                let barred = if is_sea { Medium::Land } else { Medium::Sea };
                if mark & SETTLED != 0 || medium == barred || codes[next] == Water::Outside as u8 {
                    continue;
                }
                let step = match is_sea {
                    true => self.sail(next, next_y as usize, medium) * steps_m[direction],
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
                let estimate = cost + usual * (chord_m2(position, goal) as f32).sqrt();
                self.open.push(Reverse(u64::from(estimate.to_bits()) << 32 | next as u64));
            }
        }
        false
    }

    /// What a metre of sea costs.
    #[inline]
    fn sail(&self, cell: usize, y: usize, medium: Medium) -> f32 {
        let (codes, width) = (&self.land.water.codes, self.land.grid().width());
        let beside = [cell.wrapping_sub(width), cell.wrapping_sub(1), cell + 1, cell + width];
        let is_inshore = beside.iter().any(|&other| codes.get(other) != Some(&(Water::Sea as u8)));
        let coldness = self.brief.coldness_deg(self.land.grid().latitude(y));
        match medium {
            Medium::Sea if f64::from(coldness) > self.brief.limits.ice_latitude_deg => PACK_ICE,
            Medium::Sea if is_inshore => INSHORE,
            Medium::Sea => 1.0,
            _ => LAKE,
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
        length_m * rate * if mark & BUILT != 0 { REUSE } else { 1.0 } + toll
    }
}

/// The river that a step enters, or slips across between two of its cells, and a cell of it.
#[inline]
pub(super) fn river_met<'a>(
    land: &'a Geography,
    from: usize,
    to: usize,
    direction: usize,
) -> Option<(usize, &'a RiverSegment)> {
    let (codes, width) = (&land.water.codes, land.grid().width());
    let is_river = |cell: usize| codes[cell] == Water::River as u8;
    let cell = if is_river(to) {
        to
    } else if direction % 2 == 1 {
        let (a, b) =
            if to > from { (from + width, to - width) } else { (from - width, to + width) };
        if !(is_river(a) && is_river(b)) {
            return None;
        }
        let flows = |from: usize, to: usize| {
            let is_carried =
                || land.rivers.at(from).is_some_and(|river| river.course == Course::Carried);
            land.water.directions.receiver(from) == to || is_carried()
        };
        [(a, b), (b, a)].into_iter().find(|&(from, to)| flows(from, to))?.0
    } else {
        return None;
    };
    Some((cell, land.rivers.at(cell)?))
}
