//! Questions about shape, which one field, one strate and a whole descent all answer.

use glam::{DVec3, Vec3};

use super::mesh::{self, Brick, BrickId, Mesh, Piece, WaterMesh};
use super::trace::{self, Capsule, Hit};
use super::{Bounds, Class, Field, RANGE, Strate, Strates, Waters};
use crate::Error;

/// No descent is this deep, in metres.
const DEEPEST: f64 = 1e6;

/// Rock that can be meshed and traced. All positions are metres in the season's frame.
///
/// The answers keep no state, so any number of threads may ask at once.
pub trait Rock {
    /// The fields that reach between two heights, from the top down. Only this crate can make one.
    #[doc(hidden)]
    fn layers(&self, heights: [f64; 2]) -> Result<Vec<Layer<'_>>, Error>;

    /// Meshes the inside of one brick, without looking at any other.
    fn brick(&self, id: BrickId) -> Result<Brick, Error> {
        Ok(mesh::brick(&around_brick(self, id)?, id))
    }

    /// The strip that joins a brick to those round it, whatever their levels.
    ///
    /// `find` gives the bricks that [`View::around`](super::View::around) lists, and no brick that
    /// is outside the view.
    fn seam<'b>(
        &self,
        brick: &'b Brick,
        find: &dyn Fn(BrickId) -> Option<&'b Brick>,
    ) -> Result<Mesh, Error> {
        mesh::seam(brick, find, &|id| around_brick(self, id))
    }

    /// The surface of the water in one brick. It runs a little way in under its shores.
    fn water_mesh(&self, id: BrickId) -> Result<WaterMesh, Error> {
        Ok(mesh::water(&around_brick(self, id)?, id))
    }

    /// A brick's mesh, its seam and its water together. `find` is as for [`Rock::seam`].
    fn piece<'b>(
        &self,
        brick: &'b Brick,
        find: &dyn Fn(BrickId) -> Option<&'b Brick>,
    ) -> Result<Piece, Error> {
        let rock = brick.mesh.joined(&self.seam(brick, find)?);
        Ok(Piece { id: brick.id, rock, water: self.water_mesh(brick.id)? })
    }

    /// Whether the box between two opposite corners is proved to be all rock or all air.
    fn classify(&self, corners: [[f64; 3]; 2]) -> Result<Class, Error> {
        let [a, b] = corners.map(DVec3::from);
        let class = |layer: &Layer| {
            let area = Bounds::spanning(layer.local(a), layer.local(b));
            layer.meets(area).then(|| layer.field.class(area))
        };
        let layers = between(self, &[a, b], 0.01)?;
        let both = |one, other| if one == other { one } else { Class::Unknown };
        Ok(layers.iter().filter_map(class).reduce(both).unwrap_or(Class::Unknown))
    }

    /// The first rock on a segment, to a millimetre. No rock a centimetre thick is missed.
    fn segment(&self, from: [f64; 3], to: [f64; 3]) -> Result<Option<Hit>, Error> {
        let [from, to] = [from, to].map(DVec3::from);
        let layers = between(self, &[from, to], 0.0)?;
        Ok(first(layers.iter().filter_map(|layer| trace::segment(layer, from, to))))
    }

    /// The first rock within `reach` metres in a direction, whose length does not matter.
    fn ray(&self, from: [f64; 3], direction: [f64; 3], reach: f64) -> Result<Option<Hit>, Error> {
        let heading = DVec3::from(direction).try_normalize().filter(|_| reach >= 0.0);
        let heading = heading.ok_or(Error::Invalid("a ray needs a direction and a reach"))?;
        self.segment(from, (DVec3::from(from) + heading * reach).into())
    }

    /// Where a capsule first touches rock as it moves, to a centimetre.
    fn sweep(&self, capsule: Capsule, motion: [f64; 3]) -> Result<Option<Hit>, Error> {
        let ([a, b], motion) = (capsule.ends.map(DVec3::from), DVec3::from(motion));
        if !(capsule.radius > 0.0 && a.distance(b) + 2.0 * capsule.radius <= Capsule::LONGEST) {
            return Err(Error::Invalid("a capsule needs a radius, and is at most 32 m long"));
        }
        let layers = between(self, &[a, b, a + motion, b + motion], capsule.radius + 0.1)?;
        Ok(first(layers.iter().filter_map(|layer| trace::sweep(layer, capsule, motion))))
    }
}

