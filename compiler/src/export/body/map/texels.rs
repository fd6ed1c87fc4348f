//! The rasters as smooth fields, over the picture and at no more than its resolution.

use rayon::prelude::*;
use seasonc_runtime::atlas::{Status, Water, WaterKind};

use super::{Layer, Map, Rasters, realm_colour};
use crate::export::draw::{Colour, spread};

/// The fields of a texel. The first four are the land's colour times its share, and that share.
pub const LAND: usize = 3;
/// Above the sea, in units of the land's relief.
pub const HEIGHT: usize = 4;
/// Positive under water and negative on land, so that the shore is where it is zero.
pub const WET: usize = 5;
pub const LAKE: usize = 6;
pub const OUTSIDE: usize = 7;

pub type Texel = [f32; 8];

/// A realm's colour fades over so many pixels from its border.
const RIBBON_PIXELS: f32 = 16.0;
/// The cells that a texel reads along each side.
const MOST_SAMPLES: usize = 3;
const HEIGHT_TINTS: [(f32, Colour); 5] = [
    (0.0, Colour::hex(0x9dbb8c)),
    (0.15, Colour::hex(0xc3cf9c)),
    (0.4, Colour::hex(0xe2d6a4)),
    (0.75, Colour::hex(0xc9a682)),
    (1.2, Colour::hex(0xf2eeea)),
];

pub struct Texels {
    values: Vec<Texel>,
    size: [usize; 2],
    /// Texels a cell, across and down.
    density: [f64; 2],
    /// Its first column and row, among those of the whole map.
    first: [i64; 2],
}

fn status_colour(status: Status) -> Option<Colour> {
    Some(Colour::hex(match status {
        Status::Wilderness => return None,
        Status::Abandoned => 0x55504c,
        Status::Extractive => 0xc9781e,
        Status::Contested => 0xc8323c,
        Status::Core => 0x2f5fc0,
        Status::Frontier => 0xe8cf3a,
    }))
}

