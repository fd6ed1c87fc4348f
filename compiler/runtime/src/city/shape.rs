//! Convex shapes in integers. A shape is its sides' half-planes, so two halves of one share no
//! tile and miss none; corners are rounded, and only guide the cuts.

use std::ops::{Add, Range, Sub};

use super::TilePos;
use super::streets::Street;

/// Lengths count in 256ths of a tile.
pub const TILE: i64 = 256;

/// The length of a [`Direction`].
const UNIT: i64 = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub const fn tiles(x: i64, y: i64) -> Self {
        Self { x: x * TILE, y: y * TILE }
    }

    pub fn tile(self) -> TilePos {
        TilePos { x: self.x.div_euclid(TILE) as i32, y: self.y.div_euclid(TILE) as i32 }
    }

    pub fn distance(self, other: Self) -> i64 {
        root((self - other).length_squared())
    }

    pub fn length_squared(self) -> i64 {
        self.x * self.x + self.y * self.y
    }

    pub fn midway(self, other: Self) -> Self {
        Self { x: (self.x + other.x) >> 1, y: (self.y + other.y) >> 1 }
    }

    pub fn moved(self, direction: Direction, length: i64) -> Self {
        Self { x: self.x + direction.x * length / UNIT, y: self.y + direction.y * length / UNIT }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Direction {
    x: i64,
    y: i64,
}

impl Direction {
    pub const RIGHT: Self = Self { x: UNIT, y: 0 };
    pub const DOWN: Self = Self { x: 0, y: UNIT };

    pub fn of(x: i64, y: i64) -> Self {
        // Short vectors are lengthened first, or the rounded root would stretch the result.
        let shift = (x.abs() | y.abs()).leading_zeros().saturating_sub(35);
        let (x, y) = (x << shift, y << shift);
        match root(x * x + y * y) {
            0 => Self::RIGHT,
            length => Self { x: x * UNIT / length, y: y * UNIT / length },
        }
    }

    pub fn between(from: Point, to: Point) -> Self {
        Self::of(to.x - from.x, to.y - from.y)
    }

    /// A quarter turn from right to down.
    pub fn across(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    pub fn reversed(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }

    /// Turned by the angle with this tangent.
    pub fn leaning(self, permille: i64) -> Self {
        Self::of(self.x * 1000 - self.y * permille, self.y * 1000 + self.x * permille)
    }

    /// The cosine of the angle between the two, in thousandths.
    pub fn agreement(self, other: Self) -> i64 {
        (self.x * other.x + self.y * other.y) / UNIT * 1000 / UNIT
    }

    /// The thinnest band in this direction whose tiles join edge to edge.
    pub fn stroke(self) -> i64 {
        (self.x.abs() + self.y.abs()) * TILE / UNIT
    }
}

/// The same as `isqrt`, several times faster. A float's root is off by one at most.
#[inline]
fn root(square: i64) -> i64 {
    let near = (square as f64).sqrt() as i64;
    near - i64::from(near * near > square) + i64::from((near + 1) * (near + 1) <= square)
}

/// The points on and beyond a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct HalfPlane {
    pub inward: Direction,
    offset: i64,
}

impl HalfPlane {
    pub fn new(through: Point, inward: Direction) -> Self {
        Self { inward, offset: inward.x * through.x + inward.y * through.y }
    }

    /// The points nearer to `own` than to `other`.
    pub fn nearer(own: Point, other: Point) -> Self {
        Self::new(own.midway(other), Direction::between(other, own))
    }

    /// How far inside a point is.
    pub fn depth(self, point: Point) -> i64 {
        (self.inward.x * point.x + self.inward.y * point.y - self.offset).div_euclid(UNIT)
    }

    pub fn inset(self, length: i64) -> Self {
        Self { offset: self.offset + length * UNIT, ..self }
    }

    /// Exactly the other points.
    pub fn opposite(self) -> Self {
        Self { inward: self.inward.reversed(), offset: 1 - self.offset }
    }

    /// Its line, and whether that is its left edge. A plane and its opposite have the same line.
    pub fn edge(self) -> (Edge, bool) {
        let is_left = (self.inward.x, self.inward.y) > (0, 0);
        let Self { inward, offset } = if is_left { self } else { self.opposite() };
        // A level line is taken to climb by one part in a million, which needs no case of its own.
        let run = inward.x.max(1);
        let slope = -(inward.y << Edge::FRACTION) / run;
        let half_tile = 1 << (Edge::FRACTION - 1);
        (
            Edge { start: offset * Edge::PER_LENGTH / run + slope / 2 + half_tile - 1, slope },
            is_left,
        )
    }
}

/// A line as the first column, in each row, whose tile has its centre on it or right of it.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    start: i64,
    /// What a row adds to a crossing.
    pub slope: i64,
}

