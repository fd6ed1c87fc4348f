//! The lamps along the route and everything that glows, each with a map of its shadows.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use seasonc_runtime::strate::{Bounds, Field, Join, Shape, Strate};

use super::march::{Cone, Goal, Ray, march};
use super::paint::linear;

/// The distance between lamps, and their strength.
const LAMP_PITCH: f32 = 15.0;
const LAMP_POWER: f32 = 34.0;
/// Glowing things within a cube of this side are one light.
const CLUSTER: f32 = 5.0;
/// Light that is fainter than this is left out.
const FAINTEST: f32 = 0.035;

pub struct Light {
    at: Vec3,
    /// At one metre.
    power: Vec3,
    /// Nothing within this casts a shadow.
    radius: f32,
    /// The share of it that a metre of air scatters.
    dust: f32,
    range: f32,
    /// The distance to the rock in each direction, on an unfolded octahedron.
    shadows: OnceLock<Vec<f32>>,
}

/// `feet` are a metre apart along the route. Under a sky there are no lamps.
pub fn gather(strate: &Strate, feet: &[Vec3]) -> Vec<Light> {
    let (field, row) = (strate.field(), &strate.plan().field);
    let lamp = |foot: &Vec3| {
        let heights = [2.2, 3.5, 5.0].map(|height| foot + Vec3::Z * height);
        let at =
            heights.into_iter().take_while(|at| field.density(*at) > (at.z - foot.z) * 0.45).last();
        let at = at.unwrap_or(foot + Vec3::Z * 1.9);
        Light::new(at, linear(row.look.lamps) * LAMP_POWER * (at.z - foot.z) / 3.5, 0.3, 0.0)
    };
    let lamps = feet.iter().step_by(LAMP_PITCH as usize).filter(|_| row.look.sky.is_none());

    let mut panels = Vec::new();
    let mut clusters: BTreeMap<[i32; 3], (Bounds, Vec3)> = BTreeMap::new();
    for feature in
        row.blocks.features.iter().filter(|one| one.join == Join::Fill && one.domain.is_none())
    {
        let (area, material) =
            (feature.shape.bounds(), row.look.materials.get(usize::from(feature.finish.wall)));
        let Some(material) =
            material.filter(|material| material.glow.0 > 0 && area.size().is_finite())
        else {
            continue;
        };
        let size = area.size();
        let power =
            linear(material.colour) * material.glow.get() * (size.dot(size.yzx()) * 0.5).max(1.5);
        let under = area.centre().with_z(area.min.z - 0.3);
        if matches!(feature.shape, Shape::Block { .. } | Shape::Column { .. })
            && field.density(under) > 0.1
        {
            panels.push(Light::new(under, power, 0.1, 0.004));
            continue;
        }
        let cube = (area.centre() / CLUSTER).floor().as_ivec3().to_array();
        let (largest, sum) = clusters.entry(cube).or_insert((area, Vec3::ZERO));
        *sum += power * 0.45;
        if size.length() > largest.size().length() {
            *largest = area;
        }
    }
    let glow = |(area, power): (Bounds, Vec3)| {
        Light::new(area.centre(), power, area.size().length() * 0.5 + 0.3, 0.0012)
    };
    lamps.map(lamp).chain(clusters.into_values().map(glow)).chain(panels).collect()
}

impl Light {
    fn new(at: Vec3, power: Vec3, radius: f32, dust: f32) -> Self {
        let range = (power.max_element() / FAINTEST).sqrt().min(56.0);
        Self { at, power, radius, dust, range, shadows: OnceLock::new() }
    }

    pub fn reaches(&self, area: Bounds) -> bool {
        self.at.clamp(area.min, area.max).distance_squared(self.at) < self.range * self.range
    }

