//! The plan and the cut: views with parallel rays, and the route drawn over them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use seasonc_runtime::strate::{HALF_SIDE, REACH};

use super::film::Film;
use super::march::{Cone, Goal, Ray, Reached, march, sample};
use super::paint::linear;
use super::scene::{Lens, Scene, Seen};
use crate::export::draw::{Canvas, Colour, Font, Pen, TextStyle};

pub const ROUTE: Colour = Colour::hex(0xffd257);
const SHADE: Colour = Colour::hex(0x0c0d12);
const LABEL: TextStyle = TextStyle::new(Font::Sans, 13.0, Colour::WHITE).haloed(SHADE.alpha(0.75));
/// How far the cut looks behind its plane.
const BEHIND: f32 = 130.0;

/// An upright plane through the planned square, seen from the south or the east.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// Its middle, on the strate's bottom.
    pub middle: Vec3,
    /// From its left to its right.
    pub along: Vec3,
}

/// Rock that is cut through. It is lighter near the air.
fn cut_rock(scene: &Scene, to_air: f32) -> Vec3 {
    let rock = scene.look.materials.first().map_or(Vec3::ONE, |rock| linear(rock.colour));
    let near = (1.0 - to_air / REACH).clamp(0.0, 1.0);
    (rock * 0.6 + 0.12) * (0.07 + near * near * near * 0.07)
}

pub fn plan(scene: &Scene, side: u32) -> Canvas {
    let metres = HALF_SIDE * 2.0 / side as f32;
    let top = scene.ceiling - 0.5;
    let fill = if scene.look.sky.is_some() { 0.0 } else { 1.0 };
    let lens = Lens { pixel: Cone::new(metres, 0.0), visibility: 400.0, fill, mirrors: false };
    let mut film = Film::expose(side, side, |pixels| {
        let ray = |pixel: &Vec2| {
            let from = Vec3::new(pixel.x * metres - HALF_SIDE, HALF_SIDE - pixel.y * metres, top);
            Ray::new(from, Vec3::NEG_Z, top)
        };
        let mut rays: Vec<Ray> = pixels.iter().map(ray).collect();
        let roofs = march(scene.field, &rays, Goal::Air, Cone::new(0.1, 0.0));
        rays.iter_mut()
            .zip(&roofs)
            .for_each(|(ray, roof)| ray.near = roof.distance.unwrap_or(ray.far));
        let seen = scene.trace(&rays, lens).into_iter().zip(roofs);
        let shown = |(seen, roof): (Seen, Reached)| match roof.distance {
            None => Seen { light: cut_rock(scene, roof.closest), distance: top },
            Some(_) if seen.distance >= top => Seen { light: Vec3::splat(0.004), ..seen },
            Some(_) => seen,
        };
        seen.map(shown).collect()
    });
    let place = |point: Vec3| plan_place(point, side);
    let mut is_seen = |foot: &Vec3| {
        film.at(place(*foot).into()).is_some_and(|seen| top - seen.distance < foot.z + 2.5)
    };
    let seen: Vec<bool> = scene.feet.iter().map(&mut is_seen).collect();
    if fill > 0.0 {
        dim_lower_floors(scene, &mut film, top);
    }
    let mut canvas =
        film.develop(if fill > 0.0 { 1.0 } else { film.metered(scene.brightness() * 0.85) });
    draw_route(&mut canvas, scene, &seen, place);
    for anchor in scene.strate.plan().anchors.iter().filter(|_| side >= 400) {
        let [x, y] = place(Vec3::new(anchor.x_mm as f32, anchor.y_mm as f32, 0.0) / 1000.0);
        for (size, colour) in [(5.5, SHADE), (3.8, Colour::WHITE)] {
            canvas.polygon(&[[x - size, y], [x, y - size], [x + size, y], [x, y + size]], colour);
        }
        let style = TextStyle { size: 11.0, ..LABEL };
        let margin = style.width(&anchor.tag) * 0.5 + 3.0;
        canvas.text_centred(
            [x.min(side as f32 - margin).max(margin), (y + 13.0).min(side as f32 - 8.0)],
            &anchor.tag,
            style,
        );
    }
    canvas
}

/// Tells one storey from another. A pixel without a floor has the distance `bottom`.
fn dim_lower_floors(scene: &Scene, film: &mut Film, bottom: f32) {
    let mut floors: Vec<&mut Seen> =
        film.pixels().map(|(_, seen)| seen).filter(|seen| seen.distance < bottom).collect();
    floors.sort_unstable_by(|one, other| one.distance.total_cmp(&other.distance));
    let Some(upper) = floors.get(floors.len() / 4).map(|seen| seen.distance) else { return };
    let is_built = scene.look.materials.first().is_some_and(|rock| rock.tile.0 > 0);
    let halving = if is_built { 3.5 } else { 30.0 };
    for seen in floors {
        seen.light /= 1.0 + (seen.distance - upper - 1.7).max(0.0) / halving;
    }
}

/// A point's pixel in a plan.
pub fn plan_place(point: Vec3, side: u32) -> [f32; 2] {
    [HALF_SIDE + point.x, HALF_SIDE - point.y]
        .map(|metres| metres * side as f32 / (HALF_SIDE * 2.0))
}

