//! Sets out furniture, trees and machines in rows.

use super::frame::{Area, Pen};
use crate::Seed;
use crate::city::TilePos;
use crate::city::canvas::Paint;
use crate::city::mask::Mask;
use crate::city::rules::{Prop, PropShape};
use crate::city::shape::TILE;

impl Prop {
    pub fn paints(&self) -> impl Iterator<Item = Paint> + use<> {
        self.ground.map(Paint::from).into_iter().chain(self.fixture.map(Paint::from))
    }
}

/// Adds to `placed` the props of an area. One that is small enough to fit must lie wholly in `room`.
pub fn set_out(prop: &Prop, pen: &Pen, area: Area, room: &Mask, seed: Seed, placed: &mut Mask) {
    let frame = pen.frame;
    let (width, length) = (i64::from(prop.width) * TILE, i64::from(prop.length) * TILE);
    match prop.shape {
        PropShape::Cross => {
            pen.draw(placed, Area::around(area.middle(), width, area.depth()));
            pen.draw(placed, Area::around(area.middle(), area.width(), length));
        }
        PropShape::Corner => {
            let end = |[low, high]: [i64; 2], size: i64, is_low: bool| {
                if is_low { [low, low + size + TILE] } else { [high - size - TILE, high] }
            };
            let first = seed.below(4);
            let mut corners = (first..first + 4).map(|corner| Area {
                u: end(area.u, width, corner & 1 == 0),
                v: end(area.v, length, corner & 2 == 0),
            });
            let is_free = |corner: &Area| {
                let inner = Area::around(
                    corner.middle(),
                    (width - 2 * TILE).max(0),
                    (length - 2 * TILE).max(0),
                );
                inner.corners().iter().all(|&point| frame.holds(room, point))
            };
            if let Some(corner) = corners.find(is_free) {
                pen.draw(placed, corner);
            }
        }
        PropShape::Box | PropShape::Round => {
            let is_endless = prop.fixture.is_none() && prop.shape == PropShape::Box;
            for_each_spot(prop, area, seed, |middle| {
                let spot = Area::around(middle, width, length);
                let centre = frame.point(middle[0], middle[1]).tile();
                if prop.width.max(prop.length) == 1 {
                    placed.add_run(centre.y, centre.x..centre.x + 1);
                } else if prop.shape == PropShape::Round {
                    let fitting = Area::around(middle, width * 4 / 5, width * 4 / 5);
                    if fitting.corners().iter().all(|&corner| frame.holds(room, corner)) {
                        add_disc(placed, centre, prop.width.into());
                    }
                } else if is_endless
                    || spot.corners().iter().all(|&corner| frame.holds(room, corner))
                {
                    pen.draw(placed, spot);
                }
            });
        }
    }
}

fn add_disc(mask: &mut Mask, centre: TilePos, diameter: i32) {
    for down in -diameter / 2..=diameter / 2 {
        let half = (diameter * diameter - 4 * down * down).isqrt() / 2;
        mask.add_run(centre.y + down, centre.x - half..centre.x + half + 1);
    }
}

/// A lattice centred in the area, thinned and shaken.
fn for_each_spot(prop: &Prop, area: Area, seed: Seed, mut visit: impl FnMut([i64; 2])) {
    const WALKWAY: i64 = 5 * TILE;
    let axis = |extent: i64, size: u16, spacing: u16, middle: i64| {
        let spacing = i64::from(spacing) * TILE;
        let gaps = (extent - WALKWAY - i64::from(size) * TILE).max(0) / spacing;
        (0..gaps + 1).map(move |index| middle - gaps * spacing / 2 + index * spacing)
    };
    let [middle_u, middle_v] = area.middle();
    let columns = axis(area.width(), prop.width, prop.across, middle_u);
    let (most, mut index) = (i32::from(prop.jitter) * TILE as i32, 0);
    for v in axis(area.depth(), prop.length, prop.along, middle_v) {
        for u in columns.clone() {
            let seed = seed.nth(index);
            index += 1;
            if seed.chance(prop.percent.into()) {
                let shake = |axis| i64::from(seed.at(axis).between(-most, most));
                visit([u + shake(0), v + shake(1)]);
            }
        }
    }
}
