//! A lot's own axes: u along its street, and v away from it.

use crate::city::mask::Mask;
use crate::city::shape::{Bounds, Direction, HalfPlane, Parallels, Point, Shape, Side};

/// A rectangle in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub u: [i64; 2],
    pub v: [i64; 2],
}

impl Area {
    pub fn around([u, v]: [i64; 2], width: i64, depth: i64) -> Self {
        Self { u: [u - width / 2, u + width / 2], v: [v - depth / 2, v + depth / 2] }
    }

    pub fn width(self) -> i64 {
        self.u[1] - self.u[0]
    }

    pub fn depth(self) -> i64 {
        self.v[1] - self.v[0]
    }

    pub fn middle(self) -> [i64; 2] {
        [self.u[0].midpoint(self.u[1]), self.v[0].midpoint(self.v[1])]
    }

    /// With u and v exchanged, if asked.
    pub fn turned(self, turn: bool) -> Self {
        if turn { Self { u: self.v, v: self.u } } else { self }
    }

    pub fn corners(self) -> [[i64; 2]; 4] {
        let Self { u, v } = self;
        [[u[0], v[0]], [u[1], v[0]], [u[1], v[1]], [u[0], v[1]]]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The side that faces the street.
    pub front: Side,
    pub along: Direction,
    pub inward: Direction,
    /// Round the shape.
    pub area: Area,
}

/// Draws rectangles in a frame.
pub struct Pen<'a> {
    pub frame: &'a Frame,
    /// The lines of equal u, and of equal v.
    lines: [Parallels; 2],
}

impl Frame {
    /// On the shape's longest side along a street, where a road counts for more than a lane.
    pub fn facing_street(shape: &Shape) -> Self {
        let weight = |(side, end): &(Side, Point)| {
            let by_street =
                side.street.map_or(0, |street| 64 + 64 * i64::from(street as u8).min(1));
            (*end - side.start).length_squared() * by_street.max(1)
        };
        let (front, _) = shape.edges().max_by_key(weight).expect("a shape has sides");
        let inward = front.plane.inward;
        let along = inward.across().reversed();
        let frame = Self { front, along, inward, area: Area::around([0, 0], 0, 0) };
        Self { area: frame.area_of(shape), ..frame }
    }

    pub fn area_of(&self, shape: &Shape) -> Area {
        let reach = |axis| shape.reach(HalfPlane::new(self.front.start, axis)).into();
        Area { u: reach(self.along), v: reach(self.inward) }
    }

    pub fn point(&self, u: i64, v: i64) -> Point {
        self.front.start.moved(self.along, u).moved(self.inward, v)
    }

    pub fn holds(&self, mask: &Mask, [u, v]: [i64; 2]) -> bool {
        mask.contains(self.point(u, v).tile())
    }
}

impl<'a> Pen<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let lines = |axis| Parallels::new(HalfPlane::new(frame.front.start, axis));
        Self { frame, lines: [lines(frame.along), lines(frame.inward)] }
    }

    /// Adds a rectangle to a mask.
    pub fn draw(&self, mask: &mut Mask, area: Area) {
        let rows =
            Bounds::around(area.corners().into_iter().map(|[u, v]| self.frame.point(u, v))).rows;
        mask.add_between(rows, [self.lines[0].band(area.u), self.lines[1].band(area.v)]);
    }

    /// A rectangle alone, over the same tiles as another mask.
    pub fn mask(&self, like: &Mask, area: Area) -> Mask {
        let mut mask = like.blank();
        self.draw(&mut mask, area);
        mask
    }
}
