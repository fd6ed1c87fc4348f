//! The lit view, and the search for a good place to take it from.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use seasonc_runtime::Seed;

use super::film::Film;
use super::march::{Cone, Goal, Ray, march};
use super::paint::SUN;
use super::scene::{Lens, Scene};
use crate::export::draw::Canvas;

/// The tangent of half the angle from the picture's left edge to its right.
const HALF_WIDTH: f32 = 0.8;
const TRIES: u32 = 240;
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
        let back = Vec2::from_angle(roll("bearing", 0.0, std::f64::consts::TAU))
            .extend(roll("rise", 0.0, 0.5));
        let farthest = if scene.look.sky.is_some() {
            roll("far", 35.0, 80.0)
        } else {
            roll("far", 14.0, 45.0)
        };
        let ray = scene.clipped(Ray::new(target, back.normalize(), farthest));
        let reached =
            march(scene.field, &[ray], Goal::Obstacle(Cone::new(1.0, 0.0)), Cone::new(0.7, 0.04));
        let distance = reached[0].distance.unwrap_or(ray.far) * 0.95;
        Some(Self::new(ray.at(distance), (-back.with_z(back.z * 0.72)).normalize(), 100.0))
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
        let (mut shown, mut distances, mut score) = (BTreeMap::new(), Vec::new(), 0.0);
        for (ray, distance) in rays.iter().zip(reached.iter().map(|end| end.distance)) {
            let name =
                distance.and_then(|distance| match scene.strate.waters().at(ray.at(distance)) {
                    Some(_) => Some(""),
                    None => Some(scene.material(ray.at(distance), -ray.heading)?.name.as_str()),
                });
            *shown.entry(name).or_insert(0.0) += 1.0 / rays.len() as f32;
            distances.extend(distance);
            let is_in_passage =
                distance.is_some_and(|distance| self.is_by_passage(scene, ray.at(distance)));
            score += distance.map_or(0.9, |distance| libm::logf(distance.clamp(1.0, 60.0) / 12.0))
                - f32::from(is_in_passage);
        }
        let variety: f32 = shown.values().map(|share: &f32| share.sqrt()).sum();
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
            if scene.look.sky.is_some() { 270.0 } else { (far * 1.3).clamp(45.0, 150.0) };
        (
            score / rays.len() as f32 * 1.3 + variety + route * 0.5 + side_light,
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
        let columns = (width as f32 / BLOCK) as usize + 1;
        let row = |row: usize| {
            let block = |column: usize| {
                scene.clipped(ray((Vec2::new(column as f32, row as f32) + 0.5) * BLOCK))
            };
            let (rays, cone) =
                (Vec::from_iter((0..columns).map(block)), Cone::new(0.1, slope * BLOCK));
            let reached =
                march(scene.field, &rays, Goal::Obstacle(cone), cone).into_iter().zip(rays);
            reached.map(move |(end, ray)| {
                end.distance.map_or(ray.far * 0.8, |distance| {
                    distance - cone.at(distance) - 0.6 + end.closest.min(0.0) * cone.at(distance)
                })
            })
        };
        let starts: Vec<f32> =
            (0..=(height as f32 / BLOCK) as usize).into_par_iter().flat_map_iter(row).collect();
        let lens = Lens {
            pixel: Cone::new(0.0, slope),
            visibility: self.visibility,
            fill: 0.0,
            mirrors: true,
        };
        let mut film = Film::expose(width, height, |pixels| {
            let start = |pixel: Vec2| {
                starts[(pixel.y / BLOCK) as usize * columns + (pixel.x / BLOCK) as usize]
            };
            let rays =
                pixels.iter().map(|&pixel| Ray { near: start(pixel).max(0.0), ..ray(pixel) });
            scene.trace(&Vec::from_iter(rays), lens)
        });
        let exposure = film.metered();
        for mark in scene.feet.iter().step_by(2).map(|foot| foot + Vec3::Z * 0.2) {
            let Some(place) = self.project(mark).filter(|place| place.abs().max_element() < 1.1)
            else {
                continue;
            };
            let (middle, distance) = (place * half.x + half, mark.distance(self.eye));
            let radius = (0.06 / (distance * slope)).min(half.x / 200.0);
            let reach = radius as i32 + 1;
            for offset in (-reach..=reach)
                .flat_map(|y| (-reach..=reach).map(move |x| Vec2::new(x as f32, y as f32)))
            {
                let pixel = (middle + offset).floor() + 0.5;
                let cover =
                    (radius + 0.5 - pixel.distance(middle)).clamp(0.0, 1.0) * radius.min(1.0);
                if let Some(seen) = film.at(pixel).filter(|seen| seen.distance > distance - 0.3) {
                    seen.light = seen.light.lerp(WAYMARK / exposure, cover * cover);
                }
            }
        }
        film.develop(exposure)
    }
}
