//! Seas and lakes match the raster, and every river runs downhill to an end.

use seasonc_runtime::atlas::{Course, Outflow, RiverSegment, Water, WaterKind};

use super::{Checked, Map, agrees, require};
use crate::atlas::cells::area_m2;
use crate::atlas::drainage::Directions;

pub(super) fn standing(map: &Map) -> Checked {
    let (grid, bodies) = (map.grid, &map.plan.waters.bodies);
    require!(
        bodies.is_sorted_by(|a, b| a.water_body_id < b.water_body_id),
        "its waters are out of order"
    );
    let mut covered = 0;
    for body in bodies.iter() {
        let id = body.water_body_id;
        let code = if body.kind == WaterKind::Sea { Water::Sea } else { Water::Lake } as u8;
        for run in &body.cells {
            let cells = map.water.get(run.cells()).filter(|cells| !cells.is_empty());
            let is_water = cells.is_some_and(|cells| cells.iter().all(|&other| other == code));
            require!(is_water, "water body {id} is not where the raster has it");
            covered += run.length as usize;
        }
        require!(
            agrees(body.area_m2, area_m2(grid, &body.cells)),
            "water body {id} has a wrong area"
        );
        let mut pits = body.sink.iter().flat_map(|sink| &sink.pits);
        require!(pits.all(|&pit| (pit as usize) < grid.cells()), "basin {id} is off the map");
    }
    let is_standing = |&&code: &&u8| code == Water::Sea as u8 || code == Water::Lake as u8;
    require!(
        covered == map.water.iter().filter(is_standing).count(),
        "some water belongs to no sea or lake"
    );
    Ok(())
}

pub(super) fn rivers(map: &Map, directions: &Directions) -> Checked {
    let (grid, waters) = (map.grid, &map.plan.waters);
    let segments = &waters.segments;
    require!(
        segments.is_sorted_by(|a, b| a.water_body_id < b.water_body_id),
        "its rivers are out of order"
    );
    for segment in segments.iter() {
        let (id, cells) = (segment.water_body_id, Vec::from_iter(segment.path.cells(grid)));
        require!(cells.len() == segment.path.steps.len() + 1, "river {id} leaves the map");
        let follows = cells.windows(2).all(|pair| directions.receiver(pair[0]) == pair[1]);
        require!(
            follows || segment.course == Course::Carried,
            "river {id} does not follow the drainage"
        );
        require!(
            ends_at(map, directions, segment, cells[cells.len() - 1]),
            "river {id} ends nowhere"
        );
    }
    // Natural segments follow the drainage, which has no cycle.
    for segment in segments.iter().filter(|segment| segment.course == Course::Carried) {
        let below = |segment: &&RiverSegment| match segment.outflow {
            Outflow::Segment(id) => waters.segment(id),
            _ => None,
        };
        let ends = std::iter::successors(Some(segment), below).nth(segments.len()).is_none();
        require!(ends, "river {} runs in a circle", segment.water_body_id);
    }
    Ok(())
}

fn ends_at(map: &Map, directions: &Directions, segment: &RiverSegment, end: usize) -> bool {
    let (grid, waters) = (map.grid, &map.plan.waters);
    match segment.outflow {
        Outflow::Segment(id) => waters.segment(id).is_some_and(|below| {
            id != segment.water_body_id && below.path.cells(grid).any(|cell| cell == end)
        }),
        Outflow::WaterBody(id) => waters.body(id).is_some_and(|body| {
            let after = body.cells.partition_point(|run| run.start as usize <= end);
            let is_within =
                body.cells[..after].last().is_some_and(|run| run.cells().contains(&end));
            is_within || body.sink.is_some() && directions.direction(end).is_none()
        }),
        Outflow::Border => {
            grid.neighbours(end).filter(|&(_, other)| !map.heights[other].is_nan()).count() < 8
        }
    }
}
