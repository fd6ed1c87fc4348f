//! A body for other tools: a map, GeoTIFFs, GeoJSON and its plan.

mod geojson;
mod geotiff;
pub mod landforms;
mod longitudes;
pub mod map;

use std::collections::BTreeMap;

use anyhow::Result;
use seasonc_runtime::atlas::{Atlas, Course, Outflow, RiverSegment, WaterKind, Waters};

pub use self::geotiff::d8_code;
use super::Folder;

/// Writes `map.png`, `plan.json`, the GeoJSON layers and, if it has a surface, the GeoTIFFs.
pub fn write(atlas: &Atlas, folder: &Folder) -> Result<()> {
    let picture = || folder.write("map.png", &map::sheet(atlas, map::SHEET_WIDTH)?.png());
    let layers = || geojson::write(atlas, folder).and_then(|()| geotiff::write(atlas, folder));
    let (picture, layers) = rayon::join(picture, layers);
    picture.and(layers)?;

    let plan = atlas.plan();
    let json = serde_json::json!({
        "body": plan.body,
        "waters": plan.waters,
        "provinces": plan.provinces,
        "realms": plan.realms,
        "settlements": plan.settlements,
        "roads": plan.roads,
        "feature_names": plan.names,
        "requests": plan.requests,
    });
    folder.write_json("plan.json", &json)
}

/// Follows rivers upstream.
struct Stems<'a> {
    /// The largest segment that flows into each segment or overflowing lake, by that one's id.
    feeders: BTreeMap<u32, &'a RiverSegment>,
    /// The overflowing lake that each segment leaves.
    lakes: BTreeMap<u32, u32>,
}

impl<'a> Stems<'a> {
    fn new(atlas: &'a Atlas) -> Self {
        let waters: &Waters = &atlas.plan().waters;
        let mut feeders = BTreeMap::<u32, &RiverSegment>::new();
        for segment in waters.segments.iter().filter(|segment| segment.course != Course::Carried) {
            if let Outflow::Segment(id) | Outflow::WaterBody(id) = segment.outflow {
                let largest = feeders.entry(id).or_insert(segment);
                *largest =
                    if segment.flow_percent > largest.flow_percent { segment } else { largest };
            }
        }
        let mut lakes = BTreeMap::new();
        let overflows = |kind| matches!(kind, WaterKind::Freshwater | WaterKind::Alpine);
        for lake in waters.bodies.iter().filter(|body| overflows(body.kind)) {
            let Some((grid, inflow)) = atlas.grid().zip(feeders.get(&lake.water_body_id)) else {
                continue;
            };
            let shore = lake
                .cells
                .iter()
                .flat_map(|run| run.cells())
                .flat_map(|cell| grid.neighbours(cell));
            let outflows = shore.filter_map(|(_, cell)| waters.segment(RiverSegment::id(cell)));
            let outflow = outflows.filter(|outflow| outflow.flow_percent > inflow.flow_percent);
            lakes.extend(
                outflow
                    .min_by_key(|outflow| outflow.flow_percent)
                    .map(|outflow| (outflow.water_body_id, lake.water_body_id)),
            );
        }
        Self { feeders, lakes }
    }

    /// The largest segment that flows into one.
    fn above(&self, segment: &RiverSegment) -> Option<&'a RiverSegment> {
        let id = segment.water_body_id;
        let feeders = [Some(&id), self.lakes.get(&id)]
            .into_iter()
            .flatten()
            .filter_map(|id| self.feeders.get(id));
        feeders
            .copied()
            .filter(|feeder| feeder.area_m2 < segment.area_m2)
            .max_by_key(|feeder| feeder.flow_percent)
    }

    /// A river's main stem, from this segment up.
    fn upstream(&self, mouth: &'a RiverSegment) -> impl Iterator<Item = &'a RiverSegment> {
        std::iter::successors(Some(mouth), |segment| self.above(segment))
    }
}
