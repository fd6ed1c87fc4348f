//! Where the surface crosses an edge of the lattice, and its normal there.

use std::hint::select_unpredictable;

use glam::{IVec3, Vec3};

use super::LATTICE;
use super::site::{Crop, Paint, Probes, Site};
use crate::real::Real;
use crate::strate::BRICK;
use crate::strate::field::NUDGED;

/// A crossing is found when Newton's method would move it by less than this share of a cell.
/// That last move is still made, and only beside a sharp edge can it follow the wrong face.
const NEAR_ENOUGH: f32 = 0.12;
const NEAR_ENOUGH_IF_SHARP: f32 = 0.02;
/// Halving a cell this often leaves less than that.
const ROUNDS: usize = 7;
/// No continuous part of a field is this steep.
const JUMP: f32 = 12.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    /// The edge's lower end in its brick, from 0 to 32.
    pub corner: [u8; 3],
    pub axis: u8,
    /// Whether that end is rock.
    pub from_rock: bool,
    /// Whether a feature with sharp edges may show near it.
    pub is_sharp: bool,
    /// How far along the edge it lies, from 0 to 1.
    pub share: f32,
    /// The field's magnitude at the end where that is less.
    clearance: f32,
    pub normal: Vec3,
    pub paint: Paint,
}

impl Crossing {
    /// A first guess, from the field at the edge's ends.
    #[inline]
    pub fn between(corner: [u8; 3], axis: u8, [low, high]: [f32; 2]) -> Self {
        let (share, paint) = (low / (low - high), Paint::default());
        let (from_rock, clearance) = (low < 0.0, low.abs().lesser(high.abs()));
        Self {
            corner,
            axis,
            from_rock,
            is_sharp: false,
            share,
            clearance,
            normal: Vec3::ZERO,
            paint,
        }
    }

    #[inline]
    fn heading(&self) -> Vec3 {
        static AXES: [Vec3; 3] = Vec3::AXES;
        AXES[usize::from(self.axis)]
    }

    /// In cells from the start of the brick's lattice.
    #[inline]
    pub fn place(&self) -> Vec3 {
        Vec3::from(self.corner.map(f32::from)) + self.heading() * self.share
    }

    /// Whether its edge lies on a face of the brick.
    #[inline]
    pub fn is_on_rim(&self) -> bool {
        let is_outer = |axis: usize| u8::from(usize::from(self.corner[axis]) % BRICK == 0) << axis;
        (is_outer(0) | is_outer(1) | is_outer(2)) & !(1 << self.axis) != 0
    }

    /// The four cells round its edge, anticlockwise when seen from the upper end.
    #[inline]
    pub fn cells(&self) -> [IVec3; 4] {
        let last = IVec3::from(self.corner.map(i32::from));
        let [u, v] = [1, 2].map(|turn| IVec3::AXES[(usize::from(self.axis) + turn) % 3]);
        [last - u - v, last - v, last, last - u]
    }
}

/// Moves guesses onto the surface, and gives them normals and paint.
pub(super) fn settle(
    site: &mut Site,
    crop: &Crop,
    cell: f32,
    probes: &mut Probes,
    crossings: &mut [Crossing],
) {
    let is_sharp = site.is_sharp(crop);
    let tolerance = cell * if is_sharp { NEAR_ENOUGH_IF_SHARP } else { NEAR_ENOUGH };
    let nudge = site.nudge(cell, is_sharp);
    for crossings in crossings.chunks_mut(NUDGED) {
        // Each is a crossing that is still sought, and the shares that are known to enclose it.
        let mut open: Vec<_> = (0..crossings.len()).map(|at| (at, [0.0, 1.0])).collect();
        for round in 1..=ROUNDS {
            for (lane, (at, _)) in open.iter().enumerate() {
                probes.put(lane, LATTICE + crossings[*at].place() * cell);
            }
            site.probe(crop, probes, open.len(), nudge);
            let mut left = 0;
            for lane in 0..open.len() {
                let (at, [low, high]) = open[lane];
                let crossing = &mut crossings[at];
                let Crossing { share, from_rock, .. } = *crossing;
                let (value, slope) = (probes.density(lane), probes.slope(lane, crossing.axis));
                let next = share - value / (slope * cell);
                let is_sound = ((slope > 0.0) == from_rock) & (probes.steepness(lane) < JUMP);
                // An edge that runs close along another face must not take that face's normal.
                let near_enough = (crossing.clearance * 0.25).within(nudge * 0.4, tolerance);
                let is_found = is_sound & ((next - share).abs() * cell < near_enough);
                if is_found || round == ROUNDS {
                    (crossing.paint, crossing.is_sharp) =
                        (site.paint(crop, probes, lane), is_sharp);
                }
                if is_found {
                    (crossing.share, crossing.normal) =
                        (next.within(0.0, 1.0), probes.normal(lane));
                    continue;
                }
                let is_before = (value < 0.0) == from_rock;
                let [low, high] = select_unpredictable(is_before, [share, high], [low, share]);
                let is_inside = is_sound && low < next && next < high;
                crossing.share = if is_inside { next } else { (low + high) * 0.5 };
                (open[left], left) = ((at, [low, high]), left + 1);
            }
            open.truncate(left);
            if open.is_empty() {
                break;
            }
        }
        open.into_iter().for_each(|(at, span)| feel(site, cell, &mut crossings[at], span));
    }
}

/// Finds a crossing by signs alone. The field jumps at a stair's riser, and has no gradient there.
#[cold]
fn feel(site: &Site, cell: f32, crossing: &mut Crossing, span: [f32; 2]) {
    /// How far to the side the surface is found again, in cells.
    const ASIDE: f32 = 1.0 / 16.0;
    let Crossing { from_rock, axis, .. } = *crossing;
    let (start, heading) = (Vec3::from(crossing.corner.map(f32::from)), crossing.heading());
    let is_before = |aside: Vec3, share: f32| {
        (site.density(LATTICE + (start + aside + heading * share) * cell) < 0.0) == from_rock
    };
    let halve = |aside: Vec3, [mut low, mut high]: [f32; 2]| {
        while high - low > 1.0 / 512.0 {
            let middle = low.midpoint(high);
            *if is_before(aside, middle) { &mut low } else { &mut high } = middle;
        }
        low.midpoint(high)
    };
    let share = halve(Vec3::ZERO, span);
    let mut normal = heading;
    for across in [1, 2].map(|turn| Vec3::AXES[(usize::from(axis) + turn) % 3]) {
        let [low, high] = [share - ASIDE * 6.0, share + ASIDE * 6.0];
        let encloses =
            |step: &f32| is_before(across * *step, low) && !is_before(across * *step, high);
        if let Some(step) = [ASIDE, -ASIDE].into_iter().find(encloses) {
            normal -= across * ((halve(across * step, [low, high]) - share) / step);
        }
    }
    (crossing.share, crossing.normal) =
        (share, normal.normalize() * if from_rock { 1.0 } else { -1.0 });
}
