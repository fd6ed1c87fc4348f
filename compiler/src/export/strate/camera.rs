//! The lit view, and the search for a good place to take it from.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use seasonc_runtime::Seed;

use super::film::{Coarse, Film};
use super::march::{Cone, Goal, Ray, march};
use super::paint::SUN;
use super::scene::{Lens, Scene};
use crate::export::draw::Canvas;

/// The tangent of half the angle from the picture's left edge to its right.
const HALF_WIDTH: f32 = 0.9;
const TRIES: u32 = 320;
/// Rays of one block of so many pixels share their way through open air.
const BLOCK: f32 = 6.0;
const WAYMARK: Vec3 = Vec3::new(5.0, 3.2, 1.0);

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye: Vec3,
    pub forward: Vec3,
    right: Vec3,
    down: Vec3,
    /// The distance at which haze hides half.
    visibility: f32,
}

impl Camera {
    fn new(eye: Vec3, forward: Vec3, visibility: f32) -> Self {
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        Self { eye, forward, right, down: forward.cross(right), visibility }
    }

    /// Of many places in sight of the route, the one that shows most.
    pub fn best(scene: &Scene) -> Self {
        let tried = (0..TRIES)
            .into_par_iter()
            .filter_map(|at| Self::near_route(scene, Seed::new(0).at(at)));
        let judged: Vec<(f32, Self)> = tried.map(|camera| camera.judged(scene)).collect();
        let best = judged.into_iter().max_by(|one, other| one.0.total_cmp(&other.0));
        best.map_or(Self::new(Vec3::Z * scene.ceiling, Vec3::X, 100.0), |(_, camera)| camera)
    }

    /// Backs away from a point of the route until rock is near.
    fn near_route(scene: &Scene, seed: Seed) -> Option<Self> {
        let roll = |name, least, most| seed.named(name).uniform(least, most) as f32;
        let target = seed.pick(&scene.feet)? + Vec3::Z * 1.6;
        let back = Vec2::from_angle(roll("bearing", 0.0, std::f64::consts::TAU));
        // Now and then it looks steeply down, which suits a shaft.
        let is_steep = scene.look.sky.is_none() && seed.named("steep").chance(25);
        let back =
            back.extend(if is_steep { roll("rise", 0.5, 1.4) } else { roll("rise", 0.0, 0.42) });
        let farthest = if scene.look.sky.is_some() {
            roll("far", 35.0, 80.0)
        } else {
            roll("far", 14.0, 45.0)
        };
        let ray = scene.clipped(Ray::new(target, back.normalize(), farthest));
        let ray = Ray {
            far: ray.far.min((scene.ceiling - 5.0 - target.z).max(1.0) / ray.heading.z),
            ..ray
        };
        let reached =
            march(scene.field, &[ray], Goal::Obstacle(Cone::new(1.0, 0.0)), Cone::new(0.7, 0.04));
        let distance = reached[0].distance.unwrap_or(ray.far) * 0.95;
        Some(Self::new(
            ray.at(distance),
            (-back.with_z(back.z * if is_steep { 1.1 } else { 0.55 })).normalize(),
            100.0,
        ))
    }

    /// A place from −1 at the left to 1 at the right, and as far down.
    fn ray(&self, place: Vec2) -> Ray {
        let heading = self.forward + (self.right * place.x + self.down * place.y) * HALF_WIDTH;
        Ray::new(self.eye, heading.normalize(), self.visibility * 2.4)
    }

    fn project(&self, point: Vec3) -> Option<Vec2> {
        let (offset, ahead) = (point - self.eye, (point - self.eye).dot(self.forward));
        (ahead > 0.5).then(|| {
            Vec2::new(offset.dot(self.right), offset.dot(self.down)) / (ahead * HALF_WIDTH)
        })
    }

    /// Its score: depth, many materials, water and the route, and nothing in its face.
    fn judged(self, scene: &Scene) -> (f32, Self) {
        const COLUMNS: usize = 16;
        const ROWS: usize = 9;
        let place = |at: usize| {
            (Vec2::new((at % COLUMNS) as f32, (at / COLUMNS) as f32) - Vec2::new(7.5, 4.0)) / 8.0
        };
        let rays = Vec::from_iter((0..COLUMNS * ROWS).map(|at| scene.clipped(self.ray(place(at)))));
        let reached = march(scene.field, &rays, Goal::Surface, Cone::new(0.03, 0.004));
        let mut glowing = 0.0;
        let (mut shown, mut distances, mut score) = (BTreeMap::new(), Vec::new(), 0.0);
        for (ray, distance) in rays.iter().zip(reached.iter().map(|end| end.distance)) {
            let end = distance.map(|distance| ray.at(distance));
            let material = end.and_then(|end| scene.material(end, -ray.heading));
            let is_wet = end.is_some_and(|end| scene.strate.waters().at(end).is_some());
            let name =
                if is_wet { Some("") } else { material.map(|material| material.name.as_str()) };
            glowing +=
                f32::from(!is_wet && material.is_some_and(|material| material.glow.get() > 0.6));
            *shown.entry(name).or_insert(0.0) += 1.0 / rays.len() as f32;
            distances.extend(distance);
            let is_in_passage =
                distance.is_some_and(|distance| self.is_by_passage(scene, ray.at(distance)));
            score += distance.map_or(0.9, |distance| libm::logf(distance.clamp(1.0, 60.0) / 12.0))
                - f32::from(is_in_passage);
        }
        let variety = shown.values().map(|share: &f32| share.sqrt()).sum::<f32>()
            + (glowing / rays.len() as f32).min(0.08).sqrt() * 2.0;
        let is_in_sight = |foot: &&Vec3| {
            let cell = self.project(**foot).map(|place| place * 8.0 + Vec2::new(8.0, 4.5));
            let cell = cell.filter(|cell| cell.min_element() > 0.0 && cell.x < COLUMNS as f32);
            let end =
                cell.and_then(|cell| reached.get(cell.y as usize * COLUMNS + cell.x as usize));
            end.is_some_and(|end| {
                end.distance.is_none_or(|distance| distance * 1.25 > foot.distance(self.eye))
            })
        };
        let route = scene.feet.iter().filter(is_in_sight).count().min(70) as f32 / 70.0;
        let side_light =
            f32::from(scene.look.sky.is_some()) * self.forward.xy().perp_dot(SUN.xy()).abs() * 0.4;
        distances.sort_by(f32::total_cmp);
        let far = distances.get(distances.len() * 9 / 10).copied().unwrap_or(0.0);
        let visibility =
            if scene.look.sky.is_some() { 300.0 } else { (far * 1.5).clamp(45.0, 150.0) };
        (
            score / rays.len() as f32 * 1.3 + variety + route * 0.5 + side_light
                - f32::from(self.forward.z < -0.4) * 0.6,
            Self { visibility, ..self },
        )
    }

