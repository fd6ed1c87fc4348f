//! What each kind of intent does to the land.

use glam::{Vec2, Vec3};
use seasonc_runtime::Seed;

use super::window::Window;
use super::{Flow, Site};
use crate::genesis::document::{Intent, IntentKind};
use crate::genesis::ground::{Ground, Heights};
use crate::genesis::level::Level;
use crate::genesis::line::{Line, bell, ease, mix, rounded, subdivided};
use crate::genesis::satisfaction::shapes;

/// No intent lifts land by more than this, nor by more than `STEEPEST` allows over its width.
const MOST_RISE_M: f32 = 4000.0;
const STEEPEST: f32 = 0.2;

struct Work<'a, 'w> {
    intent: &'a Intent,
    ground: Ground<'a>,
    flow: &'a Flow,
    cell: usize,
    axis: Vec<Vec3>,
    radius: f32,
    /// What it aims at, which may be more than was asked.
    relief_m: f32,
    seed: Seed,
    window: Window<'w>,
}

/// Gives the reworked land round the site, unless it is right as it is.
pub(super) fn apply<'w>(
    intent: &Intent,
    site: &Site,
    level: &'w Level,
    ground: Ground,
    flow: &Flow,
    seed: Seed,
) -> Option<Window<'w>> {
    let (axis, centre) = (site.axis(), level.point(site.cell));
    let half_length = axis.iter().map(|point| point.distance(centre)).fold(0.0, f32::max);
    let is_long = matches!(intent.kind, IntentKind::Ridge | IntentKind::Valley);
    let radius = if is_long { shapes::half_width(level, &axis) } else { intent.size(level) / 2.0 };
    let reach = half_length + radius * if intent.kind == IntentKind::Isthmus { 6.0 } else { 4.0 };
    // Streams take an unforeseen share of what is raised, so a landform that stands out too little is
    // made again, more boldly.
    let mut efforts = [1.0, 1.4, 2.0, 2.8].into_iter().peekable();
    loop {
        let window = Window::open(level, ground, centre, [reach, radius], seed);
        let relief_m = efforts.next()? * intent.relief_m();
        let mut work = Work {
            intent,
            ground,
            flow,
            cell: site.cell,
            axis: axis.clone(),
            radius,
            relief_m,
            seed,
            window,
        };
        work.shape()?;
        let reached =
            shapes::of(intent, site, Ground { heights: &work.window.pasted(ground), ..ground });
        if efforts.peek().is_none()
            || reached.is_none_or(|shape| shape.relief_m >= 1.05 * intent.relief_m())
        {
            return Some(work.window);
        }
    }
}

impl Work<'_, '_> {
    fn shape(&mut self) -> Option<()> {
        match self.intent.kind {
            IntentKind::Basin => self.basin(),
            IntentKind::Valley => self.valley(),
            IntentKind::Pass => self.pass(),
            IntentKind::Ridge => self.ridge(),
            IntentKind::Plateau => self.plateau(),
            IntentKind::Lake => self.lake(),
            IntentKind::RiverMouth => self.river_mouth()?,
            IntentKind::DrySink => self.dry_sink(),
            IntentKind::Isthmus => self.isthmus(),
            IntentKind::CoastalPlain => self.coastal_plain(),
            IntentKind::SettlementCandidate
            | IntentKind::StartingZone
            | IntentKind::NamedFeature => return None,
        }
        Some(())
    }

    /// Each cell's distance from the site, in radii.
    fn out(&self) -> Vec<f32> {
        self.window.field(|at| at.length() / self.radius)
    }

    fn allowed(&self, rise_m: f32) -> f32 {
        rise_m.clamp(0.0, MOST_RISE_M.min(STEEPEST * self.radius * self.ground.level.unit_m))
    }

    /// The lowest that dry land may be made.
    fn lowest_m(&self) -> f32 {
        self.ground.sea_level_m + 3.0
    }

    fn raise(&mut self, rise_m: f32, softness: f32, shape: impl Fn(Vec2) -> f32) {
        let rise_m = self.allowed(rise_m);
        let rises = self.window.field(|at| rise_m * shape(at));
        let river_area = (4.0 * self.radius * self.radius).max(0.002 * self.flow.land_area);
        self.window.raise(&rises, softness, self.flow, river_area);
    }

    /// Streams take some of what was raised, so the change is scaled until it measures right.
    fn make_up(&mut self, wanted_m: f32, measure: impl Fn(Ground) -> f32) {
        let before_m = measure(self.ground);
        let after_m = measure(Ground { heights: &self.window.pasted(self.ground), ..self.ground });
        if after_m > before_m + 1.0 {
            let gain = self.allowed(wanted_m - before_m) / (after_m - before_m);
            self.window.amplify(self.ground, gain.clamp(0.5, 3.0));
        }
    }

