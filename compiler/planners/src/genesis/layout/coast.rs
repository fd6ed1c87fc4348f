//! Continents: their outlines, peninsulas, gulfs, isthmuses and islands.
//!
//! The shore itself is where a distance field crosses zero, so it can never cross itself.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;

use super::{Continent, Gauge, Limb, USUAL_RADIUS};
use crate::genesis::Order;
use crate::genesis::document::Coast;
use crate::genesis::level::{Frame, Level};
use crate::genesis::line::{Line, arc, area, bearing, roll, subdivided};

const CORNERS: usize = 16;

pub(super) fn continents(order: &Order, level: &Level) -> Vec<Continent> {
    let (seed, coast) = (order.seed.named("continent"), &order.recipe.coast);
    if let Some(outline) = &order.outline {
        let corners: Vec<Vec3> = outline.iter().map(|place| place.point(level)).collect();
        let frame = level.frame(corners.iter().sum::<Vec3>() / corners.len() as f32);
        let ring = Line::ring(corners.into_iter().map(|corner| frame.flatten(corner)).collect());
        return vec![Continent {
            is_drawn: true,
            ..Continent::new(order, level, frame, ring, seed)
        }];
    }
    let rolled = |(at, (centre, radius)): (usize, (Vec3, f32))| {
        let (seed, frame) = (seed.nth(at), level.frame(centre));
        // One of several continents may lie any way round.
        let turn =
            if order.recipe.globe.is_some() { roll(seed.named("turn"), 0.0, TAU) } else { 0.0 };
        let mut corners = outline(coast, seed.named("outline"));
        let limit = (!level.grid.wraps()).then(|| level.corner());
        let size = match limit {
            Some(limit) => fit(&mut corners, limit * (0.86 - 0.022 * coast.peninsulas.0.min(8.0))),
            None => Vec2::from_angle(turn) * radius * (PI / area(&corners)).sqrt(),
        };
        let ring = Line::ring(corners.into_iter().map(|corner| size.rotate(corner)).collect());
        let mut continent = Continent::new(order, level, frame, ring, seed);
        continent.add_limbs(coast, limit.unwrap_or(Vec2::INFINITY));
        continent
    };
    places(order, level).into_iter().enumerate().map(rolled).collect()
}

/// The centre and radius of each continent, the largest first.
fn places(order: &Order, level: &Level) -> Vec<(Vec3, f32)> {
    let (seed, [south, north]) = (order.seed.named("place"), order.recipe.latitude_band.0);
    if !level.grid.wraps() {
        return vec![(Vec3::ZERO, USUAL_RADIUS)];
    }
    let Some(globe) = order.recipe.globe else {
        let middle =
            level.point_at(f64::from(south + north) / 2.0, level.grid.bounds().west + 180.0);
        return vec![(middle, (north - south).to_radians().min(1.6) * 0.8)];
    };
    let weights: Vec<f32> =
        (0..globe.continents.0 as usize).map(|rank| 1.0 / (rank as f32 + 1.5)).collect();
    let mut places: Vec<(Vec3, f32)> = Vec::new();
    for (rank, weight) in weights.iter().enumerate() {
        // A cap with this share of a globe of radius 2, as wide as a stereographic plane shows it.
        let share = (globe.land_share.0 * weight / weights.iter().sum::<f32>()).clamp(0.001, 0.6);
        let radius = 4.0 * (share / (1.0 - share)).sqrt();
        let candidates = (0..8).map(|at| {
            let seed = seed.nth(rank).at(at);
            let [low, high] = [south, north].map(|edge| libm::sinf(edge.to_radians()));
            let lat = libm::asinf(roll(seed.at(0), low, high)).to_degrees();
            level.point_at(lat.into(), seed.at(1).uniform(-180.0, 180.0))
        });
        let room = |point: &Vec3| {
            places.iter().map(|(other, r)| point.distance(*other) - r).fold(9.0, f32::min)
        };
        places.extend(
            candidates.max_by(|a, b| room(a).total_cmp(&room(b))).map(|best| (best, radius)),
        );
    }
    places
}

/// A closed chain round the origin, about one unit from it.
fn outline(coast: &Coast, seed: Seed) -> Vec<Vec2> {
    let lobes = |angle: f32| {
        let wave = |(order, size): (i32, f32)| {
            size * libm::cosf(order as f32 * angle + roll(seed.named("lobe").at(order), 0.0, TAU))
        };
        [(2, 0.08), (3, 0.13), (4, 0.07), (5, 0.05)].into_iter().map(wave).sum::<f32>()
    };
    let corner = |at: usize| {
        let at = at % CORNERS;
        let angle = (at as f32 + roll(seed.nth(at).at(0), -0.35, 0.35)) * TAU / CORNERS as f32;
        let point =
            Vec2::from_angle(angle) * (1.0 + lobes(angle) + roll(seed.nth(at).at(1), -0.1, 0.1));
        let narrowed = (1.0 + 0.65 * coast.taper.0 * point.y).max(0.15);
        point * Vec2::new(narrowed * (1.0 + 0.45 * coast.stretch.0), 1.0 - 0.45 * coast.stretch.0)
    };
    let corners: Vec<Vec2> = (0..=CORNERS).map(corner).collect();
    subdivided(&corners, 0.2 + 0.3 * coast.jaggedness.0, seed.named("halves"))
}

/// Centres a shape, and gives the factor that makes it reach a limit.
fn fit(corners: &mut [Vec2], limit: Vec2) -> Vec2 {
    let [low, high] =
        [Vec2::min, Vec2::max].map(|pick| corners.iter().copied().fold(Vec2::ZERO, pick));
    corners.iter_mut().for_each(|corner| *corner -= low.midpoint(high));
    Vec2::X * (limit * 2.0 / (high - low)).min_element()
}

