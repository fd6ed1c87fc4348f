//! The evaluator: a strate's blocks as a function of position, in metres from its own origin.
//!
//! Negative is rock, and zero and above is air. The value is about the distance to the surface,
//! and is clamped to ±[`REACH`], which is what lets far features be dropped without changing a bit.

mod batch;
mod biomes;
mod bulk;
mod channel;
mod domain;
mod edits;
mod heightfield;
mod index;
mod loops;
mod solid;
mod step;
mod surface;
mod tape;
mod voxels;

use std::sync::Arc;

use fearless_simd::Level;
use glam::Vec3;

pub(super) use self::batch::{BATCH, Batch, NUDGED};
pub use self::channel::{MAX_DOMAINS, MAX_NOISES};
use self::domain::Mover;
pub use self::heightfield::Heightfield;
use self::index::Index;
use self::step::Step;
pub use self::surface::{Facing, Surface};
pub(super) use self::tape::Tape;
pub use self::voxels::{Counters, Occupancy, Sampler};
use super::{Blocks, Bounds, Domain, Feature, Finish, Milli, Noise, Shape, Side};
use crate::Error;
use crate::noise::Fractal;
use crate::real::{Interval, Real};

/// The field's greatest magnitude, in metres.
pub const REACH: f32 = 3.0;
/// A voxel's side, in metres.
pub const VOXEL: f32 = 0.25;
/// Voxels along a brick's side.
pub const BRICK: usize = 32;
/// A brick's side, in metres.
pub const BRICK_METRES: f32 = BRICK as f32 * VOXEL;
/// A point farther out on an axis has the value of the nearest point within this.
pub const RANGE: f32 = 8192.0;

/// A strate's rock, in its own frame. It is safe to share between threads.
pub struct Field {
    steps: Vec<Step>,
    finishes: Vec<Finish>,
    noises: Vec<Fractal>,
    movers: Vec<Mover>,
    terrain: Option<Arc<Heightfield>>,
    neighbours: [Option<Neighbour>; 2],
    index: Index,
    level: Level,
}

/// The field that a seam fades into, and what to add to a point to reach its frame.
struct Neighbour {
    field: Box<Field>,
    shift: Vec3,
}

/// What intervals can prove of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// All of it is rock.
    Rock,
    /// All of it is air.
    Air,
    /// It may hold both.
    Unknown,
}

impl Class {
    pub(super) fn of(range: Interval) -> Self {
        match range {
            Interval { high, .. } if high < 0.0 => Self::Rock,
            Interval { low, .. } if low >= 0.0 => Self::Air,
            _ => Self::Unknown,
        }
    }
}

impl Field {
    /// Prepares a planner's blocks, unless one reads a channel that is not there. Questions inside `indexed`
    /// are the fastest, and the answers do not depend on it.
    #[doc(hidden)]
    pub fn new(blocks: &Blocks, indexed: Bounds) -> Result<Self, Error> {
        Self::over(blocks, indexed, None)
    }

    /// Like [`Field::new`], with heights that were already worked out from the blocks' terrain.
    #[doc(hidden)]
    pub fn over(
        blocks: &Blocks,
        indexed: Bounds,
        ground: Option<Arc<Heightfield>>,
    ) -> Result<Self, Error> {
        if !channels_exist(blocks) {
            return Err(Error::damaged("a strate's blocks read a channel that it does not have"));
        }
        let steps: Vec<Step> = blocks.features.iter().map(|one| Step::new(one, blocks)).collect();
        Ok(Self {
            index: Index::new(&steps, indexed),
            steps,
            finishes: blocks.features.iter().map(|feature| feature.finish).collect(),
            noises: blocks.noises.iter().map(fractal).collect(),
            movers: blocks.domains.iter().map(Mover::new).collect(),
            terrain: ground.or_else(|| {
                blocks.terrain.as_ref().map(|terrain| Heightfield::new(terrain).into())
            }),
            neighbours: [None, None],
            level: Level::new(),
        })
    }

    /// Gives a seam its other field, whose origin is `rise` above this one's.
    pub(super) fn beside(mut self, side: Side, other: Self, rise: f32) -> Self {
        self.neighbours[side as usize] =
            Some(Neighbour { field: other.into(), shift: Vec3::Z * -rise });
        self
    }

    /// Uses the vector instructions of that level, for tests that compare them.
    #[cfg(test)]
    pub(super) fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The field at a point.
    pub fn density(&self, point: Vec3) -> f32 {
        let point = in_range(point);
        self.run(self.tape_at(point), point)
    }

    /// Bounds the field over a box, for planners. No point in it ever has a value outside.
    #[doc(hidden)]
    pub fn range(&self, area: Bounds) -> Interval {
        self.tape_of(Bounds::spanning(in_range(area.min), in_range(area.max))).range
    }

    /// Whether a box is proved to be all rock or all air.
    pub fn class(&self, area: Bounds) -> Class {
        Class::of(self.range(area))
    }

    /// The field at a point by every step in turn, which is what culling must equal.
    pub(super) fn density_unculled(&self, point: Vec3) -> f32 {
        self.run(&self.index.whole, point)
    }

    /// Each feature's box of influence.
    pub(super) fn influences(&self) -> impl Iterator<Item = Bounds> {
        self.steps.iter().map(|step| step.influence)
    }
}

impl Shape {
    /// A box that holds it, before noise and domains. A side may be infinite.
    pub fn bounds(&self) -> Bounds {
        solid::Solid::new(self).extent(0.0)
    }
}

impl Feature {
    /// Whether a mesher should keep its edges sharp.
    fn is_sharp(&self) -> bool {
        let edged = matches!(
            self.shape,
            Shape::Block { .. } | Shape::Column { .. } | Shape::Crystal { .. } | Shape::Way(_)
        );
        edged && self.blend == Milli(0) && self.roughness.is_none()
    }
}

/// Also turns NaN into a number, on which all vector levels agree.
#[inline(always)]
fn in_range(point: Vec3) -> Vec3 {
    point.map(|axis| axis.within(-RANGE, RANGE))
}

fn fractal(noise: &Noise) -> Fractal {
    let frequency =
        |wavelength: Milli| if wavelength.0 > 0 { 1.0 / wavelength.get().max(0.5) } else { 0.0 };
    let frequencies = [noise.across, noise.across, noise.up].map(frequency);
    Fractal::new(noise.seed, frequencies, u32::from(noise.octaves.min(6)))
}

fn channels_exist(blocks: &Blocks) -> bool {
    let noise = |noise: &u8| usize::from(*noise) < blocks.noises.len();
    let domain = |domain: &Domain| match domain {
        Domain::Warp { noises, .. } => noises.iter().all(noise),
        Domain::Lattice(_) => true,
    };
    let feature = |feature: &Feature| {
        let inputs = match feature.shape {
            Shape::Worms { noises, .. } => noises.iter().all(noise),
            Shape::Terrain => blocks.terrain.is_some(),
            _ => true,
        };
        inputs
            && feature.roughness.is_none_or(|roughness| noise(&roughness.noise))
            && feature.domain.is_none_or(|domain| usize::from(domain) < blocks.domains.len())
    };
    blocks.noises.len() <= MAX_NOISES
        && blocks.domains.len() <= MAX_DOMAINS
        && blocks.features.len() <= usize::from(u16::MAX)
        && blocks.terrain.as_ref().is_none_or(|terrain| (1..=255).contains(&terrain.biomes.len()))
        && blocks.domains.iter().all(domain)
        && blocks.features.iter().all(feature)
}
