//! A feature, ready to apply: the channels that it reads, its join and its box of influence.

use glam::Vec3;

use super::REACH;
use super::channel::{Channel, Slot};
use super::solid::{Distance, Solid};
use crate::real::{Interval, Real};
use crate::strate::{Blocks, Bounds, Domain, Feature, Join, Shape, Side};

/// More than the rounding of a blend, whose float formula is not quite monotonic.
const SLACK: f32 = 1e-4;

/// A later feature that comes this near to the surface owns it, so that a path shows on its floor.
const TIE: f32 = 0.02;

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub solid: Solid,
    /// Where it reads its point.
    pub position: [Slot; 3],
    /// Where it reads what [`Solid::distance`] takes, or a seam's other field.
    pub inputs: [Slot; 2],
    /// Where it reads its roughness.
    pub noise: Slot,
    /// All of those, as bits.
    pub reads: u64,
    /// The lattice that repeats it, as an index into the domains.
    pub lattice: Option<u8>,
    /// It changes nothing outside this.
    pub influence: Bounds,
    /// Whether a mesh keeps its edges sharp.
    pub is_sharp: bool,
    pub rough_walls: f32,
    pub rough_flats: f32,
    pub merge: Merge,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Merge {
    /// A union, on the field times `sign`: 1 fills and −1 carves.
    Union { sign: f32, blend: f32, bulge: f32 },
    /// The other field's share grows by `rate` for each metre up.
    Fade { rate: f32 },
}

/// What a step does to all of a box.
pub(super) enum Effect {
    Nothing,
    /// The result is the same whatever came before, so the field may as well start from `start`.
    Replaces {
        start: f32,
        range: Interval,
    },
    Changes(Interval),
}

impl Step {
    pub fn new(feature: &Feature, blocks: &Blocks) -> Self {
        let solid = Solid::new(&feature.shape);
        let (noise, rough_walls, rough_flats) =
            feature.roughness.map_or((Channel::Zero, 0.0, 0.0), |roughness| {
                (Channel::Noise(roughness.noise), roughness.walls.get(), roughness.flats.get())
            });
        let inputs = match feature.shape {
            Shape::Worms { noises, .. } => noises.map(Channel::Noise),
            Shape::Terrain => [Channel::Height, Channel::Crag],
            Shape::Seam { side, .. } => [Channel::Beyond(side), Channel::Zero],
            _ => [Channel::Zero; 2],
        };
        let roughness = rough_walls.abs().max(rough_flats.abs());
        let (merge, mut influence) = match feature.shape {
            Shape::Seam { side, level, band } => {
                let (level, band) = (level.get(), band.get().max(0.1));
                let reach = band + roughness + 0.01;
                let (rate, influence) = match side {
                    Side::Above => (0.5 / band, Bounds::layer(level - reach, f32::INFINITY)),
                    Side::Below => (-0.5 / band, Bounds::layer(f32::NEG_INFINITY, level + reach)),
                };
                (Merge::Fade { rate }, influence)
            }
            _ => {
                let sign = if feature.join == Join::Fill { 1.0 } else { -1.0 };
                let blend = feature.blend.get().max(0.0);
                let bulge = if blend > 0.0 { 0.25 / blend } else { 0.0 };
                (
                    Merge::Union { sign, blend, bulge },
                    solid.extent(REACH + blend + roughness + 0.01),
                )
            }
        };
        let mut lattice = None;
        match feature.domain.map(|domain| blocks.domains[usize::from(domain)]) {
            Some(Domain::Warp { reach, .. }) => {
                influence = influence.grown(Vec3::new(reach.get(), reach.get(), 0.0).abs());
            }
            Some(Domain::Lattice(grid)) => {
                // An empty cell lifts its copy far away, and one without a bottom still reaches here.
                let lift =
                    if influence.min.z.is_finite() { grid.lift.get().abs() } else { f32::INFINITY };
                influence = Bounds::layer(influence.min.z - lift, influence.max.z + lift);
                lattice = feature.domain;
            }
            None => {}
        }
        let axis = |axis| feature.domain.map_or(Channel::Axis(axis), |at| Channel::Moved(at, axis));
        let position = [0, 1, 2].map(|index| axis(index).slot());
        let (inputs, noise) = (inputs.map(Channel::slot), noise.slot());
        Self {
            solid,
            position,
            inputs,
            noise,
            reads: position.iter().chain(&inputs).fold(noise.bit(), |bits, slot| bits | slot.bit()),
            lattice,
            influence,
            is_sharp: feature.is_sharp(),
            rough_walls,
            rough_flats,
            merge,
        }
    }

