//! The water field. It is fixed for the season, and fills whatever is air in its regions.

use glam::{Vec3, Vec3Swizzles};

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
}

/// The nearest reach decides, so that the pool under a fall does not stand at the height of its lip.
fn in_river(
    course: &[RiverPoint],
    base: Vec3,
    radius: f32,
    height: f32,
    body: u32,
) -> Option<Water> {
    let nearest = |reach: &[RiverPoint]| {
        let (from, run) = (reach[0].at.get(), reach[1].at.get() - reach[0].at.get());
        let share = (base - from).xy().dot(run.xy()) / run.xy().length_squared().max(1e-6);
        let middle = from + run * share.clamp(0.0, 1.0);
        (middle.xy().distance(base.xy()), middle.z, run, reach[0])
    };
    let (distance, surface, run, point) =
        course.windows(2).map(nearest).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let slope = -run.z / run.xy().length().max(1e-3);
    // Within the cylinder the surface may be higher upstream, and the bed lower downstream.
    let (depth, spread) = (surface - base.z, slope * radius);
    let wet = distance <= point.half_width.get() + radius
        && (-spread..=point.depth.get() + height + spread).contains(&depth);
    let flow = run.normalize_or_zero() * (0.5 + 4.0 * slope.max(0.0).sqrt());
    wet.then_some(Water { body, depth, flow, falls: slope > FALL })
}

impl WaterBody {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Table { level, bottom, .. } => Bounds::layer(bottom.get(), level.get()),
            Self::Pool { corners } => Bounds::spanning(corners[0].get(), corners[1].get()),
            Self::River { course } => {
                let nowhere = Bounds { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
                course.iter().fold(nowhere, |all, point| {
                    let (at, side) = (point.at.get(), point.half_width.get());
                    let min = all.min.min(at - Vec3::new(side, side, point.depth.get()));
                    Bounds { min, max: all.max.max(at + Vec3::new(side, side, 0.0)) }
                })
            }
        }
    }
}