impl Texels {
    pub fn new(map: &Map, layers: &[Layer]) -> Self {
        let (grid, plan, has) = (map.grid, map.atlas.plan(), |layer| layers.contains(&layer));
        let Rasters { heights, water, biomes, overrides, locations } = &*map.rasters;
        let (datum, relief) = span(map);
        let colours: [Colour; 256] = std::array::from_fn(|code| {
            plan.body.biome(code as u8).map_or(Colour::WHITE, |biome| Colour::rgb(biome.colour))
        });
        let statuses = map.by_location(None, |at| {
            status_colour(plan.provinces[at].status).filter(|_| has(Layer::Status))
        });
        let (has_biomes, influences) = (
            has(Layer::Biomes),
            if has(Layer::Overrides) { &plan.body.overrides[..] } else { &[] },
        );

        let texel = |cell: usize| -> Texel {
            let height = (heights[cell] - datum) / relief;
            // Every cell keeps its own side of the shore, however near to sea level it lies.
            let from_shore = (height.abs() * 12.0).clamp(0.35, 1.0);
            match Water::from_code(water[cell]) {
                Some(Water::Sea) => [0.0, 0.0, 0.0, 0.0, height, from_shore, 0.0, 0.0],
                Some(Water::Lake) => [0.0, 0.0, 0.0, 0.0, height, 0.7, 1.0, 0.0],
                Some(Water::Outside) | None => [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
                Some(_) => {
                    let colour = if has_biomes {
                        colours[usize::from(biomes[cell])]
                    } else {
                        Colour::ramp(&HEIGHT_TINTS, height)
                    };
                    let influence = influences.get(usize::from(overrides[cell]).wrapping_sub(1));
                    let tints = [
                        influence.map(|one| Colour::rgb(one.colour)),
                        statuses[usize::from(locations[cell])],
                    ];
                    let [red, green, blue, _] = tints
                        .into_iter()
                        .flatten()
                        .fold(colour, |colour, tint| colour.mix(tint, 0.55))
                        .0;
                    [red, green, blue, 1.0, height, -from_shore, 0.0, 0.0]
                }
            }
        };

        let counts = [grid.width(), grid.height()];
        let whole = counts
            .map(|count| count.min((count as f32 * map.view.cell_pixels()).ceil() as usize).max(1));
        let density = [0, 1].map(|axis| whole[axis] as f64 / counts[axis] as f64);
        let texel_pixels = map.view.cell_pixels() / density[1] as f32;
        let ribbon = RIBBON_PIXELS * map.view.weight() / texel_pixels;
        let covered = map.view.covered(density, whole, 3 + ribbon as i64);
        // Of the many cells under one texel, a few tell enough.
        let [columns, rows] = [0, 1].map(|axis| {
            let sampled = |at: i64| {
                let (at, count) = (at.rem_euclid(whole[axis] as i64) as usize, counts[axis]);
                let cells = at * count / whole[axis]..(at + 1) * count / whole[axis];
                Vec::from_iter(cells.clone().step_by(cells.len().div_ceil(MOST_SAMPLES)))
            };
            Vec::from_iter(covered[axis].clone().map(sampled))
        });
        let mut values = vec![[0.0; 8]; columns.len() * rows.len()];
        values.par_chunks_mut(columns.len()).zip(&rows).for_each(|(means, ys)| {
            for (mean, xs) in means.iter_mut().zip(&columns) {
                let share = [1.0 / (xs.len() * ys.len()) as f32; 8];
                for y in ys {
                    xs.iter().for_each(|x| add(mean, &texel(y * counts[0] + x), &share));
                }
            }
        });
        let (size, first) = ([columns.len(), rows.len()], covered.map(|range| range.start));
        let mut texels = Self { values, size, density, first };
        if has(Layer::Realms) && plan.realms.len() > 1 {
            texels.add_ribbons(map, ribbon, |x, y| rows[y][0] * counts[0] + columns[x][0]);
        }
        texels
    }

    /// Tints each realm along its borders with the others, over so many texels.
    fn add_ribbons(&mut self, map: &Map, breadth: f32, cell: impl Fn(usize, usize) -> usize) {
        let (by_location, width) =
            (map.by_location(None, |at| map.realm_of(at).map(|realm| realm as u16)), self.size[0]);
        let realm = |at: usize| {
            by_location[usize::from(map.rasters.locations[cell(at % width, at / width)])]
        };
        let realms: Vec<_> = (0..self.values.len()).map(realm).collect();
        let mut distances = vec![f32::INFINITY; realms.len()];
        for (at, own) in realms.iter().enumerate().filter_map(|(at, realm)| Some((at, (*realm)?))) {
            for other in [at + usize::from((at + 1) % width > 0), at + width] {
                if realms.get(other).copied().flatten().is_some_and(|other| other != own) {
                    (distances[at], distances[other]) = (0.0, 0.0);
                }
            }
        }
        spread(&mut distances, width);
        for ((texel, realm), distance) in self.values.iter_mut().zip(realms).zip(distances) {
            let Some(realm) = realm else { continue };
            let (tint, share) =
                (realm_colour(realm.into()).0, 0.5 * (1.0 - distance / breadth).max(0.0));
            (0..LAND).for_each(|channel| {
                texel[channel] += share * (tint[channel] * texel[LAND] - texel[channel])
            });
        }
    }

    /// The fields along a line of the map, so many cells from its north edge.
    pub fn row(&self, y: f64) -> Row {
        let ([width, height], (first, weights)) = (self.size, taps(y * self.density[1]));
        let mut values = vec![[0.0; 8]; width];
        for (y, weights) in (first - self.first[1]..).zip(&weights) {
            let row = &self.values[y.clamp(0, height as i64 - 1) as usize * width..][..width];
            values.iter_mut().zip(row).for_each(|(sum, texel)| add(sum, texel, weights));
        }
        Row { values, density: self.density[0], first: self.first[0] }
    }
}

pub struct Row {
    values: Vec<Texel>,
    density: f64,
    first: i64,
}

impl Row {
    /// The fields so many cells from the west edge.
    #[inline]
    pub fn at(&self, x: f64) -> Texel {
        let (width, (first, weights)) = (self.values.len() as i64, taps(x * self.density));
        let mut sum = [0.0; 8];
        for (x, weights) in (first - self.first..).zip(&weights) {
            add(&mut sum, &self.values[x.clamp(0, width - 1) as usize], weights);
        }
        sum
    }
}

#[inline(always)]
fn add(sum: &mut Texel, texel: &Texel, weights: &Texel) {
    for field in 0..8 {
        sum[field] += texel[field] * weights[field];
    }
}

/// The first of the four texels round a position, and their weights for each field. Colours blend
/// along a B-spline, heights follow a Catmull–Rom spline, which keeps them sharp, and shores lie between.
#[inline(always)]
fn taps(at: f64) -> (i64, [Texel; 4]) {
    const FAR: f64 = (1_u64 << 30) as f64;
    let whole = (at - 0.5 + FAR) as i64 - FAR as i64;
    let t = (at - 0.5 - whole as f64) as f32;
    let (s, square, cube) = (1.0 - t, t * t, t * t * t);
    let soft = [s * s * s, 3.0 * cube - 6.0 * square + 4.0, 3.0 * (t + square - cube) + 1.0, cube];
    let sharp = [
        2.0 * square - cube - t,
        3.0 * cube - 5.0 * square + 2.0,
        4.0 * square - 3.0 * cube + t,
        cube - square,
    ];
    let weights = |soft: f32, sharp: f32| {
        [soft, soft, soft, soft, sharp, 0.6 * sharp + 0.4 * soft, soft, soft]
    };
    let tap = |tap: usize| weights(soft[tap] * (1.0 / 6.0), sharp[tap] * 0.5);
    (whole - 1, [tap(0), tap(1), tap(2), tap(3)])
}

/// The level that heights count from, and the height above it that nearly all land lies under.
fn span(map: &Map) -> (f32, f32) {
    let (Rasters { heights, water, .. }, plan) = (&*map.rasters, map.atlas.plan());
    let step = (heights.len() / 20_000) | 1;
    let land = heights.iter().zip(water).step_by(step).filter(|(_, code)| Water::is_ground(**code));
    let mut land: Vec<_> = land.map(|(&height, _)| height).collect();
    land.sort_unstable_by(f32::total_cmp);
    let has_sea = plan.waters.bodies.iter().any(|body| body.kind == WaterKind::Sea);
    let sea_level = plan.body.sea_level_mm.filter(|_| has_sea).map(|level| level as f32 / 1e3);
    let datum = sea_level.or(land.get(land.len() / 100).copied()).unwrap_or(0.0);
    (datum, land.get(land.len() * 99 / 100).map_or(3000.0, |top| top - datum).max(1.0))
}
