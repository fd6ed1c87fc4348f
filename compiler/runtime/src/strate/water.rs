//! The water field. It is fixed for the season, and fills whatever is air in its regions.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Bounds, RiverPoint, WaterBody};

/// A river is a fall where it drops by more than this for each metre that it runs.
const FALL: f32 = 0.6;

/// The water at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    /// Its body's id, which is never 0 and is unique in the season.
    pub body: u32,
    /// Metres from the point up to the surface.
    pub depth: f32,
    /// Its velocity, in metres a second.
    pub flow: Vec3,
    /// Whether it is a waterfall.
    pub falls: bool,
}

/// A strate's bodies of water, in its own frame.
#[derive(Clone, Debug)]
pub struct Waters {
    first_id: u32,
    bodies: Vec<(Bounds, WaterBody)>,
}

impl Waters {
    /// The bodies of the strate at that depth.
    pub fn new(depth: u32, bodies: &[WaterBody]) -> Self {
        let bodies = bodies.iter().map(|body| (body.bounds(), body.clone())).collect();
        Self { first_id: (depth << 16) + 1, bodies }
    }

    /// The water that a point has if it is air.
    pub fn at(&self, point: Vec3) -> Option<Water> {
        self.touching(point, 0.0, 0.0)
    }

    /// The first water whose region meets an upright cylinder on `base`.
    pub fn touching(&self, base: Vec3, radius: f32, height: f32) -> Option<Water> {
        let area =
            Bounds::spanning(base, base + Vec3::Z * height).grown(Vec3::new(radius, radius, 0.0));
        let mut near = (0..).zip(&self.bodies).filter(|(_, (bounds, _))| bounds.meets(area));
        near.find_map(|(index, (bounds, body))| {
            let id = self.first_id.wrapping_add(index);
            let still =
                Water { body: id, depth: bounds.max.z - base.z, flow: Vec3::ZERO, falls: false };
            match body {
                WaterBody::Table { well: (centre, dry), .. } => {
                    (centre.get().xy().distance(base.xy()) + radius >= dry.get()).then_some(still)
                }
                WaterBody::Pool { .. } => Some(still),
                WaterBody::River { course } => in_river(course, base, radius, height, id),
            }
        })
    }

    /// A box round each body. A side may be infinite.
    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.bodies.iter().map(|(bounds, _)| *bounds)
    }

    /// The same water in a box, with only those reaches of each river that come near it.
    pub(super) fn near(&self, area: Bounds) -> Self {
        let crop = |(bounds, body): &(Bounds, WaterBody)| {
            let WaterBody::River { course } = body else { return (*bounds, body.clone()) };
            let is_near = |reach: &[RiverPoint]| course_bounds(reach).meets(area);
            let (first, last) =
                (course.windows(2).position(is_near), course.windows(2).rposition(is_near));
            let course = first.zip(last).map_or(&[][..], |(first, last)| &course[first..last + 2]);
            (course_bounds(course), WaterBody::River { course: course.to_vec() })
        };
        Self { first_id: self.first_id, bodies: self.bodies.iter().map(crop).collect() }
    }

    /// The ids of the bodies whose surface may run through a box.
    pub(super) fn surfaces_in(&self, area: Bounds) -> impl Iterator<Item = u32> {
        let is_in = move |(bounds, body): &(Bounds, WaterBody)| match body {
            WaterBody::River { course } => {
                // The mesh runs on under the banks, at the height of the nearest reach.
                let area = area.grown(Vec3::new(1.0, 1.0, 0.0) * area.size().x / 16.0);
                bounds.meets(area)
                    && course.windows(2).any(|reach| course_bounds(reach).meets(area))
            }
            _ => Bounds { min: bounds.min.with_z(bounds.max.z), ..*bounds }.meets(area),
        };
        let found = (0..).zip(&self.bodies).filter(move |(_, body)| is_in(body));
        found.map(|(index, _)| self.first_id.wrapping_add(index))
    }

    /// The point of a body's surface over a place, as if it had no shores, and the flow there.
    pub(super) fn surface(&self, id: u32, place: Vec2) -> (Vec3, Vec3) {
        let (bounds, body) = &self.bodies[id.wrapping_sub(self.first_id) as usize];
        let reach = match body {
            WaterBody::River { course } => nearest_reach(course, place),
            _ => None,
        };
        let (level, flow) =
            reach.map_or((bounds.max.z, Vec3::ZERO), |reach| (reach.surface, reach.flow()));
        (place.extend(level), flow)
    }
}

/// A straight part of a river, as seen from a place.
struct Reach {
    distance: f32,
    surface: f32,
    run: Vec3,
    start: RiverPoint,
}

impl Reach {
    fn slope(&self) -> f32 {
        -self.run.z / self.run.xy().length().max(1e-3)
    }

    fn flow(&self) -> Vec3 {
        self.run.normalize_or_zero() * (0.5 + 4.0 * self.slope().max(0.0).sqrt())
    }
}

/// The nearest reach decides, so that the pool under a fall does not stand at the height of its lip.
fn nearest_reach(course: &[RiverPoint], place: Vec2) -> Option<Reach> {
    let seen = |reach: &[RiverPoint]| {
        let (from, run) = (reach[0].at.get(), reach[1].at.get() - reach[0].at.get());
        let share = (place - from.xy()).dot(run.xy()) / run.xy().length_squared().max(1e-6);
        let middle = from + run * share.clamp(0.0, 1.0);
        Reach { distance: middle.xy().distance(place), surface: middle.z, run, start: reach[0] }
    };
    course.windows(2).map(seen).min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn in_river(
    course: &[RiverPoint],
    base: Vec3,
    radius: f32,
    height: f32,
    body: u32,
) -> Option<Water> {
    let reach = nearest_reach(course, base.xy())?;
    // Within the cylinder the surface may be higher upstream, and the bed lower downstream.
    let (depth, spread) = (reach.surface - base.z, reach.slope() * radius);
    let wet = reach.distance <= reach.start.half_width.get() + radius
        && (-spread..=reach.start.depth.get() + height + spread).contains(&depth);
    wet.then(|| Water { body, depth, flow: reach.flow(), falls: reach.slope() > FALL })
}

fn course_bounds(course: &[RiverPoint]) -> Bounds {
    let nowhere = Bounds { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
    course.iter().fold(nowhere, |all, point| {
        let (at, side) = (point.at.get(), point.half_width.get());
        let min = all.min.min(at - Vec3::new(side, side, point.depth.get()));
        Bounds { min, max: all.max.max(at + Vec3::new(side, side, 0.0)) }
    })
}

impl WaterBody {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Table { level, bottom, .. } => Bounds::layer(bottom.get(), level.get()),
            Self::Pool { corners } => Bounds::spanning(corners[0].get(), corners[1].get()),
            Self::River { course } => course_bounds(course),
        }
    }
}
