//! The route law, proved at every point by splitting boxes until intervals settle them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::field::Tape;
use super::{Bounds, Class, Field, RANGE, VOXEL, Waters};
use crate::season::PlayerSize;

/// A box that is still unsettled at this size is "unproved here".
const FINEST: f32 = 0.01;
/// Covers the rounding in the prover's own geometry.
const SLACK: f32 = 5e-4;
/// The route is proved in pieces no longer than this.
const PIECE: f32 = 1.0;
/// How thick the rock under the route must be.
const FOOTING: f32 = 2.0 * VOXEL;
/// The law takes no step as lower than this: a mesh is not that exact.
const LEAST_STEP: f32 = 0.2;

/// A player's capsule as the route law reads it, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// The capsule's radius.
    pub radius: f32,
    /// The capsule's whole height.
    pub height: f32,
    /// Half of the highest step.
    pub half_step: f32,
    /// The tangent of the steepest slope.
    pub slope: f32,
}

impl From<PlayerSize> for Walker {
    fn from(size: PlayerSize) -> Self {
        let [radius, height, step, slope] =
            [size.radius_mm, size.height_mm, size.step_mm, size.slope_mdeg]
                .map(|n| n as f32 / 1000.0);
        Self {
            radius,
            height: height.max(radius * 2.0),
            half_step: step.max(LEAST_STEP) * 0.5,
            slope: libm::tanf(slope.min(85.0).to_radians()),
        }
    }
}

/// Which part of the law fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The capsule may touch rock.
    #[error("the player's capsule may touch rock")]
    Blocked,
    /// The ground may be too far below, or too thin.
    #[error("the ground may be too far below the route, or too thin")]
    Unsupported,
    /// The line is too steep.
    #[error("the route is steeper than the player can climb")]
    Steep,
    /// The player would be in water.
    #[error("the route runs through water")]
    Wet,
    /// The line leaves the space in which the field is defined.
    #[error("the route leaves the field")]
    Astray,
}

/// Where a route could not be proved, and why.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{fault} at ({:.2}, {:.2}, {:.2})", at.x, at.y, at.z)]
pub struct Unproved {
    /// Why.
    pub fault: Fault,
    /// Where, in the field's frame.
    pub at: Vec3,
}

/// Proves that a walker can follow a line of feet from end to end, on dry ground.
pub(super) fn prove(
    field: &Field,
    waters: &Waters,
    walker: Walker,
    line: &[Vec3],
) -> Result<(), Unproved> {
    for leg in line.windows(2) {
        let (from, run) = (leg[0], leg[1] - leg[0]);
        if leg.iter().any(|end| !end.abs().cmplt(Vec3::splat(RANGE - 64.0)).all()) {
            return Err(Unproved { fault: Fault::Astray, at: from });
        }
        if run.z.abs() > run.xy().length() * walker.slope + 1e-4 {
            return Err(Unproved { fault: Fault::Steep, at: from });
        }
        stretches(leg).try_for_each(|stretch| prove_stretch(field, waters, walker, stretch))?;
    }
    Ok(())
}

/// The pieces in which a leg of a line is proved.
pub(super) fn stretches(leg: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    let (from, run) = (leg[0], leg[1] - leg[0]);
    let count = (run.length().min(4.0 * RANGE) / PIECE).ceil().max(1.0);
    let at = move |index: u32| from + run * (index as f32 / count);
    (0..count as u32).map(move |index| [at(index), at(index + 1)])
}

pub(super) fn prove_stretch(
    field: &Field,
    waters: &Waters,
    walker: Walker,
    [from, to]: [Vec3; 2],
) -> Result<(), Unproved> {
    Piece { field, walker, from, to }.prove(waters)
}

impl Walker {
    /// How far from its line the proof of a stretch reads the field.
    pub(super) fn reach(self) -> Vec3 {
        let below = self.half_step + self.radius * self.slope * 2.0 + FOOTING + PIECE;
        Vec3::new(self.radius, self.radius, below.max(self.half_step + self.height)) + 0.01
    }
}

/// A short straight part of the route.
struct Piece<'a> {
    field: &'a Field,
    walker: Walker,
    from: Vec3,
    to: Vec3,
}