impl Continent {
    fn new(order: &Order, level: &Level, frame: Frame, coast: Line, seed: Seed) -> Self {
        // A globe's middle latitudes have west winds, and its tropics east winds.
        let upwind = match level.grid.wraps() {
            true if frame.centre.normalize().z.abs() < 0.5 => Vec2::X,
            true => Vec2::NEG_X,
            false => bearing(order.wind.from_deg as f32),
        };
        let gauge = Gauge::new(level, (area(&coast.points) / PI).sqrt().max(level.cell_size()));
        let (limbs, ranges, basins, terranes) = Default::default();
        Self { frame, seed, gauge, coast, is_drawn: false, upwind, limbs, ranges, basins, terranes }
    }

    /// Land stays within `limit` of the middle.
    fn add_limbs(&mut self, coast: &Coast, limit: Vec2) {
        let (radius, seed) = (self.gauge.radius, self.seed.named("limb"));
        for at in 0..coast.isthmuses.count.0 as usize {
            let seed = seed.named("isthmus").nth(at);
            let (root, outward) = self.free_shore(seed, 0.75 * radius, limit);
            let neck =
                arc(root - outward * 0.1 * radius, outward, 0.55 * radius, roll(seed, -0.9, 0.9));
            let head = arc(
                neck[neck.len() - 1],
                outward.perp(),
                0.22 * radius,
                roll(seed.at(1), -1.0, 1.0),
            );
            self.add_limb(neck, [self.gauge.width(coast.isthmuses.width_km.0); 2], 700.0);
            self.add_limb(head, [0.17 * radius, 0.1 * radius], 1100.0);
        }
        for at in 0..coast.peninsulas.0 as usize {
            let seed = seed.named("peninsula").nth(at);
            let (length, width) =
                (roll(seed.at(0), 0.4, 0.75) * radius, roll(seed.at(1), 0.09, 0.17) * radius);
            let (root, outward) = self.free_shore(seed, length, limit);
            let spine = arc(
                root - outward * 1.5 * width,
                outward,
                length + 0.5 * width,
                roll(seed.at(2), -0.9, 0.9),
            );
            self.add_limb(
                spine,
                [1.7 * width, width * roll(seed.at(3), 0.4, 1.0)],
                roll(seed.at(4), 300.0, 1700.0),
            );
        }
        for at in 0..coast.gulfs.0 as usize {
            let seed = seed.named("gulf").nth(at);
            let (length, width) =
                (roll(seed.at(0), 0.4, 0.8) * radius, roll(seed.at(1), 0.06, 0.13) * radius);
            let (mouth, outward) = self.free_shore(seed, 0.0, Vec2::INFINITY);
            let spine = Line::new(arc(
                mouth + outward * width,
                -outward,
                length,
                roll(seed.at(2), -1.6, 1.6),
            ));
            let widths = [width, width * roll(seed.at(3), 0.3, 1.0)];
            self.limbs.push(Limb { spine, widths, is_land: false, height_m: 0.0 });
        }
        for at in 0..coast.islands.groups.0 as usize {
            self.add_islands(coast, seed.named("islands").nth(at), limit);
        }
    }

    fn add_islands(&mut self, coast: &Coast, seed: Seed, limit: Vec2) {
        let policy = &coast.islands;
        let size = roll(seed.at(0), 0.55, 1.0);
        let (width, count) = (self.gauge.width(policy.width_km.0 * size), policy.chain.0 as usize);
        let offshore = 2.0 * width + roll(seed.at(1), 0.06, 0.3) * self.gauge.radius;
        let (root, outward) = self.free_shore(seed, offshore, limit);
        let heading = Vec2::from_angle(roll(seed.at(2), 0.6, 1.4)).rotate(outward);
        let chain =
            Line::new(arc(root + outward * offshore, heading, 4.5 * width * count as f32, 1.0));
        for (at, (start, direction)) in chain.stations(count).enumerate() {
            let share = if at == 0 { 1.0 } else { roll(seed.at(3).nth(at), 0.3, 0.85) };
            let length = width * share * roll(seed.at(4).nth(at), 1.0, 3.5);
            let start = start - direction * length / 2.0;
            let spine = vec![start, start + direction * length];
            self.add_limb(
                spine,
                [width * share, 0.6 * width * share],
                policy.height_m.0 * size * share,
            );
        }
    }

    fn add_limb(&mut self, spine: Vec<Vec2>, widths: [f32; 2], height_m: f32) {
        self.limbs.push(Limb { spine: Line::new(spine), widths, is_land: true, height_m });
    }

    /// A point of the coast that is far from other limbs and has open water so far before it, and
    /// the way out to sea.
    fn free_shore(&self, seed: Seed, reach: f32, limit: Vec2) -> (Vec2, Vec2) {
        let candidate = |at: i32| {
            let (point, along) =
                self.coast.at(roll(seed.named("shore").at(at), 0.0, self.coast.length()));
            let outward = (point.normalize_or_zero() - along.perp() * 0.5).normalize_or(Vec2::X);
            let tip = point + outward * reach;
            let gaps =
                self.limbs.iter().map(|limb| limb.spine.beside(point.midpoint(tip)).distance);
            let overshoot = (tip.abs() - limit * 0.9).max_element().max(0.0);
            (gaps.fold(self.gauge.radius, f32::min) - 5.0 * overshoot, point, outward)
        };
        let best = (0..10).map(candidate).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or((Vec2::ZERO, Vec2::X), |(_, point, outward)| (point, outward))
    }
}