    /// A line that winds a little between points.
    fn winding(&self, points: &[Vec3], share: f32) -> Line {
        let mut points = self.window.line(points).points;
        for round in 0.. {
            let longest =
                points.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
            if points.len() > 40 || longest < 4.0 * self.ground.level.cell_size() {
                break;
            }
            points = subdivided(
                &points,
                share.min(0.6 * self.radius / longest),
                self.seed.named("bend").at(round),
            );
        }
        Line::new(rounded(&points))
    }

    fn ridge(&mut self) {
        let (axis, width) = (self.axis.clone(), self.radius);
        let now = shapes::ridge(self.ground, &axis, width);
        let crest_m =
            self.intent.wanted_height(now.height_m + (1.5 * self.relief_m - now.relief_m).max(0.0));
        let line = self.window.line(&axis);
        self.raise(1.3 * (crest_m - now.height_m), 2.0, |at| {
            let out = line.beside(at).distance / width;
            0.75 * bell(out / 1.4) + 0.25 * bell(out / 2.6)
        });
        self.make_up(crest_m, |ground| shapes::ridge(ground, &axis, width).height_m);
    }

    fn plateau(&mut self) {
        let (frame, radius) = (self.window.frame, self.radius);
        let now = shapes::plateau(self.ground, &frame, radius);
        let top_m =
            self.intent.wanted_height(now.height_m + (1.4 * self.relief_m - now.relief_m).max(0.0));
        let rise_m = self.allowed(top_m - now.height_m);
        let heights = self.window.heights.clone();
        let rises = heights.iter().zip(self.out()).map(|(&height, out)| {
            ease(1.35, 0.9, out) * (now.height_m + rise_m - mix(height, now.height_m, 0.3)).max(0.0)
        });
        let river_area = 5.0 * radius * radius;
        self.window.raise(&Vec::from_iter(rises), 0.4, self.flow, river_area);
        let top_m = top_m.min(now.height_m + rise_m);
        self.window.rework(&self.out(), |height, out| {
            height - (height - top_m).max(0.0) * 0.85 * ease(1.2, 0.9, out)
        });
    }

    fn basin(&mut self) {
        let (frame, radius) = (self.window.frame, self.radius);
        let outlet = self.lowest_river(radius);
        let floor_m = self
            .intent
            .wanted_height(self.ground.heights[outlet] + 15.0)
            .max(self.lowest_m() + 10.0);
        let [_, rim] = self.ground.ring(&frame, [radius, 1.8 * radius]);
        let lack_m = floor_m + 1.6 * self.relief_m - rim.at(0.25);
        self.raise(2.5 * lack_m, 1.5, |at| bell((at.length() / radius - 1.45) / 0.7));
        let low_m = self.ground.heights[outlet];
        let middle_m = self.ground.disc(&frame, 0.6 * radius).median();
        let flatten = (25.0 / (middle_m - low_m).max(25.0)).min(0.25);
        let floor = |height: f32| floor_m + flatten * (height - middle_m);
        self.window
            .rework(&self.out(), |height, out| mix(height, floor(height), ease(1.2, 0.65, out)));
        self.drain(outlet, floor(low_m));
    }

    /// The cell within a distance of the site that the most water passes.
    fn lowest_river(&self, distance: f32) -> usize {
        let mut best = self.cell;
        self.ground.level.around(self.window.frame.centre, distance, |cell, _, _| {
            if self.flow.areas[cell] > self.flow.areas[best]
                && self.ground.heights[cell] > self.ground.sea_level_m
            {
                best = cell;
            }
        });
        best
    }

    /// Deepens the way that water leaves from a cell, so that lowered land does not flood.
    fn drain(&mut self, from: usize, height_m: f32) {
        let (level, centre) = (self.ground.level, self.window.frame.centre);
        let way = self.flow.drainage.directions.downstream(from).map(|cell| level.point(cell));
        let way = std::iter::once(centre)
            .chain(way.take_while(|point| point.distance(centre) < 3.4 * self.radius));
        let line = self.window.line(&Vec::from_iter(way.step_by(2)));
        let lowest_m = self.lowest_m();
        self.window.cut(&line, 0.2 * self.radius, |share| (height_m - 6.0 * share).max(lowest_m));
    }

