//! Intents that choose or name a place on the finished land.

use rayon::prelude::*;
use seasonc_runtime::atlas::{FeatureKind, FeatureName, Outflow};

use super::survey::{FRESH, SEA, Survey};
use super::verdict::Verdict;
use crate::genesis::document::{Feature, Intent, IntentKind};
use crate::genesis::ground::disc;
use crate::genesis::intents::Scope;

const CANDIDATES: usize = 6000;

impl Survey<'_> {
    /// The best place in scope for a town or a starting zone, away from those that are `taken`.
    pub(super) fn place(&self, intent: &Intent, scope: &Scope, taken: &[usize]) -> Verdict {
        let (ground, level) = (self.ground, self.ground.level);
        let radius = intent.size(level) / 2.0;
        let is_clear = |cell: usize| {
            taken.iter().all(|&other| level.point(other).distance(level.point(cell)) > 3.0 * radius)
        };
        // Rivers and passes are too thin for a lattice to meet.
        let rivers = self
            .plan
            .waters
            .segments
            .iter()
            .filter_map(|segment| segment.path.cells(&level.grid).next());
        let passes = self.passes.iter().copied().filter(|_| intent.terrain.on_saddle);
        let mut cells = scope.candidates(CANDIDATES);
        cells.extend(rivers.chain(passes).filter(|&cell| scope.holds(cell)));

        let judged = |cell: usize| {
            let frame = level.frame(level.point(cell));
            let verdict =
                Verdict::at(cell).height("height", ground.heights[cell], intent.terrain.height_m);
            let verdict = match intent.kind {
                IntentKind::StartingZone => {
                    let gentle = self.share_of_disc(&frame, radius, |cell| {
                        self.is_dry(cell) && ground.slope(cell) <= 0.12
                    });
                    let verdict = verdict.at_least("gentle, dry land", 100.0 * gentle, 70.0, "%");
                    verdict.has("a river or a lake", true, || {
                        self.touches(frame.centre, radius, FRESH)
                    })
                }
                _ => verdict.at_most(
                    "slope",
                    ground.slope(cell),
                    intent.terrain.max_slope.map_or(0.25, |slope| slope.0),
                    "",
                ),
            };
            let verdict = self.wishes(intent, verdict);
            let fertile = disc(radius)
                .step_by(6)
                .filter_map(|at| level.cell(frame.lift(at)))
                .map(|cell| self.fertility(cell));
            let has = |kind| f32::from(self.touches(frame.centre, 2.0 * level.cell_size(), kind));
            let charm = fertile.sum::<f32>() / 8.0 + 0.4 * has(FRESH) + 0.2 * has(SEA)
                - ground.slope(cell).min(0.5)
                - 0.5 * scope.remoteness(cell);
            (verdict.merit() + 0.01 * charm, cell, verdict)
        };
        let all =
            cells.into_par_iter().filter(|&cell| self.is_dry(cell) && is_clear(cell)).map(judged);
        let best = all.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        best.map_or_else(
            || {
                Verdict::failed(format!(
                    "asked for {}, and there is no free, dry land there",
                    super::asked(intent)
                ))
            },
            |best| best.2,
        )
    }

    /// The largest feature of the wanted kind that reaches into the scope.
    pub(super) fn feature(&self, intent: &Intent, scope: &Scope, taken: &[&String]) -> Verdict {
        let is_wanted = |name: &&FeatureName| {
            matches!(
                (intent.feature, name.kind),
                (Some(Feature::Sea), FeatureKind::Sea)
                    | (Some(Feature::Lake), FeatureKind::Lake)
                    | (Some(Feature::Basin), FeatureKind::Basin)
                    | (Some(Feature::River), FeatureKind::River | FeatureKind::Valley)
                    | (Some(Feature::Range), FeatureKind::Range)
            )
        };
        let verdict = |name: &FeatureName| {
            let cell = self
                .cells_of(name)
                .into_iter()
                .min_by(|&a, &b| scope.remoteness(a).total_cmp(&scope.remoteness(b)))?;
            let verdict = Verdict::at(cell).became(super::prefix(name.kind), name.feature_id);
            let verdict = verdict.is(&format!("a {}", name.kind)).height(
                "height",
                self.ground.heights[cell],
                intent.terrain.height_m,
            );
            (scope.holds(cell) && !taken.contains(&&verdict.features[0]))
                .then(|| (name.area_m2, self.wishes(intent, verdict)))
        };
        let best = self
            .plan
            .names
            .iter()
            .filter(is_wanted)
            .filter_map(verdict)
            .max_by(|a, b| a.1.merit().total_cmp(&b.1.merit()).then(a.0.cmp(&b.0)));
        let kind = crate::genesis::document::word(intent.feature);
        best.map_or_else(
            || Verdict::failed(format!("asked for a {kind} to name, and there is none there")),
            |best| best.1,
        )
    }

    /// Some cells of a named feature, its own first.
    fn cells_of(&self, name: &FeatureName) -> Vec<usize> {
        let (waters, grid) = (&self.plan.waters, &self.ground.level.grid);
        let mut cells = Vec::from_iter(grid.cell(name.cell_x.into(), name.cell_y.into()));
        match name.kind {
            FeatureKind::Range => cells.push(name.feature_id as usize - 1),
            FeatureKind::River | FeatureKind::Valley => {
                let mut stem = waters.segment(name.feature_id);
                while let Some(segment) = stem {
                    cells.extend(segment.path.cells(grid));
                    let above = waters
                        .segments
                        .iter()
                        .filter(|other| other.outflow == Outflow::Segment(segment.water_body_id));
                    stem = above.max_by_key(|other| other.area_m2);
                }
            }
            _ => cells.extend(
                waters
                    .body(name.feature_id)
                    .into_iter()
                    .flat_map(|body| &body.cells)
                    .flat_map(|run| run.cells().step_by(3)),
            ),
        }
        cells
    }
}
