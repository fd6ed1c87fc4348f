//! A copy of the ground round a site, and the few ways in which it can be worked.

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;
use seasonc_runtime::atlas::Grid;

use super::{Clay, Flow};
use crate::genesis::erosion::{Bedrock, incise};
use crate::genesis::ground::Ground;
use crate::genesis::level::{Frame, Level, noise, noise_at};
use crate::genesis::line::{Line, ease, mix, unit};
use crate::genesis::resample::blur;

pub(super) struct Window<'a> {
    map: &'a Level,
    /// The window as a flat map of its own.
    level: Level,
    pub frame: Frame,
    reach: f32,
    seed: Seed,
    /// The map's cell, for each of the window's.
    cells: Vec<usize>,
    pub places: Vec<Vec2>,
    /// Each place, pushed about so that circles and lines come out ragged.
    pub ragged: Vec<Vec2>,
    pub heights: Vec<f32>,
    /// What each cell's rain is multiplied by.
    pub rain: Vec<f32>,
    /// From 0 to 1: how much of the rain that keeps a lake full each cell gets at least.
    pub wetting: Vec<f32>,
    sea_level_m: f32,
}

impl<'a> Window<'a> {
    /// Nothing changes beyond `reach`. Shapes wander by about a third of `grain`.
    pub fn open(
        map: &'a Level,
        ground: Ground,
        centre: Vec3,
        [reach, grain]: [f32; 2],
        seed: Seed,
    ) -> Self {
        let [columns, rows] = map.span_around(centre, reach);
        let (width, height) =
            ((columns.end - columns.start) as usize, (rows.end - rows.start) as usize);
        let steps_m = map.grid.steps_m((rows.start + rows.end) as usize / 2);
        let level = Level::new(Grid::flat(
            width,
            height,
            [steps_m[0].into(), steps_m[2].into()],
            map.grid.bounds(),
        ));
        let lattice = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        let cells: Vec<usize> = lattice.filter_map(|(x, y)| map.grid.cell(x, y)).collect();

        let frame = map.frame(centre);
        let places: Vec<Vec2> = cells.iter().map(|&cell| frame.flatten(map.point(cell))).collect();
        let mut window = Self {
            heights: cells.iter().map(|&cell| ground.heights[cell]).collect(),
            rain: vec![1.0; cells.len()],
            wetting: vec![0.0; cells.len()],
            ragged: Vec::new(),
            sea_level_m: ground.sea_level_m,
            map,
            level,
            frame,
            reach,
            seed,
            cells,
            places,
        };
        let [east, north] = ["east", "north"].map(|axis| window.noise(axis, 0.9 / grain, 5));
        let pushes = east.into_iter().zip(north).map(|push| Vec2::from(push) * 0.6 * grain);
        window.ragged =
            window.places.iter().zip(pushes).map(|(place, push)| place + push).collect();
        window
    }

    fn noise(&self, purpose: &str, frequency: f32, octaves: u32) -> Vec<f32> {
        let points = self.cells.iter().map(|&cell| self.map.point(cell));
        noise_at(&noise(self.seed.named(purpose), frequency, octaves), points)
    }

    pub fn line(&self, points: &[Vec3]) -> Line {
        Line::new(points.iter().map(|&point| self.frame.flatten(point)).collect())
    }

    /// A value for each cell, from its ragged place.
    pub fn field(&self, value: impl Fn(Vec2) -> f32) -> Vec<f32> {
        self.ragged.iter().copied().map(value).collect()
    }

    /// Changes each cell of land, from its height and a field's value there.
    pub fn rework(&mut self, field: &[f32], change: impl Fn(f32, f32) -> f32) {
        let land =
            self.heights.iter_mut().zip(field).filter(|(height, _)| **height > self.sea_level_m);
        land.for_each(|(height, &value)| *height = change(*height, value));
    }

