//! What a ray sees: rock under sun and lamps, through water and haze.

use glam::{Vec3, Vec3Swizzles};
use seasonc_runtime::strate::{Bounds, Field, Look, Material, Strate, Water};

use super::lights::{self, Light};
use super::march::{Cone, Goal, Ray, Reached, march, sample};
use super::paint::{Grains, SUN, albedo, horizon, linear};

/// The rock that stands for the sky is rough, so rays stop this far under it.
const SKY_MARGIN: f32 = 4.0;
/// The depth of the cloud under it.
const CLOUD: f32 = 8.0;
const SUN_POWER: f32 = 2.3;
/// Heights over a surface at which nearby rock dims it.
const SHELTER: [f32; 3] = [0.35, 1.1, 2.8];
const TETRAHEDRON: [Vec3; 4] =
    [Vec3::ONE, Vec3::new(1.0, -1.0, -1.0), Vec3::new(-1.0, 1.0, -1.0), Vec3::new(-1.0, -1.0, 1.0)];

pub struct Scene<'a> {
    pub strate: &'a Strate,
    pub field: &'a Field,
    pub look: &'a Look,
    /// The route, about a metre apart.
    pub feet: Vec<Vec3>,
    /// Nothing over this is drawn.
    pub ceiling: f32,
    lights: Vec<Light>,
    grains: Grains,
}

/// How a picture treats its rays.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// The width of a pixel.
    pub pixel: Cone,
    /// The distance at which haze hides half.
    pub visibility: f32,
    /// Light from the sun's side that no rock stops, so that a map has no black corner.
    pub fill: f32,
    /// Whether water mirrors the rock.
    pub mirrors: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    pub light: Vec3,
    /// To the rock, or to the ray's end.
    pub distance: f32,
}

#[derive(Clone, Copy)]
struct Hit {
    ray: usize,
    distance: f32,
    at: Vec3,
    normal: Vec3,
    pixel: f32,
}

impl<'a> Scene<'a> {
    pub fn new(strate: &'a Strate) -> Self {
        let (plan, route) = (strate.plan(), strate.plan().local_route());
        let (look, mut feet, mut ahead) = (&*plan.field.look, Vec::new(), 0.0);
        for leg in route.windows(2) {
            let length = leg[0].distance(leg[1]);
            while ahead < length {
                feet.push(leg[0].lerp(leg[1], ahead / length));
                ahead += 1.0;
            }
            ahead -= length;
        }
        let ceiling = match look.sky {
            Some(sky) if plan.strate.depth > 0 => sky.get() - SKY_MARGIN,
            _ => plan.height(),
        };
        let (lights, grains) = (lights::gather(strate, &feet), Grains::new(plan.strate.seed));
        Self { strate, field: strate.field(), look, feet, ceiling, lights, grains }
    }

    fn is_capped(&self) -> bool {
        self.ceiling < self.strate.plan().height()
    }

    /// Stops a ray where it leaves the strate's height.
    pub fn clipped(&self, ray: Ray) -> Ray {
        let room = if ray.heading.z > 0.0 { self.ceiling - ray.from.z } else { ray.from.z };
        Ray { far: ray.far.min(room / ray.heading.z.abs().max(1e-6)), ..ray }
    }

    /// How bright its pictures should be: a cave is dimmer than daylight.
    pub fn brightness(&self) -> f32 {
        (0.2 + linear(self.look.ambient).element_sum() * 0.42).min(0.58)
    }

    pub fn material(&self, point: Vec3, normal: Vec3) -> Option<&Material> {
        self.look.materials.get(usize::from(self.field.surface_facing(point, normal).material))
    }