impl Edge {
    /// The bits of a crossing that are below a whole column.
    pub const FRACTION: u32 = 24;
    const PER_LENGTH: i64 = (1 << Self::FRACTION) / TILE;

    /// Where it crosses a row, counted from a column.
    #[inline]
    pub fn crossing(self, column: i32, row: i32) -> i64 {
        self.start + self.slope * i64::from(row) - (i64::from(column) << Self::FRACTION)
    }
}

/// All the lines beside one, which are then found without dividing.
#[derive(Clone, Copy, Debug)]
pub struct Parallels {
    edge: Edge,
    per_depth: i64,
}

impl Parallels {
    pub fn new(plane: HalfPlane) -> Self {
        let (edge, is_left) = plane.edge();
        let per_depth = UNIT * Edge::PER_LENGTH / plane.inward.x.abs().max(1);
        Self { edge, per_depth: if is_left { per_depth } else { -per_depth } }
    }

    /// The left and the right edge of what lies from one depth to a greater one.
    #[inline]
    pub fn band(self, [near, far]: [i64; 2]) -> [Edge; 2] {
        let at = |depth: i64| Edge { start: self.edge.start + depth * self.per_depth, ..self.edge };
        if self.per_depth > 0 { [at(near), at(far)] } else { [at(far), at(near)] }
    }
}

/// A rectangle of tiles.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Bounds {
    /// Its columns.
    pub columns: Range<i32>,
    /// Its rows.
    pub rows: Range<i32>,
}

impl Bounds {
    /// Whether it holds the tile.
    pub fn contains(&self, tile: TilePos) -> bool {
        self.columns.contains(&tile.x) && self.rows.contains(&tile.y)
    }

    pub(super) fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let (mut columns, mut rows) = ([i32::MAX, i32::MIN], [i32::MAX, i32::MIN]);
        for TilePos { x, y } in points.into_iter().map(Point::tile) {
            columns = [columns[0].min(x), columns[1].max(x + 1)];
            rows = [rows[0].min(y), rows[1].max(y + 1)];
        }
        Self { columns: columns[0]..columns[1], rows: rows[0]..rows[1] }
    }

    /// With so many tiles added on every side.
    pub fn grown(&self, tiles: i32) -> Self {
        let grow = |range: &Range<i32>| range.start - tiles..range.end + tiles;
        Self { columns: grow(&self.columns), rows: grow(&self.rows) }
    }

    pub(super) fn within(&self, other: &Self) -> Self {
        let both = |a: &Range<i32>, b: &Range<i32>| a.start.max(b.start)..a.end.min(b.end);
        Self { columns: both(&self.columns, &other.columns), rows: both(&self.rows, &other.rows) }
    }

    pub(super) fn longer_side(&self) -> usize {
        self.columns.len().max(self.rows.len())
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        let shared = self.within(other);
        !shared.columns.is_empty() && !shared.rows.is_empty()
    }

    /// Whether any part of it lies in the plane.
    #[inline]
    pub(super) fn reaches(&self, plane: HalfPlane) -> bool {
        let x = if plane.inward.x > 0 { self.columns.end } else { self.columns.start };
        let y = if plane.inward.y > 0 { self.rows.end } else { self.rows.start };
        plane.depth(Point::tiles(x.into(), y.into())) >= 0
    }

    /// The squares of that side which it touches.
    pub(super) fn squares(&self, side: i32) -> impl Iterator<Item = (i32, i32)> + use<> {
        let cover =
            |range: &Range<i32>| range.start.div_euclid(side)..(range.end - 1).div_euclid(side) + 1;
        let columns = cover(&self.columns);
        cover(&self.rows).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}

/// One side of a shape, from a corner to the next.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Side {
    pub start: Point,
    pub plane: HalfPlane,
    /// None along a neighbour's lot.
    pub street: Option<Street>,
}

