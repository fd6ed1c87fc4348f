//! Where in its scope an intent needs the least earth moved.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{Flow, Scope, Site, Sites};
use crate::genesis::document::{Intent, IntentKind, Placement};
use crate::genesis::ground::{Ground, disc};
use crate::genesis::level::Frame;

const CANDIDATES: usize = 1500;
const DIRECTIONS: usize = 8;

struct Chooser<'a> {
    intent: &'a Intent,
    scope: Scope<'a>,
    ground: Ground<'a>,
    flow: &'a Flow,
    radius: f32,
}

/// A site, and roughly the kilometres of height that it is from what is wanted.
type Costed = (f32, Site);

pub(super) fn choose(
    intent: &Intent,
    earlier: &[Intent],
    sites: &Sites,
    ground: Ground,
    flow: &Flow,
) -> Option<Site> {
    let level = ground.level;
    let scope = Scope::new(intent, level, sites).ok()?;
    if let (Some(axis), IntentKind::Ridge | IntentKind::Valley | IntentKind::Isthmus) =
        (&scope.axis, intent.kind)
    {
        let (frame, line) = level.flattened(axis);
        let cell = level.cell(frame.lift(line.at(line.length() / 2.0).0))?;
        return Some(Site { cell, axis: axis.iter().map(|point| point.to_array()).collect() });
    }
    let chooser = Chooser { intent, scope, ground, flow, radius: intent.size(level) / 2.0 };
    // An author may put a lake in a basin, but no two of a kind share a place.
    let rivals = earlier
        .iter()
        .filter(|other| other.kind == intent.kind || intent.placement == Placement::Derived);
    let taken =
        |other: &Intent| Some((level.point(sites.get(&other.id)?.cell), other.size(level) / 2.0));
    let taken: Vec<(Vec3, f32)> = rivals.filter_map(taken).collect();
    let costed = |cell: usize| {
        let (cost, site) = chooser.cost(cell)?;
        let is_clear = |&(point, radius): &(Vec3, f32)| {
            level.point(site.cell).distance(point) > 1.5 * (radius + chooser.radius)
        };
        let cost =
            cost + 0.15 * chooser.scope.remoteness(site.cell) + chooser.lack_of_water(site.cell);
        (taken.iter().all(is_clear) && chooser.scope.holds(site.cell) && !cost.is_nan())
            .then_some((cost, site))
    };
    let all = chooser.scope.candidates(CANDIDATES).into_par_iter().filter_map(costed);
    all.min_by(|a, b| {
        a.0.total_cmp(&b.0)
            .then(a.1.cell.cmp(&b.1.cell))
            .then(a.1.axis.partial_cmp(&b.1.axis).unwrap_or(std::cmp::Ordering::Equal))
    })
    .map(|best| best.1)
}

fn directions() -> impl Iterator<Item = Vec2> {
    (0..DIRECTIONS).map(|at| Vec2::from_angle(PI * at as f32 / DIRECTIONS as f32))
}

fn cheapest(all: impl Iterator<Item = Costed>) -> Option<Costed> {
    all.min_by(|a, b| a.0.total_cmp(&b.0))
}

