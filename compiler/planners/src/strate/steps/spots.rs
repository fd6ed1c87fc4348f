//! Finding somewhere to put things: a point on the rock, seen from one of the open places.

use glam::{Vec3, Vec3Swizzles};
use seasonc_runtime::Seed;
use seasonc_runtime::strate::{Field, Waters};

use crate::strate::Refusal;
use crate::strate::geometry::Roll;
use crate::strate::trail::Envelope;
use crate::strate::works::{Place, Works};

const MOST_STEPS: u32 = 48;
const CLOSE_ENOUGH: f32 = 0.08;

/// The land as it was before anything was scattered on it.
pub struct Scout {
    pub field: Field,
    pub waters: Waters,
    pub route: Envelope,
    /// The area of each place and all those before it.
    areas: Vec<f32>,
}

impl Scout {
    /// The one in the slot, which is made if it is empty.
    pub fn of<'a>(slot: &'a mut Option<Self>, works: &Works) -> Result<&'a Self, Refusal> {
        if let Some(scout) = slot {
            return Ok(scout);
        }
        let areas = works.places.iter().scan(0.0, |sum, place| {
            *sum += place.radius * place.radius;
            Some(*sum)
        });
        let (waters, route) = (Waters::new(0, &works.water), Envelope::new(works));
        Ok(slot.insert(Self { field: works.field()?, waters, route, areas: areas.collect() }))
    }

    /// A point in one of the places, by their areas, and how far its rock may be.
    pub fn viewpoint(&self, works: &Works, seed: Seed) -> Option<(Vec3, f32)> {
        let drawn = seed.share("place") * self.areas.last()?;
        let &Place { centre, radius, reach } =
            works.places.get(self.areas.partition_point(|area| *area < drawn))?;
        let point = centre + (seed.in_disc("where") * radius).extend(0.0);
        (works.site.room_at(point.xy()) > 1.0).then_some((point, reach))
    }

    /// Where a ray from the air meets rock that is not the sky.
    pub fn strike(&self, works: &Works, (from, reach): (Vec3, f32), heading: Vec3) -> Option<Vec3> {
        let mut travelled = 0.0;
        for step in 0..MOST_STEPS {
            let point = from + heading * travelled;
            let density = self.field.density(point);
            if travelled > reach
                || (step == 0 && density < 0.2)
                || works.sky.is_some_and(|sky| point.z > sky - 4.0)
            {
                return None;
            }
            if density < CLOSE_ENOUGH {
                return Some(point + heading * density);
            }
            travelled += density * 0.9;
        }
        None
    }
}
