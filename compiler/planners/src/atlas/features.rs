//! The seas, lakes, basins, rivers and ranges that are worth a name.

use std::cmp::Reverse;

use seasonc_runtime::atlas::{Course, FeatureKind, Outflow, RiverSegment, WaterBody, WaterKind};

use super::cells::middle;
use super::ground::Ground;
use super::peaks::Range;
use super::water::{Hydrology, Rivers};

/// How many of each kind are named.
const MOST: [(FeatureKind, usize); 6] = [
    (FeatureKind::Sea, 12),
    (FeatureKind::Lake, 24),
    (FeatureKind::Basin, 12),
    (FeatureKind::River, 32),
    (FeatureKind::Valley, 12),
    (FeatureKind::Range, 16),
];
/// A sea that covers this share of a globe is an ocean.
const OCEAN_SHARE: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub kind: FeatureKind,
    pub id: u32,
    /// A `kind` of `naming_patterns.csv`.
    pub pattern: &'static str,
    pub cell: usize,
    pub area_m2: u64,
}

impl Feature {
    /// Its key in [`Decisions::names`](super::Decisions::names).
    pub fn key(&self) -> String {
        format!("{}/{}", self.kind, self.id)
    }
}

/// By kind, the largest first.
pub(super) fn find(
    ground: &Ground,
    water: &Hydrology,
    rivers: &Rivers,
    ranges: &[Range],
) -> Vec<Feature> {
    let grid = &ground.grid;
    let feature = |kind: FeatureKind, id, cell, area_m2| Feature {
        kind,
        id,
        pattern: kind.as_str(),
        cell,
        area_m2,
    };
    let standing = |body: &WaterBody| {
        let (id, area_m2) = (body.water_body_id, body.area_m2);
        match (body.kind, &body.sink) {
            (WaterKind::DrySink, Some(sink)) => {
                feature(FeatureKind::Basin, id, body.anchor(), sink.catchment_m2)
            }
            (WaterKind::Sea, _) => {
                let sea = feature(FeatureKind::Sea, id, middle(grid, &body.cells), area_m2);
                let is_ocean = grid.wraps() && area_m2 as f64 >= OCEAN_SHARE * grid.area_m2();
                Feature { pattern: if is_ocean { "ocean" } else { sea.pattern }, ..sea }
            }
            _ => feature(FeatureKind::Lake, id, middle(grid, &body.cells), area_m2),
        }
    };
    let running = |segment: &RiverSegment| {
        let flows_on = match segment.outflow {
            Outflow::Segment(_) => true,
            Outflow::WaterBody(id) => {
                matches!(water.body(id).kind, WaterKind::Freshwater | WaterKind::Alpine)
            }
            Outflow::Border => false,
        };
        let kind = match segment.course {
            Course::River if !flows_on => FeatureKind::River,
            Course::DryValley if !flows_on => FeatureKind::Valley,
            _ => return None,
        };
        let mouth = segment.path.cells(grid).take(segment.path.steps.len()).last()?;
        Some(feature(kind, segment.water_body_id, mouth, segment.area_m2))
    };
    let high = |range: &Range| {
        feature(
            FeatureKind::Range,
            range.summit as u32 + 1,
            range.middle,
            range.area_m2.round() as u64,
        )
    };

    let all = water.bodies.iter().map(standing).chain(rivers.segments.iter().filter_map(running));
    let mut all: Vec<_> = all.chain(ranges.iter().map(high)).collect();
    all.sort_unstable_by_key(|feature| (Reverse(feature.area_m2), feature.id));
    let largest =
        |(kind, most)| all.iter().filter(move |feature| feature.kind == kind).take(most).copied();
    MOST.into_iter().flat_map(largest).collect()
}
