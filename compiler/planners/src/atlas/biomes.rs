//! Each cell's biome, from the first rule that holds there.

use seasonc_runtime::atlas::{Biome, Grid, Water};
use seasonc_runtime::noise::Fractal;

use super::Override;
use super::body::Brief;
use super::cells::vectorised;
use super::ground::Ground;
use super::rules::{BiomeRule, Cover, Relief};

/// Rain is kept in these steps, and latitude in those.
pub(super) const RAIN_STEP: f32 = 0.005;
const LATITUDE_STEP: f32 = 0.5;
/// Land this little above the sea is shore.
const SHORE_M: f32 = 25.0;
/// The noise on the climate is worked out at about this many points.
const RIPPLE_POINTS: usize = 14_000;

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

    let ripples = Ripples::new(brief, grid);
    let (usual_m, per_relief) = (ground.land_heights.at(50), 1.0 / ground.relief_m());
    let mut classes = [(); 3].map(|()| vec![0; grid.width()]);
    for (y, run) in ground.land_rows() {
        let (cells, count) = (run.cells(), run.length as usize);
        let (rows, share) = ripples.around(y);
        let [north, south] = rows.map(|row| &row[cells.start - y * grid.width()..][..count]);
        let coldness = brief.coldness_deg(grid.latitude(y));
        let sway_deg = ((grid.bounds().north - grid.bounds().south) as f32 / 12.0).min(6.0);
        let [reliefs, latitudes, rains] = classes.each_mut().map(|row| &mut row[..count]);
        let (heights, slopes, rain) =
            (&ground.heights[cells.clone()], &slopes[cells.clone()], &rain[cells.clone()]);
        vectorised!(for x in 0..count {
            let (height, noise) = (heights[x], north[x] + (south[x] - north[x]) * share);
            // High ground is a little colder and wetter, so the belts' edges follow the valleys.
            let noise = noise + (0.8 * (height - usual_m) * per_relief).clamp(-0.15, 0.15);
            reliefs[x] = u8::from(height < ground.shore_m + SHORE_M) * Relief::Shore as u8
                + u8::from(height < basin_m) * Relief::Basin as u8
                + u8::from((height > upland_m) | (slopes[x] > steep)) * Relief::Upland as u8
                + u8::from(height > alpine_m) * Relief::Alpine as u8;
            latitudes[x] = class((coldness + sway_deg * noise) / LATITUDE_STEP);
            rains[x] = class(f32::from(rain[x]) * (1.0 + 0.3 * noise));
        });
        for (x, cell) in cells.enumerate() {
            biomes[cell] =
                masks.biome([water[cell], reliefs[x], terrane(cell), latitudes[x], rains[x]]);
        }
    }
    biomes
}

/// Noise that breaks up the edges of the climate's belts, on a lattice that is coarser than the grid.
struct Ripples {
    /// Cells from one point of the lattice to the next.
    stride: usize,
    /// Each row of the lattice, filled in for every column of the grid.
    rows: Vec<Vec<f32>>,
}

impl Ripples {
    fn new(brief: &Brief, grid: &Grid) -> Self {
        let frequency = (22.0 / grid.area_m2().sqrt()) as f32;
        let fractal = Fractal::new(brief.input.seed.named("climate"), [frequency; 3], 3);
        let stride = (grid.cells() / RIPPLE_POINTS).isqrt().max(1);
        let (width, points) = (grid.width(), |cells: usize| cells.div_ceil(stride) + 1);
        let column = |x: usize| if grid.wraps() { x % width } else { x };
        let row = |y: usize| {
            let y = (y * stride).min(grid.height() - 1);
            let positions = (0..points(width)).map(|x| grid.position_xy(column(x * stride), y));
            let [xs, ys, zs] =
                [0, 1, 2].map(|axis| Vec::from_iter(positions.clone().map(|at| at[axis] as f32)));
            let (mut values, mut row) = (vec![0.0; xs.len()], vec![0.0; width]);
            fractal.fill(&xs, &ys, &zs, &mut values);
            for (cells, ends) in row.chunks_mut(stride).zip(values.windows(2)) {
                let rise = (ends[1] - ends[0]) / stride as f32;
                cells
                    .iter_mut()
                    .zip(0_u16..)
                    .for_each(|(cell, x)| *cell = ends[0] + rise * f32::from(x));
            }
            row
        };
        Self { stride, rows: (0..points(grid.height())).map(row).collect() }
    }

    /// The rows north and south of one of the grid, and how far it lies between them.
    fn around(&self, y: usize) -> ([&[f32]; 2], f32) {
        let north = y / self.stride;
        ([&self.rows[north], &self.rows[north + 1]], (y % self.stride) as f32 / self.stride as f32)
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

/// The `override` raster. Each mask is stretched over the whole map.
pub(super) fn influences(grid: &Grid, overrides: &[Override], water: &[u8]) -> Vec<u8> {
    let mut raster = vec![0; water.len()];
    for (mask, code) in overrides.iter().zip(1..=u8::MAX) {
        // The first cell whose centre is past the start of a pixel.
        let cell = |pixel: u32, pixels: u32, cells: usize| {
            let (pixel, pixels) = (u64::from(pixel), u64::from(pixels));
            ((2 * pixel * cells as u64 + pixels - 1) / (2 * pixels)) as usize
        };
        for run in &mask.runs {
            let (x, y) = (run.start % mask.width, run.start / mask.width);
            let [west, east] = [x, x + run.length].map(|x| cell(x, mask.width, grid.width()));
            let [north, south] = [y, y + 1].map(|y| cell(y, mask.height, grid.height()));
            (north..south).for_each(|y| raster[y * grid.width()..][west..east].fill(code));
        }
    }
    let outside = raster.iter_mut().zip(water).filter(|(_, water)| **water == Water::Outside as u8);
    outside.for_each(|(code, _)| *code = 0);
    raster
}
