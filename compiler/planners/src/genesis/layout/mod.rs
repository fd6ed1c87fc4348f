//! Where everything lies, as shapes: continents, their ranges and basins, and their terranes.

mod coast;
mod landforms;
mod terranes;

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;
use seasonc_runtime::noise::Fractal;

use super::Order;
use super::document::{Compass, CountKind, OrogenKind};
use super::level::{Frame, Level, noise};
use super::line::{Line, bearing, roll};

/// The radius of a continent on a map 2,400 km wide, in units and in kilometres.
const USUAL_RADIUS: f32 = 0.8;
const USUAL_RADIUS_KM: f32 = 720.0;

pub(super) struct Layout {
    pub continents: Vec<Continent>,
    pub warp: Warp,
}

pub(super) struct Continent {
    pub frame: Frame,
    pub seed: Seed,
    pub gauge: Gauge,
    pub coast: Line,
    /// An author drew its coast, and nothing may add to it.
    pub is_drawn: bool,
    /// Where the wind comes from.
    pub upwind: Vec2,
    pub limbs: Vec<Limb>,
    pub ranges: Vec<Range>,
    pub basins: Vec<Basin>,
    pub terranes: Vec<Terrane>,
}

/// Turns a recipe's kilometres into units, on a continent of some size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gauge {
    pub radius: f32,
    per_width_km: f32,
    least_width: f32,
}

/// A peninsula, island or isthmus; or, if it is not land, a gulf.
pub(super) struct Limb {
    pub spine: Line,
    /// From the spine to the shore, at its start and its end.
    pub widths: [f32; 2],
    pub is_land: bool,
    pub height_m: f32,
}

pub(super) struct Range {
    pub role: CountKind,
    pub kind: OrogenKind,
    pub axis: Line,
    /// From the crest to the foot, on its left and its right.
    pub widths: [f32; 2],
    pub height_m: f32,
    pub age: f32,
}

pub(super) struct Basin {
    pub role: CountKind,
    pub axis: Line,
    /// From the axis to the rim.
    pub width: f32,
    pub depth: f32,
    pub rim_m: f32,
}

/// The site of a Voronoi cell, and the crust in it.
#[derive(Clone)]
pub(super) struct Terrane {
    pub site: Vec2,
    pub kind: String,
    pub age: f32,
    pub is_craton: bool,
    pub height_m: f32,
    pub relief_m: f32,
    /// Its position among the recipe's cratons.
    craton: Option<usize>,
}

/// Bends the whole layout, so that no straight edge shows.
pub(super) struct Warp {
    pub noises: [Fractal; 3],
    pub reach: f32,
}

impl Warp {
    /// The point of the map at which a point of the layout is seen.
    pub fn seen_at(&self, target: Vec3) -> Vec3 {
        (0..12).fold(target, |point, _| {
            let shift = Vec3::from(self.noises.each_ref().map(|noise| noise.at(point.into())));
            point.midpoint(target - shift * self.reach)
        })
    }
}

impl Gauge {
    fn new(level: &Level, radius: f32) -> Self {
        let unit_km = level.unit_m / 1e3;
        // A range on a small island is narrower than on a continent, but not in proportion.
        let shrink = libm::powf(radius * unit_km / USUAL_RADIUS_KM, 0.8);
        Self { radius, per_width_km: shrink / unit_km, least_width: 1.2 * level.cell_size() }
    }

    fn length(self, km: f32) -> f32 {
        km * self.radius / USUAL_RADIUS_KM
    }

    fn width(self, km: f32) -> f32 {
        (km * self.per_width_km).min(0.6 * self.radius).max(self.least_width)
    }
}

impl Layout {
    /// Lays a recipe out for the first level.
    pub fn roll(order: &Order, level: &Level) -> Self {
        let mut continents = coast::continents(order, level);
        landforms::raise_ranges(order, level, &mut continents);
        for continent in &mut continents {
            terranes::divide(&order.recipe, continent);
        }
        landforms::sink_basins(order, level, &mut continents);
        let reach = if order.outline.is_some() { 0.0 } else { 0.13 };
        let noises = [0, 1, 2].map(|axis| noise(order.seed.named("warp").at(axis), 2.2, 3));
        Self { continents, warp: Warp { noises, reach } }
    }
}

impl Continent {
    /// The best of some points inland, by a score.
    fn best_inland(&self, seed: Seed, score: impl Fn(Vec2) -> f32) -> Vec2 {
        let scored = self.inland_points(seed, 40).map(|point| (score(point), point));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(self.coast.points[0], |best| best.1)
    }

    /// Up to so many points, drawn evenly from inside the coast.
    fn inland_points(&self, seed: Seed, count: usize) -> impl Iterator<Item = Vec2> + '_ {
        let reach = self.extent();
        let point =
            move |at| Vec2::from([0, 1].map(|axis| roll(seed.nth(at).at(axis), -reach, reach)));
        (0..count * 40).map(point).filter(|&point| self.coast.depth(point) > 0.0).take(count)
    }

    /// The distance to the farthest point of its coast.
    fn extent(&self) -> f32 {
        self.coast.points.iter().map(|point| point.length()).fold(0.0, f32::max)
    }

    /// The distance from a point to the nearest shore, range or basin.
    fn room(&self, point: Vec2) -> f32 {
        let ranges =
            self.ranges.iter().map(|range| (&range.axis, range.widths[0].max(range.widths[1])));
        let basins = self.basins.iter().map(|basin| (&basin.axis, basin.width));
        let gulfs = self
            .limbs
            .iter()
            .filter(|limb| !limb.is_land)
            .map(|gulf| (&gulf.spine, gulf.widths[0]));
        let gaps = ranges
            .chain(basins)
            .chain(gulfs)
            .map(|(axis, width)| axis.beside(point).distance - width);
        gaps.fold(self.coast.depth(point), f32::min)
    }
}

/// The direction of a side, give or take a little, or any direction.
fn towards(side: Option<Compass>, seed: Seed) -> Vec2 {
    bearing(
        side.map_or(roll(seed, 0.0, 360.0), |side| {
            side as u8 as f32 * 45.0 + roll(seed, -8.0, 8.0)
        }),
    )
}
