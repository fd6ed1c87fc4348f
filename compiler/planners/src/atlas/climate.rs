//! Rain. 1 is what falls on an equatorial coast.

use seasonc_runtime::atlas::{Grid, Run};

use super::body::Brief;
use super::cells::{runs, vectorised};
use super::ground::{Ground, Percentiles, gradients, samples};
use super::{Input, Rules};

/// A globe's winds blow in this many bands. Columns are never merged, so turning a globe turns its
/// rain with it.
const BANDS: usize = 60;
const RECOVERY_M: f64 = 500e3;
const DRYING_RADII: f64 = 0.4;
const SMOOTHING_DEG: usize = 6;
/// Rain by latitude, where the air is fresh from the sea.
const BASELINE: [(f64, f64); 6] =
    [(0.0, 1.0), (10.0, 1.0), (20.0, 0.25), (30.0, 0.25), (50.0, 0.6), (90.0, 0.1)];

/// The weather over a flat map.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Wind {
    /// Where it comes from, in degrees clockwise from north.
    pub from_deg: f64,
    /// The rain on level ground.
    pub baseline: f32,
    /// The rain that the steepest windward slopes add.
    pub strength: f32,
}

/// The rain that a body's plan is made with, unless it has no surface or a fault.
pub fn rain(input: &Input, rasters: super::Rasters, rules: &Rules) -> Option<Vec<f32>> {
    let brief = Brief::new(input, rasters, rules).ok()?;
    Some(of_body(&brief, &Ground::new(&brief, brief.body.grid()?)))
}

pub(super) fn of_body(brief: &Brief, ground: &Ground) -> Vec<f32> {
    let Ground { grid, heights, shore_m, .. } = ground;
    if brief.is_dry() {
        return vec![0.0; grid.cells()];
    }
    let mut rain = if grid.wraps() {
        let baseline = brief.rainfall.baseline;
        let usual =
            brief.rules.rainfall(&brief.class.rainfall).map_or(baseline, |row| row.baseline);
        globe_rain(grid, heights, *shore_m, brief.class.rain * baseline / usual)
    } else {
        flat_rain(grid, heights, *shore_m, brief.rules.wind(brief.input))
    };
    let shares = brief.rasters.rain_shares.unwrap_or_default();
    rain.iter_mut().zip(shares).for_each(|(rain, share)| *rain *= share);
    rain
}

impl Rules {
    /// The weather that a body has if it is flat. An unknown pattern brings no rain.
    pub fn wind(&self, body: &Input) -> Wind {
        let class = self.classes.iter().find(|class| class.planet_class == body.planet_class);
        let pattern = body.rainfall.as_ref().or(class.map(|class| &class.rainfall));
        let pattern = pattern.and_then(|pattern| self.rainfall(pattern));
        let usual = pattern.map_or(0.0, |pattern| pattern.orographic_strength);
        Wind {
            from_deg: body.wind_deg.unwrap_or(270.0),
            baseline: pattern.map_or(0.0, |pattern| pattern.baseline),
            strength: body.orographic_strength.unwrap_or(usual),
        }
    }
}

/// What lifting the air adds, from a slope along the wind in units of a steep one.
#[inline(always)]
fn lift(slope: f32) -> f32 {
    let slope = slope.clamp(-1.0, 1.0);
    if slope > 0.0 { slope } else { 0.6 * slope }
}

/// Rain on a flat map: more on windward slopes, and less in their lee. `shore_m` is the level of the
/// sea, or −∞.
pub fn flat_rain(grid: &Grid, heights: &[f32], shore_m: f32, wind: Wind) -> Vec<f32> {
    let (sin, cos) = libm::sincos(wind.from_deg.to_radians());
    let (sin, cos) = (sin as f32, cos as f32);
    let mut rain = gradients(grid, heights, shore_m, |[east, north]| -(east * sin + north * cos));
    let land: Vec<Run> = runs(grid, heights, |height| height > shore_m);
    let slopes = samples(grid, &land).into_iter().map(|cell| rain[cell].abs());
    let steep = Percentiles::new(slopes.collect()).at(90).max(1e-9);
    for cell in &mut rain {
        *cell = (wind.baseline + wind.strength * lift(*cell / steep)).max(0.0);
    }
    // Rain falls on hillsides, not on single cells.
    let reach = grid.width().max(grid.height()).div_ceil(160);
    for _ in 0..2 {
        rain.chunks_exact_mut(grid.width()).for_each(|row| blur_row(row, reach, false));
        rain = blur_columns(&rain, grid.width(), reach);
    }
    rain
}