/// A field, and its place in the season.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub(super) field: &'a Field,
    pub(super) waters: Option<&'a Waters>,
    pub(super) depth: u32,
    /// Where its own frame starts.
    pub(super) origin: DVec3,
    /// It answers from this height in its own frame, and up to the next.
    pub(super) owned: [f32; 2],
}

impl Layer<'_> {
    pub(super) fn local(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }

    /// Whether it answers for any of a box in its own frame.
    pub(super) fn meets(&self, area: Bounds) -> bool {
        area.max.z >= self.owned[0] && area.min.z < self.owned[1]
    }
}

impl Rock for Field {
    fn layers(&self, _: [f64; 2]) -> Result<Vec<Layer<'_>>, Error> {
        let owned = [f32::NEG_INFINITY, f32::INFINITY];
        Ok(vec![Layer { field: self, waters: None, depth: 0, origin: DVec3::ZERO, owned }])
    }
}

impl Rock for Strate {
    fn layers(&self, _: [f64; 2]) -> Result<Vec<Layer<'_>>, Error> {
        Ok(vec![self.layer([false; 2])])
    }
}

impl Rock for Strates<'_> {
    fn layers(&self, [low, high]: [f64; 2]) -> Result<Vec<Layer<'_>>, Error> {
        let mut layers = Vec::new();
        for depth in self.at_height(high)?.plan().strate.depth..self.count() {
            let layer = self.get(depth)?.layer([depth + 1 < self.count(), depth > 0]);
            layers.push(layer);
            if layer.origin.z < low {
                break;
            }
        }
        Ok(layers)
    }
}

impl Strate {
    /// `ends` tells whether another strate takes over below it, and above it.
    fn layer(&self, ends: [bool; 2]) -> Layer<'_> {
        // On a binary fraction, a point of the mesher's lattice has the same bits from every brick.
        let metres = |millimetres: i64| (millimetres as f64 * 1.024).round() / 1024.0;
        let row = &self.plan().strate;
        let (bottom, top) = (metres(row.bottom_mm), metres(row.top_mm));
        Layer {
            field: self.field(),
            waters: Some(self.waters()),
            depth: row.depth,
            origin: DVec3::Z * bottom,
            owned: [
                if ends[0] { 0.0 } else { f32::NEG_INFINITY },
                if ends[1] { (top - bottom) as f32 } else { f32::INFINITY },
            ],
        }
    }
}

/// Refuses a point that is not a number, or that lies beyond the field.
pub(super) fn within_world(point: DVec3) -> Result<(), Error> {
    let is_inside = point.abs().cmple(DVec3::new(RANGE.into(), RANGE.into(), DEEPEST)).all();
    is_inside.then_some(()).ok_or(Error::Invalid("a point is not a number, or is beyond 8,192 m"))
}

fn between<'a>(
    rock: &'a (impl Rock + ?Sized),
    points: &[DVec3],
    margin: f64,
) -> Result<Vec<Layer<'a>>, Error> {
    points.iter().copied().try_for_each(within_world)?;
    let heights = points.iter().map(|point| point.z);
    let low = heights.clone().fold(f64::INFINITY, f64::min);
    rock.layers([low - margin, heights.fold(low, f64::max) + margin])
}

fn around_brick(rock: &(impl Rock + ?Sized), id: BrickId) -> Result<Vec<Layer<'_>>, Error> {
    if id.level > BrickId::COARSEST {
        return Err(Error::Invalid("levels of detail run from 0 to 5"));
    }
    between(rock, &id.corners().map(DVec3::from), f64::from(id.cell()) * 2.0)
}

fn first(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
