//! Segments and capsule sweeps, straight on the field.
//!
//! The density is only roughly a distance, so stepping by it could jump a thin wall. Intervals
//! rule out boxes instead, the nearest first, and what they leave is sampled every centimetre.

use glam::{DVec3, Vec3};

use super::field::{Batch, Tape};
use super::rock::Layer;
use super::{Bounds, Class, Surface};

/// The distance between samples, in metres.
const GRAIN: f32 = 0.01;
/// Samples along a piece of a segment, and along each side of a box, that is not split again.
const ON_A_PIECE: usize = 32;
const ON_A_SIDE: usize = 5;

/// A rod with round ends. With both ends in one place it is a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The middles of its two caps.
    pub ends: [[f64; 3]; 2],
    /// In metres.
    pub radius: f64,
}

impl Capsule {
    pub(super) const LONGEST: f64 = 32.0;

    /// A player of that whole height, whose lowest point is `feet`.
    pub fn upright([x, y, z]: [f64; 3], radius: f64, height: f64) -> Self {
        Self { ends: [[x, y, z + radius], [x, y, z + (height - radius).max(radius)]], radius }
    }
}

/// The first rock in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Metres travelled. It is 0 for what starts in rock.
    pub distance: f64,
    /// Where the rock was touched.
    pub point: [f64; 3],
    /// The strate whose materials and features `surface` refers to.
    pub depth: u32,
    /// The rock there, with its normal.
    pub surface: Surface,
}

fn hit(layer: &Layer, distance: f32, point: Vec3) -> Hit {
    Hit {
        distance: distance.into(),
        point: (point.as_dvec3() + layer.origin).into(),
        depth: layer.depth,
        surface: layer.field.surface(point),
    }
}

/// A layer that is being searched.
struct Search<'a> {
    layer: &'a Layer<'a>,
    batch: Batch<'a>,
    heading: Vec3,
}

impl<'a> Search<'a> {
    fn new(layer: &'a Layer<'a>, motion: DVec3) -> Self {
        let heading = motion.normalize_or(DVec3::Z).as_vec3();
        Self { layer, batch: Batch::new(layer.field), heading }
    }

    /// The tape of a box that may hold rock.
    fn narrow(&self, wider: Option<&Tape>, area: Bounds) -> Option<Tape> {
        let field = self.layer.field;
        let narrow = || field.narrow_to_sign(wider.unwrap_or_else(|| field.tape_round(area)), area);
        let tape = self.layer.meets(area).then(narrow);
        tape.filter(|tape| Class::of(tape.range) != Class::Air)
    }

    /// The positions of those of some points that are rock.
    fn rock_among(&mut self, tape: &Tape, points: &[Vec3]) -> impl Iterator<Item = usize> {
        let [xs, ys, zs] = self.batch.axes();
        for (at, point) in points.iter().enumerate() {
            [xs[at], ys[at], zs[at]] = point.to_array();
        }
        let owned = self.layer.owned[0]..self.layer.owned[1];
        let densities = self.batch.run(tape, points.len());
        (0..points.len()).filter(move |&at| densities[at] < 0.0 && owned.contains(&points[at].z))
    }

    /// The first rock between two distances along a line, sampled `grain` apart at the most.
    fn along(&mut self, wider: Option<&Tape>, from: Vec3, [near, far]: [f32; 2]) -> Option<f32> {
        // Up to this length a piece is likely to lie in one cell of the field's index.
        const INDEXED: f32 = 4.0;
        let heading = self.heading;
        let at = move |distance: f32| from + heading * distance;
        let area = Bounds::spanning(at(near), at(far));
        let tape = match far - near > INDEXED {
            true => self.layer.meets(area).then_some(None)?,
            false => Some(self.narrow(wider, area)?),
        };
        let middle = near.midpoint(far);
        let is_short = far - near <= GRAIN * (ON_A_PIECE - 1) as f32 || middle <= near;
        let Some(tape) = tape.as_ref().filter(|_| is_short || middle >= far) else {
            let halves = [[near, middle], [middle, far]];
            return halves.into_iter().find_map(|half| self.along(tape.as_ref(), from, half));
        };
        // The second round samples between the last air and the first rock of the first.
        let mut span = [near, far];
        for _ in 0..2 {
            let step = (span[1] - span[0]) / (ON_A_PIECE - 1) as f32;
            let mut stops: [f32; ON_A_PIECE] = std::array::from_fn(|n| span[0] + step * n as f32);
            stops[ON_A_PIECE - 1] = span[1];
            let first = self.rock_among(tape, &stops.map(at)).next()?;
            span = [stops[first.saturating_sub(1)], stops[first]];
        }
        Some(span[1])
    }
}

