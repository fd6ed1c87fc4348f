//! Soundings of the terrain: the heights round a point, and across a line.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::level::{Frame, Level};
use super::line::Line;

const SPOKES: usize = 16;
const STATIONS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub level: &'a Level,
    pub heights: &'a [f32],
    /// −∞ where there is no sea.
    pub sea_level_m: f32,
}

/// Some heights, the lowest first.
pub(super) struct Heights(Vec<f32>);

impl FromIterator<f32> for Heights {
    fn from_iter<Values: IntoIterator<Item = f32>>(values: Values) -> Self {
        let mut values: Vec<f32> = values.into_iter().filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f32::total_cmp);
        Self(values)
    }
}

impl Heights {
    /// The height that this share of them lies below.
    pub fn at(&self, share: f32) -> f32 {
        let at = (self.0.len().saturating_sub(1) as f32 * share).round() as usize;
        self.0.get(at).copied().unwrap_or(0.0)
    }

    pub fn median(&self) -> f32 {
        self.at(0.5)
    }

    pub fn share_above(&self, height_m: f32) -> f32 {
        let below = self.0.partition_point(|&height| height <= height_m);
        (self.0.len() - below) as f32 / self.0.len().max(1) as f32
    }
}

/// The ground across a line at one of its stations.
pub(super) struct Section {
    pub point: Vec3,
    /// The lowest and highest ground near the line.
    pub middle: [f32; 2],
    /// The lowest and highest ground farther out, on each side.
    pub sides: [[f32; 2]; 2],
}

impl Ground<'_> {
    /// The height at a point, with the sea as level. It is NaN off the map.
    pub fn at(&self, point: Vec3) -> f32 {
        let height = self.level.cell(point).map_or(f32::NAN, |cell| self.heights[cell]);
        if height < self.sea_level_m { self.sea_level_m } else { height }
    }

    pub fn is_land(&self, point: Vec3) -> bool {
        self.at(point) > self.sea_level_m
    }

    /// The share of some heights that are on land.
    pub fn land_share(&self, heights: &Heights) -> f32 {
        heights.share_above(self.sea_level_m)
    }

    /// The heights that lie evenly over a disc.
    pub fn disc(&self, frame: &Frame, radius: f32) -> Heights {
        disc(radius).map(|at| self.at(frame.lift(at))).collect()
    }

    /// For each spoke from a centre, the lowest and the highest ground between two distances.
    pub fn ring(&self, frame: &Frame, [inner, outer]: [f32; 2]) -> [Heights; 2] {
        let spoke = |at: usize| {
            let direction = Vec2::from_angle(TAU * at as f32 / SPOKES as f32);
            self.extremes(frame, direction * inner, direction * outer)
        };
        let spokes: Vec<[f32; 2]> = (0..SPOKES).map(spoke).collect();
        [0, 1].map(|end| spokes.iter().map(|spoke| spoke[end]).collect())
    }

    /// The lowest and the highest ground on a straight way.
    pub fn extremes(&self, frame: &Frame, from: Vec2, to: Vec2) -> [f32; 2] {
        let steps = (from.distance(to) / self.level.cell_size()).clamp(1.0, 12.0) as usize;
        let heights =
            (0..=steps).map(|step| self.at(frame.lift(from.lerp(to, step as f32 / steps as f32))));
        heights.fold([f32::NAN; 2], |[low, high], height| [low.min(height), high.max(height)])
    }

    /// Sections across a line: its middle is within `inner` of it, and its sides reach to `outer`.
    pub fn sections(&self, points: &[Vec3], [inner, outer]: [f32; 2]) -> Vec<Section> {
        let (frame, line) = self.level.flattened(points);
        let section = |(at, direction): (Vec2, Vec2)| {
            let between = |from: f32, to: f32| {
                self.extremes(&frame, at + direction.perp() * from, at + direction.perp() * to)
            };
            Section {
                point: frame.lift(at),
                middle: between(-inner, inner),
                sides: [between(inner, outer), between(-inner, -outer)],
            }
        };
        line.stations(STATIONS).map(section).collect()
    }

    /// How far from a point the sea is in a direction, if within reach.
    pub fn sea_within(
        &self,
        frame: &Frame,
        from: Vec2,
        direction: Vec2,
        reach: f32,
    ) -> Option<f32> {
        let step = self.level.cell_size().max(reach / 48.0);
        let distances = (0..=(reach / step) as usize).map(|at| at as f32 * step);
        distances
            .into_iter()
            .find(|&distance| self.at(frame.lift(from + direction * distance)) <= self.sea_level_m)
    }

    /// A cell's steepest rise over run to a neighbour.
    pub fn slope(&self, cell: usize) -> f32 {
        let grid = &self.level.grid;
        let (steps_m, height) =
            (grid.steps_m(grid.xy(cell).1), |cell: usize| self.heights[cell].max(self.sea_level_m));
        let slopes = grid
            .neighbours(cell)
            .map(|(direction, other)| (height(other) - height(cell)).abs() / steps_m[direction]);
        slopes.fold(0.0, f32::max)
    }
}

/// Points that cover a disc evenly, on a sunflower's spiral.
pub(super) fn disc(radius: f32) -> impl Iterator<Item = Vec2> {
    const POINTS: usize = 48;
    let golden_turn = Vec2::new(-0.737_368_9, 0.675_490_3);
    let directions =
        std::iter::successors(Some(Vec2::X), move |direction| Some(golden_turn.rotate(*direction)));
    (0..POINTS)
        .zip(directions)
        .map(move |(at, direction)| direction * radius * (at as f32 / POINTS as f32).sqrt())
}

impl Level {
    /// Points of the map as a line, in the plane that touches their middle.
    pub fn flattened(&self, points: &[Vec3]) -> (Frame, Line) {
        let frame = self.frame(points.iter().sum::<Vec3>() / points.len() as f32);
        (frame, Line::new(points.iter().map(|&point| frame.flatten(point)).collect()))
    }
}
