//! The layout as smooth fields on the first level: shore, uplift, rock and the height before erosion.

use glam::{Vec2, Vec3};
use seasonc_runtime::noise::Fractal;

use super::Order;
use super::document::CountKind;
use super::layout::{Continent, Layout, Range};
use super::level::{Level, noise};
use super::line::{bell, ease, mix, soft_max, unit};
use super::resample::blur;
use crate::atlas::cells::vectorised;

/// Beyond this distance from any land the sea is at its full depth.
const OPEN_SEA: f32 = 0.3;
/// Foothills reach this many times as far as a range's high part.
const FOOTHILLS: f32 = 2.4;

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

/// What the shapes make of one cell.
#[derive(Clone, Copy, Default)]
struct Sample {
    shore: f32,
    jaggedness: f32,
    uplift_m: f32,
    /// The uplift that age has left.
    worn_m: f32,
    margin: f32,
    plateau: f32,
    graben: f32,
    basin: f32,
    closed: f32,
    rim_m: f32,
    /// The nearest continent, and its terrane.
    terrane: Option<(u8, u16)>,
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

fn samples(order: &Order, layout: &Layout, level: &Level) -> Vec<Sample> {
    let (seed, jaggedness) = (order.seed.named("shore"), order.recipe.coast.jaggedness.0);
    let octaves = (0.5 / (4.0 * level.cell_size())).max(1.0) as u32;
    let (bays, broken) = (noise(seed.at(0), 4.0, octaves.ilog2() + 1), noise(seed.at(1), 2.0, 2));
    let peaks = noise(order.seed.named("peaks"), 1.0, 3);
    let reaches: Vec<f32> = layout.continents.iter().map(Continent::reach).collect();
    let is_drawn = order.outline.is_some();
    level.raster(|y, row: &mut [Sample]| {
        let [east, north, up] = &layout.warp.noises;
        let [east, north, up, bays, broken] = level.noise_row([east, north, up, &bays, &broken], y);
        vectorised!(for (x, sample) in row.iter_mut().enumerate() {
            let here = level.point_xy(x, y);
            let point = here + Vec3::new(east[x], north[x], up[x]) * layout.warp.reach;
            sample.shore = -OPEN_SEA;
            for (on, (continent, &reach)) in (0..).zip(layout.continents.iter().zip(&reaches)) {
                let at = continent.frame.flatten(point);
                if at.length_squared() < reach * reach {
                    sample.add(on, continent, at, &peaks);
                }
            }
            sample.jaggedness = (0.25 + jaggedness)
                * mix(0.3, 1.25, ease(-0.35, 0.35, broken[x]))
                * (1.0 - 0.6 * sample.margin);
            sample.shore += if is_drawn { 0.06 } else { 0.15 } * sample.jaggedness * bays[x];
            if !is_drawn {
                sample.shore = -soft_max(-sample.shore, -level.room_to_edge(here) + 0.04, 0.1);
            }
        });
    })
}

impl Continent {
    /// The distance from its centre beyond which it changes nothing.
    fn reach(&self) -> f32 {
        let ends = |limb: &super::layout::Limb| {
            limb.spine.points.iter().map(|point| point.length()).fold(0.0, f32::max)
                + limb.widths[0]
        };
        self.limbs.iter().map(ends).fold(self.extent(), f32::max) + OPEN_SEA
    }
}

impl Sample {
    #[inline(always)]
    fn add(&mut self, on: u8, continent: &Continent, at: Vec2, peaks: &Fractal) {
        let mut shore = if continent.coast.may_be_within(at, OPEN_SEA) {
            continent.coast.depth(at)
        } else {
            -OPEN_SEA
        };
        for limb in &continent.limbs {
            if limb.spine.may_be_within(at, limb.widths[0] + OPEN_SEA) {
                let beside = limb.spine.beside(at);
                let width = mix(limb.widths[0], limb.widths[1], beside.along / limb.spine.length());
                let inside = width - beside.distance;
                shore = if limb.is_land {
                    soft_max(shore, inside, 0.05)
                } else {
                    -soft_max(-shore, inside, 0.05)
                };
                if beside.distance < 1.3 * width && limb.is_land {
                    let knots = unit(0.65 + 1.3 * peaks.at([at.x * 7.0, at.y * 7.0, 0.5]));
                    self.raise(limb.height_m * knots * bell(beside.distance / (1.3 * width)), 1.0);
                }
            }
        }
        for (number, range) in continent.ranges.iter().enumerate() {
            if range.axis.may_be_within(
                at,
                FOOTHILLS * 1.3 * range.widths[0].max(range.widths[1])
                    + OPEN_SEA * range.kind.margin.0,
            ) {
                let ashore =
                    self.add_range(range, at, peaks, f32::from(on) * 31.0 + number as f32 * 7.0);
                shore = if continent.is_drawn || range.kind.graben.0 > 0.0 {
                    shore
                } else {
                    shore + (ashore - shore).max(0.0) * ease(-0.06, 0.0, ashore)
                };
            }
        }
        for basin in &continent.basins {
            if basin.axis.may_be_within(at, 2.0 * basin.width) {
                let out = basin.axis.beside(at).distance / basin.width;
                let within = ease(1.15, 0.1, out);
                self.basin = self.basin.max(within * basin.depth);
                self.rim_m = self.rim_m.max(basin.rim_m * bell((out - 1.1) / 0.9));
                self.closed = self.closed.max(if basin.role == CountKind::EndorheicBasins {
                    ease(1.6, 0.8, out)
                } else {
                    0.0
                });
            }
        }
        if shore > self.shore && shore > -0.5 * OPEN_SEA {
            self.terrane = Some((on, continent.nearest_terrane(at) as u16));
        }
        self.shore = self.shore.max(shore);
    }