    /// Rays that lie close together are the fastest.
    pub fn trace(&self, rays: &[Ray], lens: Lens) -> Vec<Seen> {
        let rays: Vec<Ray> = rays.iter().map(|ray| self.clipped(*ray)).collect();
        let hits = self.hits(&rays, lens);
        let mut seen: Vec<Option<Seen>> = vec![None; rays.len()];
        let (mut mirrored, mut shares) = (Vec::new(), Vec::new());
        for (hit, mut light) in hits.iter().zip(self.shade(&hits, &rays, lens)) {
            let (ray, mut distance, mut mirror) = (rays[hit.ray], hit.distance, 0.0);
            if let Some(water) = self.strate.waters().at(hit.at) {
                let wet = (water.depth / (-ray.heading.z).max(1e-3)).min(distance);
                distance -= wet;
                light = self.through_water(light, hit.at, water, wet);
                if lens.mirrors && distance > 0.0 {
                    let normal = self.grains.ripple(ray.at(distance));
                    let grazing = 1.0 + ray.heading.dot(normal).min(0.0);
                    mirror = 0.08 + 0.85 * grazing * grazing * grazing * grazing;
                    mirrored.push(Ray::new(ray.at(distance), ray.heading.reflect(normal), 120.0));
                }
            }
            let clear = self.clarity(&ray, distance, lens);
            let light =
                light * (1.0 - mirror) * clear + horizon(self.look, ray.heading) * (1.0 - clear);
            // What reaches up to the cap vanishes into the sky that it stands for.
            let lost = if lens.pixel.slope > 0.0 && self.is_capped() {
                (1.0 - (self.ceiling - hit.at.z) / CLOUD).max(0.0)
            } else {
                0.0
            };
            let light = if lost > 0.0 {
                light.lerp(self.grains.sky(self.look, ray.heading), (lost * 1.2).min(1.0))
            } else {
                light
            };
            shares.extend((mirror > 0.0).then_some((hit.ray, mirror * clear)));
            seen[hit.ray] = Some(Seen { light, distance: hit.distance });
        }
        let nothing =
            |ray: &Ray| Seen { light: self.grains.sky(self.look, ray.heading), distance: ray.far };
        let mut seen: Vec<Seen> = seen
            .iter()
            .zip(&rays)
            .map(|(seen, ray)| seen.unwrap_or_else(|| nothing(ray)))
            .collect();
        if !mirrored.is_empty() {
            let blurred =
                Lens { pixel: Cone::new(0.05, lens.pixel.slope * 2.0), mirrors: false, ..lens };
            for ((id, share), image) in shares.into_iter().zip(self.trace(&mirrored, blurred)) {
                seen[id].light += image.light * share;
            }
        }
        seen
    }

    fn hits(&self, rays: &[Ray], Lens { pixel, .. }: Lens) -> Vec<Hit> {
        let tolerance = Cone::new(pixel.base * 0.2 + 0.004, pixel.slope * 0.5);
        let hit = |(ray, distance): (usize, f32)| Hit {
            ray,
            distance,
            at: rays[ray].at(distance),
            normal: Vec3::Z,
            pixel: pixel.at(distance),
        };
        let reached = march(self.field, rays, Goal::Surface, tolerance).into_iter().enumerate();
        let mut hits: Vec<Hit> =
            reached.filter_map(|(ray, end)| Some(hit((ray, end.distance?)))).collect();
        let corners = sample(self.field, &hits, |hit| {
            TETRAHEDRON.map(|corner| hit.at + corner * (0.008 + hit.pixel * 0.3))
        });
        for (hit, corners) in hits.iter_mut().zip(corners) {
            let pull: Vec3 =
                TETRAHEDRON.iter().zip(corners).map(|(corner, density)| corner * density).sum();
            hit.normal = pull.normalize_or(Vec3::Z);
            // Materials are read on the surface itself.
            hit.at -= hit.normal * (corners.iter().sum::<f32>() * 0.25).clamp(-0.3, 0.3);
        }
        hits
    }

