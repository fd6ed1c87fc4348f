//! The colours of surfaces and of the sky, as linear light.

use glam::{Vec2, Vec3, Vec3Swizzles};
use seasonc_runtime::Seed;
use seasonc_runtime::noise::Fractal;
use seasonc_runtime::strate::{Look, Material};

/// Towards the sun: low in the south-west.
pub const SUN: Vec3 = Vec3::new(-0.7, -0.46, 0.546);

/// An sRGB colour as light. A gamma of 2 is near enough for a picture.
pub fn linear(colour: [u8; 3]) -> Vec3 {
    let share = Vec3::from(colour.map(f32::from)) / 255.0;
    share * share
}

/// The noises that pictures add. None of them moves a surface.
pub struct Grains {
    patches: Fractal,
    strata: Fractal,
    grit: Fractal,
}

impl Grains {
    pub fn new(seed: Seed) -> Self {
        let noise = |name, frequency, octaves| Fractal::new(seed.named(name), frequency, octaves);
        Self {
            patches: noise("patches", [0.11; 3], 4),
            strata: noise("strata", [0.04, 0.04, 0.8], 3),
            grit: noise("grit", [0.9; 3], 4),
        }
    }

    /// Patches, strata and grit at each point.
    pub fn at(&self, points: impl Iterator<Item = Vec3> + Clone) -> Vec<Vec3> {
        let axes = axes(points);
        let [patches, strata, grit] =
            [&self.patches, &self.strata, &self.grit].map(|noise| fill(noise, &axes));
        (0..grit.len()).map(|at| Vec3::new(patches[at], strata[at], grit[at])).collect()
    }

    /// The slope of the grit at each point, given its value there.
    pub fn bumps(&self, points: impl Iterator<Item = Vec3> + Clone, grains: &[Vec3]) -> Vec<Vec3> {
        const STEP: f32 = 0.03;
        let [east, north, up] = Vec3::AXES
            .map(|axis| fill(&self.grit, &axes(points.clone().map(|point| point + axis * STEP))));
        (0..grains.len())
            .map(|at| (Vec3::new(east[at], north[at], up[at]) - grains[at].z) / STEP)
            .collect()
    }

    /// The normal of still water.
    pub fn ripple(&self, point: Vec3) -> Vec3 {
        let wave = |shift: f32| self.patches.at([point.x * 4.0, point.y * 6.0, shift]) * 0.02;
        Vec3::new(wave(0.0), wave(40.0), 1.0).normalize()
    }

    /// What a ray that meets nothing sees.
    pub fn sky(&self, look: &Look, heading: Vec3) -> Vec3 {
        let (haze, sun) = (horizon(look, heading), linear(look.lamps));
        if look.sky.is_none() || heading.z <= 0.0 {
            return haze;
        }
        let height = heading.z / (heading.z + 0.16);
        let clear = haze.lerp(linear(look.ambient) * linear(look.ambient) * 1.9, height);
        let cloud =
            self.patches.at((heading.xy() * 9.0 / (heading.z + 0.09)).extend(0.0).to_array());
        clear.lerp(haze * 0.6 + sun * 0.75, (cloud * 2.4 - 0.1).clamp(0.0, 0.9) * height)
    }
}

fn axes(points: impl Iterator<Item = Vec3> + Clone) -> [Vec<f32>; 3] {
    [0, 1, 2].map(|axis| points.clone().map(|point| point[axis]).collect())
}

fn fill(noise: &Fractal, [xs, ys, zs]: &[Vec<f32>; 3]) -> Vec<f32> {
    let mut values = vec![0.0; xs.len()];
    noise.fill(xs, ys, zs, &mut values);
    values
}

/// The colour of the distance.
pub fn horizon(look: &Look, heading: Vec3) -> Vec3 {
    let sunward = heading.dot(SUN).max(0.0) * f32::from(look.sky.is_some());
    linear(look.haze) + linear(look.lamps) * (sunward * sunward * sunward * 0.5)
}

/// The share of light that a surface gives back. Detail under `pixel` metres fades away.
#[inline]
pub fn albedo(material: &Material, point: Vec3, normal: Vec3, grains: Vec3, pixel: f32) -> Vec3 {
    let (colour, tile) = (linear(material.colour), material.tile.get());
    let grit = grains.z * 0.22 / (1.0 + pixel * 6.0);
    if material.glow.0 > 0 {
        return colour;
    }
    if tile <= 0.0 {
        let tint = Vec3::new(0.42, 0.32, 0.2) * grains.x
            + Vec3::new(0.3, 0.38, 0.46) * grains.y * (1.0 - normal.z * normal.z);
        return colour * (tint + (1.0 + grit));
    }
    let mut place = match normal.abs().max_position() {
        0 => point.yz(),
        1 => point.xz(),
        _ => point.xy(),
    } / tile
        + 0.013;
    // Large blocks in a wall are laid in courses.
    let is_masonry = tile > 0.6 && tile < 1.8;
    if is_masonry && normal.z.abs() < 0.7 {
        place.y *= 2.0;
        place.x += place.y.floor() * 0.5;
    }
    let (cell, detail) = (place.floor(), (1.0 - pixel * 3.0 / tile).max(0.0));
    let edge = (Vec2::splat(0.5) - (place - cell - 0.5).abs()).min_element() * tile;
    let joint = (1.0 - edge / (0.025 + pixel)).max(0.0) * detail;
    let odd = Seed::new(0).at(cell.x as i32).at(cell.y as i32).unit() as f32 - 0.5;
    let wear = if is_masonry { 1.0 } else { 0.2 };
    colour
        * ((1.0 + (odd * 0.4 + grains.x * 0.45 + grit) * wear)
            * (1.0 - joint * (0.3 + wear * 0.35)))
}