impl Cut {
    /// The plane that passes most of the route, and most changes between rock and air.
    pub fn best(scene: &Scene) -> Self {
        let planes = (-24..=24).flat_map(|step| {
            [Vec3::X, Vec3::Y]
                .map(|along| Self { middle: along.yxz() * (step as f32 * 4.0 + 0.3), along })
        });
        let score = |cut: &Self| {
            let columns =
                Vec::from_iter((-31..=31).map(|step| cut.middle + cut.along * step as f32 * 4.0));
            let column = |base: &Vec3| {
                std::array::from_fn::<_, 16, _>(|up| {
                    base.with_z((up as f32 + 0.5) * scene.ceiling / 16.0)
                })
            };
            let densities = sample(scene.field, &columns, column);
            let changes =
                densities.as_flattened().windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
            let air =
                densities.as_flattened().iter().filter(|density| **density > 0.0).count().min(300);
            let behind =
                scene.feet.iter().filter(|foot| (0.0..BEHIND).contains(&cut.behind(**foot)));
            changes
                + air / 2
                + behind.count() / 8
                + scene.feet.iter().filter(|foot| cut.behind(**foot).abs() < 5.0).count().min(120)
        };
        planes.max_by_key(score).expect("there are planes")
    }

    fn heading(&self) -> Vec3 {
        Vec3::Z.cross(self.along)
    }

    fn behind(&self, point: Vec3) -> f32 {
        (point - self.middle).dot(self.heading())
    }

    /// Spaces behind the rock show faintly through it. The picture has the strate's whole height,
    /// and is at most `height` pixels tall.
    pub fn draw(&self, scene: &Scene, width: u32, height: u32) -> Canvas {
        let tall = scene.strate.plan().height();
        let metres = (HALF_SIDE * 2.0 / width as f32).max(tall / height as f32);
        let (half, has_sky) = (width as f32 * 0.5, scene.look.sky.is_some());
        let (visibility, fill) = if has_sky { (200.0, 0.1) } else { (150.0, 0.45) };
        let lens = Lens { pixel: Cone::new(metres, 0.0), visibility, fill, mirrors: false };
        let water = linear(scene.look.water);
        let mut film = Film::expose(width, (tall / metres) as u32, |pixels| {
            let point = |pixel: &Vec2| {
                (self.middle + self.along * (pixel.x - half) * metres)
                    .with_z(tall - pixel.y * metres)
            };
            let densities = sample(scene.field, pixels, |pixel| [point(pixel)]);
            let ray = |(pixel, [density]): (&Vec2, &[f32; 1])| {
                let is_hidden = has_sky && (*density < 0.0 || point(pixel).z > scene.ceiling);
                Ray::new(point(pixel), self.heading(), if is_hidden { 0.0 } else { BEHIND })
            };
            let mut rays: Vec<Ray> = pixels.iter().zip(&densities).map(ray).collect();
            let fronts = march(scene.field, &rays, Goal::Air, Cone::new(0.2, 0.0));
            rays.iter_mut()
                .zip(fronts)
                .for_each(|(ray, front)| ray.near = front.distance.unwrap_or(ray.far));
            let shown = |((seen, ray), [density]): ((Seen, &Ray), [f32; 1])| {
                let light = match scene.strate.waters().at(ray.at(ray.near)) {
                    Some(wet) => seen.light * 0.8 + water * (0.3 + 0.7 / (1.0 + wet.depth * 2.0)),
                    None => seen.light,
                };
                let ghost = if ray.near < ray.far { 0.42 / (1.0 + ray.near / 90.0) } else { 0.0 };
                let light =
                    if density < 0.0 { cut_rock(scene, -density) + light * ghost } else { light };
                Seen { light, ..seen }
            };
            scene.trace(&rays, lens).into_iter().zip(&rays).zip(densities).map(shown).collect()
        });
        let place = |point: Vec3| {
            [(point - self.middle).dot(self.along) / metres + half, (tall - point.z) / metres]
        };
        let is_seen = |foot: &Vec3| {
            let (behind, over) = (self.behind(*foot), film.at(place(foot + Vec3::Z * 0.8).into()));
            behind > -3.0 && over.is_some_and(|seen| seen.distance > behind - 3.0)
        };
        let seen: Vec<bool> = scene.feet.iter().map(is_seen).collect();
        let mut canvas = film.develop(if has_sky { 0.9 } else { 1.25 });
        draw_route(&mut canvas, scene, &seen, place);
        let bottom = scene.strate.plan().strate.bottom_mm as f32 / 1000.0;
        for up in (1..4).map(|quarter| (tall * quarter as f32 / 4.0).round()) {
            let y = (tall - up) / metres;
            canvas.line(&[[0.0, y], [7.0, y]], Pen::new(Colour::WHITE, 1.2));
            canvas.text([11.0, y + 4.5], &format!("{:.0} m", bottom + up).replace('-', "−"), LABEL);
        }
        canvas
    }
}

/// Solid where it is seen, and dotted where it is not.
fn draw_route(canvas: &mut Canvas, scene: &Scene, seen: &[bool], place: impl Fn(Vec3) -> [f32; 2]) {
    let line: Vec<[f32; 2]> = scene.feet.iter().copied().map(place).collect();
    let width = (canvas.width() as f32 / 300.0).clamp(1.0, 2.2);
    canvas.line(&line, Pen::new(ROUTE.alpha(0.7), width * 0.8).dashed(0.1, width * 2.4));
    let shown = || {
        line.windows(2)
            .zip(seen.windows(2))
            .filter(|(_, seen)| seen == &[true; 2])
            .map(|(leg, _)| leg)
    };
    canvas.lines(shown(), Pen::new(SHADE.alpha(0.5), width + 1.8));
    canvas.lines(shown(), Pen::new(ROUTE, width));
    for (end, middle) in [(line.first(), SHADE), (line.last(), ROUTE)] {
        for (radius, colour) in [(3.4, SHADE), (2.7, ROUTE), (1.5, middle)] {
            end.into_iter().for_each(|end| canvas.disc(*end, radius * width, colour));
        }
    }
}