    /// Lifts the land and lets streams cut it, as deeply as it is soft. Rivers that drain more than
    /// `river_area` keep their beds, and so cut gaps.
    pub fn raise(&mut self, rise_m: &[f32], softness: f32, flow: &Flow, river_area: f32) {
        let is_river = |&cell: &usize| f32::from(flow.areas[cell] > river_area);
        let rivers: Vec<f32> = self.cells.iter().map(is_river).collect();
        let (mut banks, spread) =
            (rivers.clone(), (0.03 * self.reach / self.map.cell_size()).ceil());
        blur(&self.level, &mut banks, spread as usize);
        let lift = |at: usize| {
            let is_free = self.heights[at] > self.sea_level_m && rivers[at] == 0.0;
            rise_m[at] * f32::from(is_free) * (1.0 - 0.85 * unit(2.0 * spread * banks[at]))
        };
        let lifts: Vec<f32> = (0..rise_m.len()).map(lift).collect();
        let summits_m: Vec<f32> =
            self.heights.iter().zip(&lifts).map(|(height, lift)| height + lift).collect();
        self.heights = self.eroded(&summits_m, &lifts, softness);
    }

    /// Lets streams cut fresh ground, each cell by no more than its depth.
    fn eroded(&self, summits_m: &[f32], depths_m: &[f32], softness: f32) -> Vec<f32> {
        let crags = self.noise("crags", 0.12 / self.map.cell_size(), 3);
        let outlets: Vec<bool> = depths_m.iter().map(|&depth| depth < 1.0).collect();
        let shaken = |at: usize| {
            summits_m[at] + if outlets[at] { 0.0 } else { 0.25 * depths_m[at] * crags[at] }
        };
        let mut heights: Vec<f32> = (0..outlets.len()).map(shaken).collect();
        let softness = vec![softness; outlets.len()];
        for _ in 0..2 {
            incise(&self.level, &mut heights, &outlets, Bedrock { summits_m, softness: &softness });
        }
        for ((height, &summit), depth) in heights.iter_mut().zip(summits_m).zip(depths_m) {
            *height = height.max(summit - depth.max(0.0)).min(summit);
        }
        heights
    }

    /// Cuts a trough along a line, down to a bed that is given for each share of its length.
    pub fn cut(&mut self, line: &Line, width: f32, bed_m: impl Fn(f32) -> f32) {
        let (length, cell) = (line.length().max(1e-9), self.map.cell_size());
        let mut walls_m = vec![0.0; self.heights.len()];
        for (at, height) in self.heights.iter_mut().enumerate() {
            if !line.may_be_within(self.places[at], 2.0 * width + cell) {
                continue;
            }
            let beside = line.beside(self.places[at]);
            // The walls are ragged, but the bed keeps to the line.
            let ragged = line.beside(self.ragged[at]).distance;
            let out = mix(
                beside.distance,
                ragged.max(0.5 * beside.distance),
                ease(0.0, width, beside.distance),
            );
            let (bed_m, fall) =
                (bed_m(beside.along / length), 1.0 - unit((out - 0.75 * cell) / width.max(cell)));
            if *height > bed_m && fall > 0.0 {
                *height =
                    mix(*height, bed_m + 0.5 * beside.distance / cell, fall * fall).min(*height);
                walls_m[at] = (*height - bed_m - 1.0) * unit(3.0 * fall) * 0.8;
            }
        }
        self.heights = self.eroded(&self.heights, &walls_m, 2.0);
    }

    /// Multiplies all that has changed so far.
    pub fn amplify(&mut self, ground: Ground, gain: f32) {
        for (height, &cell) in self.heights.iter_mut().zip(&self.cells) {
            *height = mix(ground.heights[cell], *height, gain);
        }
    }

    /// The whole map's heights, with the window's changes.
    pub fn pasted(&self, ground: Ground) -> Vec<f32> {
        let mut heights = ground.heights.to_vec();
        self.cells.iter().zip(&self.heights).for_each(|(&cell, &height)| heights[cell] = height);
        heights
    }

    pub fn commit(self, clay: &mut Clay, firmness: Option<&[f32]>) {
        for (at, &cell) in self.cells.iter().enumerate() {
            let give = 1.0 - firmness.map_or(0.0, |firmness| firmness[cell]);
            let share = give * ease(self.reach, 0.85 * self.reach, self.places[at].length());
            clay.heights[cell] = mix(clay.heights[cell], self.heights[at], share);
            let rain = &mut clay.rain_shares[cell];
            *rain = (*rain * mix(1.0, self.rain[at], share))
                .max(share * self.wetting[at] * clay.lake_rain_share);
        }
    }
}