    /// The solid's distance with its noise.
    #[inline(always)]
    pub fn roughen<R: Real>(&self, distance: Distance<R>, inputs: [R; 2], mut noise: R) -> R {
        if self.noise == Channel::Zero.slot() {
            return distance.walls.greater(distance.flats);
        }
        if matches!(self.solid, Solid::Terrain) {
            noise = noise * inputs[1];
        }
        (distance.walls + noise * self.rough_walls)
            .greater(distance.flats + noise * self.rough_flats)
    }

    /// The field after this step, from the field before it.
    #[inline(always)]
    pub fn apply<R: Real>(&self, field: R, point: [R; 3], inputs: [R; 2], noise: R) -> R {
        self.merged(
            field,
            self.roughen(self.solid.distance(point, inputs), inputs, noise),
            inputs[0],
        )
    }

    /// The same, from the rough distance and a seam's other field.
    #[inline(always)]
    pub fn merged<R: Real>(&self, field: R, distance: R, beyond: R) -> R {
        match self.merge {
            Merge::Union { sign, blend, bulge } => {
                union(field * sign, distance, blend, bulge) * sign
            }
            Merge::Fade { rate } => {
                (field + (beyond - field) * share(distance, rate)).within(-REACH, REACH)
            }
        }
    }

    /// The greatest distance at which the step makes the surface, given the field before it.
    #[inline(always)]
    pub fn claim<R: Real>(&self, field: R) -> R {
        match self.merge {
            Merge::Union { sign, .. } => (field * sign + TIE).at_most(REACH.next_down()),
            Merge::Fade { .. } => field.constant(f32::NEG_INFINITY),
        }
    }

    /// Suppose that the field's values outside `wanted` matter after this step only for their sign.
    /// Gives the same before it, or nothing if a step that keeps so far away changes none of them.
    #[inline]
    pub fn wanted_before(&self, wanted: Interval, least_distance: f32) -> Option<Interval> {
        let Merge::Union { sign, blend, .. } = self.merge else {
            return Some(Interval::new(-REACH, REACH));
        };
        let Interval { low, high } = wanted * sign;
        let gap = least_distance - high - SLACK;
        // Values that lie `gap` and `more` above `high` blend to it when √gap + √more = √blend.
        let more = (blend.sqrt() - gap.at_least(0.0).sqrt()).square() + SLACK;
        (gap <= blend).then(|| Interval::new(low, high + more) * sign)
    }

    /// What it does to a box, given bounds on the field so far and on its own rough distance.
    #[inline(always)]
    pub fn effect(&self, field: Interval, distance: Interval, beyond: Interval) -> Effect {
        match self.merge {
            Merge::Union { sign, blend, bulge } => {
                let (field, slack) = (field * sign, if blend > 0.0 { SLACK } else { 0.0 });
                if distance.low >= (field.high + TIE).lesser(REACH) + blend + slack {
                    return Effect::Nothing;
                }
                if distance.high <= (field.low - blend - slack).greater(-REACH) {
                    let range = distance.within(-REACH, REACH) * sign;
                    return Effect::Replaces { start: REACH * sign, range };
                }
                let low = union(field.low, distance.low, blend, bulge);
                let high = union(field.high, distance.high, blend, bulge);
                Effect::Changes(
                    Interval::new(low, high).widened(slack).within(-REACH, REACH) * sign,
                )
            }
            Merge::Fade { rate } => match share(distance, rate) {
                Interval { high: 0.0, .. } => Effect::Nothing,
                share => Effect::Changes(
                    field.towards(beyond, share).widened(SLACK).within(-REACH, REACH),
                ),
            },
        }
    }
}

/// The quadratic smooth minimum, which is the plain one when the two differ by `blend` or more.
#[inline(always)]
fn union<R: Real>(field: R, distance: R, blend: f32, bulge: f32) -> R {
    if blend == 0.0 {
        return field.lesser(distance).at_least(-REACH);
    }
    let overlap = (-(field - distance).abs() + blend).at_least(0.0);
    (field.lesser(distance) - overlap.square() * bulge).at_least(-REACH)
}

#[inline(always)]
fn share<R: Real>(height: R, rate: f32) -> R {
    (height * rate + 0.5).within(0.0, 1.0)
}
