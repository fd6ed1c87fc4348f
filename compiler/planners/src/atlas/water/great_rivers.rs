//! Carries the largest rivers of closed basins on, where a low rim is all that holds them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use pathfinding::directed::dijkstra::dijkstra;
use seasonc_runtime::atlas::{
    CellPath, Course, Fate, GreatRiver, Outflow, RiverSegment, Water, WaterKind, WayToSea,
};

use super::{Flow, Hydrology, Rivers};
use crate::atlas::body::{Brief, millimetres};
use crate::atlas::ground::Ground;

/// Ground this far above the river's end doubles the cost of a step, as does climbing that.
const HIGH_M: f64 = 30.0;
const CLIMB_M: f64 = 10.0;

/// Each cell of the courses laid so far, with its segment's id and flow and the cell after it.
type Courses = BTreeMap<usize, (u32, u32, usize)>;

pub(in crate::atlas) fn carry_great_rivers(
    brief: &Brief,
    ground: &Ground,
    water: &Hydrology,
    flow: &Flow,
    rivers: &mut Rivers,
) {
    let sink = |segment: &RiverSegment| match segment.outflow {
        Outflow::WaterBody(id) => Some(water.body(id)).filter(|body| body.sink.is_some()),
        _ => None,
    };
    let ending = rivers.segments.iter().filter(|segment| segment.course == Course::River);
    let mut great: Vec<_> = ending.filter_map(|segment| Some((segment, sink(segment)?))).collect();
    great.sort_by_key(|(segment, _)| Reverse(segment.flow_percent));
    let mut basins = BTreeSet::new();
    great.retain(|(_, sink)| basins.insert(sink.water_body_id));
    great.truncate(brief.limits.great_rivers as usize);

    let carrier = Carrier { brief, ground, water };
    let (mut courses, mut carried) = (Courses::new(), Vec::new());
    for (segment, sink) in great {
        let end = segment.path.cells(&ground.grid).last().unwrap_or_default();
        let spillway = flow.spillways.as_ref().map(|spillways| spillways.downstream(end));
        let way_to_sea = spillway.and_then(|cells| carrier.measure(&Vec::from_iter(cells)));
        let mut river = GreatRiver {
            segment: segment.water_body_id,
            fate: Fate::Refused,
            carried: None,
            way_to_sea,
        };
        if sink.kind == WaterKind::Endorheic {
            river.fate = Fate::EndsInLake;
        } else if let Some(mut cells) = carrier.search(end) {
            if courses.is_empty() {
                rivers.segments.iter().for_each(|natural| carrier.lay(natural, &mut courses));
            }
            let joined = carrier.join(&mut cells, segment.flow_percent, &courses);
            let last = cells[cells.len() - 1];
            let (fate, outflow) = match joined {
                Some(id) => (Fate::Tributary, Outflow::Segment(id)),
                None if water.codes[last] == Water::Sea as u8 => (Fate::ToSea, water.outflow(last)),
                None => (Fate::ToLake, water.outflow(last)),
            };
            let cells: Vec<_> = cells.into_iter().map(|cell| cell as u32).collect();
            let (water_body_id, path) =
                (RiverSegment::id(end), CellPath::through(&ground.grid, &cells));
            let reach =
                RiverSegment { water_body_id, course: Course::Carried, path, outflow, ..*segment };
            carrier.lay(&reach, &mut courses);
            carried.push(reach);
            (river.fate, river.carried) = (fate, Some(water_body_id));
        }
        rivers.great.push(river);
    }
    rivers.segments.append(&mut carried);
    rivers.segments.sort_by_key(|segment| segment.water_body_id);
}

struct Carrier<'a> {
    brief: &'a Brief<'a>,
    ground: &'a Ground<'a>,
    water: &'a Hydrology,
}

