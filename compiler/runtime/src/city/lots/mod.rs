//! Cuts a patch into parcels by lanes, and each parcel into lots that front a street.
//!
//! Every cut is seeded by its place in the tree, and branches outside the chunk are skipped. So a
//! lot is the same from whichever chunk it is painted.

mod access;
mod building;
mod frame;
mod lot;
mod props;

use super::Ground;
use super::canvas::Canvas;
use super::mask::MAX_COLUMNS;
use super::rules::LotStyle;
use super::shape::{HalfPlane, Shape, Side, TILE};
use super::streets::{Patch, Street};
use crate::Seed;
use frame::{Frame, Pen};
use lot::Lot;

/// Leaves a mask room for a lot's margins.
const MAX_LOT_TILES: usize = MAX_COLUMNS - 2;

/// A longer row of lots is broken by a lane.
const MAX_ROW: i64 = 170 * TILE;

pub struct Surveyor<'a> {
    pub patch: &'a Patch,
    pub styles: &'a [LotStyle],
    pub canvas: &'a mut Canvas,
}

impl<'a> Surveyor<'a> {
    pub fn paint_lots(&mut self) {
        if !self.patch.shape.may_touch(&self.canvas.window) {
            return;
        }
        let Some(land) = self.patch.shape.inset(Side::half_width) else { return };
        if self.patch.is_built() {
            self.canvas.fill_convex(&land.bounds(), land.planes(), &[Ground::Lane.into()]);
        }
        self.cut_parcels(land, self.pick_style(self.patch.seed), self.patch.seed.named("parcels"));
    }

    fn pick_style(&self, seed: Seed) -> &'a LotStyle {
        &self.styles
            [self.patch.styles[seed.named("style").weighted(&self.patch.weights).unwrap_or(0)]]
    }

    fn cut_parcels(&mut self, land: Shape, style: &'a LotStyle, seed: Seed) {
        if !land.may_touch(&self.canvas.window) {
            return;
        }
        let frame = Frame::facing_street(&land);
        let winds =
            style.room > 0 && seed.named("winds").below(2000) < self.patch.stray_permille as u32;
        let longest_row =
            if winds { (i64::from(style.frontage) * 4 * TILE).min(MAX_ROW) } else { MAX_ROW };
        let cut = if frame.area.depth() * 10 > i64::from(style.depth) * TILE * 29 {
            self.cut(&frame, true, 500, seed)
        } else if frame.area.width() > longest_row && self.patch.is_built() {
            self.cut(&frame, false, 500, seed)
        } else {
            return self.cut_lots(&land, &mut Vec::with_capacity(8), &land, style, seed);
        };
        for (half, plane) in (0..).zip([cut, cut.opposite()]) {
            let seed = seed.at(half);
            let style =
                if seed.named("restyle").chance(45) { self.pick_style(seed) } else { style };
            if let Some(part) =
                land.part(plane.inset(Street::Lane.half_width()), Some(Street::Lane))
            {
                self.cut_parcels(part, style, seed);
            }
        }
    }

    /// The parcel's planes and the `cuts` made since alone say which tiles are the lot's.
    fn cut_lots(
        &mut self,
        land: &Shape,
        cuts: &mut Vec<HalfPlane>,
        parcel: &Shape,
        style: &LotStyle,
        seed: Seed,
    ) {
        if !land.may_touch(&self.canvas.window) {
            return;
        }
        let frame = Frame::facing_street(land);
        let (width, depth) = (frame.area.width(), frame.area.depth());
        let lots = (width * 100 / (i64::from(style.frontage) * TILE) + 55) / 100;
        let cut = if depth * 100 > i64::from(style.depth) * TILE * 145 {
            self.cut(&frame, true, 500, seed)
        } else if lots > 1 {
            self.cut(&frame, false, lots / 2 * 1000 / lots, seed)
        } else if land.bounds().longer_side() > MAX_LOT_TILES {
            self.cut(&frame, depth > width, 500, seed)
        } else {
            let (patch, pen) = (self.patch, Pen::new(&frame));
            let lot = Lot { patch, style, shape: land, cuts, parcel, frame: &frame, pen, seed };
            return lot.paint(self.canvas);
        };
        for (half, plane) in (2..).zip([cut, cut.opposite()]) {
            if let Some(part) = land.part(plane, None) {
                cuts.push(plane);
                self.cut_lots(&part, cuts, parcel, style, seed.at(half));
                cuts.pop();
            }
        }
    }

    /// A line beside the street or away from it, about that far through the land.
    fn cut(&self, frame: &Frame, beside_street: bool, permille: i64, seed: Seed) -> HalfPlane {
        let stray = |purpose: &str, most: i32| {
            i64::from(seed.named(purpose).between(-most, most)) * self.patch.stray_permille / 1000
        };
        let (area, permille) = (frame.area, permille + stray("shift", 110));
        let [mut u, mut v] = area.middle();
        let inward = if beside_street {
            v = area.v[0] + area.depth() * permille / 1000;
            frame.inward
        } else {
            u = area.u[0] + area.width() * permille / 1000;
            frame.along
        };
        // A surveyed town keeps its right angles: a slight lean would only fray every wall.
        let leans = self.patch.stray_permille > 500;
        HalfPlane::new(
            frame.point(u, v),
            if leans { inward.leaning(stray("lean", 110)) } else { inward },
        )
    }
}
