//! The ways from one strate to the next, and how their rock meets.
//!
//! Every passage winds down a closed circuit. Near the boundary both strates build the same
//! features; farther in, each eases the slope so as to leave at the height that it wants.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{Vec2, Vec3};
use seasonc_runtime::strate::{Boundary, Finish, Passage, RANGE, REACH, Roughness, Shape, Side};

use super::geometry::{Disc, Roll, column, legs, slab};
use super::recipe::{PATH, ROCK};
use super::site::{Gate, Gauge, Portal};
use super::trail::Section;
use super::works::{Skin, Works};

/// A circuit slopes for at least this many metres, at its natural size.
const LAP: f32 = 49.0;
const LARGEST_SCALE: f32 = 1.7;
/// Half the length of a straight leg.
const HALF_LEG: f32 = 13.0;
/// How far a passage's rock runs on into the other strate.
const OVERSHOOT: f32 = 14.0;
/// The height of each of a cascade's drops.
const DROP: f32 = 4.0;

/// A passage seen from above.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub portal: Portal,
    /// All that it takes up.
    pub disc: Disc,
    /// Downwards, each with the most that the leg after it may drop. The first is on the boundary.
    corners: Vec<(Vec2, f32)>,
    /// Turns and scales its own frame.
    axis: Vec2,
    gauge: Gauge,
}

impl Circuit {
    pub fn new(portal: Portal, gauge: Gauge) -> Self {
        let scale = (gauge.storey() * 2.6 / (LAP * gauge.grade)).min(LARGEST_SCALE);
        let scale = scale.max(gauge.half_width / 1.5).max(1.0);
        let (mut outline, radius) = match portal.passage {
            Passage::SlopedTunnel => (switchbacks(3.6, |_| 0.0), 19.0),
            Passage::Crack => (switchbacks(2.7, wander), 18.0),
            Passage::Spiral => (ring(8.0), 11.0),
            Passage::Cascade => (ring(10.5), 13.5),
            Passage::Shaft => (ring(10.0), 15.5),
        };
        outline.rotate_left(3);
        let (centre, axis) = (Vec2::from(portal.centre), portal.seed.heading("axis") * scale);
        let corner = |at: usize| {
            let ((point, slopes), (next, _)) = (outline[at], outline[(at + 1) % outline.len()]);
            let drop = if slopes { point.distance(next) * scale * gauge.grade } else { 0.0 };
            (centre + axis.rotate(point), drop)
        };
        let corners = (0..outline.len()).map(corner).collect();
        Self { portal, disc: Disc { centre, radius: radius * scale }, corners, axis, gauge }
    }

    /// How far from the boundary a landing must be, for each lap to clear the one before.
    pub fn least_drop(&self) -> f32 {
        let lap: f32 = self.corners.iter().map(|(_, drop)| drop).sum();
        let storey = self.gauge.storey() + 0.3;
        self.shared_depth() + 1.2 + storey * lap / (lap - storey).max(1e-3)
    }

    fn shared_depth(&self) -> f32 {
        self.gauge.height + REACH
    }

    /// The corner so many legs up (`sense` 1) or down (−1), and the drop of the leg that reaches it.
    fn corner(&self, count: usize, sense: f32) -> (Vec2, f32) {
        let at =
            |index: isize| self.corners[index.rem_euclid(self.corners.len() as isize) as usize];
        let count = count as isize;
        if sense > 0.0 { at(-count) } else { (at(count).0, at(count - 1).1) }
    }

    /// From the boundary for as far as both strates must agree, with heights from the boundary.
    fn shared(&self, sense: f32) -> Vec<Vec3> {
        let (mut line, mut depth) = (vec![self.corners[0].0.extend(0.0)], 0.0);
        while depth < self.shared_depth() {
            let (point, drop) = self.corner(line.len(), sense);
            depth += (drop * 1000.0).floor() / 1000.0;
            line.push(point.extend(depth * sense));
        }
        line
    }

