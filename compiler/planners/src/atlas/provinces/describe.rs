//! What lies in each location.

use seasonc_runtime::atlas::{Course, Location, Run, Water, WaterKind};

use crate::atlas::body::Brief;
use crate::atlas::cells::{Mass, nearest};
use crate::atlas::geography::Geography;

impl Geography<'_> {
    pub(in crate::atlas) fn describe_provinces(&mut self, brief: &Brief) {
        let mut list = std::mem::take(&mut self.provinces.list);
        let (grid, cells) = (&self.ground.grid, std::mem::take(&mut self.provinces.cells));
        let mut rest = cells.as_slice();
        for province in &mut list {
            let own = rest.split_off(..province.detail.locations.len()).unwrap_or_default();
            let mut mass = Mass::default();
            for (location, runs) in province.detail.locations.iter_mut().zip(own) {
                mass.add(self.describe(brief, location, runs));
            }
            let row = |run: Option<&Run>| run.map_or(0, |run| grid.xy(run.start as usize).1 as u32);
            let top = own.iter().map(|runs| row(runs.first())).min().unwrap_or(0);
            province.detail.rows =
                [top, own.iter().map(|runs| row(runs.last())).max().unwrap_or(0)];
            province.detail.centre =
                nearest(grid, own.iter().flatten().copied(), mass.centre()) as u32;
            province.area_m2 =
                province.detail.locations.iter().map(|location| location.area_m2).sum();
        }
        self.provinces.list = list;
        self.add_waters(brief);

        let mut passes = self.passes.clone();
        passes.sort_unstable_by_key(|pass| pass.cell);
        for pass in passes {
            let (province, _) = self.provinces.place(pass.cell as usize);
            self.provinces.list[province].detail.passes.push(pass);
            self.provinces.location_mut(pass.cell as usize).passes.push(pass.cell);
        }
    }

    fn describe(&self, brief: &Brief, location: &mut Location, runs: &[Run]) -> Mass {
        let grid = self.grid();
        let (mut mass, mut biomes, mut waters) = (Mass::default(), [0_u32; 256], [0_u32; 8]);
        for &run in runs {
            mass.add(Mass::of(grid, run));
            for cell in run.cells() {
                biomes[usize::from(self.biomes[cell])] += 1;
                waters[usize::from(self.water.codes[cell] & 7)] += 1;
            }
        }
        let cells: u64 = waters.iter().copied().map(u64::from).sum();
        let (mut commonest, mut fertility, mut minerals) = (0, 0, 0);
        for (token, code) in brief.rules.biomes.iter().zip(1..) {
            commonest = if biomes[code] > biomes[commonest] { code } else { commonest };
            fertility += u64::from(biomes[code]) * u64::from(token.fertility);
            minerals += u64::from(biomes[code]) * u64::from(token.minerals);
        }
        let mean = |sum: u64| ((sum + cells / 2) / cells) as u8;
        let centre = nearest(grid, runs.iter().copied(), mass.centre());
        let mut downstream = self.water.directions.downstream(location.location_id as usize - 1);
        *location = Location {
            centre: centre as u32,
            area_m2: mass.area_m2.round() as u64,
            biome: commonest as u8,
            fertility: mean(fertility),
            minerals: mean(minerals),
            roughness: self.regions.roughness_at(grid, centre),
            floodplain: mean(100 * u64::from(waters[Water::Floodplain as usize])),
            wetland: mean(100 * u64::from(waters[Water::Wetland as usize])),
            valley: downstream
                .find_map(|cell| self.rivers.at(cell))
                .map(|segment| segment.water_body_id),
            ..std::mem::take(location)
        };
        mass
    }

    fn add_waters(&mut self, brief: &Brief) {
        for (cell, segment) in self.rivers.cells() {
            let location = self.provinces.location_mut(cell);
            if let Err(at) = location.segments.binary_search(&segment.water_body_id) {
                location.segments.insert(at, segment.water_body_id);
            }
            if matches!(segment.course, Course::River | Course::Carried) {
                location.fresh_water = true;
                location.major_river |= f64::from(segment.order) >= brief.limits.major_river_order;
                location.navigable_river |= segment.navigable;
            }
        }
        let bodies = self.water.bodies.iter();
        let fresh =
            bodies.filter(|body| matches!(body.kind, WaterKind::Freshwater | WaterKind::Alpine));
        for cell in fresh.flat_map(|lake| &lake.cells).flat_map(|run| run.cells()) {
            self.provinces.location_mut(cell).fresh_water = true;
        }
    }
}