impl Chooser<'_> {
    fn cost(&self, cell: usize) -> Option<Costed> {
        let (ground, radius) = (self.ground, self.radius);
        let frame = ground.level.frame(ground.level.point(cell));
        if self.intent.kind == IntentKind::Isthmus {
            return cheapest(
                directions().filter_map(|direction| self.isthmus(cell, &frame, direction)),
            );
        }
        if !ground.is_land(frame.centre) {
            return None;
        }
        let here = |cost: f32| (cost, Site { cell, axis: Vec::new() });
        match self.intent.kind {
            IntentKind::Lake | IntentKind::DrySink => {
                let land = ground.disc(&frame, 1.5 * radius);
                let is_dry = self.intent.kind == IntentKind::DrySink;
                let inflow = self.largest_river(&frame, 1.5 * radius) / (radius * radius);
                let misfit = if is_dry { 0.05 * inflow } else { 0.1 / (1.0 + inflow) };
                let too_low = (ground.sea_level_m + if is_dry { 150.0 } else { 60.0 }
                    - land.at(0.0))
                .max(0.0)
                    / 100.0;
                let cost = (land.at(0.9) - land.at(0.0)) / 1e3
                    + self.off_height(land.at(0.0))
                    + misfit
                    + too_low;
                (ground.land_share(&land) == 1.0).then(|| here(cost))
            }
            IntentKind::Basin | IntentKind::Plateau => {
                let (inside, [_, rim]) =
                    (ground.disc(&frame, radius), ground.ring(&frame, [radius, 1.6 * radius]));
                let rim_m = rim.median() - inside.median();
                let misfit =
                    if self.intent.kind == IntentKind::Basin { -rim_m.min(500.0) } else { rim_m };
                let cost = misfit / 1e3
                    + self.off_height(inside.median())
                    + (inside.at(0.9) - inside.at(0.1)) / 3e3;
                (ground.land_share(&inside) > 0.9)
                    .then(|| here(cost + 2.0 * (1.0 - ground.land_share(&rim))))
            }
            IntentKind::Ridge => {
                cheapest(directions().filter_map(|direction| self.ridge(cell, &frame, direction)))
            }
            IntentKind::Pass => {
                cheapest(directions().filter_map(|direction| self.pass(cell, &frame, direction)))
            }
            IntentKind::Valley => self.valley(cell),
            IntentKind::RiverMouth | IntentKind::CoastalPlain => self.shore(cell),
            _ => None,
        }
    }

    fn off_height(&self, height_m: f32) -> f32 {
        (self.intent.wanted_height(height_m) - height_m).abs() / 1e3
    }

    fn largest_river(&self, frame: &Frame, radius: f32) -> f32 {
        // Following each sample down a little finds rivers that run between the samples.
        let level = self.ground.level;
        let steps = (0.35 * radius / level.cell_size()) as usize + 1;
        let cells = disc(0.7 * radius).filter_map(|at| level.cell(frame.lift(at)));
        let ends = cells
            .filter_map(|cell| self.flow.drainage.directions.downstream(cell).take(steps).last());
        ends.map(|cell| self.flow.areas[cell]).fold(0.0, f32::max)
    }

    fn lack_of_water(&self, cell: usize) -> f32 {
        let (wishes, level) = (self.intent.water, self.ground.level);
        let frame = level.frame(level.point(cell));
        let mut cost = 0.0;
        if wishes.touches_river || wishes.navigable {
            cost += 3.0
                * (1.0
                    - self.largest_river(&frame, self.radius)
                        / self.flow.needed(self.intent, level))
                .max(0.0);
        }
        if wishes.touches_sea
            && self.ground.land_share(&self.ground.disc(&frame, self.radius)) == 1.0
        {
            cost += 3.0;
        }
        cost
    }

    fn straight(cell: usize, frame: &Frame, half: Vec2) -> Site {
        Site { cell, axis: vec![frame.lift(-half).into(), frame.lift(half).into()] }
    }

    fn ridge(&self, cell: usize, frame: &Frame, direction: Vec2) -> Option<Costed> {
        let (ground, half) = (self.ground, direction * self.radius);
        let [low, high] = ground.extremes(frame, -half, half);
        let [beside, _] = ground.extremes(frame, -half.perp() * 0.4, half.perp() * 0.4);
        let cost = (high - low) / 2e3 + self.off_height(high + self.intent.relief_m())
            - (low - beside).min(300.0) / 1e3;
        (low > ground.sea_level_m && beside > ground.sea_level_m)
            .then(|| (cost, Self::straight(cell, frame, half)))
    }

    /// A pass needs a crest: ground that falls away on both sides, and stays high along it.
    fn pass(&self, cell: usize, frame: &Frame, direction: Vec2) -> Option<Costed> {
        let (ground, half) = (self.ground, direction * self.radius);
        let feet_m = [half, -half].map(|side| ground.extremes(frame, side * 0.5, side * 2.0)[0]);
        let peaks_m = [half, -half]
            .map(|side| ground.extremes(frame, side.perp() * 0.4, side.perp() * 1.2)[1]);
        let (foot_m, peak_m) = (feet_m[0].max(feet_m[1]), peaks_m[0].min(peaks_m[1]));
        let saddle_m = self
            .intent
            .wanted_height(ground.heights[cell].min(peak_m - 2.0 * self.intent.relief_m()));
        let digging_m = (ground.heights[cell] - saddle_m).abs();
        let cost =
            (0.3 * digging_m - (saddle_m - foot_m).min(1500.0) - (peak_m - saddle_m).min(600.0))
                / 1e3;
        let is_crest = ground.heights[cell] > foot_m + 100.0 && peak_m > foot_m + 200.0;
        is_crest.then(|| {
            (
                cost + 2.0 * (saddle_m - ground.heights[cell]).max(0.0) / 1e3,
                Self::straight(cell, frame, half * 2.0),
            )
        })
    }

    /// The course that water takes from a cell, if it runs far enough on land.
    fn valley(&self, cell: usize) -> Option<Costed> {
        let (ground, level) = (self.ground, self.ground.level);
        let mut course = Vec::new();
        for next in self.flow.drainage.directions.downstream(cell) {
            course.push(level.point(next));
            if course[0].distance(level.point(next)) >= 2.0 * self.radius {
                break;
            }
        }
        let (first, last) = (course[0], course[course.len() - 1]);
        let axis: Vec<Vec3> = (0..=6).map(|at| course[at * (course.len() - 1) / 6]).collect();
        let middle = level.cell(axis[3]).filter(|_| first.distance(last) >= 2.0 * self.radius)?;
        let [_, walls] = ground.ring(&level.frame(axis[3]), [0.1 * self.radius, 0.5 * self.radius]);
        let depth_m = (walls.median() - ground.heights[middle]).min(3.0 * self.intent.relief_m());
        let trickle = (1.0 - self.flow.areas[cell] / self.flow.needed(self.intent, level)).max(0.0);
        let cost = self.off_height(ground.heights[middle]) - depth_m / 1e3 + 0.3 * trickle;
        Some((cost, Site { cell: middle, axis: axis.into_iter().map(Into::into).collect() }))
    }

    /// The last land on the way from a cell to the sea.
    fn shore(&self, cell: usize) -> Option<Costed> {
        let (ground, directions) = (self.ground, &self.flow.drainage.directions);
        let is_land = |&cell: &usize| ground.heights[cell] > ground.sea_level_m;
        let mouth = directions.downstream(cell).take_while(is_land).last()?;
        let site = Some(Site { cell: mouth, axis: Vec::new() })
            .filter(|_| !is_land(&directions.receiver(mouth)))?;
        if self.intent.kind == IntentKind::RiverMouth {
            return Some((
                -(self.flow.areas[mouth] / self.flow.needed(self.intent, ground.level)).min(4.0),
                site,
            ));
        }
        let land = ground.disc(&ground.level.frame(ground.level.point(mouth)), self.radius);
        Some((land.at(0.9) / 1e3 + (ground.land_share(&land) - 0.7).abs(), site))
    }

    /// Land ahead and behind, and the sea not far off on either hand.
    fn isthmus(&self, cell: usize, frame: &Frame, direction: Vec2) -> Option<Costed> {
        let (ground, half) = (self.ground, direction * self.radius * 4.0);
        if ![half, -half, half * 1.5, half * -1.5]
            .iter()
            .all(|&end| ground.is_land(frame.lift(end)))
        {
            return None;
        }
        let [left, right] = [1.0, -1.0].map(|sign| {
            ground.sea_within(frame, Vec2::ZERO, direction.perp() * sign, 6.0 * self.radius)
        });
        let misfit = ((left? - self.radius).abs() + (right? - self.radius).abs()) / self.radius;
        Some((0.1 * misfit + ground.at(frame.centre) / 2e3, Self::straight(cell, frame, half)))
    }
}