    /// From the boundary to the corner that faces that way, which it reaches level at `height`.
    fn arm(&self, height: f32, facing: Vec2) -> Vec<Vec3> {
        let sense = height.signum();
        let mut line = self.shared(sense);
        let (first, start) = (line.len(), line[line.len() - 1].z);
        let outermost =
            self.corners.iter().map(|(point, _)| point.dot(facing)).fold(f32::MIN, f32::max);
        let (mut door, mut most) = (first, 0.0);
        while most < (height - start).abs() || self.corner(door, sense).0.dot(facing) < outermost {
            most += self.corner(door, sense).1;
            door += 1;
        }
        let mut left = most;
        for count in first..=door {
            let (point, drop) = self.corner(count, sense);
            left = if count + 1 < door { left - drop } else { 0.0 };
            line.push(point.extend(height - (height - start) * left / most));
        }
        line
    }

    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.disc.centre + self.axis.rotate(Vec2::new(x, y))
    }

    /// Crags against a crack's flanks, which would be two bare walls in open air.
    fn spires(&self, works: &mut Works, floor: f32, highest: f32) {
        let (skin, scale) = (works.skin(ROCK).unblended(), self.axis.length());
        for (at, x) in (0..).zip([-10.0, -3.5, 3.5, 10.0].repeat(2)) {
            let (seed, side) =
                (self.portal.seed.named("spire").at(at), if at < 4 { -1.0 } else { 1.0 });
            let top = floor + (highest - floor).max(0.0) * seed.roll("height", 0.45, 1.0);
            let foot = self.place(x, wander(x) + side * 7.2);
            works.fill(skin, column(foot, [floor - 6.0, top], [5.0 * scale, 1.3 * scale]));
        }
    }

    /// The rock that carries it through open air, and the hollow that it winds round.
    fn shell(&self, works: &mut Works, skin: Skin, boundary: f32, landing: f32) {
        let (centre, scale) = (self.disc.centre, self.axis.length());
        let (solid, hollow) = if landing < boundary {
            ([landing - 8.0, boundary + OVERSHOOT], [landing, boundary + OVERSHOOT])
        } else {
            ([-OVERSHOOT, landing - 1.0], [-OVERSHOOT, landing + self.gauge.height + 1.0])
        };
        let drum = |centre, heights, radius: f32| column(centre, heights, [radius * scale; 2]);
        let wall = |ends: [Vec2; 2], [bottom, top]: [f32; 2], half_width: f32| {
            let section = Section {
                half_width: half_width * scale,
                height: top - bottom,
                ..Section::default()
            };
            section.between(ends.map(|end| end.extend(bottom)))
        };
        let melting = Skin { blend: if landing < boundary { 3.0 } else { 0.0 }, ..skin };
        // A blend would lift the two strates' fields differently, so it stops short of the boundary.
        let buttress = |works: &mut Works, centre: Vec2, radius: f32| {
            if landing < boundary {
                let flared = [radius * 0.8 * scale, (radius + 5.0) * scale];
                works.fill(melting, column(centre, [boundary - 17.0, boundary - 7.0], flared));
                works.fill(skin, drum(centre, [boundary - 7.5, boundary - REACH], radius + 5.0));
            }
        };
        match self.portal.passage {
            Passage::SlopedTunnel => {
                [-9.0, 0.0, 9.0].into_iter().for_each(|x| buttress(works, self.place(x, 0.0), 3.4));
                works.fill(
                    skin,
                    wall([-HALF_LEG, HALF_LEG].map(|x| self.place(x, 0.0)), solid, 3.4),
                );
            }
            Passage::Crack => {
                let spine = |aside: f32| {
                    let xs = (-4..=4).map(|at| at as f32 * HALF_LEG / 4.0);
                    xs.map(|x| self.place(x, wander(x) + aside)).collect::<Vec<_>>()
                };
                buttress(works, centre, 8.0);
                if landing < boundary {
                    self.spires(works, landing, boundary - 9.0);
                }
                for aside in [-5.2, 5.2] {
                    legs(&spine(aside)).for_each(|leg| works.fill(skin, wall(leg, solid, 2.4)));
                }
                legs(&spine(0.0)).for_each(|leg| works.carve(skin, wall(leg, hollow, 2.6)));
            }
            Passage::Spiral => {
                buttress(works, centre, 7.0);
                works.carve(skin, drum(centre, hollow, 10.2));
                works.fill(skin, drum(centre, [solid[0], hollow[1] + 1.0], 6.7));
            }
            Passage::Cascade => {
                buttress(works, centre, 10.0);
                works.fill(skin, drum(centre, solid, 10.2));
                let [first, last] = hollow.map(|z| ((z - boundary) / DROP).ceil() as i32);
                for ledge in first..last - 1 {
                    let aside = self.axis.rotate(Vec2::from_angle(ledge as f32 * 1.75)) * 4.6;
                    let floor = boundary + ledge as f32 * DROP;
                    works.carve(skin, drum(centre + aside, [floor, floor + DROP + 1.5], 5.6));
                }
            }
            Passage::Shaft => {
                buttress(works, centre, 11.0);
                for (point, _) in ring(12.4).into_iter().step_by(2) {
                    works.fill(skin, drum(self.place(point.x, point.y), solid, 2.3));
                }
                works.carve(skin, drum(centre, hollow, 10.6));
            }
        }
    }
}

