//! Ranges and basins: as many as the recipe counts, each where it asks or where there is room.

use glam::Vec2;
use seasonc_runtime::Seed;

use super::{Basin, Continent, Range, towards};
use crate::genesis::Order;
use crate::genesis::document::{BasinKind, CountKind, Orogen, OrogenKind, OrogenPlacement, Within};
use crate::genesis::level::Level;
use crate::genesis::line::{Line, arc, roll, rounded};

/// Each of the landforms of a kind that are to be made: its position, its seed and its continent.
fn wanted(
    order: &Order,
    level: &Level,
    kind: CountKind,
    at_least: usize,
    continents: usize,
) -> Vec<(usize, Seed, usize)> {
    let seed = order.seed.named(&kind.key());
    let count = order.recipe.counts.get(&kind).map_or(0, |count| {
        let [least, most] = count.ends(level.scale()).map(i32::from);
        // One to spare, where the range allows it: the sea or a neighbour may take one.
        let most = most.min(least + least / 2 + 2);
        seed.between((least + 1).min(most), most) as usize
    });
    (0..count.max(at_least)).map(|at| (at, seed.nth(at), at % continents)).collect()
}

pub(super) fn raise_ranges(order: &Order, level: &Level, continents: &mut [Continent]) {
    let (orogens, count) = (&order.recipe.orogens, continents.len());
    if orogens.is_empty() {
        return;
    }
    for (at, seed, on) in wanted(order, level, CountKind::MountainBelts, orogens.len(), count) {
        let mut orogen = orogens[at % orogens.len()].clone();
        if at >= orogens.len() {
            orogen.side = None;
            orogen.length_km.0 *= roll(seed.named("length"), 0.55, 0.9);
            orogen.height_m.0 *= roll(seed.named("height"), 0.65, 0.95);
        }
        continents[on].add_range(CountKind::MountainBelts, &orogen, seed);
    }
    for (at, seed, on) in wanted(order, level, CountKind::SecondaryRanges, 0, count) {
        let parent = &orogens[at % orogens.len()];
        let mut orogen =
            Orogen { placement: OrogenPlacement::Derived, side: None, ..parent.clone() };
        orogen.length_km = Within(roll(seed.named("length"), 300.0, 620.0));
        orogen.height_m.0 *= roll(seed.named("height"), 0.33, 0.5);
        continents[on].add_range(CountKind::SecondaryRanges, &orogen, seed);
    }
}

/// Residual highlands come with the basins, because both need the terranes.
pub(super) fn sink_basins(order: &Order, level: &Level, continents: &mut [Continent]) {
    let (recipe, count) = (&order.recipe, continents.len());
    let wanted = |kind| wanted(order, level, kind, 0, count);
    for (at, seed, on) in wanted(CountKind::ForelandBasins) {
        continents[on].add_foreland(at / count, &recipe.basins.foreland, seed);
    }
    for role in [CountKind::InteriorBasins, CountKind::EndorheicBasins] {
        for (_, seed, on) in wanted(role) {
            let continent = &mut continents[on];
            let inland = |point| continent.room(point) + 0.5 * continent.coast.depth(point);
            let centre = continent.best_inland(seed, inland);
            let craton = continent.terrane_at(centre).craton.map(|at| &recipe.cratons[at]);
            let kind = match role {
                CountKind::EndorheicBasins => &recipe.basins.endorheic,
                _ => craton
                    .and_then(|craton| craton.basins.as_ref())
                    .unwrap_or(&recipe.basins.interior),
            };
            let width =
                continent.gauge.width(kind.width_km.0 * roll(seed.named("width"), 0.8, 1.15));
            let half = towards(None, seed.named("strike")) * width * 0.4;
            continent.add_basin(role, kind, vec![centre - half, centre + half], width);
        }
    }
    for (_, seed, on) in wanted(CountKind::ResidualHighlands) {
        let continent = &mut continents[on];
        let craton = |point| continent.terrane_at(point).craton.map(|at| &recipe.cratons[at]);
        let own = |point| craton(point).filter(|craton| craton.highlands.is_some());
        let fit = |point| continent.room(point) + if own(point).is_some() { 0.15 } else { 0.0 };
        let centre = continent.best_inland(seed, fit);
        let craton =
            own(centre).or(recipe.cratons.iter().find(|craton| craton.highlands.is_some()));
        let Some((kind, age)) =
            craton.and_then(|c| Some((c.highlands.as_ref()?, c.age_band.age.0)))
        else {
            return;
        };
        let width =
            continent.gauge.width(0.7 * kind.width_km.0 * roll(seed.named("width"), 0.7, 1.1));
        let axis = Line::new(continent.chord(
            centre,
            towards(None, seed.named("strike")),
            2.6 * width,
            seed,
        ));
        // Its height is what is left, so age must not wear it down again.
        let height_m = kind.height_m.0 * roll(seed.named("height"), 0.8, 1.15) / Range::kept(age);
        let kind = OrogenKind { plateau: kind.plateau, ..OrogenKind::default() };
        continent.ranges.push(Range {
            role: CountKind::ResidualHighlands,
            kind,
            axis,
            widths: [width; 2],
            height_m,
            age,
        });
    }
}

impl Range {
    /// The share of its height that a range of that age has kept.
    pub fn kept(age: f32) -> f32 {
        1.0 - 0.65 * age
    }
}

