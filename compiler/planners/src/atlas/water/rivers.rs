//! The river network: segments between sources, confluences and mouths.

use seasonc_runtime::atlas::{
    Catchment, CellPath, Course, GreatRiver, Outflow, RiverSegment, Water,
};

use super::{Drained, Flow, Hydrology};
use crate::atlas::body::Brief;
use crate::atlas::cells::positions;
use crate::atlas::ground::Ground;
use crate::atlas::rules::Cover;

pub(in crate::atlas) struct Rivers {
    /// In the order of their ids.
    pub segments: Vec<RiverSegment>,
    pub catchments: Vec<Catchment>,
    pub great: Vec<GreatRiver>,
    /// The cells of the segments in order, each with the position of the one that it belongs to.
    owners: Vec<(u32, u32)>,
}

/// A cell with a river's flow. Orders are carried through lakes, so those count too.
#[derive(Clone, Copy, Default)]
struct Channel {
    cell: usize,
    next: Option<usize>,
    donors: u8,
    is_below_lake: bool,
    order: u8,
    /// The highest order of its donors so far.
    highest: u8,
    magnitude: u32,
}

fn channels(water: &Hydrology, flow: &Flow) -> Vec<Channel> {
    let cells = positions(&flow.drained, |drained| drained.flow >= flow.threshold);
    let mut channels = vec![Channel::default(); cells.len()];
    for (at, &cell) in cells.iter().enumerate() {
        let receiver = water.directions.receiver(cell as usize) as u32;
        let next = cells.binary_search(&receiver).ok().filter(|&next| next != at);
        (channels[at].cell, channels[at].next) = (cell as usize, next);
        if let Some(next) = next {
            channels[next].donors += 1;
            channels[next].is_below_lake |= water.codes[cell as usize] == Water::Lake as u8;
        }
    }
    let mut waiting: Vec<_> = channels.iter().map(|channel| channel.donors).collect();
    for source in 0..channels.len() {
        if channels[source].donors > 0 {
            continue;
        }
        (channels[source].order, channels[source].magnitude) = (1, 1);
        let mut above = channels[source];
        while let Some(next) = above.next {
            let below = &mut channels[next];
            below.order = below.order.max(above.order + u8::from(above.order == below.highest));
            below.highest = below.highest.max(above.order);
            below.magnitude += above.magnitude;
            waiting[next] -= 1;
            if waiting[next] > 0 {
                break;
            }
            above = *below;
        }
    }
    channels
}

impl Rivers {
    pub fn trace(brief: &Brief, ground: &Ground, water: &Hydrology, flow: &Flow) -> Self {
        let channels = channels(water, flow);
        let is_end = |channel: &Channel| {
            channel.next.is_none() || !Water::is_ground(water.codes[channel.cell])
        };
        let is_start =
            |channel: &Channel| !is_end(channel) && (channel.donors != 1 || channel.is_below_lake);
        let area_m2 = |drained: Drained| (f64::from(drained.area) * ground.cell_m2).round() as u64;
        let limits = &brief.limits;

        let segment = |first: &Channel| {
            let (mut steps, mut own, mut last) = (Vec::new(), first, first);
            while let Some(next) =
                last.next.filter(|_| steps.is_empty() || !(is_start(last) || is_end(last)))
            {
                steps
                    .extend(water.directions.direction(last.cell).map(|direction| direction as u8));
                (own, last) = (last, &channels[next]);
            }
            let drained = flow.drained[own.cell];
            let flow_km2 = f64::from(drained.flow) * ground.cell_m2 / 1e6;
            let width_m = limits.river_base_width_m
                * (1.0 + f64::from(first.order) * limits.river_order_factor)
                * (flow_km2 / limits.river_reference_km2).sqrt().max(0.5);
            RiverSegment {
                water_body_id: RiverSegment::id(first.cell),
                course: if brief.is_dry() { Course::DryValley } else { Course::River },
                path: CellPath { start: first.cell as u32, steps },
                outflow: match is_end(last) {
                    true => water.outflow(last.cell),
                    false => Outflow::Segment(RiverSegment::id(last.cell)),
                },
                order: first.order,
                magnitude: first.magnitude,
                area_m2: area_m2(drained),
                flow_percent: (100.0 * drained.flow / flow.threshold) as u32,
                width_dm: (10.0 * width_m).round() as u32,
                navigable: !brief.is_dry()
                    && f64::from(first.order) >= limits.navigable_order
                    && width_m >= limits.navigable_width_m,
            }
        };
        let catchment = |mouth: &Channel| Catchment {
            catchment_id: mouth.cell as u32 + 1,
            area_m2: area_m2(flow.drained[mouth.cell]),
            order: mouth.order,
            outflow: water.outflow(mouth.cell),
        };
        let mouths = channels.iter().filter(|channel| channel.next.is_none() && channel.donors > 0);
        Self {
            segments: channels.iter().filter(|channel| is_start(channel)).map(segment).collect(),
            catchments: mouths.map(catchment).collect(),
            great: Vec::new(),
            owners: Vec::new(),
        }
    }

    /// Hides the rivers that run mostly under ice, and marks the others in the `water` raster.
    pub fn flood(&mut self, brief: &Brief, ground: &Ground, biomes: &[u8], codes: &mut [u8]) {
        let is_ice = |cell: usize| brief.rules.biome(biomes[cell]).surface == Cover::Ice;
        // A segment's own cells come before the ends that it shares with others.
        let (mut claims, mut cells) = (Vec::new(), Vec::new());
        for (segment, at) in self.segments.iter_mut().zip(0_u32..) {
            cells.clear();
            cells.extend(
                segment.path.cells(&ground.grid).filter(|&cell| Water::is_ground(codes[cell])),
            );
            let frozen = cells.iter().filter(|&&cell| is_ice(cell)).count();
            if segment.course == Course::River && 2 * frozen > cells.len() {
                (segment.course, segment.navigable) = (Course::UnderIce, false);
            }
            let is_wet = matches!(segment.course, Course::River | Course::Carried);
            for (step, &cell) in cells.iter().enumerate() {
                let is_own = step < segment.path.steps.len() && segment.course != Course::Carried;
                let rank = 2 * u64::from(!is_wet) + u64::from(!is_own);
                claims.push((cell as u64) << 34 | rank << 32 | u64::from(at));
                codes[cell] = if is_wet { Water::River as u8 } else { codes[cell] };
            }
        }
        claims.sort_unstable();
        claims.dedup_by_key(|claim| *claim >> 34);
        self.owners =
            claims.into_iter().map(|claim| ((claim >> 34) as u32, claim as u32)).collect();
    }

    /// The segment that runs through a cell.
    pub fn at(&self, cell: usize) -> Option<&RiverSegment> {
        let found = self.owners.binary_search_by_key(&(cell as u32), |&(cell, _)| cell).ok()?;
        Some(&self.segments[self.owners[found].1 as usize])
    }

    /// Every cell of a segment in order, with that segment.
    pub fn cells(&self) -> impl Iterator<Item = (usize, &RiverSegment)> {
        self.owners.iter().map(|&(cell, at)| (cell as usize, &self.segments[at as usize]))
    }
}