    /// Gives the distance inside the range's foot.
    #[inline(always)]
    fn add_range(&mut self, range: &Range, at: Vec2, peaks: &Fractal, plane: f32) -> f32 {
        let (beside, kind, length) = (range.axis.beside(at), &range.kind, range.axis.length());
        let mean = (range.widths[0] + range.widths[1]) / 2.0;
        let width =
            mix(range.widths[1], range.widths[0], ease(-0.5 * mean, 0.5 * mean, beside.left));
        self.margin =
            self.margin.max(kind.margin.0 * ease(width + OPEN_SEA, 2.0 * width, beside.distance));
        if beside.distance > FOOTHILLS * 1.3 * width {
            return -OPEN_SEA;
        }
        // Along a range its width swells and its summits sag; across it run folds.
        let swell = peaks.at([beside.along / (7.0 * mean), plane, 0.0]);
        let folds =
            peaks.at([beside.along / (3.5 * mean), beside.left / (0.9 * mean).min(0.07), plane]);
        let taper = ease(-0.15, 0.3, beside.along.min(length - beside.along) / length);
        let width = width * (1.0 + 0.6 * swell).clamp(0.6, 1.3) * mix(0.6, 1.0, taper);
        let out = beside.distance / width;
        let profile = 0.8 * mix(bell(out / 1.25), ease(1.2, 0.5, out), kind.plateau.0)
            + 0.2 * bell(out / FOOTHILLS);
        let ridges = 1.0 + (0.3 + 0.6 * kind.folds.0) * (0.45 - 2.2 * folds.abs()).max(-0.7);
        let uplift_m =
            range.height_m * profile * mix(0.3, 1.0, taper) * (1.0 + 0.35 * swell) * ridges;
        self.raise(uplift_m, Range::kept(range.age));
        self.plateau = self.plateau.max(kind.plateau.0 * bell(out) * ease(-0.25, 0.2, swell));
        self.graben = self
            .graben
            .max(kind.graben.0 * ease(0.5, 0.15, out) * taper * (0.85 + folds).clamp(0.5, 1.0));
        1.2 * width - beside.distance
    }

    /// Where ranges meet, the lower adds a little to the higher.
    #[inline(always)]
    fn raise(&mut self, uplift_m: f32, kept: f32) {
        let joined = |a: f32, b: f32| (a * a + b * b).sqrt();
        (self.uplift_m, self.worn_m) =
            (joined(self.uplift_m, uplift_m), joined(self.worn_m, uplift_m * kept));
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