/// Rain on a globe, times `scale`: belts by latitude, drier the farther the wind has come over land.
/// `shore_m` is the level of the sea, or −∞.
pub fn globe_rain(grid: &Grid, heights: &[f32], shore_m: f32, scale: f32) -> Vec<f32> {
    let (width, height) = (grid.width(), grid.height());
    let count = BANDS.min(height);
    let bands: Vec<_> =
        (0..count).map(|band| Band::new(grid, heights, shore_m, band, count)).collect();
    let rises = bands.iter().flat_map(|band| &band.rise).map(|rise| f64::from(rise.abs()));
    let land = bands.iter().flat_map(|band| &band.sea).map(|sea| f64::from(1.0 - sea));
    // On real terrain the 90th percentile of slopes is about this many times their mean.
    let steep = (2.4 * rises.sum::<f64>() / land.sum::<f64>().max(1.0)).max(1e-9) as f32;

    let mut wetness: Vec<_> = bands.iter().flat_map(|band| band.wetness(steep)).collect();
    let reach = width * SMOOTHING_DEG / 720;
    wetness.chunks_exact_mut(width).for_each(|row| blur_row(row, reach, true));
    let wetness = blur_columns(&wetness, width, count * SMOOTHING_DEG / 360);

    let mut rain = vec![0.0; grid.cells()];
    for (y, row) in rain.chunks_exact_mut(width).enumerate() {
        let at = ((y as f32 + 0.5) * count as f32 / height as f32 - 0.5).max(0.0);
        let band = |band: usize| &wetness[band.min(count - 1) * width..][..width];
        let (north, south, share) = (band(at as usize), band(at as usize + 1), at.fract());
        let latitude = grid.latitude(y);
        let belt =
            (-2..=2).map(|step| belt_rain(latitude + 1.5 * f64::from(step))).sum::<f64>() / 5.0;
        let belt = belt as f32 * scale;
        vectorised!(for ((rain, north), south) in row.iter_mut().zip(north).zip(south) {
            *rain = belt * (north + (south - north) * share);
        });
    }
    rain
}

/// The rain of a latitude, where the air is fresh from the sea.
pub(crate) fn belt_rain(latitude: f64) -> f64 {
    let latitude = latitude.abs().min(90.0);
    let next = BASELINE.partition_point(|&(at, _)| at < latitude).max(1);
    let ((from, low), (to, high)) = (BASELINE[next - 1], BASELINE[next]);
    low + (high - low) * (latitude - from) / (to - from)
}

/// Some rows of a globe, merged into one.
struct Band {
    /// The share of each column that is sea.
    sea: Vec<f32>,
    /// Each column's slope eastwards.
    rise: Vec<f32>,
    /// What a column of sea restores of the air's missing moisture, and what one of land takes.
    rates: [f32; 2],
    /// The strength of the west wind.
    westerly: f32,
}

