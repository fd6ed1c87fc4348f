//! Paints streets, and what stands in them.

use super::{Patch, Street};
use crate::city::canvas::{Canvas, Paint};
use crate::city::shape::{Direction, HalfPlane, Point, Side, TILE};
use crate::city::{Fixture, Ground, Plot};

/// A patch on the city's edge lays the far half of its street too.
const FAR_HALF: i64 = 4 * TILE;

impl Side {
    pub fn half_width(&self) -> i64 {
        self.street.map_or(0, Street::half_width)
    }
}

impl Patch {
    /// The carriageways. They overlap those of other patches, so all of them are painted first.
    pub fn paint_roads(&self, canvas: &mut Canvas) {
        let spilled = || self.shape.planes().map(|plane| plane.inset(-FAR_HALF));
        if self.is_built() {
            let plot = canvas.plot(Plot { zoning: None, storeys: 0, ..self.plot });
            canvas.fill_convex(&self.bounds, spilled(), &[Ground::Road.into(), plot]);
            return;
        }
        for side in self.shape.0.iter().filter(|side| side.street >= Some(Street::Avenue)) {
            let near_half = side.plane.inset(FAR_HALF).opposite();
            canvas.fill_convex(&self.bounds, spilled().chain([near_half]), &[Ground::Road.into()]);
        }
    }

    /// Pavements, rails, walls, barriers, trees and lamps.
    pub fn paint_street_furniture(&self, canvas: &mut Canvas) {
        if self.is_built() {
            let kerbs = self
                .shape
                .0
                .iter()
                .map(|side| side.plane.inset(side.street.map_or(0, Street::kerb)));
            canvas.fill_convex(&self.bounds, kerbs, &[Ground::Pavement.into()]);
        }
        for (side, end) in self.shape.edges() {
            if !canvas.window.reaches(side.plane.inset(side.half_width()).opposite()) {
                continue;
            }
            // The band between two depths in tiles, kept that far from the patch's other sides.
            let mut band = |depths: [i64; 2], clearance: &dyn Fn(&Side) -> i64, paint: Paint| {
                let others = self.shape.0.iter().filter(|other| other.plane != side.plane);
                let planes = others.map(|other| other.plane.inset(clearance(other)));
                let [near, far] = depths.map(|depth| side.plane.inset(depth * TILE));
                canvas.fill_convex(&self.bounds, planes.chain([near, far.opposite()]), &[paint]);
            };
            match side.street {
                Some(Street::Spine) => band([1, 4], &|_| -TILE, Ground::Rail.into()),
                Some(Street::Walled) => {
                    band([-1, 2], &|_| 0, Ground::Dirt.into());
                    band(
                        [2, 5],
                        &|other| other.half_width().min(8 * TILE),
                        Fixture::Rampart.into(),
                    );
                }
                Some(Street::Frontier) => {
                    band([-1, 8], &Side::half_width, Ground::Dirt.into());
                    band([6, 7], &|_| 0, Fixture::Checkpoint.into());
                    band([5, 9], &Side::half_width, Fixture::Booth.into());
                    band([5, 9], &|other| other.half_width() + 5 * TILE, Fixture::Barrier.into());
                }
                _ => {}
            }
            match side.street.filter(|_| self.is_built()) {
                Some(Street::Plain) => self.line_with(canvas, &side, end, Fixture::Lamp, 3, 36),
                Some(Street::Avenue) => self.line_with(canvas, &side, end, Fixture::Lamp, 3, 24),
                Some(Street::Boulevard | Street::Spine) => {
                    self.line_with(canvas, &side, end, Fixture::Tree, 5, 11)
                }
                _ => {}
            }
        }
    }

    /// Single tiles with free tiles all round, so that they cut nothing off.
    fn line_with(
        &self,
        canvas: &mut Canvas,
        side: &Side,
        end: Point,
        fixture: Fixture,
        from_lots: i64,
        spacing: i64,
    ) {
        let along = Direction::between(side.start, end);
        let start =
            side.start.moved(side.plane.inward, side.half_width() - from_lots * TILE + TILE / 4);
        let length = HalfPlane::new(start, along).depth(end);
        let count = length / (spacing * TILE);
        for index in 0..count {
            let point = start.moved(along, length * (2 * index + 1) / (2 * count));
            let is_clear = |other: &Side| {
                other.plane == side.plane || other.plane.depth(point) > other.half_width()
            };
            if canvas.window.contains(point.tile()) && self.shape.0.iter().all(is_clear) {
                canvas.set(point.tile(), fixture);
            }
        }
    }
}