impl Continent {
    fn add_range(&mut self, role: CountKind, orogen: &Orogen, seed: Seed) {
        let mut kind = (*orogen.kind).clone();
        if role == CountKind::SecondaryRanges {
            kind = OrogenKind {
                width_km: Within(kind.width_km.0.min(110.0) * 0.65),
                folds: kind.folds,
                terrane: kind.terrane,
                ..OrogenKind::default()
            };
        }
        let (width, length) =
            (self.gauge.width(0.7 * kind.width_km.0), self.gauge.length(orogen.length_km.0));
        let candidate = |at: i32| {
            let (seed, side) = (seed.at(at), towards(orogen.side, seed.at(at).named("side")));
            Line::new(match (orogen.placement, orogen.side) {
                (OrogenPlacement::CoastParallel, _) => {
                    self.inside_shore(side, length, 0.03 + 1.2 * width)
                }
                (OrogenPlacement::Derived, None) => {
                    self.chord(self.best_inland(seed, |point| self.room(point)), side, length, seed)
                }
                (_, offset) => {
                    let edge =
                        self.coast.points.iter().map(|point| point.dot(side)).fold(0.0, f32::max);
                    let share =
                        if offset.is_some() { roll(seed, 0.3, 0.45) } else { roll(seed, 0.0, 0.4) };
                    self.chord(side * edge * share, side.perp(), length, seed)
                }
            })
        };
        let room = |axis: &Line| {
            axis.stations(6).map(|(point, _)| self.room(point).min(0.25)).sum::<f32>()
        };
        let axis = (0..4)
            .map(candidate)
            .max_by(|a, b| room(a).total_cmp(&room(b)))
            .expect("there are four");

        // The land is on the left of a coastal range, and its lee is taken to be there.
        let is_coastal = orogen.placement == OrogenPlacement::CoastParallel;
        let lee_is_left = is_coastal || axis.at(axis.length() / 2.0).1.perp_dot(self.upwind) < 0.0;
        let skew = orogen.asymmetry.0 * if lee_is_left { 0.6 } else { -0.6 };
        let widths =
            [1.0 + skew, 1.0 - skew].map(|share| (width * share).max(self.gauge.least_width));
        self.ranges.push(Range {
            role,
            kind,
            axis,
            widths,
            height_m: orogen.height_m.0,
            age: orogen.age_band.age.0,
        });
    }

    /// A smooth line that keeps so far inside the shore of one side.
    fn inside_shore(&self, side: Vec2, length: f32, inset: f32) -> Vec<Vec2> {
        let (round, steps) = (self.coast.length(), 8);
        let facing = |point: &Vec2| point.normalize_or_zero().dot(side);
        let middle = self
            .coast
            .stations(96)
            .map(|(point, _)| point)
            .max_by(|a, b| facing(a).total_cmp(&facing(b)));
        let middle = self.coast.beside(middle.unwrap_or(side)).along;
        // The shore is longer than the range, by its bays.
        let length = (length * 1.15).min(0.6 * round);
        let shore = |along: f32| self.coast.at(along.rem_euclid(round)).0;
        let station = |step: usize| {
            let along = middle + length * (step as f32 / steps as f32 - 0.5);
            let [behind, here, ahead] =
                [-0.04, 0.0, 0.04].map(|share| shore(along + share * round));
            (behind + here * 2.0 + ahead) / 4.0
                + (ahead - behind).normalize_or_zero().perp() * inset
        };
        rounded(&Vec::from_iter((0..=steps).map(station)))
    }

    /// A gentle arc through a point, cut short where it would run far out to sea.
    fn chord(&self, centre: Vec2, direction: Vec2, length: f32, seed: Seed) -> Vec<Vec2> {
        let half = |sign: f32, purpose: &str| {
            let points =
                arc(centre, direction * sign, length / 2.0, roll(seed.named(purpose), -0.8, 0.8));
            let ashore = points.iter().take_while(|&&point| self.coast.depth(point) > 0.0).count();
            points.into_iter().take(ashore.max(3)).step_by(2)
        };
        rounded(&Vec::from_iter(half(-1.0, "back").rev().chain(half(1.0, "forth").skip(1))))
    }

    /// Lays the `at`th foreland basin beside the middle or an end of one of the belts.
    fn add_foreland(&mut self, at: usize, kind: &BasinKind, seed: Seed) {
        let belts: Vec<&Range> =
            self.ranges.iter().filter(|range| range.role == CountKind::MountainBelts).collect();
        let Some(belt) = belts.get(at % belts.len().max(1)) else { return };
        let width = self.gauge.width(kind.width_km.0);
        let candidate = |at: i32| {
            let (middle, sign) =
                (roll(seed.at(at), 0.25, 0.75), if at % 2 == 0 { 1.0 } else { -1.0 });
            let beside = |share: f32| {
                let (point, direction) = belt.axis.at((middle + share) * belt.axis.length());
                point + direction.perp() * sign * (1.3 * belt.widths[at as usize % 2] + width)
            };
            let axis = [-0.12, 0.0, 0.12].map(beside);
            let is_lee =
                (axis[1] - belt.axis.at(middle * belt.axis.length()).0).dot(self.upwind) < 0.0;
            let room = axis.iter().map(|&point| self.room(point)).fold(width, f32::min);
            (room + if is_lee { 0.3 * width } else { 0.0 }, axis)
        };
        if let Some((_, axis)) = (0..8).map(candidate).max_by(|a, b| a.0.total_cmp(&b.0)) {
            self.add_basin(CountKind::ForelandBasins, kind, axis.to_vec(), width);
        }
    }

    fn add_basin(&mut self, role: CountKind, kind: &BasinKind, axis: Vec<Vec2>, width: f32) {
        self.basins.push(Basin {
            role,
            axis: Line::new(axis),
            width,
            depth: kind.depth.0,
            rim_m: kind.rim_m.0,
        });
    }
}
