//! Lakes and dry sinks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use seasonc_runtime::atlas::{Run, Sink, Water, WaterBody, WaterKind};

use super::hollows::{Closed, Hollows, evaporation};
use crate::atlas::body::{Brief, millimetres};
use crate::atlas::cells::{area_m2, push_cell, sort_key};
use crate::atlas::drainage::{Basins, Directions};
use crate::atlas::ground::Ground;

pub(super) struct Site<'a> {
    pub brief: &'a Brief<'a>,
    pub ground: &'a Ground<'a>,
    pub rain: &'a [f32],
    pub basins: &'a Basins,
    pub directions: &'a Directions,
}

impl Site<'_> {
    /// Marks the lakes. Gives them and the dry sinks, and the floor of each dry sink with its id.
    pub fn lakes(
        &self,
        hollows: &Hollows,
        closed: &Closed,
        codes: &mut [u8],
    ) -> (Vec<WaterBody>, Vec<(Run, u32)>) {
        let mut bodies = self.sinks(closed, codes);
        bodies.extend(self.overflowing(hollows, closed, codes));

        let mut floors: Vec<(Run, u32)> = Vec::new();
        let is_land = |code| code == Water::Land as u8;
        self.directions.each_terminal(codes, is_land, |cell| {
            let Some(sink) = closed.sinks[self.basins.of(cell)].filter(|&sink| sink != 0) else {
                return;
            };
            let id = WaterBody::lake_id(self.basins.pits[sink] as usize);
            match floors.last_mut() {
                Some((run, last)) if run.cells().end == cell && *last == id => run.length += 1,
                _ => floors.push((Run { start: cell as u32, length: 1 }, id)),
            }
        });
        (bodies, floors)
    }

    fn may_hold_water(&self, basin: usize) -> bool {
        let latitude =
            self.ground.grid.latitude(self.ground.grid.xy(self.basins.pits[basin] as usize).1);
        !self.brief.is_dry() && !self.brief.is_frozen(latitude)
    }

    fn body(&self, basin: usize, kind: WaterKind, level_m: f32, cells: Vec<Run>) -> WaterBody {
        WaterBody {
            water_body_id: WaterBody::lake_id(self.basins.pits[basin] as usize),
            kind,
            level_mm: millimetres(level_m),
            area_m2: area_m2(&self.ground.grid, &cells).round() as u64,
            cells,
            sink: None,
        }
    }

    fn sinks(&self, closed: &Closed, codes: &mut [u8]) -> Vec<WaterBody> {
        let mut pits: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
        for (sink, &pit) in closed.sinks.iter().zip(&self.basins.pits).skip(1) {
            sink.iter().for_each(|&sink| pits.entry(sink).or_default().push(pit));
        }
        let mut seen = vec![false; codes.len()];
        let sink = |(basin, pits): (usize, Vec<u32>)| {
            let [catchment_m2, inflow] = closed.inflow[basin];
            let (mut flooded, level_m) = match self.may_hold_water(basin) {
                true => self.rise(closed, basin, &pits, inflow, &mut seen),
                false => (Vec::new(), self.basins.floors[basin]),
            };
            flooded.sort_unstable();
            let mut cells = Vec::new();
            for cell in flooded {
                codes[cell] = Water::Lake as u8;
                push_cell(&self.ground.grid, &mut cells, cell);
            }
            let kind = if cells.is_empty() { WaterKind::DrySink } else { WaterKind::Endorheic };
            let sink = Some(Sink { pits, catchment_m2: catchment_m2.round() as u64 });
            WaterBody { sink, ..self.body(basin, kind, level_m, cells) }
        };
        pits.into_iter().map(sink).collect()
    }

    /// Floods a sink, one level at a time, until it loses all its inflow or would spill. Gives the
    /// flooded cells and their level.
    fn rise(
        &self,
        closed: &Closed,
        sink: usize,
        pits: &[u32],
        mut inflow: f64,
        seen: &mut [bool],
    ) -> (Vec<usize>, f32) {
        let grid = &self.ground.grid;
        let filled = |cell: usize| {
            self.ground.heights[cell].max(closed.overflow.levels[self.basins.of(cell)])
        };
        let entry = |cell: usize| Reverse((sort_key(filled(cell)), cell));
        let mut shore: BinaryHeap<_> = pits.iter().map(|&pit| entry(pit as usize)).collect();
        pits.iter().for_each(|&pit| seen[pit as usize] = true);

        let mut level_m = self.basins.floors[sink];
        let (mut flooded, mut kept, mut reached_m) = (Vec::new(), 0, level_m);
        while let Some(Reverse((_, cell))) = shore.pop() {
            if filled(cell) > reached_m {
                (kept, level_m, reached_m) = (flooded.len(), filled(cell), filled(cell));
            }
            flooded.push(cell);
            inflow -= evaporation(self.brief, self.ground, grid.xy(cell).1)(self.rain[cell]);
            let is_foreign_end = self.directions.direction(cell).is_none()
                && closed.sinks[self.basins.of(cell)] != Some(sink);
            if inflow < 0.0 || filled(cell) < reached_m || is_foreign_end {
                break;
            }
            for (_, other) in grid.neighbours(cell) {
                if !std::mem::replace(&mut seen[other], true) {
                    shore.push(entry(other));
                }
            }
        }
        let touched =
            flooded.iter().copied().chain(shore.into_iter().map(|Reverse((_, cell))| cell));
        touched.for_each(|cell| seen[cell] = false);
        flooded.truncate(kept);
        (flooded, level_m)
    }

    /// The hollows of a lake's size that their rivers keep full.
    fn overflowing(&self, hollows: &Hollows, closed: &Closed, codes: &mut [u8]) -> Vec<WaterBody> {
        let (grid, limits) = (&self.ground.grid, &self.brief.limits);
        let shares = match grid.wraps() {
            true => limits.lake_min_share_globe..=limits.lake_max_share_globe,
            false => limits.lake_min_share_flat..=1.0,
        };
        let map_m2 = grid.area_m2();
        let is_lake = |basin: usize| {
            closed.hollows[basin] == basin
                && closed.sinks[basin].is_none()
                && shares.contains(&(hollows.areas_m2[basin] / map_m2))
                && closed.inflow[basin][1] >= hollows.evaporation[basin]
                && codes[self.basins.pits[basin] as usize] == Water::Land as u8
                && self.may_hold_water(basin)
        };
        let is_lake: Vec<_> = (0..closed.sinks.len()).map(is_lake).collect();
        if !is_lake.contains(&true) {
            return Vec::new();
        }
        let surface =
            |(&hollow, &level): (&usize, &f32)| if is_lake[hollow] { level } else { f32::MIN };
        let surfaces: Vec<_> =
            closed.hollows.iter().zip(&closed.overflow.levels).map(surface).collect();

        let mut lakes: BTreeMap<usize, Vec<Run>> = BTreeMap::new();
        for cell in self.basins.inland.iter().flat_map(|run| run.cells()) {
            let basin = self.basins.of(cell);
            if self.ground.heights[cell] < surfaces[basin] {
                codes[cell] = Water::Lake as u8;
                push_cell(grid, lakes.entry(closed.hollows[basin]).or_default(), cell);
            }
        }
        let alpine_m = (self.brief.input.sea_level_m.unwrap_or(0.0) + limits.alpine_lake_m) as f32;
        let lake = |(basin, cells): (usize, Vec<Run>)| {
            let kind =
                if surfaces[basin] > alpine_m { WaterKind::Alpine } else { WaterKind::Freshwater };
            self.body(basin, kind, surfaces[basin], cells)
        };
        lakes.into_iter().map(lake).collect()
    }
}