    /// Passages look alike in every family.
    fn is_by_passage(&self, scene: &Scene, point: Vec3) -> bool {
        let ends = [scene.feet.first(), scene.feet.last()];
        ends.into_iter().flatten().any(|end| end.xy().distance(point.xy()) < 26.0)
    }

    pub fn shoot(&self, scene: &Scene, width: u32, height: u32) -> Canvas {
        let half = Vec2::new(width as f32, height as f32) * 0.5;
        let (ray, slope) = (|pixel: Vec2| self.ray((pixel - half) / half.x), HALF_WIDTH / half.x);
        let [columns, rows] = [width, height].map(|pixels| (pixels as f32 / BLOCK) as usize + 3);
        let row = |row: usize| {
            let block = |column: usize| {
                scene.clipped(ray((Vec2::new(column as f32, row as f32) - 0.5) * BLOCK))
            };
            let (rays, cone) =
                (Vec::from_iter((0..columns).map(block)), Cone::new(0.1, slope * BLOCK));
            let reached = march(scene.field, &rays, Goal::Obstacle(Cone::new(1.0, 0.0)), cone);
            reached.into_iter().zip(rays).enumerate().map(move |(column, (end, ray))| {
                let start = end
                    .distance
                    .map_or(ray.far * 0.8, |far| far - cone.at(far) - 0.6 + end.closest.min(0.0));
                let jitter = [[0.125, 0.625], [0.875, 0.375]][row % 2][column % 2];
                (
                    start.max(0.0),
                    scene.airlight(&Ray { far: end.distance.unwrap_or(ray.far), ..ray }, jitter),
                )
            })
        };
        let (starts, cells): (Vec<f32>, _) = (0..rows).into_par_iter().flat_map_iter(row).unzip();
        let mut air = Coarse { cells, columns, scale: BLOCK };
        air.blur(1);

        let lens = Lens {
            pixel: Cone::new(0.0, slope),
            visibility: self.visibility,
            fill: 0.0,
            mirrors: true,
        };
        let mut film = Film::expose(width, height, |pixels| {
            let start = |pixel: Vec2| {
                starts[((pixel.y / BLOCK) as usize + 1) * columns + (pixel.x / BLOCK) as usize + 1]
            };
            let rays = pixels.iter().map(|&pixel| Ray { near: start(pixel), ..ray(pixel) });
            scene.trace(&Vec::from_iter(rays), lens)
        });
        for (pixel, seen) in film.pixels() {
            let vignette = 1.0 - 0.14 * ((pixel - half) / half).length_squared();
            seen.light = (seen.light + air.at(pixel)) * vignette;
        }
        let exposure = film.metered(scene.brightness());
        self.waymark(scene, &mut film, half, WAYMARK / exposure);
        film.develop(exposure)
    }

    /// Dots the route with sparks. `half` is the picture's middle.
    fn waymark(&self, scene: &Scene, film: &mut Film, half: Vec2, light: Vec3) {
        for mark in scene.feet.iter().step_by(2).map(|foot| foot + Vec3::Z * 0.2) {
            let Some(place) = self.project(mark) else { continue };
            let (middle, distance) = (place * half.x + half, mark.distance(self.eye));
            let radius = (0.06 / (distance * HALF_WIDTH)).min(0.005) * half.x;
            let span = || (-(radius as i32) - 1..=radius as i32 + 1).map(|pixels| pixels as f32);
            for offset in span().flat_map(|y| span().map(move |x| Vec2::new(x, y))) {
                let pixel = (middle + offset).floor() + 0.5;
                let cover =
                    (radius + 0.5 - pixel.distance(middle)).clamp(0.0, 1.0) * radius.min(1.0);
                if let Some(seen) = film.at(pixel).filter(|seen| seen.distance > distance - 0.3) {
                    seen.light = seen.light.lerp(light, cover * cover);
                }
            }
        }
    }
}
