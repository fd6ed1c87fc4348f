//! Looks for what an intent was to make. Nothing is taken on trust from the edit.

use std::f32::consts::PI;

use glam::Vec2;
use seasonc_runtime::atlas::{Outflow, WaterBody, WaterKind};

use super::shapes::{self, Shape};
use super::survey::{RIVER, Survey};
use super::verdict::Verdict;
use crate::genesis::document::{Intent, IntentKind};
use crate::genesis::intents::{Scope, Site};

impl Survey<'_> {
    /// `taken` holds the features that earlier intents of this kind became.
    pub(super) fn landform(
        &self,
        intent: &Intent,
        scope: &Scope,
        site: &Site,
        taken: &[&String],
    ) -> Verdict {
        let (ground, level) = (self.ground, self.ground.level);
        let (axis, frame, radius) =
            (site.axis(), level.frame(level.point(site.cell)), intent.size(level) / 2.0);
        let Shape { height_m, relief_m } = shapes::of(intent, site, ground).unwrap_or_default();
        let shaped = |what: &str| {
            let verdict = Verdict::at(site.cell).height(what, height_m, intent.terrain.height_m);
            verdict.at_least("relief", relief_m, intent.relief_m(), " m")
        };
        let percent = |share: f32| 100.0 * share;
        let found = match intent.kind {
            IntentKind::Ridge => {
                let verdict = shaped("crest");
                vec![
                    self.range_at(site.cell, radius)
                        .into_iter()
                        .fold(verdict, |verdict, id| verdict.became("range", id)),
                ]
            }
            IntentKind::Valley => {
                let width = shapes::half_width(level, &axis);
                let sections = ground.sections(&axis, [width, width]);
                let followed = sections
                    .iter()
                    .filter(|section| self.touches(section.point, width, RIVER))
                    .count();
                let verdict = shaped("floor");
                vec![verdict.at_least(
                    "length that a river follows",
                    percent(followed as f32 / sections.len() as f32),
                    60.0,
                    "%",
                )]
            }
            IntentKind::Plateau => {
                let top = ground.disc(&frame, 0.7 * radius);
                let unevenness_m = top.at(0.8) - top.at(0.3);
                vec![shaped("top").at_most(
                    "unevenness",
                    unevenness_m,
                    (0.35 * relief_m).max(100.0),
                    " m",
                )]
            }
            IntentKind::Basin => {
                let dry = self.share_of_disc(&frame, 0.7 * radius, |cell| self.is_dry(cell));
                vec![shaped("floor").at_least("dry land", percent(dry), 70.0, "%")]
            }
            IntentKind::CoastalPlain => {
                let top_m = shapes::plain_top_m(intent, ground.sea_level_m);
                let dry = self.share_of_disc(&frame, radius, |cell| self.is_dry(cell));
                let low = self.share_of_disc(&frame, radius, |cell| {
                    self.is_dry(cell) && ground.heights[cell] <= top_m
                });
                let verdict = Verdict::at(site.cell).at_least("dry land", percent(dry), 30.0, "%");
                let verdict = verdict.height(
                    "usual height",
                    ground.disc(&frame, radius).at(1.0 - dry / 2.0),
                    intent.terrain.height_m,
                );
                vec![verdict.at_least(
                    &format!("land below {top_m:.0} m"),
                    percent(low / dry.max(0.01)),
                    75.0,
                    "%",
                )]
            }
            IntentKind::Isthmus => vec![self.isthmus(intent, site)],
            IntentKind::Pass => self.passes(intent),
            IntentKind::RiverMouth => self.mouths(),
            _ => self
                .plan
                .waters
                .bodies
                .iter()
                .filter_map(|body| self.hollow(intent, body, radius))
                .collect(),
        };
        let is_free = |verdict: &Verdict| {
            verdict.features.iter().all(|feature| !taken.contains(&feature))
                || intent.kind == IntentKind::Ridge
        };
        let is_held = |verdict: &Verdict| {
            verdict.cell.is_some_and(|cell| {
                cell == site.cell
                    || scope.holds(cell)
                    || level.point(cell).distance(frame.centre) < radius
            })
        };
        let held = found.into_iter().filter(|verdict| is_free(verdict) && is_held(verdict));
        let nearness =
            |verdict: &Verdict| -level.point(verdict.cell.unwrap_or(0)).distance(frame.centre);
        let judged = held.map(|verdict| self.wishes(intent, verdict));
        let best = judged.max_by(|a, b| {
            a.merit().total_cmp(&b.merit()).then(nearness(a).total_cmp(&nearness(b)))
        });
        best.unwrap_or_else(|| {
            Verdict::failed(format!(
                "asked for {}, and the finished land has none there",
                super::asked(intent)
            ))
        })
    }

    fn kilometres(&self, units: f32) -> f32 {
        units * self.ground.level.unit_m / 1e3
    }

    fn isthmus(&self, intent: &Intent, site: &Site) -> Verdict {
        let (ground, size) = (self.ground, intent.size(self.ground.level));
        let (frame, line) = ground.level.flattened(&site.axis());
        let width = |(at, direction): (Vec2, Vec2)| {
            let [left, right] = [1.0, -1.0]
                .map(|sign| ground.sea_within(&frame, at, direction.perp() * sign, 4.0 * size));
            left.unwrap_or(4.0 * size) + right.unwrap_or(4.0 * size)
        };
        let narrowest = line.stations(16).map(width).fold(f32::INFINITY, f32::min);
        let steps = (line.length() / ground.level.cell_size()) as usize + 2;
        let is_unbroken = line.stations(steps).all(|(at, _)| ground.is_land(frame.lift(at)));
        let ends = [-0.1, 1.1].map(|share| frame.lift(line.at(share * line.length()).0));
        let verdict = Verdict::at(site.cell).at_most(
            "width",
            self.kilometres(narrowest),
            self.kilometres(1.25 * size),
            " km",
        );
        let verdict = verdict.height("height", ground.heights[site.cell], intent.terrain.height_m);
        verdict.has("a way over land from one shore to another", true, || {
            is_unbroken && ends.iter().all(|&end| ground.is_land(end))
        })
    }

    fn passes(&self, intent: &Intent) -> Vec<Verdict> {
        let all = self.plan.provinces.iter().flat_map(|province| &province.detail.passes);
        let verdict = |pass: &seasonc_runtime::atlas::Pass| {
            let verdict = Verdict::at(pass.cell as usize).became("pass", pass.cell);
            let verdict = verdict.height(
                "saddle",
                self.ground.heights[pass.cell as usize],
                intent.terrain.height_m,
            );
            verdict.at_least(
                "depth below its peaks",
                pass.depth_mm as f32 / 1e3,
                intent.relief_m(),
                " m",
            )
        };
        all.map(verdict).collect()
    }

    fn mouths(&self) -> Vec<Verdict> {
        let (waters, grid) = (&self.plan.waters, &self.ground.level.grid);
        let is_sea = |outflow| matches!(outflow, Outflow::WaterBody(id) if waters.body(id).is_some_and(|body| body.kind == WaterKind::Sea));
        let mouths = waters.segments.iter().filter(|segment| is_sea(segment.outflow));
        let verdict = |segment: &seasonc_runtime::atlas::RiverSegment| {
            let mouth = segment.path.cells(grid).filter(|&cell| self.is_dry(cell)).last()?;
            Some(Verdict::at(mouth).became("water", segment.water_body_id).is("a river's mouth"))
        };
        mouths.filter_map(verdict).collect()
    }

    /// A lake or a dry sink, as the intent asks.
    fn hollow(&self, intent: &Intent, body: &WaterBody, radius: f32) -> Option<Verdict> {
        let (water_km2, radius_km) = (body.area_m2 as f32 / 1e6, self.kilometres(radius));
        let wanted_km2 = PI * radius_km * radius_km;
        let verdict = Verdict::at(body.anchor()).became("water", body.water_body_id);
        let verdict = verdict.height("level", body.level_mm as f32 / 1e3, intent.terrain.height_m);
        if intent.kind == IntentKind::Lake {
            let is_lake = !matches!(body.kind, WaterKind::Sea | WaterKind::DrySink);
            return is_lake.then(|| verdict.at_least("water", water_km2, 0.5 * wanted_km2, " km²"));
        }
        let verdict = verdict.at_least(
            "land that drains into it",
            body.sink.as_ref()?.catchment_m2 as f32 / 1e6,
            0.5 * wanted_km2,
            " km²",
        );
        Some(verdict.at_most("water", water_km2, 0.05 * wanted_km2, " km²"))
    }
}
