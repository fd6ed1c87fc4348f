//! The part of the map that an intent's placement allows.

use glam::Vec3;

use super::Sites;
use crate::genesis::document::{Anchor, Intent, Place, Placement};
use crate::genesis::level::{Frame, Level};
use crate::genesis::line::Line;

pub(in crate::genesis) struct Scope<'a> {
    level: &'a Level,
    shape: Option<Shape>,
    /// The line that the placement draws, if it draws one.
    pub axis: Option<Vec<Vec3>>,
}

struct Shape {
    frame: Frame,
    line: Line,
    /// How far from the line the scope reaches. A ring holds what is inside it.
    within: Option<f32>,
}

impl Place {
    pub(in crate::genesis) fn point(self, level: &Level) -> Vec3 {
        match self {
            Self::Degrees([lat, lon]) => level.point_at(lat.into(), lon.into()),
            Self::Kilometres(kilometres) => level.point_from_corner(kilometres.map(|km| km * 1e3)),
        }
    }
}

impl<'a> Scope<'a> {
    /// Fails with the id of an anchor that found no place.
    pub fn new<'i>(intent: &'i Intent, level: &'a Level, sites: &Sites) -> Result<Self, &'i str> {
        let point = |anchor: &'i Anchor| match anchor {
            Anchor::Place(place) => Ok(place.point(level)),
            Anchor::Intent(id) => {
                sites.get(id).map(|site| level.point(site.cell)).ok_or(id.as_str())
            }
        };
        let points: Vec<Vec3> =
            intent.placement.anchors().iter().map(point).collect::<Result<_, _>>()?;
        if points.is_empty() {
            return Ok(Self { level, shape: None, axis: None });
        }
        let usual = (intent.size(level) / 2.0).max(0.1);
        let within =
            intent.within_km.map_or(usual, |km| km.0 * 1e3 / level.unit_m).max(level.cell_size());
        let (frame, line) = level.flattened(&points);
        let (line, within, axis) = match intent.placement {
            Placement::Inside(_) => (Line::ring(line.points), None, None),
            Placement::Between(_) => {
                let middle = [0.3, 0.7].map(|share| line.at(share * line.length()).0);
                (Line::new(middle.to_vec()), Some(within), Some(points))
            }
            Placement::Along(_) => (line, Some(within), Some(points)),
            Placement::Near(_) | Placement::Derived => (line, Some(within), None),
        };
        Ok(Self { level, shape: Some(Shape { frame, line, within }), axis })
    }

    /// How far a cell is from where the intent is most wanted: 0 there, and above 1 out of scope.
    pub fn remoteness(&self, cell: usize) -> f32 {
        let Some(Shape { frame, line, within }) = &self.shape else { return 0.0 };
        let at = frame.flatten(self.level.point(cell));
        match within {
            Some(within) => line.beside(at).distance / within,
            None => 1.0 - line.depth(at).min(0.1) * 10.0,
        }
    }

    pub fn holds(&self, cell: usize) -> bool {
        self.remoteness(cell) <= 1.0
    }

    /// Up to about so many of its cells, spread evenly.
    pub fn candidates(&self, most: usize) -> Vec<usize> {
        let grid = &self.level.grid;
        let [columns, rows] = match &self.shape {
            Some(Shape { frame, line, within }) => {
                let reach = line.points.iter().map(|point| point.length()).fold(0.0, f32::max);
                self.level.span_around(frame.centre, reach + within.unwrap_or(0.0))
            }
            None => [0..grid.width() as i64, 0..grid.height() as i64],
        };
        // A thin scope fills little of its box, so more are tried than are wanted.
        let cells = (columns.end - columns.start) * (rows.end - rows.start);
        let stride = (cells as usize / (8 * most)).isqrt() + 1;
        let lattice =
            rows.step_by(stride).flat_map(|y| columns.clone().step_by(stride).map(move |x| (x, y)));
        let held: Vec<usize> =
            lattice.filter_map(|(x, y)| grid.cell(x, y)).filter(|&cell| self.holds(cell)).collect();
        let step = held.len().div_ceil(most).max(1);
        held.into_iter().step_by(step).collect()
    }
}
