//! Water and sediment in virtual pipes between cells (Mei, Decaudin and Hu, 2007).
//!
//! A few short storms take the edge off ridges and spread fans at the foot of slopes. Each band of
//! rows runs them alone, with enough of its neighbours' rows to get the same result as the whole map.

use rayon::prelude::*;

use crate::atlas::cells::vectorised;
use crate::genesis::level::Level;
use crate::genesis::line::unit;
use crate::genesis::resample::padded;

const STEPS: usize = 3;
/// Each step reaches two cells farther.
const MARGIN: usize = 2 * STEPS + 1;
const BAND_ROWS: usize = 96;
/// What a step lets flow of the water in a cell, at the steepest.
const OUTFLOW: f32 = 0.8;
/// The sediment that a unit of flow carries, as a share of the drop.
const CAPACITY: f32 = 0.05;
const SETTLING: f32 = 0.5;

/// Weathers the land. Water that reaches the sea is lost, with what it carries.
pub(super) fn weather(level: &Level, heights: &[f32], rain: &[f32], hardness: &[f32]) -> Vec<f32> {
    let (width, padded_width) = (level.grid.width(), level.grid.width() + 2 * MARGIN);
    let fields = [heights, rain, hardness].map(|field| padded(&level.grid, field, MARGIN));
    let mut weathered = heights.to_vec();
    weathered.par_chunks_mut(BAND_ROWS * width).enumerate().for_each(|(band, out)| {
        let (first, rows) = (band * BAND_ROWS * padded_width, out.len() / width + 2 * MARGIN);
        let [ground, rain, hardness] =
            fields.each_ref().map(|field| &field[first..][..rows * padded_width]);
        let mut storm = Storm::new(ground.to_vec(), rain, hardness, padded_width);
        vectorised!((0..STEPS).for_each(|_| storm.step()));
        let kept =
            storm.ground.chunks_exact(storm.width).zip(storm.sediment.chunks_exact(storm.width));
        for (row, (ground, sediment)) in out.chunks_exact_mut(width).zip(kept.skip(MARGIN)) {
            for (cell, (ground, sediment)) in
                row.iter_mut().zip(ground[MARGIN..].iter().zip(&sediment[MARGIN..]))
            {
                *cell = if *cell > 0.0 { (ground + sediment).max(0.5 * *cell) } else { *cell };
            }
        }
    });
    weathered
}

struct Storm<'a> {
    width: usize,
    ground: Vec<f32>,
    rain: &'a [f32],
    hardness: &'a [f32],
    water: Vec<f32>,
    sediment: Vec<f32>,
    /// The water, and the sediment, that leaves a cell for each metre of drop to a neighbour.
    leaving: [Vec<f32>; 2],
    /// The ground before the step.
    surface: Vec<f32>,
}

/// A raster's inner cells, and their neighbours to the east, north, west and south.
#[inline(always)]
fn cross(cells: &[f32], width: usize) -> (&[f32], [&[f32]; 4]) {
    let shifted = |start: usize| &cells[start..][..cells.len() - 2 * width];
    (shifted(width), [shifted(width + 1), shifted(0), shifted(width - 1), shifted(2 * width)])
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

impl<'a> Storm<'a> {
    fn new(ground: Vec<f32>, rain: &'a [f32], hardness: &'a [f32], width: usize) -> Self {
        let [water, sediment, a, b, surface] = [(); 5].map(|()| vec![0.0; ground.len()]);
        Self { width, ground, rain, hardness, water, sediment, leaving: [a, b], surface }
    }

    #[inline(always)]
    fn step(&mut self) {
        let (width, count) = (self.width, self.ground.len() - 2 * self.width);
        self.surface
            .iter_mut()
            .zip(&self.ground)
            .for_each(|(surface, &ground)| *surface = positive(ground));
        let (here, around) = cross(&self.surface, width);
        let (rain, hardness) = (&self.rain[width..][..count], &self.hardness[width..][..count]);
        let [flowing, carried] = &mut self.leaving;
        let [ground, water, sediment, leaving_water, leaving_sediment] =
            [&mut self.ground, &mut self.water, &mut self.sediment, flowing, carried]
                .map(|cells| &mut cells[width..][..count]);
        for at in 0..count {
            let mut drop_m = 0.0;
            for side in around {
                drop_m += positive(here[at] - side[at]);
            }
            let (standing, share) = (water[at] + rain[at], OUTFLOW * unit(drop_m * 0.2));
            let flow = standing * share;
            let spare = CAPACITY * drop_m * flow / (1.0 + flow) - sediment[at];
            let taken = spare * if spare > 0.0 { 0.5 * (2.0 - hardness[at]) } else { SETTLING };
            let (load, per_metre) = (sediment[at] + taken, share / (drop_m + 1e-6));
            ground[at] -= taken;
            (leaving_water[at], leaving_sediment[at]) = (standing * per_metre, load * per_metre);
            (water[at], sediment[at]) = (standing - flow, load * (1.0 - share));
        }
        for (amount, leaving) in
            [&mut self.water, &mut self.sediment].into_iter().zip(&self.leaving)
        {
            let (amount, (_, sent)) = (&mut amount[width..][..count], cross(leaving, width));
            for at in 0..count {
                for side in 0..4 {
                    amount[at] += sent[side][at] * positive(around[side][at] - here[at]);
                }
            }
        }
    }
}