impl Band {
    fn new(grid: &Grid, heights: &[f32], shore_m: f32, band: usize, count: usize) -> Self {
        let width = grid.width();
        let rows = band * grid.height() / count..(band + 1) * grid.height() / count;
        let (mut sea, mut mean) = (vec![0.0_f32; width], vec![0.0_f32; width]);
        let share = 1.0 / rows.len() as f32;
        for row in heights[rows.start * width..rows.end * width].chunks_exact(width) {
            vectorised!(for ((sea, mean), &height) in sea.iter_mut().zip(&mut mean).zip(row) {
                *sea += if height <= shore_m { share } else { 0.0 };
                *mean += share * if height <= shore_m { shore_m } else { height };
            });
        }
        let middle = (rows.start + rows.end) / 2;
        let steps = grid.steps_m(middle);
        let per_metre = 1.0 / steps[0].max(steps[2] / 4.0);
        let east = mean[1..].iter().chain(&mean[..1]);
        let rate = |over_m: f64| (1.0 - libm::exp(-f64::from(steps[0]) / over_m)) as f32;
        Self {
            rise: east.zip(&mean).map(|(east, here)| (east - here) * per_metre).collect(),
            sea,
            rates: [rate(RECOVERY_M), rate(DRYING_RADII * grid.radius_m().unwrap_or(1.0))],
            westerly: ((grid.latitude(middle).abs() as f32 - 30.0) / 15.0).clamp(0.0, 1.0),
        }
    }

    /// The share of the baseline that falls on each column, by the wetter of the two winds.
    fn wetness(&self, steep: f32) -> Vec<f32> {
        let width = self.sea.len();
        let mut wetness = vec![0.0; width];
        let falling = |air: f32, rise: f32| (0.25 + 0.75 * air) * (1.0 + 0.3 * lift(rise / steep));
        self.blow((0..width).rev(), |x, air| wetness[x] = falling(air, -self.rise[x]));
        if self.westerly > 0.0 {
            self.blow(0..width, |x, air| {
                wetness[x] = wetness[x].max(self.westerly * falling(air, self.rise[x]));
            });
        }
        wetness
    }

    /// Carries air round the globe. It starts with the moisture that it will come back with.
    fn blow(
        &self,
        columns: impl Iterator<Item = usize> + Clone,
        mut visit: impl FnMut(usize, f32),
    ) {
        let step = |x: usize| {
            let (gain, loss) = (self.sea[x] * self.rates[0], (1.0 - self.sea[x]) * self.rates[1]);
            (f64::from(1.0 - gain - loss), f64::from(gain))
        };
        let lap =
            |(kept, air): (f64, f64), (keep, gain): (f64, f64)| (kept * keep, air * keep + gain);
        let (kept, gained) = columns.clone().map(step).fold((1.0, 0.0), lap);
        let mut air = gained / (1.0 - kept).max(1e-12);
        for x in columns {
            let (keep, gain) = step(x);
            air = air * keep + gain;
            visit(x, air as f32);
        }
    }
}

/// The mean of the values within reach. Beyond a flat map's edge, the edge repeats.
pub(crate) fn blur_row(row: &mut [f32], reach: usize, wraps: bool) {
    let (width, window) = (row.len(), 2 * reach + 1);
    let mut padded = Vec::with_capacity(width + window);
    padded.extend((0..reach).map(|at| if wraps { row[width - reach + at] } else { row[0] }));
    padded.extend_from_slice(row);
    padded.extend((0..=reach).map(|at| if wraps { row[at] } else { row[width - 1] }));
    let mut sum: f64 = padded[..window].iter().copied().map(f64::from).sum();
    let share = 1.0 / window as f64;
    for ((mean, &leaving), &entering) in row.iter_mut().zip(&padded).zip(&padded[window..]) {
        *mean = (sum * share) as f32;
        sum += f64::from(entering) - f64::from(leaving);
    }
}

pub(crate) fn blur_columns(values: &[f32], width: usize, reach: usize) -> Vec<f32> {
    let (last, reach) = ((values.len() / width - 1) as isize, reach as isize);
    let row = |y: isize| &values[y.clamp(0, last) as usize * width..][..width];
    let mut sums = vec![0.0; width];
    for y in -reach..=reach {
        sums.iter_mut().zip(row(y)).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    let (mut means, share) = (Vec::with_capacity(values.len()), 1.0 / (2 * reach + 1) as f64);
    for y in 0..=last {
        means.extend(sums.iter().map(|sum| ((sum * share) as f32).max(0.0)));
        for ((sum, &entering), &leaving) in
            sums.iter_mut().zip(row(y + reach + 1)).zip(row(y - reach))
        {
            *sum += f64::from(entering) - f64::from(leaving);
        }
    }
    means
}
