//! Rays through the field. They advance together, so that each step is one bulk question.

use glam::Vec3;
use seasonc_runtime::strate::Field;

const MOST_STEPS: u32 = 220;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub from: Vec3,
    /// A unit vector.
    pub heading: Vec3,
    /// The distances between which it looks.
    pub near: f32,
    pub far: f32,
}

impl Ray {
    pub fn new(from: Vec3, heading: Vec3, far: f32) -> Self {
        Self { from, heading, near: 0.0, far }
    }

    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.from + self.heading * distance
    }
}

/// A width that grows with the distance along a ray.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub base: f32,
    pub slope: f32,
}

impl Cone {
    pub const fn new(base: f32, slope: f32) -> Self {
        Self { base, slope }
    }

    #[inline]
    pub fn at(self, distance: f32) -> f32 {
        self.base + self.slope * distance
    }
}

/// What a ray looks for.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// The surface itself. A ray that steps into rock steps back.
    Surface,
    /// Any sign of rock, with a penumbra of that width.
    Obstacle(Cone),
    /// From inside rock, the first air.
    Air,
}

#[derive(Clone, Copy, Debug)]
pub struct Reached {
    /// Missing if the ray ran out.
    pub distance: Option<f32>,
    /// How near it came on its way: in widths of the penumbra, or else in metres.
    pub closest: f32,
}

/// Follows each ray until it is within `tolerance` of its goal.
pub fn march(field: &Field, rays: &[Ray], goal: Goal, tolerance: Cone) -> Vec<Reached> {
    /// So that a ray which finds air stands clear of the rock.
    const CLEAR: f32 = 0.2;
    let mut reached = vec![Reached { distance: None, closest: f32::MAX }; rays.len()];
    // Each ray's number, its distance, and the share of the density that it steps by. That share
    // is negative while it backs out of rock.
    let going = rays.iter().enumerate().filter(|(_, ray)| ray.near < ray.far);
    let mut going: Vec<(usize, f32, f32)> = going.map(|(id, ray)| (id, ray.near, 0.95)).collect();
    let (mut points, mut densities) = (Vec::new(), Vec::new());
    for step in (0..MOST_STEPS).rev() {
        points.clear();
        points.extend(going.iter().map(|&(id, distance, _)| rays[id].at(distance)));
        densities.resize(points.len(), 0.0);
        field.densities(&points, &mut densities);
        let mut densities = densities.iter();
        going.retain_mut(|(id, distance, pace)| {
            let (density, slack) = (*densities.next().unwrap_or(&0.0), tolerance.at(*distance));
            let (room, miss, width) = match goal {
                Goal::Surface => (density, density.abs(), 1.0),
                Goal::Obstacle(penumbra) => (density, density, penumbra.at(*distance)),
                Goal::Air => (CLEAR - density, CLEAR - density, 1.0),
            };
            let reached = &mut reached[*id];
            reached.closest = reached.closest.min(room / width);
            if miss < slack || step == 0 || pace.abs() < 0.05 || *distance < rays[*id].near {
                reached.distance = Some(*distance);
                return false;
            }
            if room * *pace < 0.0 {
                *pace *= -0.6;
            }
            *distance += room.abs() * *pace;
            *distance < rays[*id].far
        });
        if going.is_empty() {
            break;
        }
    }
    reached
}

/// The field at `N` points for each of some things.
pub fn sample<T, const N: usize>(
    field: &Field,
    things: &[T],
    points: impl Fn(&T) -> [Vec3; N],
) -> Vec<[f32; N]> {
    let points: Vec<[Vec3; N]> = things.iter().map(points).collect();
    let mut densities = vec![[0.0; N]; things.len()];
    field.densities(points.as_flattened(), densities.as_flattened_mut());
    densities
}