    fn valley(&mut self) {
        let (mut axis, width) = (self.axis.clone(), self.radius);
        let low_m =
            |point: Vec3| self.ground.disc(&self.ground.level.frame(point), 0.5 * width).at(0.0);
        if low_m(axis[0]) < low_m(axis[axis.len() - 1]) {
            axis.reverse();
        }
        // It must end in a river that runs on, or it would hold a lake.
        let level = self.ground.level;
        let end = level.cell(axis[axis.len() - 1]).unwrap_or(self.cell);
        let steps = (2.0 * width / level.cell_size()) as usize;
        let way_out: Vec<usize> =
            self.flow.drainage.directions.downstream(end).take(steps + 1).collect();
        let end_m = self.ground.heights[way_out[way_out.len() - 1]].max(self.lowest_m());

        let sections = self.ground.sections(&axis, [0.5 * width, width]);
        let depth_m = 1.5 * self.relief_m;
        let mut beds_m: Vec<f32> =
            sections.iter().map(|section| section.middle[0] - 0.3 * depth_m).collect();
        let shift_m =
            self.intent.wanted_height(beds_m[beds_m.len() / 2]) - beds_m[beds_m.len() / 2];
        let mut bed_m = f32::INFINITY;
        for (left, lowest) in (1..=beds_m.len()).rev().zip(&mut beds_m) {
            bed_m = (*lowest + shift_m.min(0.0)).min(bed_m - 1.0).max(end_m + left as f32);
            *lowest = bed_m;
        }
        let walls: Heights = sections
            .iter()
            .zip(&beds_m)
            .map(|(section, bed)| section.sides[0][1].min(section.sides[1][1]) - bed)
            .collect();
        let line = self.winding(&axis, 0.25);
        self.raise(2.5 * (depth_m - walls.at(0.25)), 1.5, |at| {
            let beside = line.beside(at);
            bell((beside.distance / width - 1.4) / 1.1)
                * ease(1.0, 0.85, beside.along / line.length())
        });

        beds_m.push(end_m + 0.5);
        self.window.cut(&line, 1.2 * width, |share| {
            let at = share * (beds_m.len() - 1) as f32;
            mix(beds_m[at as usize], beds_m[(at as usize + 1).min(beds_m.len() - 1)], at.fract())
        });
        let way_out =
            self.window.line(&Vec::from_iter(way_out.into_iter().map(|cell| level.point(cell))));
        self.window.cut(&way_out, 0.6 * width, |share| end_m + 0.5 - share);
    }

    /// A pass is only ever cut: no intent builds a range to put one in.
    fn pass(&mut self) {
        let (frame, line) = (self.window.frame, self.window.line(&self.axis));
        let along = line.at(0.0).1.perp() * self.radius;
        let peaks_m =
            [along, -along].map(|side| self.ground.extremes(&frame, side * 0.4, side * 1.2)[1]);
        let natural_m =
            self.ground.heights[self.cell].min(peaks_m[0].min(peaks_m[1]) - 2.5 * self.relief_m);
        let saddle_m = self.intent.wanted_height(natural_m).max(self.lowest_m());
        let feet_m = [0, 1].map(|end| {
            self.ground.disc(&self.ground.level.frame(self.axis[end]), 0.3 * self.radius).at(0.1)
        });
        let bed_m = |share: f32| {
            mix(
                saddle_m,
                feet_m[usize::from(share > 0.5)].min(saddle_m - 50.0),
                (2.0 * share - 1.0).abs(),
            )
        };
        let lowest_m = self.lowest_m();
        self.window.cut(&self.winding(&self.axis.clone(), 0.12), 0.4 * self.radius, |share| {
            bed_m(share).max(lowest_m)
        });
    }

    /// Digs a hollow below the lowest way out, and banks up the ground round it if it must lie higher.
    fn hollow(&mut self, wanted_m: f32, depth_m: f32, bank_m: f32) {
        let lowest_m = self.lowest_m();
        let low_m = self.ground.disc(&self.window.frame, 1.4 * self.radius).at(0.0);
        let level_m = (low_m + self.allowed(wanted_m - low_m)).min(wanted_m).max(lowest_m + 2.0);
        // The shore reaches up the old valleys, and the old ridges stand out as capes.
        let land = self.ground.disc(&self.window.frame, 1.2 * self.radius);
        let cape = |(out, &height): (f32, &f32)| {
            0.92 * out * (1.0 + 0.7 * (0.5 - land.share_above(height)) * ease(1.9, 1.3, out))
        };
        let out: Vec<f32> = self.out().into_iter().zip(&self.window.heights).map(cape).collect();
        self.window.rework(&out, |height, out| {
            let shore_m = mix(
                level_m + 1.0 + bank_m * ease(1.0, 1.3, out),
                height.max(level_m + 1.0 + bank_m),
                ease(1.0, 1.7, out),
            );
            let floor_m = (level_m - 2.0 - depth_m * ease(1.0, 0.0, out)
                + 0.02 * (height - low_m).min(depth_m * 10.0) * ease(1.0, 0.8, out))
            .max(lowest_m - 2.0 + out);
            if out < 1.0 { floor_m } else { mix(shore_m, height, ease(1.4, 2.4, out)) }
        });
    }