    /// The light that leaves each surface.
    fn shade(&self, hits: &[Hit], rays: &[Ray], lens: Lens) -> Vec<Vec3> {
        let Some(first) = hits.first().map(|hit| Bounds::spanning(hit.at, hit.at)) else {
            return Vec::new();
        };
        let area = hits.iter().fold(first, |area, hit| Bounds {
            min: area.min.min(hit.at),
            max: area.max.max(hit.at),
        });
        let lights: Vec<&Light> = self.lights.iter().filter(|light| light.reaches(area)).collect();
        let rooms =
            sample(self.field, hits, |hit| SHELTER.map(|height| hit.at + hit.normal * height));
        let (sun, points) = (self.sunlight(hits), hits.iter().map(|hit| hit.at));
        let grains = self.grains.at(points.clone());
        let bumps = self.grains.bumps(points, &grains);
        let (ambient, sun_colour) =
            (linear(self.look.ambient), linear(self.look.lamps) * SUN_POWER);
        let shade = |(id, &Hit { at, normal, pixel, ray, .. }): (usize, &Hit)| {
            let Some(material) = self.material(at, normal) else { return Vec3::ZERO };
            let colour = albedo(material, at, normal, grains[id], pixel);
            let is_smooth = material.glow.0 > 0 || (1..600).contains(&material.tile.0);
            let grit = if is_smooth {
                0.0
            } else {
                (0.13 - normal.z.max(0.0) * 0.08) / (1.0 + pixel * 14.0)
            };
            let normal = (normal - bumps[id].reject_from_normalized(normal) * grit).normalize();
            let room =
                (Vec3::from(rooms[id]) / Vec3::from(SHELTER) * 1.15).clamp(Vec3::ZERO, Vec3::ONE);
            let open = room.dot(Vec3::new(0.27, 0.3, 0.35)) + 0.08;
            let mirrored = rays[ray].heading.reflect(normal);
            let lamps: Vec3 =
                lights.iter().map(|light| light.on(self.field, at, normal, mirrored)).sum();
            let sunward = normal.dot(SUN).max(0.0);
            let around = ambient * (0.62 + normal.z * 0.28 + normal.x * 0.1)
                + lens.fill * (0.35 + 0.65 * sunward);
            let falling =
                around * open + lamps * (0.45 + open * 0.55) + sun_colour * (sun[id] * sunward);
            if material.glow.0 == 0 {
                return colour * falling;
            }
            // The facets of a glowing thing must differ, or it would be a flat blot.
            let facet = 0.5 + 0.5 * mirrored.dot(Vec3::new(0.48, 0.36, 0.8));
            let glow = material.glow.get()
                * (0.2 + facet * facet)
                * (0.25 + open)
                * (1.0 + grains[id].z * 0.35);
            colour * (falling * 0.5 + glow) + glow * 0.02
        };
        hits.iter().enumerate().map(shade).collect()
    }

    /// The glow of the air along a ray.
    pub fn airlight(&self, ray: &Ray, jitter: f32) -> Vec3 {
        self.lights.iter().map(|light| light.along(self.field, ray, jitter)).sum()
    }

    /// How much of the sun each surface sees.
    fn sunlight(&self, hits: &[Hit]) -> Vec<f32> {
        if self.look.sky.is_none() {
            return vec![0.0; hits.len()];
        }
        let ray = |hit: &Hit| {
            let far = if hit.normal.dot(SUN) > 0.0 { 70.0 } else { 0.0 };
            self.clipped(Ray {
                from: hit.at + hit.normal * (0.12 + hit.pixel),
                heading: SUN,
                near: 0.2,
                far,
            })
        };
        let rays: Vec<Ray> = hits.iter().map(ray).collect();
        let reached = march(
            self.field,
            &rays,
            Goal::Obstacle(Cone::new(0.05, 0.025)),
            Cone::new(0.01, 0.002),
        );
        let lit = |(ray, end): (&Ray, Reached)| {
            if end.distance.is_some() || ray.far == 0.0 { 0.0 } else { end.closest.min(1.0) }
        };
        rays.iter().zip(reached).map(lit).collect()
    }

    /// What is left of a bed's light after `wet` metres of water.
    fn through_water(&self, light: Vec3, bed: Vec3, water: Water, wet: f32) -> Vec3 {
        let deep = linear(self.look.water);
        let murk = (1.08 - deep / deep.max_element().max(1e-3)) * ((wet + water.depth) * 0.2 + 0.9)
            + wet * 0.035
            + water.flow.length() * 0.5;
        let clear = (1.0 + murk + murk * murk * 0.5).recip();
        let daylight = if self.look.sky.is_some() {
            0.9
        } else {
            linear(self.look.ambient).max_element() * 1.6
        };
        let light = light * clear + deep * daylight * (1.0 - clear);
        let churn =
            if water.falls { 0.7 } else { (water.flow.length() - 2.2).clamp(0.0, 1.0) * 0.3 };
        let foam = churn * (0.9 + self.grains.ripple(bed * 3.0).xy().element_sum() * 45.0);
        light.lerp(Vec3::splat(daylight * 1.6), foam.clamp(0.0, 1.0))
    }

    /// The share of a surface's light that haze lets through. It ends with the ray.
    fn clarity(&self, ray: &Ray, distance: f32, lens: Lens) -> f32 {
        let depth = distance / lens.visibility;
        let ending = ((ray.far - distance) / ray.far.max(1.0) * 5.0).clamp(0.0, 1.0);
        let is_fading =
            lens.pixel.slope > 0.0 && (self.look.sky.is_some() || ray.far > lens.visibility);
        (if is_fading { ending } else { 1.0 }) / (1.0 + depth * 0.15 + depth * depth * 0.85)
    }
}
