//! Rivers that widen with their flow.

use std::collections::BTreeMap;

use seasonc_runtime::atlas::{Course, Outflow, RiverSegment, cut_corners};

use super::Map;
use super::chains::smoothed;
use super::relief::Relief;
use crate::export::body::Stems;
use crate::export::draw::{Canvas, Colour, Pen, Point};

pub const RIVER: Colour = Colour::hex(0x3f8cc4);
pub const DRY_VALLEY: Colour = Colour::hex(0x4d4038).alpha(0.3);
pub const CARRIED_PEN: Pen = Pen::new(RIVER, 1.6).dashed(3.0, 4.0);
/// Widths are drawn in steps of this many pixels.
const WIDTH_STEP: f32 = 0.125;
const SOURCE_WIDTH: f32 = 0.35;

pub fn draw(map: &Map, relief: &Relief, canvas: &mut Canvas) {
    let (segments, stems) = (&map.atlas.plan().waters.segments, Stems::new(map.atlas));
    let width = |segment: &RiverSegment| {
        (0.9 * libm::powf(segment.flow_percent as f32 / 100.0, 0.27)).min(4.0) * map.view.weight()
    };
    let (mut pieces, mut carried) = (BTreeMap::<u8, Vec<Vec<Point>>>::new(), Vec::new());
    for segment in segments
        .iter()
        .filter(|segment| segment.course != Course::UnderIce && map.shows(&segment.path))
    {
        let (from, to) = (stems.above(segment).map_or(SOURCE_WIDTH, width), width(segment));
        let lines = map.view.lines(&course(map, segment)).into_iter();
        for mut line in lines {
            if matches!(segment.outflow, Outflow::WaterBody(_)) {
                line.truncate(
                    line.iter()
                        .rposition(|&point| !relief.is_wet(point))
                        .map_or(0, |last| last + 2),
                );
            }
            if segment.course == Course::Carried {
                carried.push(line);
                continue;
            }
            let step = |at: usize| {
                ((from + (to - from) * at as f32 / line.len() as f32) / WIDTH_STEP).round() as u8
            };
            let mut start = 0;
            for end in
                (1..line.len()).filter(|&end| end + 1 == line.len() || step(end) != step(end - 1))
            {
                pieces.entry(step(start)).or_default().push(line[start..=end].to_vec());
                start = end;
            }
        }
    }
    let is_dry = segments.iter().any(|segment| segment.course == Course::DryValley);
    for (step, lines) in pieces {
        canvas.lines(
            lines,
            Pen::new(if is_dry { DRY_VALLEY } else { RIVER }, f32::from(step.max(1)) * WIDTH_STEP),
        );
    }
    canvas.lines(carried, CARRIED_PEN);
}

/// A segment's line. Where cells are large it wanders within them, as no river runs straight.
fn course(map: &Map, segment: &RiverSegment) -> Vec<[f64; 2]> {
    let seed = map.atlas.plan().body.seed.named("meander");
    let mut points = segment.path.points(map.grid);
    if map.view.cell_pixels() < 2.0 {
        return smoothed(points, 1, |_| true);
    }
    for (point, cell) in points.iter_mut().zip(segment.path.cells(map.grid)) {
        *point = [0, 1].map(|axis| point[axis] + seed.nth(cell).nth(axis).uniform(-0.36, 0.36));
    }
    cut_corners(&cut_corners(&points))
}
