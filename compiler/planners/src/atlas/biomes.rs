//! Each cell's biome, from the first rule that holds there.

use seasonc_runtime::atlas::{Biome, Water};
use seasonc_runtime::noise::Fractal;

use super::body::Brief;
use super::cells::vectorised;
use super::ground::Ground;
use super::rules::{BiomeRule, Cover, Relief};

/// Rain is kept in these steps, and latitude in those.
pub(super) const RAIN_STEP: f32 = 0.005;
const LATITUDE_STEP: f32 = 0.5;
/// Land this little above the sea is shore.
const SHORE_M: f32 = 25.0;

/// Rain in steps, which takes a quarter of the memory.
pub(super) fn rain_classes(rain: Vec<f32>) -> Vec<u8> {
    vectorised!(rain.iter().map(|rain| class(rain / RAIN_STEP)).collect())
}

/// The nearest byte. Unlike a cast, this vectorises.
#[inline(always)]
fn class(value: f32) -> u8 {
    const ROUNDS_TO_LOW_BITS: f32 = 8_388_608.0;
    (value.clamp(0.0, 255.0) + ROUNDS_TO_LOW_BITS).to_bits() as u8
}

/// For each value of each condition, a bit for every rule that it satisfies.
struct Masks {
    water: [u128; 256],
    relief: [u128; 256],
    terrane: [u128; 256],
    latitude: [u128; 256],
    rain: [u128; 256],
    codes: Vec<u8>,
}

impl Masks {
    fn new(brief: &Brief) -> Self {
        let kinds = brief.rasters.terranes.map_or(&[][..], |terranes| terranes.kinds);
        let mut rules: Vec<_> = brief.rules.biome_rules.iter().collect();
        rules.retain(|rule| {
            rule.planet_class.as_ref().is_none_or(|id| *id == brief.class.planet_class)
        });
        let within = |value: f32, least: Option<f32>, most: Option<f32>| {
            least.is_none_or(|least| value >= least) && most.is_none_or(|most| value < most)
        };
        fn masks(rules: &[&BiomeRule], holds: impl Fn(&BiomeRule, usize) -> bool) -> [u128; 256] {
            std::array::from_fn(|value| {
                rules.iter().rev().fold(0, |mask, rule| mask << 1 | u128::from(holds(rule, value)))
            })
        }
        Self {
            water: masks(&rules, |rule, code| {
                rule.water.is_none_or(|water| water as usize == code)
            }),
            relief: masks(&rules, |rule, bits| {
                rule.relief.is_none_or(|bit| bit as usize & bits != 0)
            }),
            terrane: masks(&rules, |rule, at| {
                rule.terrane.is_none() || rule.terrane.as_ref() == kinds.get(at)
            }),
            latitude: masks(&rules, |rule, step| {
                within(step as f32 * LATITUDE_STEP, rule.min_latitude, rule.max_latitude)
            }),
            rain: masks(&rules, |rule, step| {
                within(step as f32 * RAIN_STEP, rule.min_rain, rule.max_rain)
            }),
            codes: rules.iter().filter_map(|rule| brief.rules.biome_code(&rule.biome)).collect(),
        }
    }

    #[inline]
    fn biome(&self, conditions: [u8; 5]) -> u8 {
        let [water, relief, terrane, latitude, rain] = conditions.map(usize::from);
        let mask = self.water[water] & self.relief[relief] & self.terrane[terrane];
        self.codes[(mask & self.latitude[latitude] & self.rain[rain]).trailing_zeros() as usize]
    }
}