pub(super) fn segment(layer: &Layer, from: DVec3, to: DVec3) -> Option<Hit> {
    let (mut search, start) = (Search::new(layer, to - from), layer.local(from));
    let distance = search.along(None, start, [0.0, from.distance(to) as f32])?;
    Some(hit(layer, distance, start + search.heading * distance))
}

struct Sweep<'a> {
    search: Search<'a>,
    base: Vec3,
    axis: Vec3,
    length: f32,
    radius: f32,
    /// How far the capsule is known to get at the most, and the rock that stops it there.
    travel: f32,
    contact: Option<Vec3>,
}

pub(super) fn sweep(layer: &Layer, capsule: Capsule, motion: DVec3) -> Option<Hit> {
    let [base, top] = capsule.ends.map(|end| layer.local(end.into()));
    // The first sample in rock lies about half a grain under the surface.
    let radius = capsule.radius as f32 + GRAIN * 0.5;
    let start = Bounds::spanning(base, top).grown(Vec3::splat(radius));
    let moved = motion.as_vec3();
    let area =
        Bounds { min: start.min + moved.min(Vec3::ZERO), max: start.max + moved.max(Vec3::ZERO) };
    let mut sweep = Sweep {
        search: Search::new(layer, motion),
        base,
        axis: (top - base).normalize_or(Vec3::Z),
        length: base.distance(top),
        radius,
        travel: moved.length() + 1e-4,
        contact: None,
    };
    sweep.visit(None, area);
    Some(hit(layer, sweep.travel.min(moved.length()), sweep.contact?))
}

impl Sweep<'_> {
    fn visit(&mut self, wider: Option<&Tape>, area: Bounds) {
        let Some(tape) = self.search.narrow(wider, area) else { return };
        let size = area.size();
        if size.max_element() <= GRAIN * ON_A_SIDE as f32 {
            return self.sample(&tape, area);
        }
        let soonest = |half: Bounds| self.entry(half.centre(), half.size().length() * 0.5);
        let mut halves = area.halves(size.max_position()).map(|half| (soonest(half), half));
        if halves[1].0 < halves[0].0 {
            halves.reverse();
        }
        for (soonest, half) in halves {
            if soonest < self.travel {
                self.visit(Some(&tape), half);
            }
        }
    }

    fn sample(&mut self, tape: &Tape, area: Bounds) {
        const COUNT: usize = ON_A_SIDE.pow(3);
        let step = area.size() / ON_A_SIDE as f32;
        let points: [Vec3; COUNT] = std::array::from_fn(|at| {
            let place = [at, at / ON_A_SIDE, at / ON_A_SIDE / ON_A_SIDE];
            area.min + step * Vec3::from(place.map(|place| (place % ON_A_SIDE) as f32 + 0.5))
        });
        let rock: Vec<usize> = self.search.rock_among(tape, &points).collect();
        for point in rock.into_iter().map(|at| points[at]) {
            let entry = self.entry(point, 0.0);
            if entry < self.travel {
                (self.travel, self.contact) = (entry, Some(point));
            }
        }
    }

    /// How far the capsule moves until it is within `margin` of a point, or infinity.
    fn entry(&self, point: Vec3, margin: f32) -> f32 {
        let (offset, heading, radius) =
            (point - self.base, self.search.heading, self.radius + margin);
        let (height, climb) = (offset.dot(self.axis), heading.dot(self.axis));
        // The capsule lies in an endless cylinder, which is met first: on its side, or past a cap.
        let Some(side) = reach(offset - self.axis * height, heading - self.axis * climb, radius)
        else {
            return f32::INFINITY;
        };
        let level = height - climb * side;
        if (0.0..=self.length).contains(&level) {
            return side;
        }
        let cap = self.axis * level.clamp(0.0, self.length);
        reach(offset - cap, heading, radius).unwrap_or(f32::INFINITY)
    }
}

/// The least multiple of `motion`, from 0, that comes within `radius` of `offset`.
fn reach(offset: Vec3, motion: Vec3, radius: f32) -> Option<f32> {
    if offset.length_squared() <= radius * radius {
        return Some(0.0);
    }
    let speed = motion.length_squared();
    let nearest = offset.dot(motion) / speed;
    let spare = radius * radius - (offset - motion * nearest).length_squared();
    (nearest > 0.0 && spare >= 0.0).then(|| nearest - (spare / speed).sqrt())
}
