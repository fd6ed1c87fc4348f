//! Which bricks to show, at which levels, and in which order.

use std::collections::HashSet;

use glam::{DVec3, IVec3};

use super::BrickId;
use crate::Error;
use crate::strate::RANGE;
use crate::strate::rock::within_world;

/// A view with more bricks than this is a mistake.
const MOST_BRICKS: usize = 1 << 20;

/// How far someone sees, and how well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// Where they are.
    pub eye: [f64; 3],
    /// Rock within this distance has the finest level, and each doubling of it one level more.
    pub near: f64,
    /// Rock beyond this distance is left out.
    pub far: f64,
    /// Rock below the first of these heights or above the second is left out. Both may be infinite.
    pub heights: [f64; 2],
}

impl Sight {
    /// The finest level alone, which is what a player collides with.
    pub fn collision(eye: [f64; 3], radius: f64) -> Self {
        Self { eye, near: radius, far: radius, heights: [f64::NEG_INFINITY, f64::INFINITY] }
    }
}

/// Bricks that do not overlap. Their meshes and seams have no open edge but at the view's border.
#[derive(Clone, Debug, Default)]
pub struct View {
    order: Vec<BrickId>,
    members: HashSet<BrickId>,
}

impl View {
    /// What someone sees.
    pub fn new(sight: Sight) -> Result<Self, Error> {
        let Sight { eye, near, far, heights: [bottom, top] } = sight;
        within_world(eye.into())?;
        if !(near > 0.0 && far >= 0.0 && bottom <= top) {
            return Err(Error::Invalid(
                "a sight needs distances above 0, and its heights in order",
            ));
        }
        let range = f64::from(RANGE);
        let min = (DVec3::from(eye) - far.min(range)).max(DVec3::new(-range, -range, bottom));
        let max = (DVec3::from(eye) + far.min(range)).min(DVec3::new(range, range, top));
        let distance = |id: BrickId| Some(id.distance(eye)).filter(|distance| *distance <= far);
        Self::graded([min.into(), max.into()], near, BrickId::COARSEST, &distance)
    }

    /// The bricks in a box, graded by any measure of distance, such as that from a route.
    /// A brick without a distance is left out.
    pub fn graded(
        region: [[f64; 3]; 2],
        near: f64,
        coarsest: u8,
        distance: &dyn Fn(BrickId) -> Option<f64>,
    ) -> Result<Self, Error> {
        let [min, max] = region.map(DVec3::from);
        [min, max].into_iter().try_for_each(within_world)?;
        let (mut chosen, mut open) = (Vec::new(), Vec::new());
        for root in BrickId::within(region, coarsest.min(BrickId::COARSEST)) {
            open.push(root);
            while let Some(id) = open.pop() {
                let [least, greatest] = id.corners().map(DVec3::from);
                let is_inside = (least.cmplt(max) & min.cmplt(greatest)).all();
                let Some(distance) = is_inside.then(|| distance(id)).flatten() else { continue };
                if id.level > 0 && distance <= near * f64::from(1 << (id.level - 1)) {
                    let first = BrickId { level: id.level - 1, at: id.at.map(|at| at * 2) };
                    open.extend(
                        (0..8).map(|at| first.beside(IVec3::new(at & 1, at >> 1 & 1, at >> 2))),
                    );
                } else if chosen.len() < MOST_BRICKS {
                    chosen.push((distance, id));
                } else {
                    return Err(Error::Invalid("a view has at most 1,048,576 bricks"));
                }
            }
        }
        chosen.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let order: Vec<BrickId> = chosen.into_iter().map(|(_, id)| id).collect();
        Ok(Self { members: order.iter().copied().collect(), order })
    }

    /// Its bricks from near to far, so that what the player stands on is ready first.
    pub fn bricks(&self) -> &[BrickId] {
        &self.order
    }

    /// Whether it has that brick, at that level.
    pub fn contains(&self, id: BrickId) -> bool {
        self.members.contains(&id)
    }

    /// The other bricks that a brick's seam is made from. The seam holds while they stay the same.
    pub fn around(&self, id: BrickId) -> Vec<BrickId> {
        let steps = (0..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1);
        let mut around: Vec<BrickId> = steps
            .filter(|step| matches!(step.abs().element_sum(), 1 | 2))
            .filter_map(|step| id.beside(step).lineage().find(|other| self.contains(*other)))
            .collect();
        around.sort_unstable();
        around.dedup();
        around
    }
}