pub(super) fn choose(
    brief: &Brief,
    ground: &Ground,
    slopes: &[f32],
    rain: &[u8],
    water: &[u8],
) -> Vec<u8> {
    let (grid, masks, limits) = (&ground.grid, Masks::new(brief), &brief.limits);
    let terrane = |cell: usize| brief.rasters.terranes.map_or(0, |terranes| terranes.cells[cell]);
    let datum = brief.input.sea_level_m.unwrap_or(0.0) as f32;
    let basin_m = ground.land_heights.at(20);
    let upland_m = (datum + limits.upland_m as f32).max(ground.land_heights.at(80));
    let alpine_m = (datum + limits.alpine_m as f32).max(ground.land_heights.at(92));
    let steep = (limits.steep_slope as f32).max(ground.land_slopes.at(90));

    let mut biomes = vec![0; grid.cells()];
    for run in ground.seas.iter().flatten() {
        let coldness = brief.coldness_deg(grid.latitude(grid.xy(run.start as usize).1));
        let latitude = class(coldness / LATITUDE_STEP);
        biomes[run.cells()].fill(masks.biome([Water::Sea as u8, 0, 0, latitude, 0]));
    }

    let mut ripples = Ripples::new(brief, ground);
    let mut classes = [(); 3].map(|()| vec![0; grid.width()]);
    for (y, run) in ground.land_rows() {
        let (cells, count) = (run.cells(), run.length as usize);
        let noise = &ripples.row(y)[grid.xy(cells.start).0..][..count];
        let coldness = brief.coldness_deg(grid.latitude(y));
        let sway_deg = ((grid.bounds().north - grid.bounds().south) as f32 / 12.0).min(6.0);
        let [reliefs, latitudes, rains] = classes.each_mut().map(|row| &mut row[..count]);
        let (heights, slopes, rain) =
            (&ground.heights[cells.clone()], &slopes[cells.clone()], &rain[cells.clone()]);
        vectorised!(for x in 0..count {
            let height = heights[x];
            reliefs[x] = u8::from(height < ground.shore_m + SHORE_M) * Relief::Shore as u8
                + u8::from(height < basin_m) * Relief::Basin as u8
                + u8::from((height > upland_m) | (slopes[x] > steep)) * Relief::Upland as u8
                + u8::from(height > alpine_m) * Relief::Alpine as u8;
            latitudes[x] = class((coldness + sway_deg * noise[x]) / LATITUDE_STEP);
            rains[x] = class(f32::from(rain[x]) * (1.0 + 0.3 * noise[x]));
        });
        for (x, cell) in cells.enumerate() {
            biomes[cell] =
                masks.biome([water[cell], reliefs[x], terrane(cell), latitudes[x], rains[x]]);
        }
    }
    biomes
}

/// Noise that breaks up the edges of the climate's belts, a row at a time.
struct Ripples<'a> {
    ground: &'a Ground<'a>,
    fractal: Fractal,
    axes: [Vec<f32>; 3],
    values: Vec<f32>,
    y: Option<usize>,
}

impl<'a> Ripples<'a> {
    fn new(brief: &Brief, ground: &'a Ground) -> Self {
        let frequency = (22.0 / ground.grid.area_m2().sqrt()) as f32;
        let fractal = Fractal::new(brief.input.seed.named("climate"), [frequency; 3], 4);
        let row = vec![0.0; ground.grid.width()];
        Self { ground, fractal, axes: [(); 3].map(|()| row.clone()), values: row, y: None }
    }

    fn row(&mut self, y: usize) -> &[f32] {
        if self.y.replace(y) != Some(y) {
            let [xs, ys, zs] = &mut self.axes;
            for x in 0..self.values.len() {
                [xs[x], ys[x], zs[x]] = self.ground.grid.position_xy(x, y).map(|at| at as f32);
            }
            self.fractal.fill(xs, ys, zs, &mut self.values);
        }
        &self.values
    }
}

/// The biomes that a raster holds. Variants that suit the body's role are thrice as likely.
pub(super) fn legend(brief: &Brief, raster: &[u8]) -> Vec<Biome> {
    let mut is_present = [false; 256];
    raster.iter().for_each(|&code| is_present[usize::from(code)] = true);
    let variant = |word: &str| {
        let (name, sector) = word.split_once(':').unwrap_or((word, ""));
        (name.to_owned(), if brief.role.is_some_and(|role| role.sector == sector) { 3 } else { 1 })
    };
    let biome = |code: u8| {
        let token = brief.rules.biome(code);
        Biome {
            code,
            biome_id: token.biome.clone(),
            name: token.name.clone(),
            colour: token.colour.0,
            is_water: token.surface == Cover::Water,
            fertility: token.fertility,
            minerals: token.minerals,
            clearing: token.clearing,
            variants: token.variants.split_whitespace().map(variant).collect(),
        }
    };
    (1..=u8::MAX).filter(|&code| is_present[usize::from(code)]).map(biome).collect()
}

/// The `override` raster.
pub(super) fn influences(masks: &[Vec<u8>], water: &[u8]) -> Vec<u8> {
    let mut raster = vec![0; water.len()];
    for (mask, code) in masks.iter().zip(1..=u8::MAX) {
        for ((cell, &within), &water) in raster.iter_mut().zip(mask).zip(water) {
            *cell = if within != 0 && water != Water::Outside as u8 { code } else { *cell };
        }
    }
    raster
}