impl Piece<'_> {
    fn prove(&self, waters: &Waters) -> Result<(), Unproved> {
        let Walker { radius, height, half_step, slope } = self.walker;
        let line = Bounds::spanning(self.from, self.to);
        let base = line.centre().with_z(line.min.z - half_step);
        let reach = radius + line.size().xy().length() * 0.5;
        if waters.touching(base, reach, line.size().z + height).is_some() {
            return Err(Unproved { fault: Fault::Wet, at: line.centre() });
        }
        let swept = |side: f32, below: f32, above: f32| Bounds {
            min: line.min + Vec3::new(-side, -side, below) - SLACK,
            max: line.max + Vec3::new(side, side, above) + SLACK,
        };
        let deepest = half_step + radius * slope * 2.0 + FOOTING + PIECE;
        let tape = self.field.tape_of(swept(radius, -deepest, half_step + height));
        self.clear(&tape, swept(radius, half_step, half_step + height))
            .map_err(|at| Unproved { fault: Fault::Blocked, at })?;
        self.supported(&tape, swept(radius * 0.75, 0.0, 0.0))
            .map_err(|at| Unproved { fault: Fault::Unsupported, at })
    }

    /// Proves that all of the swept capsule that lies in a box is air.
    fn clear(&self, tape: &Tape, area: Bounds) -> Result<(), Vec3> {
        let size = area.size();
        if self.distance_to_core(area.centre()) > self.walker.radius + size.length() * 0.5 + SLACK {
            return Ok(());
        }
        let tape = self.field.narrow(tape, area);
        match Class::of(tape.range) {
            Class::Air => Ok(()),
            _ if size.max_element() < FINEST => Err(area.centre()),
            _ => area
                .halves(size.max_position())
                .into_iter()
                .try_for_each(|half| self.clear(&tape, half)),
        }
    }

    /// The distance to the upright parallelogram that the capsule's axis sweeps.
    fn distance_to_core(&self, point: Vec3) -> f32 {
        let Walker { radius, height, half_step, .. } = self.walker;
        let (bottom, top) = (half_step + radius, half_step + height - radius);
        let (offset, run) = (point - self.from, self.to - self.from);
        let beside = offset - run * share_along(offset.with_z(0.0), run.with_z(0.0));
        if (bottom..=top).contains(&beside.z) {
            return beside.xy().length();
        }
        let offset = offset - Vec3::Z * beside.z.max(bottom).min(top);
        (offset - run * share_along(offset, run)).length()
    }

    /// Proves that there is footing under every column of a rectangle that is near enough to the line.
    fn supported(&self, tape: &Tape, area: Bounds) -> Result<(), Vec3> {
        let Some(lowest) = self.lowest_ground(area) else { return Ok(()) };
        // The deepest footing allowed is nearly always there. A thin deck needs a higher one.
        let highest = self.from.z.min(self.to.z).max(lowest);
        let is_footing = |share: f32| {
            let top = lowest + (highest - lowest) * share;
            let footing = Bounds { min: area.min.with_z(top - FOOTING), max: area.max.with_z(top) };
            Class::of(self.field.narrow(tape, footing).range) == Class::Rock
        };
        let size = area.size().xy();
        let shares: &[f32] = if size.max_element() > 0.1 { &[0.0] } else { &[0.0, 0.3, 0.6, 0.9] };
        if shares.iter().copied().any(is_footing) {
            return Ok(());
        }
        if size.max_element() < FINEST {
            return Err(area.centre().with_z(lowest));
        }
        area.halves(size.max_position()).into_iter().try_for_each(|half| self.supported(tape, half))
    }

    /// A height at or above the lowest at which the law lets rock begin, for all of a rectangle.
    fn lowest_ground(&self, area: Bounds) -> Option<f32> {
        let Walker { radius, half_step, slope, .. } = self.walker;
        let (offset, run) = ((area.centre() - self.from).with_z(0.0), self.to - self.from);
        let (level_run, half) = (run.with_z(0.0), area.size().xy() * 0.5);
        let nearest =
            (offset - level_run * share_along(offset, level_run)).length() - half.length();
        if nearest > radius * 0.75 + SLACK {
            return None;
        }
        // Each point of the line asks for a cone. Both of these lie above all the cones: one from
        // the line's higher end, and the ridge that they make along an endless line.
        let from_top = self.from.z.max(self.to.z) - nearest.max(0.0) * slope;
        let heading = run.xy().normalize_or(Vec2::X);
        let grade = run.z / level_run.length().max(1e-6);
        let aside =
            (offset.xy().dot(heading.perp()).abs() - half.dot(heading.perp().abs())).max(0.0);
        let along = offset.xy().dot(heading) * grade + half.dot(heading.abs()) * grade.abs();
        let ridge = self.from.z + along - aside * (slope * slope - grade * grade).max(0.0).sqrt();
        Some(from_top.min(ridge) - half_step + SLACK)
    }
}

/// How far along `run` the point nearest to `offset` is, from 0 to 1.
fn share_along(offset: Vec3, run: Vec3) -> f32 {
    (offset.dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0)
}