impl Carrier<'_> {
    fn cost_m(&self, floor: usize, from: usize, (direction, to): (usize, usize)) -> f64 {
        let Ground { grid, heights, .. } = self.ground;
        let above = |low: usize| f64::from((heights[to] - heights[low]).max(0.0));
        f64::from(grid.steps_m(grid.xy(from).1)[direction])
            * (1.0 + above(floor) / HIGH_M + above(from) / CLIMB_M)
    }

    /// The cost and rim of a way, if it ends in the sea.
    fn measure(&self, cells: &[usize]) -> Option<WayToSea> {
        let (&floor, &last) = cells.first().zip(cells.last())?;
        let step = |pair: &[usize]| {
            let step = self.ground.grid.neighbours(pair[0]).find(|&(_, other)| other == pair[1]);
            step.map_or(0.0, |step| self.cost_m(floor, pair[0], step))
        };
        let rim_m = cells.iter().map(|&cell| self.ground.heights[cell]).fold(f32::MIN, f32::max);
        (self.water.codes[last] == Water::Sea as u8).then(|| WayToSea {
            cost_m: cells.windows(2).map(step).sum::<f64>().round() as u64,
            rim_mm: millimetres(rim_m - self.ground.heights[floor]) as u64,
        })
    }

    /// The cheapest way to open water that stays under the rim cap.
    fn search(&self, floor: usize) -> Option<Vec<usize>> {
        let (limits, heights) = (&self.brief.limits, self.ground.heights);
        let cap_m = if limits.great_river_capped > 0.0 {
            limits.great_river_rim_cap_m
        } else {
            f64::INFINITY
        };
        let is_target = |&cell: &usize| match Water::from_code(self.water.codes[cell]) {
            Some(Water::Sea) => true,
            Some(Water::Lake) => limits.great_river_lake_targets > 0.0,
            _ => false,
        };
        let steps = |&from: &usize| {
            let low =
                move |&(_, to): &(usize, usize)| f64::from(heights[to] - heights[floor]) <= cap_m;
            let priced =
                move |step: (usize, usize)| (step.1, millimetres(self.cost_m(floor, from, step)));
            self.ground.grid.neighbours(from).filter(low).map(priced)
        };
        dijkstra(&floor, steps, is_target).map(|(cells, _)| cells)
    }

    fn lay(&self, segment: &RiverSegment, courses: &mut Courses) {
        let cells = || segment.path.cells(&self.ground.grid);
        for (cell, next) in cells().zip(cells().skip(1)) {
            let course = (segment.water_body_id, segment.flow_percent, next);
            let laid = courses.entry(cell).or_insert(course);
            *laid = if course.1 > laid.1 { course } else { *laid };
        }
    }

    /// Ends a way where it first meets a larger course, and gives that course's id.
    fn join(&self, cells: &mut Vec<usize>, flow_percent: u32, courses: &Courses) -> Option<u32> {
        let grid = &self.ground.grid;
        let larger = |cell: usize| courses.get(&cell).filter(|course| course.1 >= flow_percent);
        let meeting = |step: usize| {
            let (from, to) = (cells[step - 1], cells[step]);
            let (east, south) = grid.span(from, to);
            let (a, b) = (grid.offset(from, (east, 0))?, grid.offset(from, (0, south))?);
            let crosses =
                |&(from, to): &(usize, usize)| larger(from).is_some_and(|course| course.2 == to);
            let crossed =
                [(a, b), (b, a)].into_iter().find(crosses).filter(|_| east != 0 && south != 0);
            let cell = crossed.map_or(to, |(cell, _)| cell);
            // A river that runs into the same sink is no way out of it.
            let leaves = self.water.directions.downstream(cell).last() != Some(cells[0]);
            let course = larger(cell).filter(|course| leaves || course.1 > flow_percent)?;
            Some((step, cell, course.0))
        };
        let (step, cell, id) = (1..cells.len())
            .find_map(meeting)
            .filter(|_| self.brief.limits.great_river_joining > 0.0)?;
        cells.truncate(step);
        cells.push(cell);
        Some(id)
    }
}