    fn lake(&mut self) {
        let low_m = self.ground.disc(&self.window.frame, 1.4 * self.radius).at(0.0);
        self.hollow(self.intent.wanted_height(low_m), 60.0, 0.0);
        self.window.wetting = self.out().into_iter().map(|out| ease(2.5, 1.3, out)).collect();
    }

    fn dry_sink(&mut self) {
        const DEPTH_M: f32 = 90.0;
        let low_m = self.ground.disc(&self.window.frame, 1.4 * self.radius).at(0.0);
        self.hollow(self.intent.wanted_height(low_m - DEPTH_M) + DEPTH_M, DEPTH_M, 30.0);
        self.window.rain = self.out().into_iter().map(|out| ease(1.8, 3.4, out)).collect();
    }

    /// Turns the nearest river that is large enough, unless one ends here already.
    fn river_mouth(&mut self) -> Option<()> {
        let (level, needed) = (self.ground.level, self.flow.needed(self.intent, self.ground.level));
        let mut nearest: Option<(f32, usize)> = None;
        level.around(self.window.frame.centre, 3.3 * self.radius, |cell, _, distance| {
            let is_river =
                self.flow.areas[cell] >= needed && self.ground.heights[cell] > self.lowest_m();
            if is_river && nearest.is_none_or(|(best, _)| distance < best) {
                nearest = Some((distance, cell));
            }
        });
        let (_, river) = nearest.filter(|_| self.flow.areas[self.cell] < needed)?;
        let sea = self.flow.drainage.directions.receiver(self.cell);
        let line = self.winding(&[river, self.cell, sea].map(|cell| level.point(cell)), 0.3);
        let [from_m, to_m] = [
            mix(self.ground.sea_level_m, self.ground.heights[river], 0.4),
            self.ground.sea_level_m + 0.05,
        ];
        self.window.cut(&line, 0.3 * self.radius, |share| mix(from_m, to_m, share));
        Some(())
    }

    fn coastal_plain(&mut self) {
        let sea_m = self.ground.sea_level_m;
        let high_m = self.ground.disc(&self.window.frame, self.radius).at(1.0) - sea_m;
        let flatten = (0.6 * (shapes::plain_top_m(self.intent, sea_m) - sea_m) / high_m.max(1.0))
            .clamp(0.001, 1.0);
        self.window.rework(&self.out(), |height, out| {
            sea_m + (height - sea_m) * mix(1.0, flatten, ease(1.7, 1.0, out))
        });
    }

    /// Builds a causeway along the axis, and opens a bay on each side of it.
    fn isthmus(&mut self) {
        let (line, sea_m, half) =
            (self.window.line(&self.axis), self.ground.sea_level_m, 0.8 * self.radius);
        if !sea_m.is_finite() {
            return;
        }
        let (middle, direction) = line.at(line.length() / 2.0);
        let across = Line::new(vec![
            middle - direction.perp() * 6.5 * self.radius,
            middle + direction.perp() * 6.5 * self.radius,
        ]);
        let crest_m = self.intent.wanted_height(sea_m + 90.0) - sea_m;
        let (ragged, places) = (self.window.ragged.clone(), self.window.places.clone());
        for ((height, ragged), place) in self.window.heights.iter_mut().zip(ragged).zip(places) {
            let beside = line.beside(place.midpoint(ragged));
            let flare = 1.0 + 1.2 * ease(0.1, 0.5, (beside.along / line.length() - 0.5).abs());
            let out = beside.distance / (half * flare);
            let bay = ease(
                2.4,
                1.0,
                across.beside(ragged).distance / (self.radius * (0.45 + 0.3 * out.min(4.0))),
            ) * ease(0.8, 1.2, out);
            let sunk_m = mix(*height, height.min(sea_m - 40.0 - 0.3 * (*height - sea_m)), bay);
            let causeway_m =
                sea_m + crest_m * (1.0 - out * out) * if out < 1.0 { 1.0 } else { 4.0 };
            *height = if sunk_m <= sea_m { sunk_m.max(causeway_m) } else { sunk_m };
        }
    }
}