fn ring(radius: f32) -> Vec<(Vec2, bool)> {
    (0..16).map(|at| (Vec2::from_angle(at as f32 * TAU / 16.0) * radius, true)).collect()
}

/// Two long legs side by side, joined by level turns. Each corner says if the leg after it slopes.
fn switchbacks(aside: f32, wander: fn(f32) -> f32) -> Vec<(Vec2, bool)> {
    let leg = (0..8).map(|at| (Vec2::new((at as f32 / 4.0 - 1.0) * HALF_LEG, -aside), true));
    let bend =
        |at| Vec2::from_angle(at as f32 * FRAC_PI_4 - FRAC_PI_2) * aside + Vec2::X * HALF_LEG;
    let half: Vec<_> = leg.chain((0..4).map(|at| (bend(at), false))).collect();
    let whole = half.iter().copied().chain(half.iter().map(|&(point, slopes)| (-point, slopes)));
    whole.map(|(point, slopes)| (point + Vec2::Y * wander(point.x), slopes)).collect()
}

/// How far a crack strays from straight.
fn wander(x: f32) -> f32 {
    libm::cosf(x.clamp(-HALF_LEG, HALF_LEG) / HALF_LEG * TAU * 0.75 + 0.6) * 1.4
}

/// One strate's half of a passage.
pub struct Half {
    /// From the boundary to the landing.
    pub own: Vec<Vec3>,
    /// From the boundary into the other strate.
    pub beyond: Vec<Vec3>,
}

/// Cuts a passage from the boundary at one height to its landing at another.
pub fn cut(works: &mut Works, gate: &Gate, boundary: f32, landing: f32) -> Half {
    let circuit = &gate.circuit;
    // The two strates measure height from different origins, so this noise must not depend on it.
    let noise = works.noise(circuit.portal.seed.named("flutes"), [5.0, 0.0], 3);
    let roughness = Some(Roughness { noise, walls: 0.9.into(), flats: 0.0.into() });
    let skin = Skin { roughness, ..works.skin(ROCK).exact() };
    circuit.shell(works, skin, boundary, landing);

    let lifted =
        |line: Vec<Vec3>| Vec::from_iter(line.into_iter().map(|at| at + Vec3::Z * boundary));
    let mut own = lifted(circuit.arm(landing - boundary, gate.facing));
    own.iter_mut().rev().take(2).for_each(|corner| corner.z = landing);
    let porch = circuit.disc.centre + gate.facing * (circuit.disc.radius + 1.0);
    own.extend([porch.extend(landing), gate.landing.extend(landing)]);
    let beyond = lifted(circuit.shared((boundary - landing).signum()));
    let bore = Section { lip: 0.0, ..circuit.gauge.tunnel(0.0) };
    let trodden = Skin { finish: Finish { floor: works.material(PATH), ..skin.finish }, ..skin };
    legs(&own).chain(legs(&beyond)).for_each(|leg| works.carve(trodden, bore.between(leg)));
    Half { own, beyond }
}

/// Joins the strate's rock to a neighbour's, at the height of their boundary.
pub fn seal(works: &mut Works, portal: Portal, side: Side, level: f32) {
    let skin = works.skin(ROCK).exact();
    let seam = |band: f32| Shape::Seam { side, level: level.into(), band: band.into() };
    match (portal.boundary, side) {
        (Boundary::Hard, Side::Above) => works.fill(skin, slab(level - REACH, RANGE)),
        (Boundary::Hard, Side::Below) => works.fill(skin, slab(-RANGE, level + REACH)),
        (Boundary::Gradient, _) => works.fill(skin, seam(10.0)),
        (Boundary::Interleaved, _) => {
            let noise = works.noise(portal.seed.named("fingers"), [26.0, 0.0], 2);
            let roughness = Some(Roughness { noise, walls: 11.0.into(), flats: 0.0.into() });
            works.fill(Skin { roughness, ..skin }, seam(5.0));
        }
    }
}