    /// What dusty air sends back along a ray. `jitter` is from 0 to 1.
    pub fn along(&self, field: &Field, ray: &Ray, jitter: f32) -> Vec3 {
        let nearest = (self.at - ray.from).dot(ray.heading);
        let half =
            (self.range * self.range - ray.at(nearest).distance_squared(self.at)).max(0.0).sqrt();
        let (from, to) = ((nearest - half).max(0.0), (nearest + half).min(ray.far));
        if self.dust == 0.0 || from >= to {
            return Vec3::ZERO;
        }
        let count = ((to - from) * 0.5).ceil();
        let stride = (to - from) / count;
        let lit = |step: u32| {
            let offset = ray.at(from + (step as f32 + jitter) * stride) - self.at;
            self.strength(offset.length_squared()) * self.sees(field, offset)
        };
        self.power * (self.dust * stride * (0..count as u32).map(lit).sum::<f32>())
    }

    /// By the square of the distance.
    #[inline]
    fn strength(&self, squared: f32) -> f32 {
        (1.0 - squared / (self.range * self.range))
            / (squared + self.radius * self.radius * 0.6 + 3.0)
    }

    /// The light that falls on a surface, with a gleam where it lies along `mirrored`.
    #[inline]
    pub fn on(&self, field: &Field, point: Vec3, normal: Vec3, mirrored: Vec3) -> Vec3 {
        /// Stands for what other surfaces pass on.
        const BOUNCE: f32 = 0.07;
        let toward = self.at - point;
        let squared = toward.length_squared();
        if squared >= self.range * self.range {
            return Vec3::ZERO;
        }
        let distance = squared.sqrt();
        let facing = (toward.dot(normal) + self.radius * 0.5) / (distance + self.radius * 0.5);
        let direct = if facing > 0.0 {
            facing * self.sees(field, normal * (0.1 + distance * 0.05) - toward)
        } else {
            0.0
        };
        let gleam = (0..4)
            .fold((toward.dot(mirrored) / distance.max(0.01)).max(0.0), |share, _| share * share);
        self.power * ((direct * (1.0 + gleam * 1.5) + BOUNCE) * self.strength(squared))
    }

    /// How much of it reaches a point so far from it, from 0 to 1.
    fn sees(&self, field: &Field, offset: Vec3) -> f32 {
        let side = (self.range * 2.0).clamp(12.0, 72.0) as usize;
        let depths = self.shadows.get_or_init(|| {
            let ray = |texel: usize| {
                let place =
                    Vec2::new((texel % side) as f32, (texel / side) as f32) / (side - 1) as f32;
                Ray {
                    from: self.at,
                    heading: unfold(place * 2.0 - 1.0),
                    near: self.radius,
                    far: self.range,
                }
            };
            let rays: Vec<Ray> = (0..side * side).map(ray).collect();
            let reached =
                march(field, &rays, Goal::Obstacle(Cone::new(1.0, 0.0)), Cone::new(0.03, 0.004));
            reached.iter().map(|end| end.distance.unwrap_or(f32::MAX)).collect()
        });
        let (place, distance) =
            ((fold(offset) + 1.0) * ((side - 1) as f32 * 0.4999), offset.length());
        let (column, row) = (place.x as usize, place.y as usize);
        let (east, south, softness) =
            (place.x - column as f32, place.y - row as f32, 1.0 / (0.4 + distance * 0.12));
        let lit = |texel: usize| ((depths[texel] - distance) * softness + 1.4).clamp(0.0, 1.0);
        let pair = |texel: usize| lit(texel) * (1.0 - east) + lit(texel + 1) * east;
        pair(row * side + column) * (1.0 - south) + pair((row + 1) * side + column) * south
    }
}

/// A direction's place in the square from −1 to 1.
#[inline]
fn fold(direction: Vec3) -> Vec2 {
    let on = direction / direction.abs().element_sum().max(1e-6);
    if on.z <= 0.0 { on.xy() } else { (1.0 - on.yx().abs()).copysign(on.xy()) }
}

fn unfold(place: Vec2) -> Vec3 {
    let up = place.abs().element_sum() - 1.0;
    let level = if up <= 0.0 { place } else { (1.0 - place.yx().abs()).copysign(place) };
    level.extend(up).normalize()
}
