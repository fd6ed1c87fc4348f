//! The layout as smooth fields on the first level: shore, uplift, rock and the height before erosion.

mod samples;

use self::samples::{Sample, samples};
use super::Order;
use super::layout::{Continent, Layout};
use super::level::{Level, noise};
use super::line::{bell, ease, mix, unit};
use super::resample::blur;

/// One value for each cell of the first level.
#[derive(Clone, Debug, Default)]
pub(super) struct Crust {
    /// About the distance to the shore, positive on land.
    pub shore: Vec<f32>,
    /// How broken the shore is.
    pub jaggedness: Vec<f32>,
    pub uplift_m: Vec<f32>,
    pub age: Vec<f32>,
    pub hardness: Vec<f32>,
    pub relief_m: Vec<f32>,
    /// How fully a cell lies in a basin, from 0 to 1.
    pub basin: Vec<f32>,
    /// The same, for basins that drain to no sea.
    pub closed: Vec<f32>,
    /// How much of the land is a high plain that rivers have not cut.
    pub plateau: Vec<f32>,
    /// How deep a rift has opened since the valleys were cut.
    pub trough_m: Vec<f32>,
    /// The land before erosion.
    pub summits_m: Vec<f32>,
    /// The floor of the sea beyond the shelf, below zero.
    pub deep_m: Vec<f32>,
    /// Positions among `terrane_kinds`.
    pub terranes: Vec<u8>,
    /// The kind of each terrane. The first is the ocean floor.
    pub terrane_kinds: Vec<String>,
}

impl Crust {
    pub fn new(order: &Order, layout: &Layout, level: &Level) -> Self {
        let samples = samples(order, layout, level);
        let field = |value: &dyn Fn(&Sample) -> f32| Vec::from_iter(samples.iter().map(value));
        let terrane = |sample: &Sample| {
            sample
                .terrane
                .map(|(on, at)| &layout.continents[usize::from(on)].terranes[usize::from(at)])
        };
        let blurred = |value: &dyn Fn(&Sample) -> f32| {
            let mut cells = field(value);
            blur(level, &mut cells, (0.05 / level.cell_size()).ceil() as usize);
            cells
        };
        let age = blurred(&|sample| terrane(sample).map_or(0.3, |terrane| terrane.age));
        let craton =
            blurred(&|sample| f32::from(terrane(sample).is_some_and(|terrane| terrane.is_craton)));
        let plains_m = blurred(&|sample| terrane(sample).map_or(120.0, |terrane| terrane.height_m));
        let hills_m = blurred(&|sample| terrane(sample).map_or(200.0, |terrane| terrane.relief_m));

        let hardness = |at: usize| {
            let rising = ease(200.0, 1200.0, samples[at].uplift_m) * (1.0 - age[at]);
            (0.20 + 0.55 * age[at] + 0.15 * craton[at] - 0.10 * rising).clamp(0.05, 0.98)
        };
        let hardness: Vec<f32> = (0..samples.len()).map(hardness).collect();
        let relief = |(sample, hardness): (&Sample, &f32)| sample.worn_m * (0.5 + 0.5 * hardness);
        let relief_m: Vec<f32> = samples.iter().zip(&hardness).map(relief).collect();

        let seed = order.seed.named("plains");
        let noises =
            [noise(seed.at(0), 2.6, 4), noise(seed.at(1), 4.5, 4), noise(seed.at(2), 2.0, 2)];
        let summits_m = level.raster(|y, row: &mut [f32]| {
            let [swells, hills, hilly] = level.noise_row(noises.each_ref(), y);
            for (x, (summit, at)) in row.iter_mut().zip(y * level.grid.width()..).enumerate() {
                let sample = &samples[at];
                let ridges = unit(1.0 - 2.2 * hills[x].abs());
                let hills =
                    hills_m[at] * (0.25 + ridges * ridges) * ease(-0.45, 0.4, hilly[x]) * 1.8;
                let plains = (plains_m[at] * (1.0 + 1.1 * swells[x]) + hills + sample.rim_m)
                    * (1.0 - 0.9 * sample.basin);
                // Some coasts are plains, and on others the hills come down to the sea.
                let inland = ease(-0.02, mix(0.22, 0.04, ease(-0.3, 0.3, hilly[x])), sample.shore);
                let ranges = (sample.worn_m + 0.4 * relief_m[at]) * (1.0 - 0.6 * sample.basin);
                let height = plains * mix(0.06, 1.0, inland)
                    + ranges * mix(0.35, 1.0, ease(0.0, 0.04, sample.shore));
                *summit = (height * (1.0 - 0.8 * sample.graben)).max(8.0);
            }
        });

        let (terranes, terrane_kinds) = terrane_raster(layout, &samples);
        Self {
            deep_m: ocean_floor(order, level, &samples),
            shore: field(&|sample| sample.shore),
            jaggedness: field(&|sample| sample.jaggedness),
            uplift_m: field(&|sample| sample.uplift_m),
            basin: field(&|sample| sample.basin),
            closed: field(&|sample| sample.closed),
            plateau: field(&|sample| sample.plateau),
            trough_m: field(&|sample| {
                700.0 * ease(0.55, 1.0, sample.graben) * ease(0.03, 0.12, sample.shore)
            }),
            age,
            hardness,
            relief_m,
            summits_m,
            terranes,
            terrane_kinds,
        }
    }
}

/// Shelves, slopes and abyssal plains, with ridges far out and trenches beside active margins.
fn ocean_floor(order: &Order, level: &Level, samples: &[Sample]) -> Vec<f32> {
    let (seed, depth_m) = (order.seed.named("ocean"), order.recipe.surface.ocean_depth_m.0);
    let noises = [noise(seed.at(0), 1.7, 3), noise(seed.at(1), 0.8, 5)];
    level.raster(|y, row: &mut [f32]| {
        let [shelves, ridges] = level.noise_row(noises.each_ref(), y);
        for (x, (deep, sample)) in row.iter_mut().zip(level.row(samples, y)).enumerate() {
            let (out, ridge) = (-sample.shore, unit(1.0 - 2.6 * ridges[x].abs()));
            let shelf = mix(0.01, 0.13, ease(-0.3, 0.5, shelves[x])) * (1.0 - 0.9 * sample.margin);
            let slope = ease(shelf, shelf + mix(0.15, 0.07, sample.margin), out);
            let trench = 0.45 * sample.margin * bell((out - 0.09) / 0.05);
            let floor = 1.0 + 0.25 * shelves[x] - 0.3 * ridge * ridge * ease(0.12, 0.28, out);
            *deep = -depth_m * slope * (floor + trench);
        }
    })
}

/// Numbers the terranes. Past the last number, those of one kind share one.
fn terrane_raster(layout: &Layout, samples: &[Sample]) -> (Vec<u8>, Vec<String>) {
    let mut kinds = vec!["ocean-floor".to_owned()];
    let mut number = |kind: &String| {
        let shared = kinds.iter().rposition(|known| known == kind).filter(|_| kinds.len() >= 192);
        shared.unwrap_or_else(|| {
            kinds.extend((kinds.len() < 256).then(|| kind.clone()));
            kinds.len() - 1
        }) as u8
    };
    let numbers = |continent: &Continent| {
        continent.terranes.iter().map(|terrane| number(&terrane.kind)).collect()
    };
    let numbers: Vec<Vec<u8>> = layout.continents.iter().map(numbers).collect();
    let cell = |sample: &Sample| {
        sample.terrane.map_or(0, |(on, at)| numbers[usize::from(on)][usize::from(at)])
    };
    (samples.iter().map(cell).collect(), kinds)
}