/// A convex shape, its sides clockwise as drawn.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Shape(pub Vec<Side>);

impl Shape {
    pub fn new(corners: &[(Point, Street)]) -> Self {
        let ends = corners.iter().cycle().skip(1);
        let side = |(&(start, street), &(end, _))| {
            let plane = HalfPlane::new(start, Direction::between(start, end).across());
            Side { start, plane, street: Some(street) }
        };
        Self(corners.iter().zip(ends).map(side).collect())
    }

    pub fn rectangle(bounds: &Bounds, street: Street) -> Self {
        let Bounds { columns: x, rows: y } = bounds;
        let corners = [(x.start, y.start), (x.end, y.start), (x.end, y.end), (x.start, y.end)];
        Self::new(&corners.map(|(x, y)| (Point::tiles(x.into(), y.into()), street)))
    }

    /// Each side with its end.
    pub fn edges(&self) -> impl Iterator<Item = (Side, Point)> {
        let end = |at: usize| self.0.get(at + 1).unwrap_or(&self.0[0]).start;
        self.0.iter().enumerate().map(move |(at, &side)| (side, end(at)))
    }

    pub fn corners(&self) -> impl Iterator<Item = Point> + Clone {
        self.0.iter().map(|side| side.start)
    }

    pub fn planes(&self) -> impl Iterator<Item = HalfPlane> + Clone {
        self.0.iter().map(|side| side.plane)
    }

    /// Wide enough for the rounding of its corners.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners()).grown(1)
    }

    pub fn centre(&self) -> Point {
        let sum = self.corners().fold(Point::default(), Point::add);
        Point { x: sum.x / self.0.len() as i64, y: sum.y / self.0.len() as i64 }
    }

    pub fn contains(&self, point: Point) -> bool {
        self.planes().all(|plane| plane.depth(point) >= 0)
    }

    /// False only if none of its tiles is in the window. A turned shape often misses what its bounds meet.
    pub fn may_touch(&self, window: &Bounds) -> bool {
        self.planes().all(|plane| window.reaches(plane)) && self.bounds().meets(window)
    }

    /// The least and the greatest depth of its corners.
    pub fn reach(&self, plane: HalfPlane) -> (i64, i64) {
        let depths = self.corners().map(|corner| plane.depth(corner));
        depths
            .fold((i64::MAX, i64::MIN), |(least, most), depth| (least.min(depth), most.max(depth)))
    }

    /// Its part inside the plane, if any.
    pub fn clipped(self, plane: HalfPlane, street: Option<Street>) -> Option<Self> {
        let (least, most) = self.reach(plane);
        if least >= 0 || most <= 0 {
            return (most > 0).then_some(self);
        }
        Some(self.cut(plane, street))
    }

    /// Like [`Shape::clipped`], for a shape that is still needed.
    pub fn part(&self, plane: HalfPlane, street: Option<Street>) -> Option<Self> {
        (self.reach(plane).1 > 0).then(|| self.cut(plane, street))
    }

    fn cut(&self, plane: HalfPlane, street: Option<Street>) -> Self {
        let mut sides = Vec::with_capacity(self.0.len() + 1);
        for (side, end) in self.edges() {
            let (from, to) = (plane.depth(side.start), plane.depth(end));
            let crossing = || {
                let Point { x, y } = end - side.start;
                side.start + Point { x: x * from / (from - to), y: y * from / (from - to) }
            };
            match (from > 0, to > 0) {
                (true, true) => sides.push(side),
                (true, false) => sides.extend([side, Side { start: crossing(), plane, street }]),
                (false, true) => sides.push(Side { start: crossing(), ..side }),
                (false, false) => {}
            }
        }
        Self(sides)
    }

    /// With each side moved inwards by its own length, if anything is left.
    pub fn inset(&self, length: impl Fn(&Side) -> i64) -> Option<Self> {
        self.0.iter().try_fold(self.clone(), |shape, side| {
            shape.clipped(side.plane.inset(length(side)), side.street)
        })
    }

    /// Its part inside another shape, whose streets bound it there.
    pub fn within(self, other: &Self) -> Option<Self> {
        other.0.iter().try_fold(self, |shape, side| shape.clipped(side.plane, side.street))
    }
}
